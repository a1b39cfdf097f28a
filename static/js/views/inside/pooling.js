// Max pooling: which cells of a map survive, and which are thrown away.

import { part, range } from "../../dom.js";
import { formatNumber, t } from "../../i18n.js";
import { createEquation } from "./board.js";
import { showCells } from "./cells.js";
import { argmax, mapCells, peakOf, placeOf } from "./numbers.js";
import { channelOf, layerRequest, showSheet } from "./sheet.js";
import { among } from "./state.js";
import { rangeLegend, showWorking } from "./working.js";

const WINDOW = 2;

/**
 * @param {import("../../views.js").View} view
 * @param {import("./state.js").State} state
 */
export function showPooling(view, state) {
  showSheet(view, state, part(view.root, "sheet"), "pooled", 4);
  /** @type {import("../../signal.js").Signal<import("./replies.js").Pooling | null>} */
  const reply = view.follow(() => layerRequest(state, "pooling", { channel: channelOf(state) }));

  const pick = (/** @type {number} */ index) => (state.chosen.cell.value = index);
  const names = ["before", "lost", "kept", "after"];
  const boards = createEquation(
    part(view.root, "equation"),
    ["−", "=", "→"],
    names.map((name) => ({ name, label: t(`inside.pooling.${name}`), scale: "sequential", pick })),
  );

  view.effect(() => {
    if (!reply.value) return;
    const { before, after, kept, channel } = reply.value;
    const [side, peak] = [after.length, peakOf(after)];
    const cell = among(state.chosen.cell.value, side * side, argmax(after.flat()));
    const [row, column] = placeOf(cell, side);
    const reading = `${t("inside.place", { row, column })}: ${formatNumber(after[row][column])}`;
    const lost = mapCells(before, (value, y, x) => (kept[y][x] ? 0 : value));
    const survivors = mapCells(before, (value, y, x) => (kept[y][x] ? value : 0));
    [before, lost, survivors, after].forEach((rows, index) => {
      boards[index].show(rows, peak);
      boards[index].choose([side, side], cell, reading);
    });
    part(view.root, "key").replaceChildren(rangeLegend("sequential", peak));

    const windowOf = (/** @type {number[][]} */ rows) =>
      range(WINDOW).map((y) => rows[WINDOW * row + y].slice(WINDOW * column, WINDOW * (column + 1)));
    const chosen = placeOf(argmax(windowOf(kept).flat()), WINDOW);
    showCells(part(view.root, "cells"), windowOf(before), { scale: "sequential", max: peak, decimals: 2, chosen });
    const [a, ...others] = windowOf(before).flat().map((value) => formatNumber(value));
    const largest = t("inside.max", { a, b: others.join(t("inside.separator")) });
    const active = (/** @type {number[][]} */ rows) => rows.flat().filter(Boolean).length;
    showWorking(part(view.root, "working"), [
      [t("inside.pooling.window"), largest, formatNumber(after[row][column])],
      [t("inside.pooling.count", { channel }), "", `${active(lost)} / ${active(before)}`],
    ]);
  });
}
