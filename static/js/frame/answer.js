// What the models receive and what CapsNet answers, which stay beside the pad in every view.

import { part, setText } from "../dom.js";
import { t } from "../i18n.js";
import { effect } from "../signal.js";
import { isSettled, result } from "../store.js";
import { Picture } from "../widgets/picture.js";

export function startAnswer() {
  const input = new Picture(part(document, "input"), { label: t("input.label"), save: "input" });
  input.canvas.dataset.testid = "input";
  const digits = document.querySelectorAll("[data-answer]");
  const announcer = part(document, "announcer");

  effect(() => {
    input.show(result.value?.input);
    const answer = result.value?.predictions.capsnet;
    for (const element of digits) {
      setText(element, answer ? String(answer.digit) : "");
      element.classList.toggle("uncertain", Boolean(answer?.uncertain));
    }
  });

  effect(() => {
    if (!isSettled()) return; // A screen reader would otherwise talk through the whole stroke.
    const answer = result.value?.predictions.capsnet;
    const key = answer?.uncertain ? "answer.announceUncertain" : "answer.announce";
    setText(announcer, answer ? t(key, { digit: answer.digit }) : "");
  });
}
