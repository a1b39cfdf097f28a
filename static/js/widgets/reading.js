// A model's digit and how sure it is, alone or over its ten bars.

import { html, setText } from "../dom.js";
import { formatNumber, formatPercent, t } from "../i18n.js";
import { Bars } from "./bars.js";

/** @param {string} testid */
export function createReading(testid) {
  const digit = html("strong", { "data-testid": testid });
  const confidence = html("span", { class: "sealed" });
  return {
    elements: [digit, html("span", { class: "note" }, confidence)],
    /** @param {import("../store.js").Prediction | undefined} prediction */
    show(prediction) {
      // A length is not a probability, so it never takes a per cent sign.
      const format = prediction?.model === "capsnet" ? formatNumber : formatPercent;
      setText(digit, prediction ? String(prediction.digit) : "");
      setText(confidence, prediction ? format(prediction.confidence) : "");
    },
  };
}

/**
 * Adds a model's name, `answer` and bars to `host`.
 * @param {HTMLElement} host
 * @param {import("../store.js").ModelName} model
 * @param {HTMLElement[]} answer
 */
export function createCard(host, model, answer, title = t(`model.${model}`)) {
  const heading = html("div", { class: "model-reading" }, html("h3", { class: "swatch" }, title), ...answer);
  const card = host.appendChild(html("div", { class: "model-card", "data-model": model }, heading));
  return { card, bars: new Bars(card, model) };
}
