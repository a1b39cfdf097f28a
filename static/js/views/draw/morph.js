// Pin one drawing's capsule, draw another, and walk from the first to the second.

import { find, part, setText } from "../../dom.js";
import { PLAIN_EXAMPLES, strokesOf } from "../../examples.js";
import { number, numbers } from "../../fields.js";
import { formatPercent, t } from "../../i18n.js";
import { Picture } from "../../widgets/picture.js";
import { UNBENT } from "./bend.js";
import { Filmstrip } from "./filmstrip.js";

/** @typedef {import("./bend.js").Capsule} Capsule */

const STEPS = 20;
const STRIP_FRAMES = 5;
const EXAMPLE = strokesOf(PLAIN_EXAMPLES[0]);
const [DIGIT, VECTOR] = [number(0, 9, 0), numbers(-1, 1, UNBENT, 4)];

/** @type {import("../../fields.js").Field<Capsule | null>} The digit, then its 16 values. */
const PIN = {
  fallback: null,
  parse: (text) => ({ digit: DIGIT.parse(text.slice(0, 1)), vector: VECTOR.parse(text.slice(2)) }),
  format: (pin) => (pin ? `${pin.digit}_${VECTOR.format(pin.vector)}` : ""),
};

/**
 * @param {import("../../views.js").View} view
 * @param {import("./bend.js").Bend} bend
 */
export function showMorph(view, bend) {
  const pinned = view.state("pin", PIN);
  const percent = view.state("morph", number(0, 100, 50));
  const example = view.follow(() =>
    pinned.value ? undefined : { path: "api/capsules", json: { strokes: EXAMPLE } },
  );
  /** @returns {Capsule | null} An example stands in until something is pinned. */
  function origin() {
    const { digit, vectors } = example.value ?? {};
    return pinned.value ?? (vectors && bend.capsule() ? { digit, vector: vectors[digit] } : null);
  }
  /** @type {import("../../signal.js").Signal<{images: import("../../store.js").Pixels[]} | null>} */
  const morph = bend.followBetweenStrokes("api/morph", () => {
    const start = origin();
    return start && { start, end: bend.capsule() ?? start, steps: STEPS };
  });

  const pin = find(view.root, "[data-part=pin]", HTMLButtonElement);
  pin.addEventListener("click", () => {
    // Rounded as in the link, which then restores the very same pictures.
    pinned.value = pinned.peek() ? null : PIN.parse(PIN.format(bend.capsule()));
  });
  const [caption, pinLabel] = [part(view.root, "morph-caption"), part(pin, "pin-label")];
  view.effect(() => {
    const [start, end] = [origin(), bend.capsule()];
    let stage = start ? "example" : "caption";
    if (pinned.value) stage = end && PIN.format(start) !== PIN.format(end) ? "between" : "pinned";
    pin.disabled = !start && !end;
    setText(pinLabel, t(pinned.value ? "draw.morph.unpin" : "draw.morph.pin"));
    setText(caption, t(`draw.morph.${stage}`, { start: start?.digit ?? "", end: end?.digit ?? "" }));
  });

  const picture = new Picture(part(view.root, "morph"), { label: t("draw.morph.picture"), save: "morph" });
  picture.canvas.dataset.testid = "morph";
  const attributes = { min: 0, max: 100, step: 100 / STEPS, "data-testid": "morph-amount" };
  const strip = new Filmstrip(STRIP_FRAMES, { ...attributes, "aria-label": t("draw.morph.amount") });
  part(view.root, "morph-strip").append(strip.element);
  strip.input.addEventListener("input", () => (percent.value = strip.input.valueAsNumber));
  view.effect(() => {
    strip.show(morph.value?.images.filter((_, step) => step % (STEPS / (STRIP_FRAMES - 1)) === 0));
    strip.input.disabled = !morph.value;
  });
  view.effect(() => {
    strip.input.valueAsNumber = percent.value;
    strip.input.ariaValueText = formatPercent(percent.value / 100);
    picture.show(morph.value?.images[Math.round((percent.value / 100) * STEPS)]);
  });
}
