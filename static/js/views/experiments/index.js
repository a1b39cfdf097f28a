// The Experiments view: claims made for capsules, tried on the reader's own drawing.

import { part } from "../../dom.js";
import { choice } from "../../fields.js";
import { t } from "../../i18n.js";
import { segmented } from "../../widgets/controls.js";
import { mountMove } from "./move.js";
import { mountOverlap } from "./overlap.js";
import { mountScramble } from "./scramble.js";
import { createTrial } from "./trial.js";

// Each has a part of that name in the template, and the message experiments.NAME.title.
const EXPERIMENTS = { move: mountMove, scramble: mountScramble, overlap: mountOverlap };

/** @param {import("../../views.js").View} view */
export function mount(view) {
  const names = Object.keys(EXPERIMENTS);
  const chosen = view.state("name", choice(names));
  const title = (/** @type {string} */ name) => t(`experiments.${name}.title`);
  part(view.root, "bar").prepend(segmented(t("experiments.choose"), chosen, names, title));
  view.effect(() => (part(view.root, "meant").hidden = chosen.value === "overlap"));
  const trial = createTrial(view);
  for (const [name, mountExperiment] of Object.entries(EXPERIMENTS)) {
    mountExperiment(
      view.section(part(view.root, name), () => chosen.value === name),
      trial,
    );
  }
}
