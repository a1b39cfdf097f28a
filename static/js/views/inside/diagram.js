// One model from pixels to answer. Each stage is a live picture that opens its arithmetic.

import { html, part, setText } from "../../dom.js";
import { t } from "../../i18n.js";
import { MODELS } from "../../store.js";
import { token } from "../../theme.js";
import { segmented } from "../../widgets/controls.js";
import { wiped } from "../../widgets/picture.js";
import { saveButton } from "../../widgets/save.js";
import { Derived, STAGES } from "./state.js";
import { PAINTERS, SIDE } from "./thumbnails.js";

/** @typedef {{name: string, canvas: HTMLCanvasElement, shape: HTMLElement}} Card */

/**
 * @param {import("../../views.js").View} view
 * @param {import("./state.js").State} state
 * @param {ReturnType<import("./state.js").State["weights"]>} templates
 */
export function showDiagram(view, state, templates) {
  const models = segmented(t("inside.model"), state.model, MODELS, (model) =>
    html("span", { class: "swatch", "data-model": model }, t(`model.${model}`)),
  );
  const slide = html("canvas");
  const save = saveButton(slide, "diagram", t("inside.diagram"));
  part(view.root, "switches").append(models, save);
  view.effect(() => setText(part(view.root, "summary"), t(`inside.summary.${state.model.value}`)));

  const stage = new Derived(state.stage, (value) => (state.chosen.stage.value = value));
  for (const model of MODELS) {
    /** @type {Card[]} */
    const cards = [];
    const stages = segmented(t("inside.stages"), stage, STAGES[model], (name) => {
      const canvas = html("canvas", { width: SIDE, height: SIDE, "aria-hidden": "true" });
      const shape = html("span", { class: "note" });
      cards.push({ name, canvas, shape });
      return html("span", { class: "inside-card" }, canvas, html("span", {}, t(`inside.${name}.name`)), shape);
    });
    Object.assign(stages, { className: "inside-stages" }).dataset.testid = `stages-${model}`;
    part(view.root, "diagram").append(stages);

    const section = view.section(stages, () => state.model.value === model);
    section.effect(() => {
      const reply = state.reply();
      for (const { name, canvas, shape } of cards) {
        const context = wiped(canvas);
        if (reply) setText(shape, PAINTERS[name](context, reply, { stage: name, templates: templates.value }));
      }
    });
    // Capturing, so that the slide is ready when the button's own listener saves it.
    save.addEventListener("click", () => section.shown && paintSlide(slide, cards), { capture: true });
  }
}

/**
 * The whole diagram as one picture.
 * @param {HTMLCanvasElement} slide
 * @param {Card[]} cards
 */
function paintSlide(slide, cards) {
  const gap = 56;
  Object.assign(slide, { width: cards.length * (SIDE + gap), height: SIDE + 2 * gap });
  const context = Object.assign(wiped(slide), { fillStyle: token("--text"), textAlign: "center" });
  context.font = `22px ${token("--font")}`;
  cards.forEach(({ name, canvas, shape }, index) => {
    const left = index * (SIDE + gap) + gap / 2;
    context.drawImage(canvas, left, gap / 2);
    context.fillText(t(`inside.${name}.name`), left + SIDE / 2, SIDE + 60);
    context.fillText(shape.textContent, left + SIDE / 2, SIDE + 90);
    if (index > 0) context.fillText("→", left - gap / 2, (SIDE + gap) / 2 + 8);
  });
}
