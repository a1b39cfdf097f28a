// A convolution: one kernel, slid over its input, and the sum behind one cell of its map.

import { part } from "../../dom.js";
import { formatNumber, t } from "../../i18n.js";
import { sheet } from "../../widgets/picture.js";
import { createEquation } from "./board.js";
import { argmax, peakOf, placeOf } from "./numbers.js";
import { channelOf, layerRequest, showSheet } from "./sheet.js";
import { AUTO, among } from "./state.js";
import { showWorking, signLegend, term } from "./working.js";

/**
 * @param {import("../../views.js").View} view
 * @param {import("./state.js").State} state
 */
export function showConvolution(view, state) {
  showSheet(view, state, part(view.root, "sheet"), "maps", 8);
  /** @type {import("../../signal.js").Signal<import("./replies.js").Convolution | null>} */
  const reply = view.follow(() => {
    const side = state.layer()?.maps[0].length ?? 0;
    const cell = among(state.chosen.cell.value, side * side, AUTO);
    const [row, column] = placeOf(cell, side);
    return layerRequest(state, "convolution", { channel: channelOf(state), ...(cell !== AUTO && { row, column }) });
  });

  const pick = (/** @type {number} */ index) => (state.chosen.cell.value = index);
  const [source, map] = createEquation(part(view.root, "slide"), ["→"], [
    { name: "source", label: t("inside.convolution.input"), scale: "sequential" },
    { name: "map", label: t("inside.convolution.map"), scale: "sequential", pick },
  ]);
  const factors = createEquation(part(view.root, "equation"), ["×", "="], [
    { name: "patch", label: t("inside.factor.patch"), scale: "sequential" },
    { name: "kernel", label: t("inside.factor.kernel"), scale: "diverging" },
    { name: "products", label: t("inside.factor.products"), scale: "diverging" },
  ]);
  part(view.root, "key").append(signLegend());

  view.effect(() => {
    if (!reply.value) return;
    const { channel, row, column, padding, patch, kernel, products, total, bias, value } = reply.value;
    const [side, inputSide] = [reply.value.map.length, reply.value.source.length];
    const place = t("inside.place", { row, column });
    source.show(reply.value.source, peakOf(reply.value.source));
    source.frame([inputSide, inputSide], row - padding, column - padding, patch[0].length);
    const inputs = { channel: reply.value.source_channel, count: patch.length };
    source.caption(patch.length > 1 ? t("inside.convolution.source", inputs) : t("inside.convolution.input"));
    map.show(reply.value.map, peakOf(reply.value.map));
    map.choose([side, side], row * side + column, `${place}: ${formatNumber(value)}`);
    map.caption(t("inside.convolution.chosen", { channel }));

    const columns = Math.ceil(Math.sqrt(patch.length));
    const largest = argmax(sheet(products, columns).flat().map((product) => product || 0));
    const [x, weight, product] = [patch, kernel, products].map((tiles, index) => {
      const rows = sheet(tiles, columns);
      factors[index].show(rows, peakOf(tiles));
      factors[index].choose([rows.length, rows[0].length], largest, "");
      return formatNumber(rows.flat()[largest], 3);
    });
    const sum = formatNumber(total + bias);
    showWorking(part(view.root, "working"), [
      [t("inside.convolution.largest"), `${x} × ${weight}`, product],
      [t("inside.convolution.sum", { count: products.flat(2).length }), `${formatNumber(total)} ${term(bias)}`, sum],
      [t("inside.relu"), t("inside.max", { a: 0, b: sum }), formatNumber(value)],
    ]);
  });
}
