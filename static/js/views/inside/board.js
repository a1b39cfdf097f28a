// Pictures whose cells can be chosen, by pointer or with the arrow keys.

import { clamp, fill, html, setText } from "../../dom.js";
import { Picture } from "../../widgets/picture.js";
import { saveButton } from "../../widgets/save.js";

/** @typedef {(index: number, within?: [number, number]) => void} Pick `within` is the pointer's place in the cell. */
/**
 * @typedef {object} Options
 * @property {string} name The saved file's name, and the test hook.
 * @property {string} label
 * @property {import("../../scales.js").ScaleName} [scale]
 * @property {Pick} [pick]
 * @property {boolean} [small] Too small for a save button of its own.
 * @property {HTMLCanvasElement} [canvas] One that the caller paints, instead of calling `show`.
 */

/** Makes an element a grid of choices, in reading order. */
export class Picker {
  #rows = 1;
  #columns = 1;
  #index = 0;
  #element;

  /**
   * @param {HTMLElement | SVGElement} element
   * @param {string} label
   * @param {Pick} pick
   */
  constructor(element, label, pick) {
    this.#element = element;
    const range = { "aria-valuemin": 0, "aria-valuenow": 0 };
    fill(element, { role: "slider", tabindex: 0, "aria-label": label, ...range }).classList.add("inside-picker");

    const point = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const y = clamp((clientY - top) / height, 0, 0.999) * this.#rows;
      const x = clamp((clientX - left) / width, 0, 0.999) * this.#columns;
      pick(Math.floor(y) * this.#columns + Math.floor(x), [y % 1, x % 1]);
    };
    const events = /** @type {GlobalEventHandlers} */ (element);
    events.addEventListener("click", point);
    // A moving finger scrolls the page instead.
    events.addEventListener("pointermove", (event) => event.pointerType !== "touch" && event.buttons && point(event));
    events.addEventListener("keydown", (event) => {
      const [columns, count] = [this.#columns, this.#rows * this.#columns];
      const ends = { Home: -this.#index, End: count - 1 - this.#index };
      const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, ...ends }[event.key];
      if (move === undefined) return;
      event.preventDefault();
      if (this.#index + move >= 0 && this.#index + move < count) pick((this.#index += move));
    });
  }

  /**
   * @param {[number, number]} grid Rows and columns.
   * @param {number} index
   * @param {string} reading What a screen reader says of the chosen cell.
   */
  show([rows, columns], index, reading) {
    [this.#rows, this.#columns, this.#index] = [rows, columns, index];
    fill(this.#element, { "aria-valuemax": rows * columns - 1, "aria-valuenow": index, "aria-valuetext": reading });
  }
}

/** A savable picture with a caption, a frame around some of its cells and, given `pick`, a Picker. */
export class Board {
  #frame = html("span", { class: "inside-frame", hidden: true });
  #cover = html("div", { class: "inside-cover" }, this.#frame);
  #caption = html("figcaption", { class: "note" });
  #picture;
  #canvas;
  #picker;

  /** @param {HTMLElement} host @param {Options} options */
  constructor(host, { name, label, scale, pick, canvas, small }) {
    const holder = html("div", { class: "inside-holder" });
    this.#picture = new Picture(holder, { scale });
    this.#canvas = fill(canvas ?? this.#picture.canvas, { "aria-hidden": null, role: "img", "aria-label": label });
    this.#canvas.dataset.testid = `inside-${name}`;
    holder.replaceChildren(this.#canvas, this.#cover);
    this.#picker = pick && new Picker(fill(this.#cover, { "data-testid": `pick-${name}` }), label, pick);
    this.element = host.appendChild(html("figure", { class: "inside-board" }, holder, this.#caption));
    // Beside the caption, where it covers no cell that could be chosen.
    if (!small) fill(this.element, { class: "inside-board saveable" }, saveButton(this.#canvas, name, label));
    this.caption(label);
  }

  /** @param {Parameters<Picture["show"]>} values */
  show(...values) {
    this.#picture.show(...values);
  }

  /** @param {string} text */
  caption(text) {
    setText(this.#caption, text);
  }

  /**
   * Frames a square of cells, which may hang over the edge.
   * @param {[number, number]} grid Rows and columns.
   * @param {number} row
   * @param {number} column
   */
  frame([rows, columns], row, column, side = 1) {
    const edges = [row / rows, 1 - (column + side) / columns, 1 - (row + side) / rows, column / columns];
    this.#frame.style.inset = edges.map((share) => `${100 * Math.max(0, share)}%`).join(" ");
    this.#frame.hidden = false;
  }

  /**
   * Shows which cell, or which picture of a sheet, is chosen.
   * @param {[number, number]} grid Rows and columns.
   * @param {number} index Past either end, none is.
   * @param {string} reading
   * @param {number} gap Between a sheet's pictures, in canvas pixels.
   */
  choose(grid, index, reading, gap = 0) {
    const { width, height } = this.#canvas;
    const inside = clamp(index, 0, grid[0] * grid[1] - 1);
    this.#cover.style.inset = `${(-50 * gap) / height}% ${(-50 * gap) / width}%`;
    this.frame(grid, Math.floor(inside / grid[1]), inside % grid[1]);
    this.#frame.hidden = index !== inside;
    this.#picker?.show(grid, inside, reading);
  }
}

/**
 * Boards in a row, with a sign between each two.
 * @param {HTMLElement} host
 * @param {string[]} signs
 * @param {Options[]} boards
 */
export const createEquation = (host, signs, boards) =>
  boards.map((options, index) => {
    if (index > 0) host.append(html("span", { class: "inside-sign" }, signs[index - 1]));
    return new Board(host, options);
  });
