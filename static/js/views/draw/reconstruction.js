// What the decoder draws from the bent capsule, and how the models read that picture.

import { whileBusy } from "../../api.js";
import { html, part, setText } from "../../dom.js";
import { formatNumber, t } from "../../i18n.js";
import { Signal } from "../../signal.js";
import { DIMENSIONS, MODELS, isSettled, pixelsRequest, result } from "../../store.js";
import { Picture } from "../../widgets/picture.js";
import { createReading } from "../../widgets/reading.js";
import { STRONG_VALUE } from "./bend.js";

/** @typedef {import("../../views.js").View} View */
/** @typedef {import("../../store.js").Reconstruction} Reconstruction */

const SHORT_CAPSULE = 0.3;
// Reading a picture costs more than drawing it, so it waits for a slider to pause.
const PAUSE_MS = 80;

/**
 * @param {View} view
 * @param {import("./bend.js").Bend} bend
 */
export function showReconstruction(view, bend) {
  /** @type {Signal<Reconstruction | null>} */
  const altered = view.follow(() => {
    const capsule = bend.capsule();
    if (!capsule || (bend.chosen.value === null && !bend.isBent())) return null;
    return { path: "api/reconstruct", json: { ...capsule, offsets: bend.offsets.value } };
  });
  const current = () => result.value && (altered.value ?? result.value.reconstruction);

  const picture = new Picture(part(view.root, "reconstruction"), {
    label: t("draw.bend.picture"),
    save: "reconstruction",
  });
  picture.canvas.dataset.testid = "reconstruction";
  const vector = new Picture(part(view.root, "vector"), { scale: "diverging", size: [DIMENSIONS, 1] });
  const [title, sum] = [part(view.root, "decoded"), part(view.root, "sum")];
  view.effect(() => {
    const decoded = current();
    picture.show(decoded?.pixels);
    vector.show(decoded && [decoded.vector], STRONG_VALUE);
    setText(title, decoded ? t("draw.bend.decoded", { digit: decoded.digit }) : t("draw.bend.picture"));
  });
  view.effect(() => setText(sum, explain(bend)));
  showRereading(view, current);
}

/** @param {import("./bend.js").Bend} bend */
function explain(bend) {
  const [capsule, dimension] = [bend.capsule(), bend.touched.value];
  if (!capsule) return "";
  if (dimension === null || !bend.isBent()) {
    if (bend.isBent()) return t("draw.bend.bent");
    return t(Math.hypot(...capsule.vector) < SHORT_CAPSULE ? "draw.bend.short" : "draw.bend.unbent");
  }
  const [value, offset] = [capsule.vector[dimension], bend.offsets.value[dimension]];
  const terms = [
    formatNumber(value),
    offset < 0 ? "−" : "+",
    formatNumber(Math.abs(offset)),
    "=",
    formatNumber(value + offset),
  ];
  return t("draw.bend.sum", { dimension, sum: terms.join("\u00a0") });
}

/**
 * @param {View} view
 * @param {() => Reconstruction | null} current
 */
function showRereading(view, current) {
  const rested = new Signal(/** @type {Reconstruction | null} */ (null));
  let latest = rested.peek();
  view.effect(() => {
    const decoded = (latest = current());
    if (!decoded) rested.value = null;
    if (!decoded || !isSettled()) return;
    const pause = new Promise((resume) => setTimeout(resume, PAUSE_MS));
    whileBusy(pause.then(() => decoded === latest && isSettled() && (rested.value = decoded)));
  });

  /** @type {Signal<import("../../store.js").Comparison | null>} */
  const reread = view.follow(() => {
    const pixels = rested.value?.pixels;
    // The server would refuse a blank picture, or take a nearly blank one to be on the 0–1 scale.
    return pixels?.some((row) => row.some((value) => value > 1))
      ? pixelsRequest(pixels, "api/compare")
      : null;
  });
  for (const name of MODELS) {
    const reading = createReading(`reread-${name}`);
    const term = html("dt", { class: "swatch" }, t(`model.${name}`));
    const answer = html("dd", { class: "model-reading" }, ...reading.elements);
    part(view.root, "reread").append(html("div", { "data-model": name }, term, answer));
    view.effect(() => {
      const prediction = reread.value?.predictions[name];
      reading.show(prediction);
      answer.classList.toggle("misread", Boolean(prediction) && prediction?.digit !== rested.value?.digit);
    });
  }
}
