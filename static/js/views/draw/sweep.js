// The whole 16×11 sweep, large, in a dialog.

import { find, html, part, range } from "../../dom.js";
import { formatSigned, t } from "../../i18n.js";
import { DIMENSIONS } from "../../store.js";
import { Picture, sheet } from "../../widgets/picture.js";
import { savePng } from "../../widgets/save.js";
import { SWEEP_FRAMES, endsOf } from "./bend.js";

/**
 * @param {import("../../views.js").View} view
 * @param {import("./bend.js").Bend} bend
 */
export function showSweep(view, bend) {
  const dialog = find(view.root, "[data-part=draw-sweep]", HTMLDialogElement);
  const opener = find(view.root, "[data-part=open-sweep]", HTMLButtonElement);
  const picture = new Picture(part(dialog, "sweep"), { label: t("draw.sweep.title") });
  picture.canvas.dataset.testid = "sweep";

  /**
   * @param {string} name
   * @param {string[]} texts
   */
  const label = (name, texts) =>
    part(dialog, name).replaceChildren(...texts.map((text) => html("span", {}, text)));

  view.effect(() => (opener.disabled = !bend.sweep.value));
  opener.addEventListener("click", () => {
    const { images = [], offsets = [] } = bend.sweep.peek() ?? {};
    const ends = range(DIMENSIONS).map((dimension) => endsOf(bend.measured.peek()?.effects[dimension]));
    picture.show(sheet(images.flat(), SWEEP_FRAMES, 0));
    label(
      "sweep-offsets",
      offsets.map((offset, index) => (index % 5 === 0 ? formatSigned(offset) : "")),
    );
    label(
      "sweep-low",
      ends.map(([low]) => low),
    );
    label(
      "sweep-high",
      ends.map(([, high]) => high),
    );
    dialog.showModal();
  });
  part(dialog, "save-sweep").addEventListener("click", () => savePng(picture.canvas, "sweep"));
}
