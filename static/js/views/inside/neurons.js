// A layer of hidden neurons: what each looks for, how strongly it fires, and what it does to a score.

import { html, part, setText } from "../../dom.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";
import { colourOf } from "../../scales.js";
import { token } from "../../theme.js";
import { imageOf, wiped } from "../../widgets/picture.js";
import { Board } from "./board.js";
import { argmax, largest, overlay, peakOf, placeOf, weightsOf } from "./numbers.js";
import { createProduct } from "./pixels.js";
import { among } from "./state.js";
import { digitSwitch, rangeLegend, showWorking, signLegend, sumLine } from "./working.js";

/** @typedef {import("./state.js").State} State */

export const CARRIERS = 10;
const COLUMNS = 16;
const [TILE, GAP, METER] = [56, 10, 9];

/** A little short of the largest weight, for stronger colours. @param {import("./replies.js").Rows} levels */
export const neuronImage = (levels) => imageOf(levels, "diverging", 200);

/**
 * @param {import("../../views.js").View} view
 * @param {State} state
 * @param {ReturnType<State["weights"]>} weights The MLP's. The CNN's neurons see maps, and have no such pictures.
 */
export function showNeurons(view, state, weights) {
  const canvas = html("canvas", { class: "inside-painted" });
  const pick = (/** @type {number} */ index) => (state.chosen.neuron.value = index);
  const label = t("inside.neurons.sheet");
  const board = new Board(part(view.root, "sheet"), { name: "neurons", label, pick, canvas });
  const factors = createProduct(part(view.root, "equation"), "neuron");
  part(view.root, "controls").prepend(digitSwitch(state));

  /** @type {HTMLCanvasElement[]} */
  let images = [];
  const pictured = () => (state.model.value === "mlp" ? weights.value : null);
  const paintedFor = { weights: /** @type {unknown} */ (null), colours: "" };

  state.show(view, ({ input, hidden }) => {
    const [digit, pictures, { activations, sums }] = [state.digit(), pictured(), hidden];
    const colours = token("--scale-diverging");
    if (paintedFor.weights !== pictures || paintedFor.colours !== colours) {
      images = pictures?.pictures.map(neuronImage) ?? [];
      Object.assign(paintedFor, { weights: pictures, colours });
    }
    const pushes = hidden.contributions[digit];
    const neuron = among(state.chosen.neuron.value, activations.length, argmax(pushes));
    const name = t("inside.neurons.one", { neuron });
    paintSheet(canvas, activations, pushes, images);
    board.choose([activations.length / COLUMNS, COLUMNS], neuron, `${name}: ${formatNumber(activations[neuron])}`);
    const counts = { firing: activations.filter(Boolean).length, count: activations.length, digit };
    board.caption(t(pictures ? "inside.neurons.pictured" : "inside.neurons.plain", counts));
    part(view.root, "key").replaceChildren(pictures ? signLegend() : rangeLegend("sequential", peakOf(activations)));

    setText(part(view.root, "name"), name);
    part(view.root, "equation").hidden = !pictures;
    if (pictures) {
      const own = weightsOf(pictures, neuron);
      [input, own, overlay(own, input)].forEach((rows, index) => factors[index].show(rows, peakOf(rows)));
    }
    const [total, activation] = [sums.totals[neuron], activations[neuron]].map((value) => formatNumber(value));
    const weight = formatNumber(hidden.weights[digit][neuron], 3);
    showWorking(part(view.root, "working"), [
      [t("inside.sum"), sumLine(sums, neuron), total],
      [t("inside.relu"), t("inside.max", { a: 0, b: total }), activation],
      [t("inside.neurons.push", { digit }), `${activation} × ${weight}`, formatSigned(pushes[neuron])],
    ]);
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} activations
 * @param {number[]} pushes What each neuron adds to the chosen score.
 * @param {HTMLCanvasElement[]} images Weight pictures, if there are any.
 */
function paintSheet(canvas, activations, pushes, images) {
  const height = images.length > 0 ? TILE + METER : 0.75 * TILE;
  const [across, down] = [TILE + GAP, height + GAP];
  Object.assign(canvas, { width: COLUMNS * across, height: (activations.length / COLUMNS) * down });
  const context = wiped(canvas);
  const peak = peakOf(activations) || 1;
  const carriers = largest(pushes.map((push) => Math.max(0, push)), CARRIERS).filter((index) => pushes[index] > 0);
  context.lineWidth = 4;
  activations.forEach((activation, index) => {
    const [row, column] = placeOf(index, COLUMNS);
    const [x, y] = [column * across + GAP / 2, row * down + GAP / 2];
    if (images.length > 0) {
      context.globalAlpha = activation > 0 ? 1 : 0.3;
      context.drawImage(images[index], x, y, TILE, TILE);
      Object.assign(context, { globalAlpha: 1, fillStyle: token("--text") });
      context.fillRect(x, y + TILE + 2, (TILE * activation) / peak, METER - 3);
    } else {
      context.fillStyle = colourOf(activation, "sequential", peak);
      context.fillRect(x, y, TILE, height);
    }
    context.strokeStyle = token("--positive");
    if (carriers.includes(index)) context.strokeRect(x - 1, y - 1, TILE + 2, height + 2);
  });
}
