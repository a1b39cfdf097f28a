// A grid of numbers as a crisp picture: one canvas pixel per number, enlarged by CSS.

import { context2d, html } from "../dom.js";
import { colourise } from "../scales.js";
import { effect } from "../signal.js";
import { theme } from "../theme.js";
import { saveButton } from "./save.js";

/** @typedef {import("../scales.js").ScaleName} ScaleName */

/** @type {WeakMap<Element, () => void>} */
const painters = new WeakMap();

export class Picture {
  /** @type {number[][] | null} */
  #rows = null;
  #max = 255;
  #scale;

  /**
   * Fills the width of `host`.
   * @param {HTMLElement} host
   * @param {object} options
   * @param {string} [options.label] What it shows. Without one, screen readers skip it.
   * @param {string} [options.save] A file name, which adds a button that saves it.
   * @param {ScaleName} [options.scale]
   * @param {[number, number]} [options.size] Columns and rows until something is shown.
   */
  constructor(host, { label, save, scale = "grey", size: [width, height] = [28, 28] } = {}) {
    this.#scale = scale;
    const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
    this.canvas = html("canvas", { class: "pixels", width, height, ...meaning });
    host.append(this.canvas);
    if (save) {
      host.classList.add("saveable");
      host.append(saveButton(this.canvas, save, label ?? save));
    }
    painters.set(this.canvas, () => this.#paint());
    this.#paint();
  }

  /**
   * @param {number[][] | null | undefined} rows Nothing blanks the picture. NaN leaves a cell clear.
   * @param {number} max The value at the end of the scale.
   */
  show(rows, max = 255) {
    this.#rows = rows ?? null;
    this.#max = max || 1;
    this.#paint();
  }

  #paint() {
    const { canvas } = this;
    const [width, height] = this.#rows
      ? [this.#rows[0].length, this.#rows.length]
      : [canvas.width, canvas.height];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const values = new Float32Array(width * height);
    this.#rows?.forEach((row, y) => values.set(row, y * width));
    const colours = colourise(values, this.#scale, this.#max);
    context2d(canvas).putImageData(new ImageData(colours, width, height), 0, 0);
  }
}

/**
 * A loose canvas with one pixel for each number, to draw into something larger.
 * @param {number[][]} rows
 * @param {ScaleName} scale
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

/**
 * Lays pictures of one size out as one, in reading order, with clear gaps between them.
 * @param {number[][][]} pictures
 * @param {number} columns
 */
export function sheet(pictures, columns, gap = 1) {
  const [height, width] = [pictures[0].length, pictures[0][0].length];
  const rows = Array.from({ length: Math.ceil(pictures.length / columns) * (height + gap) - gap }, () =>
    Array(columns * (width + gap) - gap).fill(NaN),
  );
  pictures.forEach((picture, index) => {
    const [top, left] = [Math.floor(index / columns) * (height + gap), (index % columns) * (width + gap)];
    picture.forEach((row, y) => row.forEach((value, x) => (rows[top + y][left + x] = value)));
  });
  return /** @type {number[][]} */ (rows);
}

effect(() => {
  if (theme.value) for (const canvas of document.querySelectorAll("canvas")) painters.get(canvas)?.();
});
