// The controls that step or play through the rounds of routing.

import { fill, html, icon, setText } from "../../dom.js";
import { t } from "../../i18n.js";
import { Signal, effect } from "../../signal.js";
import { slider } from "../../widgets/controls.js";
import { AUTO, Derived, MOST_ITERATIONS, among } from "./state.js";

const ROUND_MS = 1400;

/**
 * Adds the controls to `host`, and gives a signal that is true while they play.
 * @param {import("../../views.js").View} view
 * @param {import("./state.js").State} state
 * @param {HTMLElement} host
 */
export function createPlayer(view, { chosen }, host) {
  const playing = new Signal(false);
  const last = () => chosen.iterations.value - 1;
  const round = () => among(chosen.round.value, last(), last());
  const goTo = (/** @type {number} */ index) => (chosen.round.value = index < last() ? Math.max(0, index) : AUTO);

  const play = html("button", { class: "button primary inside-play", "data-testid": "routing-play" });
  play.addEventListener("click", () => {
    playing.value = !playing.value;
    if (playing.value && round() === last()) goTo(0);
  });
  const [back, forward] = ["previous", "next"].map((name, index) => {
    const title = t(`inside.rounds.${name}`);
    const button = html("button", { class: "button square", title, "aria-label": title }, icon(name));
    button.addEventListener("click", () => {
      playing.value = false;
      goTo(round() + (index ? 1 : -1));
    });
    return fill(button, { "data-testid": `routing-${name}` });
  });
  const reading = html("span", { class: "inside-round", role: "status", "data-testid": "routing-round" });
  const count = new Derived(
    () => chosen.iterations.value,
    (value) => ([chosen.iterations.value, chosen.round.value] = [value, AUTO]),
  );
  const iterations = slider(t("inside.rounds.count"), count, { min: 1, max: MOST_ITERATIONS, testid: "iterations" });
  host.prepend(play, html("span", { class: "inside-stepper" }, back, reading, forward), iterations);

  view.effect(() => {
    setText(reading, t("inside.rounds.round", { round: round() + 1, count: last() + 1 }));
    fill(back, { "aria-disabled": round() === 0 && "true" });
    fill(forward, { "aria-disabled": round() === last() && "true" });
  });
  view.effect(() => {
    const action = playing.value ? "pause" : "play";
    play.replaceChildren(icon(action), t(`inside.rounds.${action}`));
  });
  let timer = 0;
  effect(() => {
    clearTimeout(timer);
    if (!view.shown) playing.value = false;
    if (!playing.value) return;
    const next = round() + 1;
    timer = setTimeout(() => (next > last() ? (playing.value = false) : goTo(next)), ROUND_MS);
  });
  return playing;
}
