// Every colour scale. The colours themselves are in tokens.css, once for each theme.

import { clamp, html } from "./dom.js";
import { token } from "./theme.js";

/**
 * `grey` is what the models see, light on dark. `ink` is a digit in the page's own colours.
 * `sequential` is for activations, 0 to max. `diverging` is for signed values, −max to max.
 * `ink-a` and `ink-b` are two overlapping digits, on black.
 * @typedef {"grey" | "ink" | "sequential" | "diverging" | "ink-a" | "ink-b"} ScaleName
 */

const STEPS = 256;
/** @type {Map<string, Uint8ClampedArray>} */
const tables = new Map();

/**
 * RGBA bytes for each step of a scale.
 * @param {ScaleName} scale
 */
function tableOf(scale) {
  const stops = token(`--scale-${scale}`);
  let table = tables.get(stops);
  if (!table) {
    const colours = stops
      .split(",")
      .map((hex) => hex.match(/\w\w/g)?.map((pair) => parseInt(pair, 16)) ?? []);
    table = new Uint8ClampedArray(4 * STEPS).map((_, index) => {
      const channel = index % 4;
      const position = ((index >> 2) / (STEPS - 1)) * (colours.length - 1);
      const [below, above] = [colours[Math.floor(position)], colours[Math.ceil(position)]];
      return channel === 3 ? 255 : below[channel] + (above[channel] - below[channel]) * (position % 1);
    });
    tables.set(stops, table);
  }
  return table;
}

/**
 * The colours of `values`, as RGBA bytes. NaN is clear.
 * @param {ArrayLike<number>} values
 * @param {ScaleName} scale
 * @param {number} max
 */
export function colourise(values, scale, max) {
  const table = new Uint32Array(tableOf(scale).buffer);
  const low = scale === "diverging" ? -max : 0;
  const stepsPerUnit = (STEPS - 1) / (max - low);
  const colours = new Uint32Array(values.length);
  for (let index = 0; index < values.length; index++) {
    if (Number.isNaN(values[index])) continue;
    colours[index] = table[clamp(Math.round((values[index] - low) * stepsPerUnit), 0, STEPS - 1)];
  }
  return new Uint8ClampedArray(colours.buffer);
}

/**
 * One value's CSS colour.
 * @param {number} value
 * @param {ScaleName} scale
 */
export const colourOf = (value, scale, max = 1) =>
  `rgb(${colourise([value], scale, max).slice(0, 3).join(" ")})`;

/**
 * A scale's ramp between two labels.
 * @param {ScaleName} scale
 * @param {string | Node} low
 * @param {string | Node} high
 */
export function legend(scale, low, high) {
  const ramp = html("span", { class: "ramp" });
  ramp.style.setProperty("--stops", `var(--scale-${scale})`);
  return html("span", { class: "legend" }, html("span", {}, low), ramp, html("span", {}, high));
}
