// Grids of numbers as images, for canvases and SVG diagrams that hold more than one picture.

import { context2d, html } from "../../dom.js";
import { colourise } from "../../scales.js";

/**
 * One canvas pixel for each number.
 * @param {import("./replies.js").Rows} rows
 * @param {import("../../scales.js").ScaleName} scale
 * @param {number} max
 */
export function imageOf(rows, scale, max) {
  const canvas = html("canvas", { width: rows[0].length, height: rows.length });
  context2d(canvas).putImageData(new ImageData(colourise(rows.flat(), scale, max || 1), canvas.width), 0, 0);
  return canvas;
}

/** A canvas's context, wiped and set to keep pixels crisp. @param {HTMLCanvasElement} canvas */
export function wiped(canvas) {
  const context = context2d(canvas);
  context.reset();
  context.imageSmoothingEnabled = false;
  return context;
}
