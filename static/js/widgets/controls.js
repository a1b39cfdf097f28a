// Form controls tied to signals.

import { html } from "../dom.js";
import { effect } from "../signal.js";

/**
 * @template T
 * @typedef {import("../signal.js").Signal<T>} Signal
 */

let groups = 0;

/**
 * A row of radio buttons that look like one switch.
 * @template T
 * @param {string} label
 * @param {Signal<T>} signal
 * @param {readonly T[]} options
 * @param {(option: T) => string | Node} describe
 */
export function segmented(label, signal, options, describe = String) {
  const name = `segmented-${groups++}`;
  const items = options.map((option) => {
    const input = html("input", { type: "radio", name, value: String(option) });
    input.addEventListener("change", () => (signal.value = option));
    effect(() => (input.checked = signal.value === option));
    return html("label", {}, input, html("span", {}, describe(option)));
  });
  return html("div", { class: "segmented", role: "radiogroup", "aria-label": label }, ...items);
}

/**
 * A labelled range input with its value beside it.
 * @param {string} label
 * @param {Signal<number>} signal
 * @param {{min: number, max: number, step?: number, format?: (value: number) => string, testid?: string}} options
 */
export function slider(label, signal, { min, max, step = 1, format = String, testid }) {
  const input = html("input", { type: "range", min, max, step, "data-testid": testid });
  const reading = html("span", { class: "reading", "aria-hidden": "true" });
  input.addEventListener("input", () => (signal.value = input.valueAsNumber));
  effect(() => {
    input.value = String(signal.value);
    input.ariaValueText = reading.textContent = format(signal.value);
  });
  return html("label", { class: "slider" }, html("span", {}, label), input, reading);
}
