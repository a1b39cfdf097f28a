// Move it: shift, rotate, scale and shear the digit, and watch each model's score.

import { find, part, setText } from "../../dom.js";
import { choice, number } from "../../fields.js";
import { t } from "../../i18n.js";
import { SIZE } from "../../store.js";
import { segmented, slider } from "../../widgets/controls.js";
import { AXES, snap } from "./axes.js";
import { showChart } from "./chart.js";
import { showDrift } from "./drift.js";
import { showOutcome } from "./outcome.js";

/** @typedef {import("./trial.js").Movement} Movement */
/** @typedef {Record<string, import("../../signal.js").Signal<number>>} Pose */

/** @type {Movement[]} */
const MOVEMENTS = ["shift_x", "shift_y", "rotate", "scale", "shear"];

/**
 * Calls `begin` as a drag starts, and what that gives with each position until it ends.
 * @param {HTMLElement | SVGElement} element
 * @param {(start: PointerEvent) => (event: PointerEvent) => void} begin
 */
function onDrag(element, begin) {
  const target = /** @type {HTMLElement} */ (element);
  /** @type {((event: PointerEvent) => void) | null} */
  let follow = null;
  target.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    follow = begin(event);
  });
  for (const type of /** @type {const} */ (["pointermove", "pointerup"])) {
    target.addEventListener(type, (event) => event.isPrimary && follow?.(event));
  }
  target.addEventListener("lostpointercapture", () => (follow = null));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Pose} pose
 */
function shiftByDragging(canvas, { shift_x: across, shift_y: down }) {
  onDrag(canvas, (start) => {
    const [x, y, pixel] = [across.peek(), down.peek(), canvas.clientWidth / SIZE];
    return ({ clientX, clientY }) => {
      across.value = snap(AXES.shift_x, x + (clientX - start.clientX) / pixel);
      down.value = snap(AXES.shift_y, y + (clientY - start.clientY) / pixel);
    };
  });
}

/**
 * @param {import("../../views.js").View} section
 * @param {import("./trial.js").Trial} trial
 */
export function mountMove(section, trial) {
  const { root } = section;
  const kind = section.state("kind", choice(MOVEMENTS));
  const nameOf = (/** @type {Movement} */ movement) => t(`experiments.${movement}`);
  /** @type {Pose} */
  const pose = {};
  for (const movement of MOVEMENTS) {
    const axis = AXES[movement];
    pose[movement] = section.state(movement, number(axis.min, axis.max, axis.neutral, axis.decimals));
    const control = slider(nameOf(movement), pose[movement], { ...axis, testid: `move-${movement}` });
    control.addEventListener("input", () => (kind.value = movement));
    part(root, "sliders").append(control);
  }
  part(root, "kinds").append(segmented(t("experiments.move.kind"), kind, MOVEMENTS, nameOf));
  part(root, "reset").addEventListener("click", () => {
    for (const movement of MOVEMENTS) pose[movement].value = AXES[movement].neutral;
  });

  const valuesOf = (/** @type {Movement[]} */ movements) =>
    Object.fromEntries(movements.map((movement) => [movement, pose[movement].value]));
  const held = () => MOVEMENTS.filter((other) => other !== kind.value && pose[other].value !== AXES[other].neutral);
  const live = trial.live(section, () => valuesOf(MOVEMENTS));
  const sweep = trial.curve(section, () => ({ kind: kind.value, ...valuesOf(held()) }));
  shiftByDragging(showOutcome(section, "move", live), pose);

  /** @returns {import("./chart.js").Scene} */
  const scene = () => {
    // The last curve stays up until the next one comes, so that the charts never blink.
    const shown = MOVEMENTS.find((movement) => sweep.value?.curves[movement]) ?? kind.value;
    return {
      kind: shown,
      measure: "score",
      title: t("experiments.move.chart", { kind: nameOf(shown), digit: sweep.value?.digit ?? "–" }),
      sweep: sweep.value,
      testSet: trial.testSet.value,
      now: live.value && { at: live.value.transform[shown], outcome: live.value },
    };
  };
  const valueUnder = showChart(section, part(root, "chart"), "move-curves", scene);
  onDrag(find(part(root, "chart"), "svg", SVGSVGElement), () => (event) => {
    const value = valueUnder(event);
    if (value !== undefined) pose[kind.peek()].value = snap(AXES[kind.peek()], value);
  });
  showDrift(section, scene);
  section.effect(() => {
    const others = held().map((other) => `${nameOf(other)} ${AXES[other].format(pose[other].value)}`);
    setText(part(root, "held"), others.length > 0 ? t("experiments.move.held", { others: others.join("; ") }) : "");
  });
}
