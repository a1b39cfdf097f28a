// The changed picture, what the decoder makes of it, and the four answers.

import { html, part, setText } from "../../dom.js";
import { language, t } from "../../i18n.js";
import { MODELS } from "../../store.js";
import { Bars } from "../../widgets/bars.js";
import { Picture } from "../../widgets/picture.js";
import { saveButton } from "../../widgets/save.js";
import { createReading } from "../draw/answers.js";

const list = new Intl.ListFormat(language);

/** @param {import("./trial.js").Outcome} outcome */
function verdictOf({ digit, predictions }) {
  // A best guess among ten low scores is no reading, even when it happens to be right.
  const groupOf = (/** @type {import("../../store.js").Prediction} */ prediction) =>
    prediction.uncertain ? "unsure" : prediction.digit === digit ? "right" : "wrong";
  const sentences = ["right", "wrong", "unsure"].flatMap((group) => {
    const names = MODELS.filter((name) => groupOf(predictions[name]) === group).map((name) => t(`model.${name}`));
    const key = group === "right" && names.length === MODELS.length ? "all" : group;
    return names.length > 0 ? t(`experiments.verdict.${key}`, { digit, models: list.format(names) }) : [];
  });
  return sentences.join(" ");
}

/**
 * Gives the changed picture's canvas.
 * @param {import("../../views.js").View} section
 * @param {string} experiment
 * @param {import("./trial.js").OutcomeSignal} live
 */
export function showOutcome(section, experiment, live) {
  /** @param {string} name @param {string} label */
  const createPicture = (name, label) => {
    const picture = new Picture(part(section.root, name), { label });
    picture.canvas.dataset.testid = `${experiment}-${name}`;
    // Not in the picture's corner, where it would be in the way of a drag.
    part(section.root, `${name}-caption`).after(saveButton(picture.canvas, `${experiment}-${name}`, label));
    return picture;
  };
  const changed = createPicture("picture", t(`experiments.${experiment}.picture`));
  const redrawn = createPicture("redrawn", t("experiments.redrawn"));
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
    const title = html("h3", { class: "swatch" }, t(`model.${name}`));
    const heading = html("div", { class: "experiments-reading" }, title, ...reading.elements);
    const card = html("div", { "data-model": name }, heading);
    const bars = new Bars(card, name);
    part(section.root, "models").append(card);
    section.effect(() => {
      const prediction = live.value?.predictions[name];
      reading.show(prediction);
      bars.show(prediction?.scores);
      card.classList.toggle("experiments-astray", prediction?.digit !== live.value?.digit);
    });
  }
  return changed.canvas;
}
