// All of a layer's feature maps, or its kernels, to choose one from.

import { html, range } from "../../dom.js";
import { formatNumber, t } from "../../i18n.js";
import { legend } from "../../scales.js";
import { Signal } from "../../signal.js";
import { digitRequest } from "../../store.js";
import { segmented } from "../../widgets/controls.js";
import { sheet } from "../../widgets/picture.js";
import { Board } from "./board.js";
import { nearPeakOf } from "./numbers.js";
import { AUTO, Derived, among } from "./state.js";
import { signLegend } from "./working.js";

/** @typedef {import("./state.js").State} State */

const PAGE = 64;
const MOST_MAPS = 256;

/** The open layer's chosen map, or else its liveliest. @param {State} state */
export function channelOf(state) {
  const layer = state.layer();
  return layer ? among(state.chosen.channel.value, layer.count, layer.channels[0]) : AUTO;
}

/**
 * A request about the open layer, which waits until that layer's size is known.
 * @param {State} state
 * @param {string} route
 * @param {Record<string, string | number>} query
 */
export const layerRequest = (state, route, query) =>
  state.layer() ? digitRequest(`api/explain/${state.model.value}/${route}`, { layer: state.stage(), ...query }) : null;

/**
 * @param {import("../../views.js").View} view
 * @param {State} state
 * @param {HTMLElement} host
 * @param {string} name
 * @param {number} mostRows
 */
export function showSheet(view, state, host, name, mostRows) {
  const first = () => Math.max(0, channelOf(state) - (channelOf(state) % PAGE));
  const pick = (/** @type {number} */ index) => (state.chosen.channel.value = first() + index);
  /** @type {Signal<import("./replies.js").Maps | null>} */
  const page = view.follow(() => layerRequest(state, "maps", { first: first() }));

  const wanted = new Signal("maps");
  const kind = () => (state.stage() === "conv1" ? wanted.value : "maps");
  const kinds = segmented(t("inside.sheet.kind"), wanted, ["maps", "kernels"], (option) => t(`inside.sheet.${option}`));
  const firsts = range(MOST_MAPS / PAGE).map((index) => index * PAGE);
  const turn = new Derived(first, (start) => (state.chosen.channel.value = start));
  const pages = segmented(t("inside.sheet.page"), turn, firsts, (start) => `${start}–${start + PAGE - 1}`);
  const controls = host.appendChild(html("div", { class: "row" }, kinds, pages));
  const maps = new Board(host, { name, label: t("inside.sheet.maps"), scale: "sequential", pick });
  const label = t("inside.sheet.kernels");
  const kernels = new Board(host, { name: `${name}-kernels`, label, scale: "diverging", pick });
  const key = host.appendChild(html("div"));

  const kernelsView = view.section(kernels.element, () => kind() === "kernels");
  const mapsView = view.section(maps.element, () => kind() === "maps");
  const weights = { cnn: state.weights(kernelsView, "cnn"), capsnet: state.weights(kernelsView, "capsnet") };
  view.effect(() => {
    controls.hidden = state.stage() !== "conv1";
    pages.hidden = state.model.value !== "capsnet";
  });

  /** @param {Board} board @param {import("./replies.js").Rows[]} pictures @param {number} start */
  function lay(board, pictures, start, max = 255) {
    const [channel, columns] = [channelOf(state), Math.max(8, pictures.length / mostRows)];
    board.show(sheet(pictures, columns), max);
    board.choose([pictures.length / columns, columns], channel - start, t("inside.map", { channel }), 1);
  }
  mapsView.effect(() => {
    if (!page.value) return;
    const { channels, count, peak } = page.value;
    const max = nearPeakOf(page.value.maps);
    lay(maps, page.value.maps, channels[0], max);
    maps.caption(t("inside.sheet.caption", { first: channels[0], last: channels[channels.length - 1], count }));
    key.replaceChildren(legend("sequential", "0", `≥ ${formatNumber((peak * max) / 255)}`));
  });
  kernelsView.effect(() => {
    const pictures = weights[state.model.value === "cnn" ? "cnn" : "capsnet"].value?.pictures;
    if (!pictures) return;
    lay(kernels, pictures.slice(first(), first() + PAGE), first());
    kernels.caption(t("inside.sheet.kernelsCaption"));
    key.replaceChildren(signLegend());
  });
}
