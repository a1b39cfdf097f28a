// Diagrams drawn at the size they are shown, so that their text is as large on a phone as on a desktop.

import { fill, html, svg } from "../dom.js";
import { formatPlain } from "../i18n.js";
import { Signal } from "../signal.js";
import { imageOf } from "./picture.js";
import { saveButton } from "./save.js";

/** @typedef {[number, number]} Pair */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

export class Figure {
  #width;

  /**
   * @param {HTMLElement} host
   * @param {string} name Its test id, and its file name when saved.
   * @param {string} label
   * @param {"img" | "group"} role A group has controls in it.
   */
  constructor(host, name, label, role = "img") {
    this.element = svg("svg", { class: "figure", role, "aria-label": label, "data-testid": name });
    // The ruler has no height, so drawing the diagram again never resizes it.
    const ruler = html("div");
    host.classList.add("saveable");
    host.append(ruler, this.element, saveButton(this.element, name, label));
    this.#width = new Signal(ruler.clientWidth || 320);
    new ResizeObserver(() => ruler.clientWidth && (this.#width.value = ruler.clientWidth)).observe(ruler);
  }

  /** An effect that reads this draws again after a resize. */
  get width() {
    return this.#width.value;
  }

  /** @param {number} height */
  resize(height) {
    fill(this.element, { height, viewBox: `0 0 ${this.width} ${height}` });
  }

  /**
   * @param {number} height
   * @param {...SVGElement} children
   */
  draw(height, ...children) {
    this.resize(height);
    this.element.replaceChildren(...children);
  }
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {"start" | "middle" | "end"} anchor
 */
export const label = (text, x, y, anchor = "middle", kind = "figure-tick") =>
  svg("text", { x, y, class: kind, "text-anchor": anchor, "dominant-baseline": "central" }, text);

/**
 * Signed values as an image on the diverging scale.
 * @param {number[][]} rows
 * @param {number} max
 * @param {Box} box
 */
export const heatmap = (rows, max, box) =>
  svg("image", { ...box, href: imageOf(rows, "diverging", max).toDataURL(), preserveAspectRatio: "none" });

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
    return svg("path", { class: `figure-line ${kind}`, d: this.path(ys.map((y, index) => [xs[index], y])) });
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
      svg("path", { class: value ? "figure-grid" : "figure-grid zero", d });
    return svg(
      "g",
      {},
      ...across.flatMap((value) => [
        rule(value, `M${this.x(value)} ${y}v${height}`),
        label(formatPlain(value), this.x(value), y + height + 11),
      ]),
      ...up.flatMap((value) => [
        rule(value, `M${x} ${this.y(value)}h${width}`),
        label(formatPlain(value), x - 5, this.y(value), "end"),
      ]),
    );
  }
}
