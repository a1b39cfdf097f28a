// The changed picture, what the decoder makes of it, and the four answers.

import { part, setText } from "../../dom.js";
import { formatList, t } from "../../i18n.js";
import { MODELS } from "../../store.js";
import { Picture } from "../../widgets/picture.js";
import { createCard, createReading } from "../../widgets/reading.js";
import { saveButton } from "../../widgets/save.js";

/** @param {import("./trial.js").Outcome} outcome */
function verdictOf({ digit, predictions }) {
  // A best guess among ten low scores is no reading, even when it happens to be right.
  const groupOf = (/** @type {import("../../store.js").Prediction} */ prediction) =>
    prediction.uncertain ? "unsure" : prediction.digit === digit ? "right" : "wrong";
  const sentences = ["right", "wrong", "unsure"].flatMap((group) => {
    const names = MODELS.filter((name) => groupOf(predictions[name]) === group).map((name) => t(`model.${name}`));
    const key = group === "right" && names.length === MODELS.length ? "all" : group;
    return names.length > 0 ? t(`experiments.verdict.${key}`, { digit, models: formatList(names) }) : [];
  });
  return sentences.join(" ");
}

/**
 * A picture in the template's part `name`. Its save button is under it, out of the way of a drag.
 * @param {import("../../views.js").View} section
 * @param {string} experiment
 * @param {string} name
 * @param {ConstructorParameters<typeof Picture>[1] & {label: string}} options
 */
export function captionedPicture({ root }, experiment, name, options) {
  const picture = new Picture(part(root, name), options);
  picture.canvas.dataset.testid = `${experiment}-${name}`;
  part(root, `${name}-caption`).after(saveButton(picture.canvas, `${experiment}-${name}`, options.label));
  return picture;
}

/**
 * Gives the changed picture's canvas.
 * @param {import("../../views.js").View} section
 * @param {string} experiment
 * @param {import("./trial.js").OutcomeSignal} live
 */
export function showOutcome(section, experiment, live) {
  const changed = captionedPicture(section, experiment, "picture", { label: t(`experiments.${experiment}.picture`) });
  const redrawn = captionedPicture(section, experiment, "redrawn", { label: t("experiments.redrawn") });
  setText(part(section.root, "picture-caption"), t(`experiments.${experiment}.hint`));
  section.effect(() => {
    const outcome = live.value;
    changed.show(outcome?.pixels);
    redrawn.show(outcome?.reconstruction.pixels);
    const caption = t("experiments.redrawn.from", { digit: outcome?.reconstruction.digit ?? "–" });
    setText(part(section.root, "redrawn-caption"), caption);
    setText(part(section.root, "verdict"), outcome ? verdictOf(outcome) : t("empty"));
  });

  for (const name of MODELS) {
    const reading = createReading(`${experiment}-${name}`);
    const { card, bars } = createCard(part(section.root, "models"), name, reading.elements);
    section.effect(() => {
      const prediction = live.value?.predictions[name];
      reading.show(prediction);
      bars.show(prediction?.scores);
      card.classList.toggle("experiments-astray", prediction?.digit !== live.value?.digit);
    });
  }
  return changed.canvas;
}
