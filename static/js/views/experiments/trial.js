// What moving and scrambling share: the digit that counts as right, the requests, and the test set's curves.

import { find, html, range, setText } from "../../dom.js";
import { choice } from "../../fields.js";
import { t } from "../../i18n.js";
import { onChange } from "../../signal.js";
import { digitRequest, drawing, isSettled, result } from "../../store.js";

/** @typedef {import("../../store.js").ModelName} ModelName */
/** @typedef {"shift_x" | "shift_y" | "rotate" | "scale" | "shear"} Movement */
/** @typedef {Movement | "scramble"} Kind */
/** @typedef {{score: number[], confidence: number[], accuracy: number[]}} Measures */
/** @typedef {Measures & {digits: number[], trained: [number, number] | null}} ModelCurve */
/** @typedef {{values: number[], models: Record<ModelName, ModelCurve>, vectors: number[][]}} Curve */
/**
 * @typedef {object} Outcome The reply of `api/robustness`.
 * @property {number} digit
 * @property {Record<Movement, number> & {order: number[]}} transform
 * @property {import("../../store.js").Pixels} pixels
 * @property {Record<ModelName, import("../../store.js").Prediction>} predictions
 * @property {number[]} vector
 * @property {import("../../store.js").Reconstruction} reconstruction
 * @property {{left: number, top: number, side: number}} cut
 * @property {Partial<Record<Kind, Curve>>} curves
 */
/**
 * @typedef {object} TestSet The reply of `api/robustness/curves`.
 * @property {number} count
 * @property {Partial<Record<ModelName, {curves: Partial<Record<Kind, Measures & {values: number[]}>>}>>} models
 */
/** @typedef {import("../../signal.js").Signal<Outcome | null>} OutcomeSignal */
/** @typedef {import("../../views.js").View} View */
/** @typedef {() => Record<string, string | number>} Options */
/** @typedef {ReturnType<typeof createTrial>} Trial */

/** @param {View} view */
function chooseDigit(view) {
  const meant = view.state("digit", choice([null, ...range(10)]));
  const select = find(view.root, "[data-testid=experiments-digit]", HTMLSelectElement);
  const automatic = html("option", { value: "" });
  select.append(automatic, ...range(10).map((digit) => html("option", {}, String(digit))));
  select.addEventListener("change", () => (meant.value = select.value ? Number(select.value) : null));
  view.effect(() => {
    setText(automatic, t("experiments.digit.automatic", { digit: result.value?.capsules.digit ?? "–" }));
    select.value = String(meant.value ?? "");
  });
  // The choice was about one drawing.
  onChange(drawing, () => (meant.value = null));
  return () => meant.value ?? result.value?.capsules.digit ?? 0;
}

/** @param {View} view */
export function createTrial(view) {
  const digit = chooseDigit(view);
  const request = (/** @type {Options} */ options) => digitRequest("api/robustness", { ...options(), digit: digit() });
  return {
    /** @type {import("../../signal.js").Signal<TestSet | null>} */
    testSet: view.follow(() => ({ path: "api/robustness/curves" })),
    /** @type {(section: View, options: Options) => OutcomeSignal} One picture, which keeps up with the pen. */
    live: (section, options) => section.follow(() => request(options)),
    /** @type {(section: View, options: Options) => OutcomeSignal} A whole curve, once the pen is lifted. */
    curve: (section, options) => section.follow(() => (isSettled() ? request(options) : undefined)),
  };
}
