// Where a capsule's length comes from (squash), and what training asks of it (the margin loss).

import { part, range } from "../../dom.js";
import { formatNumber, t } from "../../i18n.js";
import { peakOf, squashed, sum } from "./numbers.js";
import { createPlot } from "./plot.js";
import { createPlayer } from "./rounds.js";
import { bar, createTable, digitSwitch, showWorking, squashLine } from "./working.js";

/** @typedef {import("../../views.js").View} View */
/** @typedef {import("./state.js").State} State */

// The paper's margins and weight, to draw and write out. The terms themselves come from the model's loss.
const [HIGH, LOW, ABSENT_WEIGHT] = [0.9, 0.1, 0.5];

/**
 * The ten capsules as dots. The longer cover the shorter, and the chosen one covers all.
 * @param {number[]} xs
 * @param {number[]} ys
 * @param {number} chosen
 */
const digitDots = (xs, ys, chosen) =>
  range(10)
    .sort((a, b) => Number(a === chosen) - Number(b === chosen) || xs[a] - xs[b])
    .map((digit) => ({ x: xs[digit], y: ys[digit], name: String(digit), kind: digit === chosen ? "chosen" : "" }));

/** @param {View} view @param {State} state */
export function showSquash(view, state) {
  part(view.root, "controls").append(digitSwitch(state));
  createPlayer(view, state, part(view.root, "controls"));
  const plot = createPlot(part(view.root, "plot"), "squash", t("inside.squash.figure"));
  const columns = ["digit", "total", "length", ""];
  const showTable = createTable(part(view.root, "table"), "squashed", columns, state.chooseDigit);

  state.show(view, (reply) => {
    const [digit, { totals, lengths }] = [state.digit(), reply.rounds[state.round(reply)]];
    const parts = reply.parts.map(({ total, length }) => ({ x: total, y: length, kind: "" }));
    const furthest = peakOf([...reply.rounds.map((round) => round.totals), parts.map(({ x }) => x)]);
    const step = Math.ceil((furthest + 0.2) / 8);
    const ticks = range(Math.max(3, Math.ceil((furthest + 0.2) / step)) + 1).map((index) => index * step);
    plot({
      x: { title: t("inside.squash.before"), max: ticks[ticks.length - 1], ticks, decimals: 0 },
      y: { title: t("inside.squash.after"), max: 1, ticks: [0, 0.5, 1], decimals: 1 },
      curves: [{ of: squashed, kind: "" }],
      dots: [...parts, ...digitDots(totals, lengths, digit)],
    });
    showTable(lengths.map((v, j) => [String(j), formatNumber(totals[j]), formatNumber(v), bar(v)]), digit);
    showWorking(part(view.root, "working"), [
      [t("inside.squash.length", { digit }), squashLine(totals[digit]), formatNumber(lengths[digit])],
    ]);
  });
}

/** @param {View} view @param {State} state */
export function showMargin(view, state) {
  part(view.root, "controls").append(digitSwitch(state, t("inside.lengths.label")));
  const plot = createPlot(part(view.root, "plot"), "margin", t("inside.lengths.figure"));
  const columns = ["digit", "length", "", "loss"];
  const showTable = createTable(part(view.root, "table"), "margins", columns, state.chooseDigit);

  state.show(view, ({ scores, margins: { present, absent } }) => {
    const label = state.digit();
    const terms = absent.with(label, present[label]);
    const loss = (/** @type {number} */ value) => formatNumber(value, 4);
    plot({
      x: { title: t("inside.column.length"), max: 1, ticks: [LOW, 0.5, HIGH], decimals: 1 },
      y: { title: t("inside.column.loss"), max: HIGH ** 2, ticks: [0, 0.4, 0.8], decimals: 1 },
      curves: [
        { of: (length) => ABSENT_WEIGHT * Math.max(0, length - LOW) ** 2, kind: "dashed" },
        { of: (length) => Math.max(0, HIGH - length) ** 2, kind: "chosen" },
      ],
      dots: digitDots(scores, terms, label),
    });
    showTable(scores.map((length, j) => [String(j), formatNumber(length, 3), bar(length), loss(terms[j])]), label);

    const rival = range(10).filter((j) => j !== label).reduce((a, b) => (scores[b] > scores[a] ? b : a));
    const [high, low, weight] = [HIGH, LOW, ABSENT_WEIGHT].map((value) => formatNumber(value, 1));
    const short = t("inside.max", { a: 0, b: `${high} − ${formatNumber(scores[label], 3)}` });
    const long = t("inside.max", { a: 0, b: `${formatNumber(scores[rival], 3)} − ${low}` });
    showWorking(part(view.root, "working"), [
      [t("inside.lengths.present", { digit: label }), `${short}²`, loss(terms[label])],
      [t("inside.lengths.absent", { digit: rival }), `${weight} × ${long}²`, loss(terms[rival])],
      [t("inside.lengths.total"), "", loss(sum(terms))],
    ]);
  });
}
