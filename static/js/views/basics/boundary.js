// The plane: the points, the network's score everywhere, and the line where that score is zero.

import { range, svg } from "../../dom.js";
import { Plot, heatmap, label } from "../../widgets/figure.js";

/** Scores past this get the scale's strongest colour. */
export const FULL_SCORE = 6;

/**
 * Where a square map crosses zero, by marching squares: segments in the plane from −1 to 1.
 * @param {number[][]} scores
 */
function zeroLine(scores) {
  const cells = scores.length - 1;
  return range(cells * cells).flatMap((cell) => {
    const [row, column] = [Math.floor(cell / cells), cell % cells];
    const corners = [[row, column], [row, column + 1], [row + 1, column + 1], [row + 1, column]];
    const crossings = corners.flatMap(([r0, c0], index) => {
      const [r1, c1] = corners[(index + 1) % 4];
      const [from, to] = [scores[r0][c0], scores[r1][c1]];
      if (from > 0 === to > 0) return [];
      const share = from / (from - to);
      return [[(2 * (c0 + share * (c1 - c0))) / cells - 1, 1 - (2 * (r0 + share * (r1 - r0))) / cells]];
    });
    return range(crossings.length / 2).map((pair) => crossings.slice(2 * pair, 2 * pair + 2));
  });
}

/**
 * The two kinds differ in shape as well as colour.
 * @param {number} kind
 * @param {number} x
 * @param {number} y
 */
export const mark = (kind, x, y) =>
  kind
    ? svg("circle", { class: "basics-point positive", cx: x, cy: y, r: 3.6 })
    : svg("rect", { class: "basics-point negative", x: x - 3.2, y: y - 3.2, width: 6.4, height: 6.4 });

/**
 * @param {import("../../widgets/figure.js").Figure} figure
 * @param {import("./lab.js").Trained | null} trained
 * @param {number} stage
 */
export function drawBoundary(figure, trained, stage) {
  const side = figure.width - 26;
  if (!trained) return figure.draw(side + 26);
  const { scores } = trained.stages[stage];
  const plot = new Plot({ x: 22, y: 6, width: side, height: side }, [-1, 1], [-1, 1]);
  // The map's outer samples lie on the edges, so half of each outer pixel lies beyond them.
  const cell = side / (scores.length - 1);
  const box = { x: 22 - cell / 2, y: 6 - cell / 2, width: side + cell, height: side + cell };
  const d = zeroLine(scores).map((segment) => plot.path(segment)).join("");
  figure.draw(
    side + 26,
    plot.axes([-1, 0, 1], [-1, 0, 1]),
    label("x₁", plot.x(0.5), side + 17),
    label("x₂", 17, plot.y(0.5), "end"),
    plot.clip(
      svg("g", { class: "basics-map" }, heatmap(scores, FULL_SCORE, box)),
      svg("path", { class: "figure-line main", "data-testid": "basics-zero-line", d }),
    ),
    ...trained.points.map(([x, y], index) => mark(trained.labels[index], plot.x(x), plot.y(y))),
  );
}
