// Scramble it: the same parts in the wrong places.

import { part, range } from "../../dom.js";
import { numbers } from "../../fields.js";
import { t } from "../../i18n.js";
import { Signal, effect } from "../../signal.js";
import { segmented } from "../../widgets/controls.js";
import { AXES } from "./axes.js";
import { showBoard } from "./board.js";
import { showChart } from "./chart.js";
import { showOutcome } from "./outcome.js";

const GRIDS = AXES.scramble.ticks.slice(1);
const OPENING_ORDER = [5, 7, 0, 8, 1, 3, 2, 4, 6];

const isWhole = (/** @type {number[]} */ order) => order.every((tile, place) => tile === place);
const gridOf = (/** @type {number[]} */ order) => Math.sqrt(order.length);

/** @type {import("../../fields.js").Field<number[]>} For each place, the tile that is there. */
const orderField = {
  ...numbers(0, AXES.scramble.max ** 2, OPENING_ORDER),
  parse(text) {
    const order = text.split("_").map((tile) => (/^\d+$/.test(tile) ? Number(tile) : NaN));
    if (GRIDS.includes(gridOf(order)) && order.every((_, tile) => order.includes(tile))) return order;
    throw new RangeError("Damaged link");
  },
};

/**
 * A random order that is neither the whole digit nor `last`.
 * @param {number} grid
 * @param {number[]} last
 * @returns {number[]}
 */
function shuffled(grid, last) {
  const left = range(grid ** 2);
  const order = range(grid ** 2).flatMap(() => left.splice(Math.floor(Math.random() * left.length), 1));
  return isWhole(order) || String(order) === String(last) ? shuffled(grid, last) : order;
}

/**
 * @param {import("../../views.js").View} section
 * @param {import("./trial.js").Trial} trial
 */
export function mountScramble(section, trial) {
  const { root } = section;
  const order = section.state("order", orderField);
  const grid = new Signal(gridOf(order.peek()));
  const shuffle = () => (order.value = shuffled(grid.peek(), order.peek()));
  effect(() => grid.value !== gridOf(order.peek()) && shuffle());
  part(root, "grids").append(segmented(t("experiments.scramble.grid"), grid, GRIDS, AXES.scramble.format));
  part(root, "shuffle").addEventListener("click", shuffle);
  part(root, "reset").addEventListener("click", () => (order.value = range(grid.peek() ** 2)));

  const live = trial.live(section, () => ({ order: order.value.join(",") }));
  const sweep = trial.curve(section, () => ({ kind: "scramble" }));
  showOutcome(section, "scramble", live);
  showBoard(section, part(root, "picture"), order, live);
  showChart(section, part(root, "chart"), "scramble-curves", () => {
    const outcome = live.value;
    return {
      kind: "scramble",
      measure: "confidence",
      title: t("experiments.scramble.chart"),
      sweep: sweep.value,
      testSet: trial.testSet.value,
      now: outcome && { at: isWhole(outcome.transform.order) ? 1 : gridOf(outcome.transform.order), outcome },
    };
  });
}
