// A small chart: curves, with this drawing's values as dots on them.

import { fill, range, svg } from "../../dom.js";
import { formatNumber } from "../../i18n.js";
import { createFigure } from "./figure.js";

/** @typedef {{title: string, max: number, ticks: number[], decimals: number}} Axis */
/** @typedef {{of: (x: number) => number, kind: string}} Curve */
/** @typedef {{x: number, y: number, kind: string, name?: string}} Dot A named dot is large. */

const MARGIN = { left: 36, right: 16, top: 34, bottom: 44 };
const SAMPLES = 100;

/**
 * Gives the function that draws the chart.
 * @param {HTMLElement} host
 * @param {string} name
 * @param {string} label
 */
export function createPlot(host, name, label) {
  const figure = createFigure(host, name, label, "img");

  return (/** @type {{x: Axis, y: Axis, curves: Curve[], dots: Dot[]}} */ { x, y, curves, dots }) => {
    const width = figure.width.value;
    const height = Math.min(400, 0.85 * width);
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const across = (/** @type {number} */ value) => MARGIN.left + ((right - MARGIN.left) * value) / x.max;
    const up = (/** @type {number} */ value) => bottom - ((bottom - MARGIN.top) * value) / y.max;
    /** @param {number} x @param {number} y @param {string} anchor @param {string} words */
    const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor, class: "inside-label" }, words);

    const rules = [
      ...x.ticks.map((tick) => `M${across(tick)} ${MARGIN.top}V${bottom}`),
      ...y.ticks.map((tick) => `M${MARGIN.left} ${up(tick)}H${right}`),
    ];
    const samples = range(SAMPLES + 1).map((step) => (step * x.max) / SAMPLES);
    fill(figure.element, { viewBox: `0 0 ${width} ${height}` }).replaceChildren(
      svg("path", { d: rules.join(""), class: "inside-rule" }),
      ...x.ticks.map((tick) => text(across(tick), bottom + 18, "middle", formatNumber(tick, x.decimals))),
      ...y.ticks.map((tick) => text(MARGIN.left - 12, up(tick), "end", formatNumber(tick, y.decimals))),
      text(right, height - 8, "end", x.title),
      text(0, 10, "start", y.title),
      ...curves.map(({ of, kind }) => {
        const points = samples.flatMap((at) => [across(at), up(of(at))]).join(" ");
        return svg("polyline", { points, class: `inside-curve ${kind}` });
      }),
      ...dots.flatMap((dot) => {
        const [cx, cy] = [across(dot.x), up(dot.y)];
        if (!dot.name) return svg("circle", { cx, cy, r: 3.5, class: `inside-dot ${dot.kind}` });
        const name = svg("text", { x: cx, y: cy, class: `inside-node-name ${dot.kind}` }, dot.name);
        return [svg("circle", { cx, cy, r: 10, class: `inside-node ${dot.kind}` }), name];
      }),
    );
  };
}
