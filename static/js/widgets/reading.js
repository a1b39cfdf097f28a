// A model's digit and how sure it is.

import { html, setText } from "../dom.js";
import { formatNumber, formatPercent } from "../i18n.js";

/** @param {string} testid */
export function createReading(testid) {
  const digit = html("strong", { "data-testid": testid });
  const confidence = html("span", { class: "note" });
  return {
    elements: [digit, confidence],
    /** @param {import("../store.js").Prediction | undefined} prediction */
    show(prediction) {
      // A length is not a probability, so it never takes a per cent sign.
      const format = prediction?.model === "capsnet" ? formatNumber : formatPercent;
      setText(digit, prediction ? String(prediction.digit) : "");
      setText(confidence, prediction ? format(prediction.confidence) : "");
    },
  };
}
