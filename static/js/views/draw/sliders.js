// One slider for each dimension of the capsule, labelled with what it does.

import { html, part, range, setText } from "../../dom.js";
import { formatSigned, t } from "../../i18n.js";
import { Signal } from "../../signal.js";
import { DIMENSIONS } from "../../store.js";
import { EXTENT, SWEEP_FRAMES, UNBENT, endsOf } from "./bend.js";
import { Filmstrip } from "./filmstrip.js";

/**
 * @param {import("../../views.js").View} view
 * @param {import("./bend.js").Bend} bend
 */
export function showSliders(view, bend) {
  const [list, reset] = [part(view.root, "sliders"), part(view.root, "reset")];
  list.append(...range(DIMENSIONS).map((dimension) => createSlider(view, bend, dimension)));
  view.effect(() => list.classList.toggle("stale", bend.isStale()));
  reset.addEventListener("click", () => (bend.offsets.value = UNBENT));
  view.effect(() => (reset.ariaDisabled = String(!bend.isBent())));
}

/**
 * @param {import("../../views.js").View} view
 * @param {import("./bend.js").Bend} bend
 * @param {number} dimension
 */
function createSlider(view, bend, dimension) {
  const strip = new Filmstrip(SWEEP_FRAMES, {
    min: -EXTENT,
    max: EXTENT,
    step: 0.01,
    "data-testid": `dim-${dimension}`,
  });
  const { input } = strip;
  const ends = ["low", "high"].map((end) =>
    html("span", { class: `draw-${end}`, "data-testid": `${end}-${dimension}` }),
  );
  const index = html("span", { class: "draw-index" }, String(dimension));
  const row = html("div", { class: "draw-slider" }, index, ends[0], strip.element, ends[1]);

  /** @param {number} offset */
  function move(offset) {
    bend.offsets.value = bend.offsets.peek().with(dimension, offset);
    bend.touched.value = dimension;
  }
  input.addEventListener("input", () => move(input.valueAsNumber));
  input.addEventListener("dblclick", () => move(0));

  // Its own signal, so that dragging one slider does not touch the other fifteen.
  const offset = new Signal(0);
  view.effect(() => (offset.value = bend.offsets.value[dimension]));
  view.effect(() => {
    input.valueAsNumber = offset.value;
    input.ariaValueText = formatSigned(offset.value);
    row.dataset.side = String(Math.sign(offset.value));
  });
  view.effect(() => (input.disabled = !bend.capsule()));
  view.effect(() => strip.show(bend.sweep.value?.images[dimension]));
  view.effect(() => {
    const effect = bend.measured.value?.effects[dimension];
    const words = endsOf(effect);
    ends.forEach((end, side) => setText(end, words[side]));
    row.classList.toggle("idle", effect === null);
    input.ariaLabel = [t("draw.bend.dimension", { dimension }), ...words.filter(Boolean)].join(", ");
  });
  return row;
}
