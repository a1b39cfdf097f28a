// The ten raw scores and the neurons that carry them, and softmax, which makes probabilities of them.

import { html, part, setText } from "../../dom.js";
import { formatNumber, formatPercent, formatSigned, t } from "../../i18n.js";
import { CARRIERS, neuronImage } from "./neurons.js";
import { largest, peakOf, sum } from "./numbers.js";
import { bar, createTable, digitSwitch, showWorking, sumLine, term } from "./working.js";

/** @typedef {import("../../views.js").View} View */
/** @typedef {import("./state.js").State} State */

/**
 * @param {View} view
 * @param {State} state
 * @param {ReturnType<State["weights"]>} weights The MLP's.
 */
export function showScores(view, state, weights) {
  part(view.root, "controls").append(digitSwitch(state));
  const columns = ["digit", "adds", "subtracts", "bias", "score", ""];
  const showSums = createTable(part(view.root, "sums"), "sums", columns, state.chooseDigit);
  const factors = ["neuron", "activation", "weight", "product", ""];
  const showCarriers = createTable(part(view.root, "carriers"), "carriers", factors);

  state.show(view, ({ model, output, hidden }) => {
    const [digit, { adds, subtracts, biases, totals }] = [state.digit(), output];
    const rows = totals.map((total, index) => [
      String(index),
      ...[adds, subtracts, biases, totals].map((values) => formatSigned(values[index])),
      bar(total / peakOf(totals), true),
    ]);
    showSums(rows, digit);
    const score = formatNumber(totals[digit]);
    showWorking(part(view.root, "working"), [[t("inside.scoreSum", { digit }), sumLine(output, digit), score]]);

    part(view.root, "carriers").hidden = !hidden;
    if (!hidden) return;
    const pushes = hidden.contributions[digit];
    const carriers = largest(pushes, CARRIERS);
    const pictures = model === "mlp" ? weights.value?.pictures : null;
    setText(part(view.root, "carriers-title"), t("inside.scores.carriers", { digit }));
    showCarriers(
      carriers.map((neuron) => [
        html("span", { class: "inside-neuron" }, pictures ? neuronImage(pictures[neuron]) : "", String(neuron)),
        formatNumber(hidden.activations[neuron]),
        formatSigned(hidden.weights[digit][neuron], 3),
        formatSigned(pushes[neuron]),
        bar(pushes[neuron] / peakOf(pushes), true),
      ]),
    );
    const listed = sum(carriers.map((neuron) => pushes[neuron]));
    const expression = `${formatNumber(listed)} ${term(sum(pushes) - listed)} ${term(biases[digit])}`;
    const step = t("inside.scores.carried", { listed: CARRIERS, others: pushes.length - CARRIERS });
    showWorking(part(view.root, "carried"), [[step, expression, score]]);
  });
}

/** @param {View} view @param {State} state */
export function showSoftmax(view, state) {
  part(view.root, "controls").append(digitSwitch(state));
  const columns = ["digit", "score", "power", "probability", ""];
  const showTable = createTable(part(view.root, "table"), "softmax", columns, state.chooseDigit);

  state.show(view, ({ output: { totals }, scores, digit: answer }) => {
    const digit = state.digit();
    const powers = totals.map((total) => Math.exp(total - totals[answer]));
    const rows = totals.map((total, index) => [
      String(index),
      formatSigned(total),
      formatNumber(powers[index], 4),
      formatPercent(scores[index], 2),
      bar(scores[index]),
    ]);
    showTable(rows, digit);
    const [power, total] = [powers[digit], sum(powers)].map((value) => formatNumber(value, 4));
    showWorking(part(view.root, "working"), [
      [t("inside.softmax.power"), `exp(${formatNumber(totals[digit])} ${term(-totals[answer])})`, power],
      [t("inside.softmax.total"), "", total],
      [t("inside.softmax.share", { digit }), `${power} / ${total}`, formatPercent(scores[digit], 2)],
    ]);
  });
}
