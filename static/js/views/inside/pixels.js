// The picture as numbers, and the linear classifier's templates laid over it.

import { clamp, html, part, range } from "../../dom.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";
import { legend } from "../../scales.js";
import { SIZE } from "../../store.js";
import { Picture, sheet } from "../../widgets/picture.js";
import { saveButton } from "../../widgets/save.js";
import { Board, createEquation } from "./board.js";
import { showCells } from "./cells.js";
import { argmax, mapCells, nearPeakOf, overlay, placeOf, weightsOf } from "./numbers.js";
import { among } from "./state.js";
import { digitSwitch, showWorking, signLegend, sumLine } from "./working.js";

/** @typedef {import("../../views.js").View} View */
/** @typedef {import("./state.js").State} State */

/** @type {[number, number]} */
const GRID = [SIZE, SIZE];
const CLOSE_UP = 7;

/** @param {View} view @param {State} state */
export function showPixels(view, state) {
  const pick = (/** @type {number} */ index) => (state.chosen.cell.value = index);
  const board = new Board(part(view.root, "picture"), { name: "pixels", label: t("inside.pixels.picture"), pick });
  part(view.root, "picture").append(legend("grey", "0", "255"));

  state.show(view, ({ input }) => {
    const index = among(state.chosen.cell.value, SIZE * SIZE, argmax(input.flat()));
    const [row, column] = placeOf(index, SIZE);
    const [top, left] = [row, column].map((middle) => clamp(middle - (CLOSE_UP - 1) / 2, 0, SIZE - CLOSE_UP));
    const place = t("inside.place", { row, column });
    board.show(input);
    board.choose(GRID, index, `${place}: ${input[row][column]}`);
    board.frame(GRID, top, left, CLOSE_UP);
    const near = input.slice(top, top + CLOSE_UP).map((values) => values.slice(left, left + CLOSE_UP));
    showCells(part(view.root, "cells"), near, { scale: "grey", max: 255, chosen: [row - top, column - left] });
    showWorking(part(view.root, "working"), [
      [place, `${input[row][column]} / 255`, formatNumber(input[row][column] / 255)],
      [t("inside.pixels.inked"), "", `${input.flat().filter(Boolean).length} / ${SIZE * SIZE}`],
    ]);
  });
}

/**
 * @param {View} view
 * @param {State} state
 * @param {ReturnType<State["weights"]>} templates
 */
export function showTemplates(view, state, templates) {
  const columns = range(10).map((digit) => createColumn(part(view.root, "ten"), digit, state));
  const all = new Picture(html("div"), { scale: "diverging" });
  const save = saveButton(all.canvas, "templates", t("inside.templates.title"));
  part(view.root, "controls").append(digitSwitch(state), signLegend(), save);
  const pick = (/** @type {number} */ index) => (state.chosen.cell.value = index);
  const boards = createProduct(part(view.root, "equation"), "template", pick);

  state.show(view, ({ input, output }) => {
    const [digit, pictures] = [state.digit(), templates.value];
    if (!pictures) return;
    const weights = range(10).map((index) => weightsOf(pictures, index));
    const products = weights.map((rows) => overlay(rows, input));
    const [weightPeak, productPeak] = [weights, products].map(nearPeakOf);
    const scaled = products.map((rows) => mapCells(rows, (value) => (value * weightPeak) / (productPeak || 1)));
    all.show(sheet([...weights, ...scaled], 10, 2), weightPeak);
    columns.forEach(({ element, template, product }, index) => {
      element.classList.toggle("chosen", index === digit);
      template.show(weights[index], weightPeak);
      product.show(products[index], productPeak);
      product.caption(formatSigned(output.totals[index]));
    });

    const index = among(state.chosen.cell.value, SIZE * SIZE, argmax(products[digit].flat()));
    const [row, column] = placeOf(index, SIZE);
    const place = t("inside.place", { row, column });
    boards[0].show(input);
    boards[1].show(weights[digit], weightPeak);
    boards[2].show(products[digit], nearPeakOf(products[digit]));
    for (const board of boards) board.choose(GRID, index, place);
    const factors = `${formatNumber(input[row][column] / 255)} × ${formatNumber(weights[digit][row][column])}`;
    showWorking(part(view.root, "working"), [
      [t("inside.templates.pixel", { place }), factors, formatNumber(products[digit][row][column])],
      [t("inside.scoreSum", { digit }), sumLine(output, digit), formatNumber(output.totals[digit])],
    ]);
  });
}

/**
 * One digit's template, above what it makes of the drawing.
 * @param {HTMLElement} host
 * @param {number} digit
 * @param {State} state
 */
function createColumn(host, digit, state) {
  const element = host.appendChild(html("div"));
  const [template, product] = ["template", "overlay"].map((kind) => {
    const label = t(`inside.templates.${kind}`, { digit });
    return new Board(element, { name: `${kind}-${digit}`, label, scale: "diverging", small: true });
  });
  template.caption(String(digit));
  element.addEventListener("click", () => state.chooseDigit(digit));
  return { element, template, product };
}

/**
 * Three pictures as an equation: pixels × weights = products.
 * @param {HTMLElement} host
 * @param {string} name
 * @param {import("./board.js").Pick} [pick]
 */
export function createProduct(host, name, pick) {
  const factor = (/** @type {string} */ kind) => ({ name: `${name}-${kind}`, label: t(`inside.factor.${kind}`), pick });
  return createEquation(host, ["×", "="], [
    factor("pixels"),
    { ...factor("weights"), scale: "diverging" },
    { ...factor("products"), scale: "diverging" },
  ]);
}
