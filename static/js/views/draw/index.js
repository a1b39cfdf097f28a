// The Draw view: the answers, the capsules, and what the decoder makes of them.

import { showAnswers } from "./answers.js";
import { createBend } from "./bend.js";
import { showCapsules } from "./capsules.js";
import { showMorph } from "./morph.js";
import { showReconstruction } from "./reconstruction.js";
import { showSliders } from "./sliders.js";
import { showSweep } from "./sweep.js";

/** @param {import("../../views.js").View} view */
export function mount(view) {
  const bend = createBend(view);
  showAnswers(view);
  showCapsules(view, bend);
  showReconstruction(view, bend);
  showSliders(view, bend);
  showSweep(view, bend);
  showMorph(view, bend);
}
