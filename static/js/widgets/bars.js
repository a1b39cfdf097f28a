// One model's ten scores, from 0 to 1, as upright bars in that model's colour.

import { clamp, html, range } from "../dom.js";
import { formatNumber, t } from "../i18n.js";

export class Bars {
  #fills = range(10).map(() => html("span", { class: "bar-fill" }));
  #columns = this.#fills.map((fill, digit) =>
    html("span", { class: "bar" }, html("span", { class: "bar-track" }, fill), String(digit)),
  );
  #name;

  /**
   * @param {HTMLElement} host
   * @param {import("../store.js").ModelName} model
   */
  constructor(host, model) {
    this.#name = t(`model.${model}`);
    this.element = html("div", { class: "bars", role: "img", "data-model": model }, ...this.#columns);
    host.append(this.element);
    this.show(null);
  }

  /**
   * @param {number[] | null | undefined} scores Nothing empties the bars.
   * @param {number[]} winners The digits that stand out.
   */
  show(scores, winners = scores ? [scores.indexOf(Math.max(...scores))] : []) {
    const readings = scores?.map((score, digit) => `${digit}: ${formatNumber(score)}`) ?? [];
    this.#columns.forEach((column, digit) => {
      column.classList.toggle("winner", winners.includes(digit));
      column.title = readings[digit] ?? "";
      this.#fills[digit].style.transform = `scaleY(${clamp(scores?.[digit] ?? 0, 0, 1)})`;
    });
    this.element.ariaLabel = [t("scores", { model: this.#name }), ...readings].join("; ");
  }
}
