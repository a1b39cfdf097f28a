// A small chart: curves, with this drawing's values as dots on them.

import { range, svg } from "../../dom.js";
import { formatNumber } from "../../i18n.js";
import { Figure, Plot, label } from "../../widgets/figure.js";

/** @typedef {{title: string, max: number, ticks: number[], decimals: number}} Axis */
/** @typedef {{of: (x: number) => number, kind: string}} Curve */
/** @typedef {{x: number, y: number, kind: string, name?: string}} Dot A named dot is large. */

const MARGIN = { left: 36, right: 16, top: 34, bottom: 44 };
const SAMPLES = 100;

/**
 * Gives the function that draws the chart.
 * @param {HTMLElement} host
 * @param {string} name
 * @param {string} title
 */
export function createPlot(host, name, title) {
  const figure = new Figure(host, `inside-${name}`, title);

  return (/** @type {{x: Axis, y: Axis, curves: Curve[], dots: Dot[]}} */ { x, y, curves, dots }) => {
    const height = Math.min(400, 0.85 * figure.width);
    const { left, top } = MARGIN;
    const [right, bottom] = [figure.width - MARGIN.right, height - MARGIN.bottom];
    const plot = new Plot({ x: left, y: top, width: right - left, height: bottom - top }, [0, x.max], [0, y.max]);
    const samples = range(SAMPLES + 1).map((step) => (step * x.max) / SAMPLES);
    figure.draw(
      height,
      ...x.ticks.flatMap((tick) => [
        svg("path", { class: "figure-grid", d: `M${plot.x(tick)} ${top}V${bottom}` }),
        label(formatNumber(tick, x.decimals), plot.x(tick), bottom + 18),
      ]),
      ...y.ticks.flatMap((tick) => [
        svg("path", { class: "figure-grid", d: `M${left} ${plot.y(tick)}H${right}` }),
        label(formatNumber(tick, y.decimals), left - 12, plot.y(tick), "end"),
      ]),
      label(x.title, right, height - 8, "end"),
      label(y.title, 0, 10, "start"),
      ...curves.map(({ of, kind }) => plot.line(samples, samples.map(of), `inside-curve ${kind}`)),
      ...dots.flatMap((dot) => {
        const [cx, cy] = [plot.x(dot.x), plot.y(dot.y)];
        if (!dot.name) return svg("circle", { cx, cy, r: 3.5, class: `inside-dot ${dot.kind}` });
        const name = svg("text", { x: cx, y: cy, class: `inside-node-name ${dot.kind}` }, dot.name);
        return [svg("circle", { cx, cy, r: 10, class: `inside-node ${dot.kind}` }), name];
      }),
    );
  };
}
