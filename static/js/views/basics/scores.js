// Scores by hand: W, x and b can be edited, and every product is written out.

import { clamp, fill, html, part, range, setText } from "../../dom.js";
import { numbers } from "../../fields.js";
import { formatPlain, language, t } from "../../i18n.js";
import { colourOf } from "../../scales.js";
import { Signal } from "../../signal.js";
import { DECIMALS, LIMIT, readNumber } from "./numerals.js";

/** @typedef {import("../../views.js").View} View */
/** @typedef {{products: number[][], scores: number[], winners: number[]}} Reply */

const CLASSES = ["A", "B", "C"];
const PIXELS = 4;
const START = {
  W: [0.2, -0.5, 0.1, 2, 1.5, 1.3, 2.1, 0, 0, 0.25, 0.2, -0.3],
  x: [56, 231, 24, 2],
  b: [1.1, 3.2, -1.2],
};
const SYMBOLS = /** @type {const} */ (["W", "x", "b"]);

/** @param {number} value */
const bracketed = (value) => (value < 0 ? `(${formatPlain(value)})` : formatPlain(value));

/** @param {number[]} terms */
const sumOf = (terms) =>
  terms.map((term, index) => (index ? `${term < 0 ? "−" : "+"}\u00a0${formatPlain(Math.abs(term))}` : formatPlain(term))).join(" ");

/**
 * A field for one number of a list. What cannot be read is reported, and leaves the list as it was.
 * @param {View} view
 * @param {Signal<number[]>} list
 * @param {number} index
 * @param {{name: string, step: number, fault: Signal<string>}} options
 */
function entry(view, list, index, { name, step, fault }) {
  // A number field would refuse the other language's decimal mark, and phones' number pads have no minus.
  const input = html("input", { type: "text", "aria-label": name, autocomplete: "off", spellcheck: "false" });
  const store = (/** @type {number} */ value) => {
    list.value = list.peek().map((old, at) => (at === index ? value : old));
  };
  const report = (reason = "") => {
    fault.value = reason && t(`basics.scores.${reason}`, { limit: formatPlain(LIMIT), decimals: DECIMALS });
    fill(input, { "aria-invalid": reason ? "true" : null });
  };
  const rewrite = () => {
    input.value = formatPlain(list.peek()[index]);
    report();
  };
  let before = 0;
  input.addEventListener("focus", () => (before = list.peek()[index]));
  input.addEventListener("input", () => {
    const value = readNumber(input.value);
    // Half a refused number, such as the 500 of 5000, must not stay behind.
    store(typeof value === "number" ? value : before);
    const justBegun = /^[-−+]?[.,]?$/.test(input.value.trim());
    report(typeof value === "number" || justBegun ? "" : value);
  });
  input.addEventListener("blur", () => {
    const said = fault.peek();
    const refused = input.hasAttribute("aria-invalid");
    rewrite();
    if (refused) fault.value = said;
  });
  input.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const moved = list.peek()[index] + direction * step * (event.shiftKey ? 10 : 1);
    store(clamp(Number(moved.toFixed(DECIMALS)), -LIMIT, LIMIT));
    rewrite();
  });
  view.effect(() => {
    const text = formatPlain(list.value[index]);
    if (document.activeElement !== input) input.value = text;
  });
  return input;
}

/**
 * @param {View} view
 * @param {HTMLElement} root
 */
export function mountScores(view, root) {
  const [W, x, b] = SYMBOLS.map((symbol) => view.state(symbol, numbers(-LIMIT, LIMIT, START[symbol], DECIMALS)));
  const lists = { W, x, b };
  const fault = new Signal("");
  const rowsOfW = () => CLASSES.map((_, row) => W.value.slice(row * PIXELS, (row + 1) * PIXELS));
  /** @type {Signal<Reply | null>} */
  const reply = view.follow(() => ({ path: "api/basics/scores", json: { W: rowsOfW(), x: x.value, b: b.value } }));

  for (const symbol of SYMBOLS) {
    const inputs = range(START[symbol].length).map((index) => {
      const name = t(`basics.scores.entry.${symbol}`, {
        name: CLASSES[symbol === "W" ? Math.floor(index / PIXELS) : index],
        pixel: (index % PIXELS) + 1,
      });
      const input = entry(view, lists[symbol], index, { name, step: symbol === "x" ? 1 : 0.1, fault });
      return fill(input, { "data-testid": `basics-${symbol}-${index}` });
    });
    part(root, symbol).append(...inputs);
    view.effect(() => {
      if (symbol === "x") return;
      const values = lists[symbol].value;
      const max = Math.max(...values.map(Math.abs)) || 1;
      inputs.forEach((input, at) => input.style.setProperty("--tint", colourOf(values[at], "diverging", max)));
    });
  }
  part(root, "reset").addEventListener("click", () => {
    for (const symbol of SYMBOLS) lists[symbol].value = [...START[symbol]];
    fault.value = "";
  });
  view.effect(() => setText(part(root, "fault"), fault.value));

  CLASSES.forEach((name, row) => {
    const score = html("span", { "data-testid": `basics-score-${row}` });
    const cell = html("div", { class: "basics-score" }, html("span", {}, name), score);
    const [factors, terms] = [html("span", { class: "caption" }), html("span")];
    part(root, "s").append(cell);
    part(root, "working").append(html("dt", {}, name), html("dd", {}, factors, terms));
    view.effect(() => {
      if (!reply.value) return;
      const { products, scores, winners } = reply.value;
      const pairs = rowsOfW()[row].map((weight, at) => `${bracketed(weight)}\u00a0×\u00a0${bracketed(x.value[at])}`);
      setText(score, formatPlain(scores[row]));
      setText(factors, [...pairs, bracketed(b.value[row])].join(" +\u00a0"));
      setText(terms, `= ${sumOf([...products[row], b.value[row]])} =\u00a0${formatPlain(scores[row])}`);
      cell.classList.toggle("winner", winners.includes(row));
    });
  });
  view.effect(() => {
    const names = reply.value?.winners.map((row) => CLASSES[row]);
    if (!names) return;
    const name = new Intl.ListFormat(language).format(names);
    setText(part(root, "answer"), t(names.length > 1 ? "basics.scores.tie" : "basics.scores.winner", { name }));
  });
}
