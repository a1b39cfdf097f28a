// Diagrams drawn at the size they are shown, so that their text is as large on a phone as on a desktop.

import { context2d, fill, html, svg } from "../../dom.js";
import { colourise } from "../../scales.js";
import { Signal } from "../../signal.js";
import { saveButton } from "../../widgets/save.js";
import { plain } from "./numerals.js";

/** @typedef {[number, number]} Pair */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

export class Figure {
  #width = new Signal(0);
  #image;

  /**
   * @param {HTMLElement} host
   * @param {string} name Its test id, and its file name when saved.
   * @param {string} label
   */
  constructor(host, name, label) {
    this.#image = svg("svg", { class: "basics-figure", role: "img", "aria-label": label, "data-testid": name });
    host.classList.add("saveable");
    host.append(this.#image, saveButton(this.#image, name, label));
    const measure = () => (this.#width.value = host.clientWidth || this.#width.peek());
    // Drawing changes the height, which an observer may not do from within its own callback.
    new ResizeObserver(() => requestAnimationFrame(measure)).observe(host);
    measure();
  }

  /** An effect that reads this draws again after a resize. */
  get width() {
    return this.#width.value || 320;
  }

  /**
   * @param {number} height
   * @param {...SVGElement} children
   */
  draw(height, ...children) {
    fill(this.#image, { height, viewBox: `0 0 ${this.width} ${height}` }).replaceChildren(...children);
  }
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {"start" | "middle" | "end"} anchor
 */
export const label = (text, x, y, anchor = "middle", kind = "basics-tick") =>
  svg("text", { x, y, class: kind, "text-anchor": anchor, "dominant-baseline": "central" }, text);

/**
 * Signed values as an image on the diverging scale.
 * @param {number[][]} rows
 * @param {number} max
 * @param {Box} box
 */
export function heatmap(rows, max, box) {
  const [width, height] = [rows[0].length, rows.length];
  const canvas = html("canvas", { width, height });
  context2d(canvas).putImageData(new ImageData(colourise(rows.flat(), "diverging", max), width, height), 0, 0);
  return svg("image", { ...box, href: canvas.toDataURL(), preserveAspectRatio: "none" });
}

/** A box of a figure, with ranges of values along its sides. */
export class Plot {
  /**
   * @param {Box} box
   * @param {Pair} across The values at the left and right.
   * @param {Pair} up The values at the bottom and top.
   */
  constructor(box, [left, right], [bottom, top]) {
    this.box = box;
    this.x = (/** @type {number} */ value) => box.x + (box.width * (value - left)) / (right - left);
    this.y = (/** @type {number} */ value) => box.y + (box.height * (top - value)) / (top - bottom);
  }

  /** @param {number[][]} points */
  path(points) {
    return `M${points.map(([x, y]) => `${this.x(x).toFixed(1)} ${this.y(y).toFixed(1)}`).join("L")}`;
  }

  /**
   * @param {number[]} xs
   * @param {number[]} ys
   * @param {string} kind A class.
   */
  line(xs, ys, kind) {
    return svg("path", { class: `basics-line ${kind}`, d: this.path(ys.map((y, index) => [xs[index], y])) });
  }

  /**
   * Cuts off what lies outside the box.
   * @param {...SVGElement} children
   */
  clip(...children) {
    const { x, y, width, height } = this.box;
    return svg("svg", { ...this.box, viewBox: `${x} ${y} ${width} ${height}` }, ...children);
  }

  /**
   * Grid lines, numbered below and to the left.
   * @param {number[]} across
   * @param {number[]} up
   */
  axes(across, up) {
    const { x, y, width, height } = this.box;
    const rule = (/** @type {number} */ value, /** @type {string} */ d) =>
      svg("path", { class: value ? "basics-grid" : "basics-grid zero", d });
    return svg(
      "g",
      {},
      ...across.flatMap((value) => [
        rule(value, `M${this.x(value)} ${y}v${height}`),
        label(plain(value), this.x(value), y + height + 11),
      ]),
      ...up.flatMap((value) => [
        rule(value, `M${x} ${this.y(value)}h${width}`),
        label(plain(value), x - 5, this.y(value), "end"),
      ]),
    );
  }
}
