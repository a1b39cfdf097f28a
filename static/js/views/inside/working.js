// Arithmetic written out: lines of working, tables, and the legends and controls that go with them.

import { clamp, html, range, setText } from "../../dom.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";
import { legend } from "../../scales.js";
import { segmented } from "../../widgets/controls.js";
import { Derived } from "./state.js";

/** @typedef {string | Node} Cell */

/** A sum's later term, such as "− 0.25". @param {number} value */
export const term = (value, decimals = 2) => `${value < 0 ? "−" : "+"} ${formatNumber(Math.abs(value), decimals)}`;

/** @param {import("./replies.js").Sums} sums @param {number} index */
export const sumLine = ({ adds, subtracts, biases }, index) =>
  `${formatNumber(adds[index])} ${term(subtracts[index])} ${term(biases[index])}`;

/** @param {number} total A length before squash. */
export const squashLine = (total) => `${formatNumber(total)}² / (1 + ${formatNumber(total)}²)`;

/**
 * Each line is what is being done, an expression, and what it comes to.
 * @param {HTMLElement} host
 * @param {[string, string, string][]} lines
 */
export function showWorking(host, lines) {
  host.replaceChildren(
    ...lines.map(([step, expression, result]) => {
      const working = html("dd", {}, expression && `${expression} = `, html("strong", {}, result));
      return html("div", {}, html("dt", {}, step), working);
    }),
  );
}

/**
 * A bar in a table's cell: from the left in the model's colour or, if signed, from the middle.
 * @param {number} share From 0 to 1, or from −1 to 1.
 */
export function bar(share, signed = false) {
  const [start, size] = [signed ? 50 : 0, clamp(share || 0, -1, 1) * (signed ? 50 : 100)];
  const mark = html("span", { class: signed && (share < 0 ? "negative" : "positive") });
  mark.style.inset = `0 ${100 - Math.max(start, start + size)}% 0 ${Math.min(start, start + size)}%`;
  return html("span", { class: signed ? "inside-bar signed" : "inside-bar" }, mark);
}

/**
 * A table whose first column names each row. Gives the function that fills it.
 * @param {HTMLElement} host
 * @param {string} name The test hook.
 * @param {string[]} headings Each names a message inside.column.NAME. A column of bars has none.
 * @param {(row: number) => void} [pick] A short cut for the pointer to what another control also chooses.
 */
export function createTable(host, name, headings, pick) {
  const cells = headings.map((key) =>
    key ? html("th", { scope: "col" }, t(`inside.column.${key}`)) : html("td", { class: "wide" }),
  );
  const body = html("tbody", { class: pick && "pickable", "data-testid": `inside-${name}` });
  host.append(html("table", { class: "inside-table" }, html("thead", {}, html("tr", {}, ...cells)), body));

  return (/** @type {Cell[][]} */ rows, chosen = -1) => {
    while (body.rows.length > rows.length) body.deleteRow(-1);
    rows.forEach((values, index) => {
      const row = body.rows[index] ?? body.appendChild(createRow(headings.length, () => pick?.(index)));
      row.classList.toggle("chosen", index === chosen);
      values.forEach((value, column) =>
        typeof value === "string" ? setText(row.cells[column], value) : row.cells[column].replaceChildren(value),
      );
    });
  };
}

/** @param {number} columns @param {() => void} pick */
function createRow(columns, pick) {
  const row = html("tr", {}, html("th", { scope: "row" }), ...range(columns - 1).map(() => html("td")));
  row.addEventListener("click", pick);
  return row;
}

/** The key to a scale that ends at `peak`. @param {"sequential" | "diverging"} scale @param {number} peak */
export const rangeLegend = (scale, peak) =>
  scale === "sequential"
    ? legend(scale, "0", formatNumber(peak))
    : legend(scale, formatSigned(-peak), formatSigned(peak));

export const signLegend = () => legend("diverging", t("inside.subtracts"), t("inside.adds"));

/** The ten digits as one switch. @param {import("./state.js").State} state */
export function digitSwitch({ digit, chooseDigit }, label = t("inside.digit")) {
  const digits = segmented(label, new Derived(digit, chooseDigit), range(10));
  return html("div", { class: "inside-digits" }, html("span", { "aria-hidden": "true" }, label), digits);
}
