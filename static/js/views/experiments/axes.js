// The range of each kind of change, as `SPANS` in analysis/robustness.py has it, and how its values are written.

import { clamp } from "../../dom.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";

/**
 * @typedef {object} Axis
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {number} neutral
 * @property {number} decimals
 * @property {number[]} ticks
 * @property {(value: number) => string} format
 */

/**
 * @param {number} reach
 * @param {number} step
 * @param {number} decimals
 * @param {Axis["format"]} format
 * @returns {Axis}
 */
function around(reach, step, decimals, format, neutral = 0) {
  const ticks = [-1, -0.5, 0, 0.5, 1].map((share) => Number((neutral + share * reach).toFixed(decimals)));
  return { min: ticks[0], max: ticks[4], step, neutral, decimals, ticks, format };
}

const shift = around(8, 1, 0, (value) => `${formatSigned(value, 0)} px`);

/** @type {Record<import("./trial.js").Kind, Axis>} */
export const AXES = {
  shift_x: shift,
  shift_y: shift,
  rotate: around(90, 5, 0, (value) => `${formatSigned(value, 0)}°`),
  scale: around(0.6, 0.05, 2, (value) => `×${formatNumber(value)}`, 1),
  shear: around(1.2, 0.1, 1, (value) => formatSigned(value, 1)),
  scramble: {
    min: 1,
    max: 4,
    step: 1,
    neutral: 1,
    decimals: 0,
    ticks: [1, 2, 3, 4],
    format: (grid) => (grid === 1 ? t("experiments.scramble.whole") : `${grid}×${grid}`),
  },
};

/**
 * The nearest value that an axis's slider can take.
 * @param {Axis} axis
 * @param {number} value
 */
export const snap = ({ min, max, step, decimals }, value) =>
  Number(clamp(Math.round(value / step) * step, min, max).toFixed(decimals));
