// Overlap two: the models get one grey picture of two digits, and CapsNet redraws each alone.

import { html, part, setText } from "../../dom.js";
import { formatList, formatNumber, t } from "../../i18n.js";
import { penWidth } from "../../store.js";
import { imageOf, wiped } from "../../widgets/picture.js";
import { createCard } from "../../widgets/reading.js";
import { saveButton } from "../../widgets/save.js";
import { INKS, showInks } from "./inks.js";
import { captionedPicture } from "./outcome.js";

/** @typedef {import("../../store.js").Pixels} Pixels */
/** @typedef {import("../../strokes.js").Stroke} Stroke */
/**
 * @typedef {object} Separation The reply of `api/separate`.
 * @property {number[]} digits
 * @property {number[]} lengths
 * @property {Pixels[]} layers
 * @property {Pixels} input
 * @property {{digits: number[], scores: number[]}} cnn
 */

/** @type {[number, number]} */
const SIZE = [36, 36];
const PRESENT = 0.5; // Halfway between the lengths that training asks of an absent and a present digit.

/** The lowest and highest x, then y. @param {number[][]} points */
const extentOf = (points) =>
  [0, 1].map((axis) => points.map((point) => point[axis])).map((all) => [Math.min(...all), Math.max(...all)]);

/**
 * For each ink, which of the two reconstructions lies on it. This only chooses their colours.
 * @param {Separation} reply
 * @param {Stroke[][]} inks
 * @param {number} pen
 */
function matchInks({ input, layers }, inks, pen) {
  const from = extentOf(inks.flat(2)).map(([low, high]) => [low - pen / 2, high + pen / 2]);
  const to = extentOf(input.flatMap((row, y) => row.flatMap((level, x) => (level > 64 ? [[x, y]] : []))));
  const inPicture = (/** @type {number} */ value, /** @type {number} */ axis) => {
    const [[low, high], [first, last]] = [from[axis], to[axis]];
    return Math.floor(first + ((last + 1 - first) * (value - low)) / (high - low));
  };
  const [a, b] = inks.map((strokes) => {
    const points = strokes.flat().map((point) => point.map(inPicture));
    return points.reduce((lead, [x, y]) => lead + (layers[0][y]?.[x] - layers[1][y]?.[x]) / points.length, 0);
  });
  return b > a ? [1, 0] : [0, 1];
}

/** @param {number[]} digits */
const inOrder = (digits) => formatList(digits.toSorted().map(String));

/** @param {Separation} reply */
function verdictOf({ digits, lengths, cnn }) {
  const found = digits.filter((digit) => lengths[digit] >= PRESENT).length;
  const [both, others] = [inOrder(digits), inOrder(cnn.digits)];
  return [
    t(`experiments.overlap.found${found}`, { digits: both, first: digits[0], second: digits[1] }),
    both === others ? t("experiments.overlap.same") : t("experiments.overlap.other", { digits: others }),
  ].join(" ");
}

/**
 * @param {import("../../views.js").View} section
 * @param {import("../../signal.js").Signal<Separation | null>} reply
 * @param {() => Stroke[][]} peekInks
 */
function showPictures(section, reply, peekInks) {
  const create = (/** @type {string} */ name, /** @type {import("../../scales.js").ScaleName} */ scale) =>
    captionedPicture(section, "overlap", name, { label: t(`experiments.overlap.${name}`), scale, size: SIZE });
  const merged = create("merged", "grey");
  const together = create("together", "grey");
  const apart = INKS.map((ink) => create(ink, ink));
  section.effect(() => {
    const found = reply.value;
    // Peeked, or an earlier reply would change colours with newer inks that it knows nothing of.
    const order = found ? matchInks(found, peekInks(), penWidth.peek()) : [0, 1];
    merged.show(found?.input);
    // Light adds up, so what both digits claim is pale.
    const context = Object.assign(wiped(together.canvas), { globalCompositeOperation: "lighter" });
    context.fillRect(0, 0, ...SIZE);
    INKS.forEach((ink, index) => {
      const [digit, layer] = [found?.digits[order[index]], found?.layers[order[index]]];
      apart[index].show(layer);
      if (layer) context.drawImage(imageOf(layer, ink, 255), 0, 0);
      const length = found && digit !== undefined ? formatNumber(found.lengths[digit]) : "–";
      const caption = t("experiments.overlap.capsule", { digit: digit ?? "–", length });
      setText(part(section.root, `${ink}-caption`), caption);
    });
  });
}

/** @param {import("../../views.js").View} section */
export function mountOverlap(section) {
  const { root } = section;
  const inks = showInks(section);
  part(root, "pad-caption").after(saveButton(inks.canvas, "overlap-drawing", t("pad.drawing")));
  /** @type {import("../../signal.js").Signal<Separation | null>} */
  const reply = section.follow(() => {
    const strokes = inks.read().flat();
    return strokes.length > 0 ? { path: "api/separate", json: { strokes, pen_width: penWidth.value } } : null;
  });
  showPictures(section, reply, inks.peek);
  section.effect(() => {
    const empty = inks.read().flat().length === 0;
    setText(part(root, "verdict"), reply.value ? verdictOf(reply.value) : empty ? t("experiments.overlap.empty") : "");
    part(root, "loading").hidden = empty || Boolean(reply.value);
  });

  for (const name of /** @type {const} */ (["capsnet", "cnn"])) {
    const answer = html("strong", { "data-testid": `overlap-${name}` });
    const { bars } = createCard(part(root, "models"), name, [answer], t(`experiments.overlap.${name}`));
    section.effect(() => {
      const found = reply.value;
      const read = name === "cnn" ? found?.cnn : found && { digits: found.digits, scores: found.lengths };
      setText(answer, read ? inOrder(read.digits) : "");
      bars.show(read?.scores, read?.digits);
    });
  }
}
