// Basics: scores by hand, why activations are needed, and what width buys.

import { part } from "../../dom.js";
import { mountCurve } from "./curve.js";
import { mountLab } from "./lab.js";
import { mountScores } from "./scores.js";

/** @param {import("../../views.js").View} view */
export function mount(view) {
  mountScores(view, part(view.root, "scores"));
  mountLab(view, part(view.root, "lab"));
  mountCurve(view, part(view.root, "curve"));
}
