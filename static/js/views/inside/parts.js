// CapsNet's parts: the primary capsules, and the votes that they cast.

import { clamp, html, part, range, setText } from "../../dom.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";
import { sheet } from "../../widgets/picture.js";
import { saveButton } from "../../widgets/save.js";
import { Board, createEquation } from "./board.js";
import { showCells } from "./cells.js";
import { peakOf, wrap } from "./numbers.js";
import { GRID, Places, followed, lengthsOf, longest, nameOf } from "./places.js";
import { bar, digitSwitch, rangeLegend, showWorking, squashLine } from "./working.js";

/** @typedef {import("../../views.js").View} View */
/** @typedef {import("./state.js").State} State */

const TYPE_COLUMNS = 8;
const AWAKE = 0.2;
const VOTERS = 16;

/** @param {View} view @param {State} state */
export function showPrimary(view, state) {
  const label = t("inside.primary.places");
  const places = new Places(state, label);
  part(view.root, "places").append(places.element, saveButton(places.element, "primary", label));
  const types = new Board(part(view.root, "types"), {
    name: "types",
    label: t("inside.primary.types"),
    scale: "sequential",
    pick(type, within) {
      const reply = state.reply();
      if (!reply) return;
      const now = reply.parts[followed(reply)];
      // A tile is the grid and one cell's gap, half of it on each side.
      const pointed = within?.map((share) => clamp(Math.floor(share * (GRID + 1) - 0.5), 0, GRID - 1));
      const [row, column] = pointed ?? [now.row, now.column];
      state.chosen.part.value = (row * GRID + column) * reply.primary[0][0].length + type;
    },
  });
  part(view.root, "types").append(rangeLegend("sequential", 1));

  state.show(view, (reply) => {
    const { primary } = reply;
    const [chosen, count, all] = [reply.parts[followed(reply)], primary[0][0].length, primary.flat(2)];
    places.show(reply, primary.map((row) => row.map((lengths) => Math.max(...lengths))), 1);
    types.show(sheet(range(count).map((type) => lengthsOf(reply, type)), TYPE_COLUMNS), 1);
    const reading = `${nameOf(chosen)}: ${formatNumber(chosen.length)}`;
    types.choose([count / TYPE_COLUMNS, TYPE_COLUMNS], chosen.type, reading, 1);
    const awake = all.filter((length) => length > AWAKE).length;
    const counts = { awake, count: formatNumber(all.length, 0), length: formatNumber(AWAKE, 1) };
    types.caption(t("inside.primary.count", counts));

    setText(part(view.root, "name"), nameOf(chosen));
    showCells(part(view.root, "cells"), [chosen.vector], { scale: "diverging", max: 0.7, decimals: 2 });
    showWorking(part(view.root, "working"), [
      [t("inside.primary.length"), squashLine(chosen.total), formatNumber(chosen.length)],
    ]);
  });
}

/** @param {View} view @param {State} state */
export function showVotes(view, state) {
  part(view.root, "controls").append(digitSwitch(state));
  /** @param {string} name @returns {import("./board.js").Options} */
  const signed = (name, small = false) => ({ name, label: t(`inside.votes.${name}`), scale: "diverging", small });
  const terms = [signed("matrix"), signed("vector", true), signed("vote", true)];
  const factors = createEquation(part(view.root, "equation"), ["×", "="], terms);

  /** @type {number[]} */
  let voters = [];
  const pick = (/** @type {number} */ row) => (state.chosen.part.value = voters[row]);
  const votes = new Board(part(view.root, "ballots"), { ...signed("all"), name: "votes", pick });
  const capsule = new Board(part(view.root, "outcome"), signed("outcome"));

  state.show(view, (reply) => {
    const { parts, matrix, capsule: digit } = reply;
    const [{ agreements, vector }, at] = [reply.rounds[reply.rounds.length - 1], followed(reply)];
    const agreement = (/** @type {number} */ index) => agreements[index][digit];
    const order = longest(reply, VOTERS).sort((a, b) => agreement(b) - agreement(a));
    const rows = order.map((index) => parts[index].vote);
    voters = order.map((index) => parts[index].index);
    votes.show(rows, peakOf(rows));
    votes.choose([VOTERS, 1], order.indexOf(at), `${nameOf(parts[at])}: ${formatSigned(agreement(at))}`);
    capsule.show([vector], peakOf(vector));
    capsule.caption(t("inside.votes.capsule", { digit }));
    part(view.root, "key").replaceChildren(rangeLegend("diverging", peakOf(rows)));
    const scale = Math.max(1, peakOf(order.map(agreement)));
    part(view.root, "agreements").replaceChildren(
      ...order.map(agreement).flatMap((value) => [html("span", {}, formatSigned(value)), bar(value / scale, true)]),
    );

    const { vector: u, vote } = parts[at];
    setText(part(view.root, "name"), nameOf(parts[at]));
    [matrix, wrap(u, 1), wrap(vote, 1)].forEach((values, index) => factors[index].show(values, peakOf(values)));
    showWorking(part(view.root, "working"), [
      [t("inside.votes.first"), dotLine(matrix[0], u), formatNumber(vote[0])],
      [t("inside.votes.agreement", { digit }), dotLine(vote, vector), formatSigned(agreement(at))],
    ]);
  });
}

/** The start of a dot product. @param {number[]} left @param {number[]} right */
const dotLine = (left, right) =>
  `${[0, 1].map((index) => `(${formatNumber(left[index])} × ${formatNumber(right[index])})`).join(" + ")} + …`;
