// With no activation: the layers' matrices, and the one matrix that they multiply to.

import { svg } from "../../dom.js";
import { formatNumber, language } from "../../i18n.js";
import { colourOf } from "../../scales.js";
import { label } from "../../widgets/figure.js";

/** @typedef {import("./lab.js").Layer} Layer */

const [SIGN, ROW, HEADING] = [24, 20, 22];
const twoDigits = new Intl.NumberFormat(language, { minimumSignificantDigits: 2, maximumSignificantDigits: 2 });

/**
 * The product is often tiny, and must not be shown as zero.
 * @param {number} value
 */
const small = (value) => twoDigits.format(value).replace("-", "−");

/** @param {Layer} merged */
export function mergedFormula({ weights: [[first, second]], biases: [bias] }) {
  const term = (/** @type {number} */ value) => `${value < 0 ? "−" : "+"} ${small(Math.abs(value))}`;
  return `${small(first)} x₁ ${term(second)} x₂ ${term(bias)}`;
}

/**
 * Laid out like text: a matrix that does not fit goes on the next line.
 * @param {import("../../widgets/figure.js").Figure} figure
 * @param {Layer[]} layers
 * @param {Layer} merged
 */
export function drawMerged(figure, layers, merged) {
  const max = Math.max(...layers.flatMap(({ weights }) => weights.flat().map(Math.abs)));
  const cell = Math.min(46, (figure.width - SIGN - 2) / layers[0].weights.length);
  const factors = layers.map(({ weights }, index) => ({
    weights,
    name: `W${"₁₂₃₄₅"[index]}`,
    sign: index === layers.length - 1 ? "" : "×",
    cell,
    format: (/** @type {number} */ value) => formatNumber(value),
  }));
  const matrices = [...factors.reverse(), { weights: merged.weights, name: "W", sign: "=", cell: 72, format: small }];

  /** @type {{matrix: (typeof matrices)[number], left: number}[][]} */
  const lines = [[]];
  let used = 0;
  for (const matrix of matrices) {
    const width = SIGN + matrix.cell * matrix.weights[0].length;
    if (used && used + width > figure.width) {
      lines.push([]);
      used = 0;
    }
    lines[lines.length - 1].push({ matrix, left: used + SIGN });
    used += width;
  }

  let bottom = 0;
  const shapes = lines.flatMap((line) => {
    const height = ROW * Math.max(...line.map(({ matrix }) => matrix.weights.length));
    const middle = bottom + HEADING + height / 2;
    bottom += HEADING + height + 6;
    return line.flatMap(({ matrix: { weights, name, sign, cell, format }, left }) => {
      const [top, width] = [middle - (ROW * weights.length) / 2, cell * weights[0].length];
      const entries = weights.flatMap((row, down) =>
        row.flatMap((value, across) => {
          const [x, y, fill] = [left + across * cell, top + down * ROW, colourOf(value, "diverging", max)];
          return [
            svg("rect", { x, y, width: cell, height: ROW, fill, opacity: 0.4 }),
            label(format(value), x + cell / 2, y + ROW / 2, "middle", "figure-entry"),
          ];
        }),
      );
      return [
        label(sign, left - SIGN / 2, middle, "middle", "figure-name"),
        label(name, left + width / 2, top - 11, "middle", "figure-name"),
        ...entries,
        svg("rect", { class: "basics-tile", x: left, y: top, width, height: ROW * weights.length }),
      ];
    });
  });
  figure.draw(bottom, ...shapes);
}
