// The primary capsules' 6×6 grid, each place drawn over the middle of the pixels that it sees.

import { fill, range, svg } from "../../dom.js";
import { formatNumber, t } from "../../i18n.js";
import { SIZE } from "../../store.js";
import { imageOf } from "../../widgets/picture.js";
import { Picker } from "./board.js";
import { argmax, placeOf } from "./numbers.js";

/** @typedef {import("./replies.js").Explanation} Explanation */

export const GRID = 6;
export const FIELD = 17;
export const STRIDE = 2;

/** The middle of what a row or column of the grid sees, as a share of the picture. @param {number} index */
export const middleOf = (index) => (STRIDE * index + FIELD / 2) / SIZE;

/** Where the followed part is in the reply's lists. @param {Explanation} reply */
export const followed = ({ parts, part }) => parts.findIndex(({ index }) => index === part);

/**
 * Where the longest parts are in the reply's lists, with the followed one among them.
 * @param {Explanation} reply
 * @param {number} count
 */
export const longest = (reply, count) => [...range(count - 1), Math.max(count - 1, followed(reply))];

/** One type's 6×6 lengths. @param {Explanation} reply @param {number} type */
export const lengthsOf = ({ primary }, type) => primary.map((row) => row.map((place) => place[type]));

/** @param {import("./replies.js").Part} part */
export const nameOf = ({ type, row, column }) => t("inside.part", { type, row, column });

/** The drawing, as an address for an SVG image. @param {Explanation} reply */
export const drawingUrl = ({ input }) => imageOf(input, "ink", 255).toDataURL();

export class Places {
  #image = svg("image", { width: SIZE, height: SIZE, class: "inside-ink" });
  #field = svg("rect", { width: FIELD, height: FIELD, class: "inside-field" });
  #cell = svg("rect", { width: STRIDE, height: STRIDE, class: "inside-place" });
  #discs = range(GRID * GRID).map((index) => {
    const [cy, cx] = placeOf(index, GRID).map((line) => SIZE * middleOf(line));
    return svg("circle", { cx, cy });
  });
  #picker;

  /**
   * Choosing a place follows its longest capsule.
   * @param {import("./state.js").State} state
   * @param {string} label
   */
  constructor(state, label) {
    const [corner, side] = [SIZE * middleOf(-0.5), GRID * STRIDE];
    const lines = range(GRID + 1).map((index) => {
      const at = corner + STRIDE * index;
      return `M${corner} ${at}h${side}M${at} ${corner}v${side}`;
    });
    const cover = svg("rect", { x: corner, y: corner, width: side, height: side, "data-testid": "pick-place" });
    this.#picker = new Picker(cover, label, (place) => {
      const lengths = state.reply()?.primary.flat()[place];
      if (lengths) state.chosen.part.value = place * lengths.length + argmax(lengths);
    });
    const ground = svg("rect", { width: SIZE, height: SIZE, rx: 0.4, class: "inside-ground" });
    const grid = svg("path", { d: lines.join(""), class: "inside-lattice" });
    const frame = { viewBox: `0 0 ${SIZE} ${SIZE}`, role: "group", "aria-label": label };
    this.element = svg("svg", frame, ground, this.#image, grid, this.#field, ...this.#discs, this.#cell, cover);
  }

  /**
   * @param {Explanation} reply
   * @param {import("./replies.js").Rows} values One for each place, as a disc's area. A negative disc is hollow.
   * @param {number} max
   */
  show(reply, values, max) {
    const { row, column } = reply.parts[followed(reply)];
    fill(this.#image, { href: drawingUrl(reply) });
    fill(this.#field, { x: STRIDE * column, y: STRIDE * row });
    fill(this.#cell, { x: SIZE * middleOf(column - 0.5), y: SIZE * middleOf(row - 0.5) });
    values.flat().forEach((value, index) => {
      const r = 0.95 * Math.sqrt(Math.min(1, Math.abs(value) / (max || 1)));
      const ring = { r: 0.8 * r, "stroke-width": 0.4 * r, class: "inside-disc against" };
      fill(this.#discs[index], value < 0 ? ring : { r, "stroke-width": 0, class: "inside-disc" });
    });
    const reading = `${t("inside.place", { row, column })}: ${formatNumber(values[row][column])}`;
    this.#picker.show([GRID, GRID], row * GRID + column, reading);
  }
}
