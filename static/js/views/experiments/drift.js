// How each of a capsule's 16 values moves along a curve.

import { part, range, svg } from "../../dom.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";
import { DIMENSIONS } from "../../store.js";
import { Figure, Plot, label } from "../../widgets/figure.js";
import { AXES } from "./axes.js";
import { mark, pathOf } from "./chart.js";

const HIGHLIGHTED = 3;
const CELL = { gap: 14, head: 18, height: 56 };
const TITLE = 26;

/**
 * @param {import("../../views.js").View} section
 * @param {() => import("./chart.js").Scene} describe
 */
export function showDrift(section, describe) {
  const figure = new Figure(part(section.root, "drift"), "move-capsule", t("experiments.drift.title"));
  section.effect(() => {
    const { kind, sweep, now } = describe();
    const { min, max } = AXES[kind];
    const { values = [], vectors = [] } = sweep?.curves[kind] ?? {};
    const series = range(DIMENSIONS).map((dimension) => vectors.map((vector) => vector[dimension]));
    const travel = series.map((along) => Math.max(...along) - Math.min(...along));
    const liveliest = range(DIMENSIONS).sort((a, b) => travel[b] - travel[a]);
    const reach = Math.ceil(10 * Math.max(0.1, ...vectors.flat().map(Math.abs))) / 10;
    const columns = figure.width < 720 ? 4 : 8;
    const [across, down] = [(figure.width + CELL.gap - 4) / columns, CELL.head + CELL.height + 8];

    const cells = series.map((along, dimension) => {
      const [x, y] = [(dimension % columns) * across, TITLE + Math.floor(dimension / columns) * down + CELL.head];
      const box = { x, y, width: across - CELL.gap, height: CELL.height };
      const plot = new Plot(box, [min, max], [-reach, reach]);
      const cell = svg("g", { "data-model": "capsnet" }, svg("rect", { class: "experiments-cell", rx: 3, ...box }));
      cell.append(mark("rule", `M${x} ${plot.y(0)}h${box.width}`));
      cell.append(label(String(dimension), x, y - 9, "start", "figure-name"));
      if (along.length === 0) return cell;
      cell.append(mark(liveliest.indexOf(dimension) < HIGHLIGHTED ? "own" : "calm", pathOf(plot, values, along)));
      if (now) {
        const value = now.outcome.vector[dimension];
        cell.append(svg("circle", { class: "experiments-now", cx: plot.x(now.at), cy: plot.y(value), r: 3 }));
        cell.append(label(formatSigned(value), x + box.width, y - 9, "end"));
      }
      return cell;
    });
    const blanks = { digit: sweep?.digit ?? "–", kind: t(`experiments.${kind}`), reach: formatNumber(reach, 1) };
    const title = t("experiments.drift.chart", blanks);
    figure.draw(TITLE + (DIMENSIONS / columns) * down - 4, label(title, 0, 10, "start"), ...cells);
  });
}
