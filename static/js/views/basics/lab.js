// Why activations: choose a small network, and see the boundary that training gave it.

import { fill, html, icon, part, range, setText, svg } from "../../dom.js";
import { choice, number } from "../../fields.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";
import { legend } from "../../scales.js";
import { Signal, effect } from "../../signal.js";
import { segmented, slider } from "../../widgets/controls.js";
import { Figure, Plot, label } from "../../widgets/figure.js";
import { ACTIVATIONS, mountActivations } from "./activations.js";
import { FULL_SCORE, drawBoundary, mark } from "./boundary.js";
import { drawMerged, mergedFormula } from "./merged.js";
import { drawNetwork } from "./network.js";

/** @typedef {import("../../views.js").View} View */
/** @typedef {{weights: number[][], biases: number[]}} Layer */
/**
 * @typedef {object} Trained The reply of api/basics/boundary.
 * @property {number[][]} points
 * @property {number[]} labels
 * @property {number} parameters
 * @property {number[]} losses
 * @property {{step: number, correct: number, scores: number[][]}[]} stages
 * @property {Layer[]} layers
 * @property {number[][][][]} neurons
 * @property {Layer | null} merged
 */

const DATASETS = ["rings", "xor"];
const [WIDTHS, DEPTHS] = [8, 4].map((most) => range(most).map((index) => index + 1));
const LAST_STAGE = 10;
const STAGE_MS = 320;

/**
 * What can be said of the finished network. It is read from the result, so it holds for every option.
 * @param {Trained} trained
 */
function verdict({ merged, neurons, stages, points }) {
  const wrong = points.length - stages[LAST_STAGE].correct;
  if (merged) return t("basics.verdict.linear");
  if (neurons[0].length === 1) return t("basics.verdict.narrow");
  return wrong ? t("basics.verdict.partly", { wrong, total: points.length }) : t("basics.verdict.solved");
}

/**
 * A button that steps `stage` through training.
 * @param {View} view
 * @param {Signal<number>} stage
 * @param {HTMLElement} scrubber Moving it by hand stops the replay.
 */
function playButton(view, stage, scrubber) {
  const playing = new Signal(false);
  const button = html("button", { class: "button square", "data-testid": "basics-play" });
  button.addEventListener("click", () => {
    if (!playing.value && stage.value === LAST_STAGE) stage.value = 0;
    playing.value = !playing.value;
  });
  scrubber.addEventListener("input", () => (playing.value = false));
  let timer = 0;
  effect(() => {
    clearTimeout(timer);
    if (stage.value === LAST_STAGE) playing.value = false;
    if (playing.value && view.shown) timer = setTimeout(() => (stage.value += 1), STAGE_MS);
  });
  effect(() => {
    const title = playing.value ? t("basics.pause") : t("basics.play");
    fill(button, { title, "aria-label": title }).replaceChildren(icon(playing.value ? "pause" : "play"));
  });
  return button;
}

/**
 * @param {Figure} figure
 * @param {Trained | null} trained
 * @param {number} stage
 */
function drawLoss(figure, trained, stage) {
  if (!trained) return figure.draw(132);
  const { losses, stages } = trained;
  const [{ step }, steps] = [stages[stage], losses.length - 1];
  const top = Math.max(1, Math.ceil(Math.max(...losses)));
  const plot = new Plot({ x: 22, y: 28, width: figure.width - 36, height: 84 }, [0, steps], [0, top]);
  figure.draw(
    132,
    label(t("basics.loss.at", { step, loss: formatNumber(losses[step], 3) }), 0, 10, "start", "figure-name"),
    plot.axes(range(4).map((third) => (third * steps) / 3), [0, top]),
    plot.line(range(losses.length), losses, "main"),
    svg("circle", { class: "basics-now", cx: plot.x(step), cy: plot.y(losses[step]), r: 4 }),
  );
}

/**
 * @param {View} view
 * @param {HTMLElement} root
 */
export function mountLab(view, root) {
  const activation = view.state("activation", choice(ACTIVATIONS, "relu"));
  const dataset = view.state("dataset", choice(DATASETS));
  const width = view.state("width", choice(WIDTHS, 4));
  const depth = view.state("depth", choice(DEPTHS, 1));
  const stage = view.state("stage", number(0, LAST_STAGE, LAST_STAGE));
  /** @type {Signal<Trained | null>} */
  const trained = view.follow(() => ({
    path: "api/basics/boundary",
    query: { dataset: dataset.value, activation: activation.value, width: width.value, depth: depth.value },
  }));

  mountActivations(view, root, activation);
  part(root, "dataset").append(segmented(t("basics.dataset"), dataset, DATASETS, (name) => t(`basics.${name}`)));
  part(root, "width").append(segmented(t("basics.width"), width, WIDTHS));
  part(root, "depth").append(segmented(t("basics.depth"), depth, DEPTHS));
  const format = (/** @type {number} */ index) => String(trained.value?.stages[index].step ?? "");
  const scrubber = slider(t("basics.step"), stage, { min: 0, max: LAST_STAGE, format, testid: "basics-stage" });
  part(root, "replay").append(playButton(view, stage, scrubber), scrubber);
  const end = (/** @type {number} */ kind) => {
    const key = svg("svg", { class: "basics-key", viewBox: "0 0 10 10", "aria-hidden": "true" }, mark(kind, 5, 5));
    return html("span", {}, key, formatSigned(kind ? FULL_SCORE : -FULL_SCORE, 0));
  };
  part(root, "legend").append(legend("diverging", end(0), end(1)));

  const figure = (/** @type {string} */ name) =>
    new Figure(part(root, name), `basics-${name}`, t(`basics.${name}.picture`));
  const [boundary, network, loss, merged] = ["boundary", "network", "loss", "merged"].map(figure);
  view.effect(() => drawBoundary(boundary, trained.value, stage.value));
  view.effect(() => drawNetwork(network, trained.value));
  view.effect(() => drawLoss(loss, trained.value, stage.value));
  view.effect(() => {
    if (!trained.value) return;
    const { stages, points, parameters, layers } = trained.value;
    const count = (/** @type {"weights" | "biases"} */ kind) => layers.flatMap((layer) => layer[kind].flat()).length;
    setText(part(root, "correct"), t("basics.correct", { correct: stages[stage.value].correct, total: points.length }));
    setText(part(root, "parameters"), t("basics.parameters", { parameters }));
    setText(part(root, "tally"), t("basics.tally", { weights: count("weights"), biases: count("biases") }));
    setText(part(root, "verdict"), verdict(trained.value));
  });
  view.section(part(root, "linear"), () => Boolean(trained.value?.merged)).effect(() => {
    if (!trained.value?.merged) return;
    drawMerged(merged, trained.value.layers, trained.value.merged);
    setText(part(root, "formula"), t("basics.merged.formula", { formula: mergedFormula(trained.value.merged) }));
  });
}
