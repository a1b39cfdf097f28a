// The pad for two digits, one in each ink.

import { find, html, part, range } from "../../dom.js";
import { PLAIN_EXAMPLES, strokesOf } from "../../examples.js";
import { choice, strokes } from "../../fields.js";
import { t } from "../../i18n.js";
import { onChange } from "../../signal.js";
import { drawing, penWidth } from "../../store.js";
import { PAD_UNITS } from "../../strokes.js";
import { segmented } from "../../widgets/controls.js";
import { Pad } from "../../widgets/pad.js";
import { offerUndo } from "../../widgets/undo.js";

/** @typedef {import("../../strokes.js").Stroke} Stroke */

export const INKS = /** @type {const} */ (["ink-a", "ink-b"]);
const SHRINK = 0.9; // Leaves an example room to move on the pad.
const REACH = 30; // A fifth of a shrunken example's height, as MultiMNIST shifts a 20 px digit by 4.

/**
 * @param {number} digit
 * @param {number[]} offset
 * @returns {Stroke[]}
 */
function example(digit, [right, down]) {
  const fit = (/** @type {number} */ value) => PAD_UNITS / 2 + SHRINK * (value - PAD_UNITS / 2);
  return strokesOf(Object.values(PLAIN_EXAMPLES)[digit]).map((stroke) =>
    stroke.map(([x, y]) => [Math.round(fit(x) + right), Math.round(fit(y) + down)]),
  );
}

function randomPair() {
  const below = (/** @type {number} */ count) => Math.floor(Math.random() * count);
  const first = below(10);
  const second = (first + 1 + below(9)) % 10;
  const offset = () => range(2).map(() => below(2 * REACH + 1) - REACH);
  return [example(first, offset()), example(second, offset())];
}

/**
 * Gives functions that read each ink's strokes, and the pad's canvas.
 * @param {import("../../views.js").View} section
 */
export function showInks(section) {
  const { root } = section;
  const inks = [
    section.state("first", strokes(example(3, [-20, -14]))),
    section.state("second", strokes(example(4, [22, 14]))),
  ];
  const chosen = section.state("ink", choice([1, 2]));
  const read = () => inks.map((ink) => ink.value);
  const peek = () => inks.map((ink) => ink.peek());
  const write = (/** @type {Stroke[][]} */ pair) => inks.forEach((ink, index) => (ink.value = pair[index]));
  const remember = offerUndo(part(root, "undo"), root, peek, write);
  const startOver = (/** @type {Stroke[][]} */ pair) => {
    remember();
    write(pair);
    chosen.value = 1;
  };
  part(root, "random").addEventListener("click", () => startOver(randomPair()));
  part(root, "clear").addEventListener("click", () => startOver([[], []]));

  const name = (/** @type {number} */ number) =>
    html("span", { class: "swatch", "data-ink": INKS[number - 1] }, t(`experiments.overlap.ink${number}`));
  part(root, "inks").append(segmented(t("experiments.overlap.ink"), chosen, [1, 2], name));

  const canvas = find(root, ".pad > canvas", HTMLCanvasElement);
  const layer = (/** @type {number} */ index) => ({ strokes: inks[index].value, colour: `--${INKS[index]}` });
  new Pad(
    canvas,
    () => ({ ...layer(chosen.value - 1), under: layer(2 - chosen.value), penWidth: penWidth.value }),
    (next, first) => {
      if (first) remember();
      inks[chosen.peek() - 1].value = next;
    },
  );

  // The page's own pad stays in view, so what is drawn or picked there becomes the first digit.
  /** @type {Stroke[] | null} */
  let copied = null;
  onChange(drawing, ({ strokes, pixels }) => {
    if (!section.shown || pixels) return;
    if (inks[0].peek() !== copied) remember();
    copied = inks[0].value = strokes;
    chosen.value = 2;
  });
  return { read, peek, canvas };
}
