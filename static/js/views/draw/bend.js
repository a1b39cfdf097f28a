// The state that the Draw view's panels share: which capsule is decoded, and how it is bent.

import { range } from "../../dom.js";
import { choice, numbers } from "../../fields.js";
import { t } from "../../i18n.js";
import { Signal, onChange } from "../../signal.js";
import { DIMENSIONS, drawing, isSettled, result } from "../../store.js";

/** @typedef {import("../../store.js").Pixels} Pixels */
/** @typedef {{digit: number, vector: number[]}} Capsule */
/** @typedef {{low: string, high: string} | null} Effect What a dimension does at each end of its range. */
/** @typedef {ReturnType<typeof createBend>} Bend */

export const EXTENT = 0.25;
export const SWEEP_FRAMES = 11;
export const UNBENT = range(DIMENSIONS).fill(0);
/** The capsule value at the end of the colour scale. */
export const STRONG_VALUE = 0.5;

/** @param {import("../../views.js").View} view */
export function createBend(view) {
  /** Null follows the winner. */
  const chosen = view.state("digit", choice([null, ...range(10)]));
  const offsets = view.state("offsets", numbers(-EXTENT, EXTENT, UNBENT, 2));

  // A dimension means something else for another drawing, so a new one starts unbent.
  onChange(drawing, () => {
    chosen.value = null;
    offsets.value = UNBENT;
  });

  /** @returns {Capsule | null} */
  function capsule() {
    const capsules = result.value?.capsules;
    const digit = chosen.value ?? capsules?.digit ?? 0;
    return capsules ? { digit, vector: capsules.vectors[digit] } : null;
  }

  /**
   * Follows a route that is too heavy to call in the middle of a stroke.
   * @param {string} path
   * @param {() => object | null} body
   * @param {Signal<boolean>} [behind]
   */
  const followBetweenStrokes = (path, body, behind) =>
    view.follow(() => {
      const json = body();
      return json && (isSettled() ? { path, json } : undefined);
    }, behind);
  const sweepBehind = new Signal(false);

  return {
    chosen,
    offsets,
    capsule,
    followBetweenStrokes,
    /** The slider that was last used. */
    touched: new Signal(/** @type {number | null} */ (null)),
    isBent: () => offsets.value.some((offset) => offset !== 0),
    /** @type {Signal<{offsets: number[], images: Pixels[][]} | null>} */
    sweep: followBetweenStrokes("api/perturb", capsule, sweepBehind),
    /** The sweep on screen is that of an earlier capsule. */
    isStale: () => !isSettled() || sweepBehind.value,
    /** @type {Signal<{effects: Effect[]} | null>} */
    measured: followBetweenStrokes("api/dimensions", capsule),
  };
}

/**
 * The words for the low and the high end of a slider.
 * @param {Effect | undefined} effect Undefined until it is measured.
 */
export function endsOf(effect) {
  if (effect === undefined) return ["", ""];
  if (effect === null) return ["", t("draw.effect.none")];
  return [effect.low === effect.high ? "" : t(`draw.effect.${effect.low}`), t(`draw.effect.${effect.high}`)];
}
