// A slider whose track is a row of pictures: what you get at each place along it.

import { html } from "../../dom.js";
import { Picture, sheet } from "../../widgets/picture.js";

export class Filmstrip {
  #picture;

  /**
   * @param {number} frames
   * @param {import("../../dom.js").Attributes} attributes For the range input.
   */
  constructor(frames, attributes) {
    this.element = html("div", { class: "draw-filmstrip" });
    this.element.style.setProperty("--frames", String(frames));
    this.#picture = new Picture(this.element, { scale: "ink", size: [28 * frames, 28] });
    this.input = this.element.appendChild(html("input", { type: "range", ...attributes }));
  }

  /** @param {import("../../store.js").Pixels[] | undefined} frames */
  show(frames) {
    this.#picture.show(frames && sheet(frames, frames.length, 0));
  }
}
