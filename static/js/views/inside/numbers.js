// Small helpers for lists and grids of numbers.

import { range } from "../../dom.js";

/** @typedef {import("./replies.js").Rows} Rows */

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} values */
export const argmax = (values) => values.indexOf(Math.max(...values));

/** The largest size, whatever the sign. @param {number[] | Rows | Rows[]} values */
export const peakOf = (values) => values.flat(2).reduce((peak, value) => Math.max(peak, Math.abs(value)), 0);

/**
 * An end for a colour scale that leaves out the few extremes, which would make the rest pale.
 * @param {Rows | Rows[]} values
 */
export function nearPeakOf(values) {
  const sizes = Float32Array.from(values.flat(2).filter(Boolean), Math.abs).sort();
  return sizes[Math.floor(0.99 * sizes.length)] ?? 0;
}

/** The places of the `count` largest sizes, largest first. @param {number[]} values @param {number} count */
export const largest = (values, count) =>
  range(values.length)
    .sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]))
    .slice(0, count);

/** Rows of `columns`, the last one filled up with clear cells. @param {number[]} values @param {number} columns */
export const wrap = (values, columns) =>
  range(Math.ceil(values.length / columns)).map((row) => range(columns).map((x) => values[row * columns + x] ?? NaN));

/** @param {Rows} rows @param {(value: number, y: number, x: number) => number} change */
export const mapCells = (rows, change) => rows.map((row, y) => row.map((value, x) => change(value, y, x)));

/** Row and column. @param {number} index @param {number} columns */
export const placeOf = (index, columns) => [Math.floor(index / columns), index % columns];

/** One picture, in real units. @param {import("./replies.js").Weights} weights @param {number} index */
export const weightsOf = ({ pictures, peaks }, index) =>
  mapCells(pictures[index], (level) => (level * peaks[index]) / 255);

/** Each weight times the pixel under it. @param {Rows} weights @param {Rows} input */
export const overlay = (weights, input) => mapCells(weights, (weight, y, x) => (weight * input[y][x]) / 255);

/** Only for drawing the curve: the points on it come from the model. @param {number} length */
export const squashed = (length) => length ** 2 / (1 + length ** 2);
