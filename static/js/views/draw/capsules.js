// DigitCaps as a 10×16 grid. Choosing a row decodes that capsule.

import { html, part, range, setText } from "../../dom.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";
import { legend } from "../../scales.js";
import { DIMENSIONS, result } from "../../store.js";
import { Picture } from "../../widgets/picture.js";
import { saveButton } from "../../widgets/save.js";
import { STRONG_VALUE, UNBENT } from "./bend.js";

/**
 * @param {import("../../views.js").View} view
 * @param {import("./bend.js").Bend} bend
 */
export function showCapsules(view, bend) {
  const grid = part(view.root, "grid");
  const cells = html("div", { class: "draw-cells" });
  const picture = new Picture(cells, { scale: "diverging", size: [DIMENSIONS, 10] });
  picture.canvas.dataset.testid = "capsules";
  grid.append(cells, ...range(10).map((digit) => createRow(view, bend, digit)));
  view.effect(() => picture.show(result.value?.capsules.vectors, STRONG_VALUE));

  const scale = legend("diverging", formatSigned(-STRONG_VALUE, 1), formatSigned(STRONG_VALUE, 1));
  part(view.root, "grid-key").prepend(
    saveButton(picture.canvas, "capsules", t("draw.capsules.title")),
    scale,
  );
}

/**
 * @param {import("../../views.js").View} view
 * @param {import("./bend.js").Bend} bend
 * @param {number} digit
 */
function createRow(view, bend, digit) {
  const input = html("input", { type: "radio", name: "capsule", "data-testid": `capsule-${digit}` });
  const bar = html("span", { class: "bar-fill" });
  const reading = html("span", { class: "sealed", "data-testid": `length-${digit}` });
  input.addEventListener("change", () => {
    bend.chosen.value = digit === result.peek()?.capsules.digit ? null : digit;
    bend.offsets.value = UNBENT;
  });
  view.effect(() => {
    const length = result.value?.capsules.lengths[digit];
    const text = length === undefined ? "" : formatNumber(length);
    input.checked = bend.capsule()?.digit === digit;
    input.disabled = length === undefined;
    input.ariaLabel = t("draw.capsules.row", { digit, length: text });
    bar.style.transform = `scaleX(${length ?? 0})`;
    setText(reading, text);
  });
  const track = html("span", { class: "bar-track" }, bar);
  const name = html("span", {}, String(digit));
  return html("label", { class: "draw-row", "data-model": "capsnet" }, input, name, track, html("span", {}, reading));
}
