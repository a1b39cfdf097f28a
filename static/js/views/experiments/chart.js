// One small chart for each model: the drawing's curve, in front of the test set's and the range seen in training.

import { clamp, svg } from "../../dom.js";
import { formatNumber, t } from "../../i18n.js";
import { MODELS } from "../../store.js";
import { Figure, Plot, label } from "../../widgets/figure.js";
import { AXES } from "./axes.js";

/** @typedef {import("./trial.js").ModelName} ModelName */
/**
 * @typedef {object} Scene
 * @property {import("./trial.js").Kind} kind
 * @property {"score" | "confidence"} measure
 * @property {string} title
 * @property {import("./trial.js").Outcome | null} sweep The reply that holds the drawing's curve.
 * @property {import("./trial.js").TestSet | null} testSet
 * @property {{at: number, outcome: import("./trial.js").Outcome} | null} now The picture that is on show.
 */

const GAP = 16;
const GUTTER = 22;
const TITLE = 26;
const HEAD = 24;
const STRIP = 16;
const KEY = { width: 260, line: 19 };

/** @param {string} kind @param {string} d */
export const mark = (kind, d) => svg("path", { class: `experiments-${kind}`, d });

/** @param {Plot} plot @param {number[]} xs @param {number[]} ys */
export const pathOf = (plot, xs, ys) => plot.path(xs.map((x, index) => [x, ys[index]]));

/**
 * A strip under the plot that says which digit the model reads along the way.
 * @param {Plot} plot
 * @param {number[]} values
 * @param {number[]} digits
 * @param {number} right
 */
function answerStrip({ x, box }, values, digits, right) {
  const edge = (/** @type {number} */ index) =>
    x(((values[index - 1] ?? values[0]) + (values[index] ?? values[index - 1])) / 2);
  const starts = [...digits.keys()].filter((index) => digits[index] !== digits[index - 1]);
  return starts.flatMap((start, run) => {
    const [left, y] = [edge(start), box.y + box.height + 4];
    const width = edge(starts[run + 1] ?? digits.length) - left;
    const kind = digits[start] === right ? "experiments-run right" : "experiments-run";
    const name = label(String(digits[start]), left + width / 2, y + STRIP / 2, "middle", "figure-entry");
    return [svg("rect", { class: kind, x: left, y, width, height: STRIP }), ...(width >= 8 ? [name] : [])];
  });
}

/**
 * @param {Plot} plot
 * @param {ModelName} model
 * @param {Scene} scene
 */
function panel(plot, model, { kind, measure, sweep, testSet, now }) {
  const { x, y, width, height } = plot.box;
  const [axis, bottom] = [AXES[kind], y + height];
  const group = svg("g", { "data-model": model, "data-testid": `curve-${model}` });
  const [curve, measured] = [sweep?.curves[kind], testSet?.models[model]?.curves[kind]];
  const trained = curve?.models[model].trained;

  group.append(svg("circle", { class: "experiments-dot", cx: x + 5, cy: y - 13, r: 5 }));
  group.append(label(t(`model.${model}`), x + 15, y - 13, "start", "figure-name"));
  if (measured) group.append(mark("mean", `${pathOf(plot, measured.values, measured[measure])}V${bottom}H${x}Z`));
  if (trained) {
    const [left, right] = trained.map((value) => plot.x(clamp(value, axis.min, axis.max)));
    group.append(mark("trained", `M${left} ${y}H${right}V${bottom}H${left}Z`));
  }
  for (const level of [0, 0.5, 1]) {
    group.append(mark("rule", `M${x} ${plot.y(level)}h${width}`));
    group.append(label(formatNumber(level, level % 1 ? 1 : 0), x - 4, plot.y(level), "end"));
  }
  const crowded = width < 200 && axis.ticks.length > 4;
  for (const value of axis.ticks.filter((_, index) => !crowded || index % 2 === 0)) {
    const anchor = value === axis.min && kind !== "scramble" ? "start" : value === axis.max ? "end" : "middle";
    group.append(label(axis.format(value), plot.x(value), bottom + STRIP + 15, anchor));
  }
  if (measured) group.append(mark("accuracy", pathOf(plot, measured.values, measured.accuracy)));
  if (curve) {
    group.append(mark("own", pathOf(plot, curve.values, curve.models[model][measure])));
    group.append(...answerStrip(plot, curve.values, curve.models[model].digits, sweep?.digit ?? -1));
  }
  if (now) {
    const { scores, confidence } = now.outcome.predictions[model];
    const value = measure === "score" ? scores[now.outcome.digit] : confidence;
    group.append(mark("guide", `M${plot.x(now.at)} ${y}V${bottom}`));
    group.append(svg("circle", { class: "experiments-now", cx: plot.x(now.at), cy: plot.y(value), r: 4.5 }));
    group.append(label(formatNumber(value), x + width, y - 13, "end"));
  }
  return group;
}

/**
 * The marks that the chart holds, each with its meaning. The key is drawn in, so that a saved chart has it.
 * @param {Scene} scene
 */
function keyOf({ kind, testSet }) {
  const [line, band, hill] = ["M0 0h18", "M5 -7h8v14h-8z", "M0 6l6 -12h6l6 12z"];
  const count = formatNumber(testSet?.count ?? 0, 0);
  const entries = [[mark("own", line), t(kind === "scramble" ? "experiments.key.orders" : "experiments.key.own")]];
  entries.push([svg("circle", { class: "experiments-now", cx: 9, r: 4.5 }), t("experiments.key.now")]);
  if (kind !== "scramble") entries.push([mark("trained", band), t("experiments.key.trained")]);
  if (MODELS.some((model) => testSet?.models[model])) {
    entries.push([mark("mean", hill), t("experiments.key.mean", { count })]);
    entries.push([mark("accuracy", line), t("experiments.key.accuracy")]);
  }
  return /** @type {[SVGElement, string][]} */ (entries);
}

/**
 * @param {import("../../views.js").View} section
 * @param {HTMLElement} host
 * @param {string} name Its test id, and its file name when saved.
 * @param {() => Scene} describe
 * @returns {(event: PointerEvent) => number | undefined} The value under a pointer, if that is in a plot.
 */
export function showChart(section, host, name, describe) {
  const figure = new Figure(host, name, t("experiments.chart"));
  /** @type {(x: number, y: number) => number | undefined} */
  let valueAt = () => undefined;
  section.effect(() => {
    const scene = describe();
    const { min, max } = AXES[scene.kind];
    const columns = figure.width < 720 ? 2 : 4;
    const [across, height] = [(figure.width + GAP - 5) / columns, columns === 2 ? 96 : 116];
    const down = HEAD + height + STRIP + 30;
    const plots = MODELS.map((_, index) => {
      const [x, y] = [(index % columns) * across + GUTTER, TITLE + Math.floor(index / columns) * down + HEAD];
      return new Plot({ x, y, width: across - GAP - GUTTER, height }, [min, max], [0, 1]);
    });
    const [key, keyTop] = [keyOf(scene), TITLE + (MODELS.length / columns) * down + 10];
    const keyColumns = clamp(Math.floor(figure.width / KEY.width), 1, 4);
    figure.draw(
      keyTop + Math.ceil(key.length / keyColumns) * KEY.line - 8,
      label(scene.title, 0, 10, "start", "figure-name"),
      ...MODELS.map((model, index) => panel(plots[index], model, scene)),
      ...key.map(([sample, meaning], index) => {
        const [x, y] = [((index % keyColumns) * figure.width) / keyColumns, Math.floor(index / keyColumns) * KEY.line];
        return svg("g", { transform: `translate(${x + 2} ${keyTop + y})` }, sample, label(meaning, 25, 0, "start"));
      }),
    );
    valueAt = (x, y) => {
      const reaches = (/** @type {number} */ offset, /** @type {number} */ size) =>
        offset > -GAP && offset < size + GAP;
      const box = plots.find(({ box }) => reaches(x - box.x, box.width) && reaches(y - box.y, box.height + STRIP))?.box;
      return box && min + ((max - min) * (x - box.x)) / box.width;
    };
  });
  return ({ clientX, clientY }) => {
    const { left, top } = host.getBoundingClientRect();
    return valueAt(clientX - left, clientY - top);
  };
}
