// The shared pad with its tools, examples and undo history.

import { fill, find, html, part, svg } from "../dom.js";
import { HARD_EXAMPLES, PLAIN_EXAMPLES, strokesOf } from "../examples.js";
import { t } from "../i18n.js";
import { Signal, effect } from "../signal.js";
import { PEN_WIDTHS, drawing, penDown, penWidth } from "../store.js";
import { PAD_UNITS } from "../strokes.js";
import { slider } from "../widgets/controls.js";
import { Pad } from "../widgets/pad.js";
import { Picture } from "../widgets/picture.js";
import { saveButton } from "../widgets/save.js";
import { offerUndo } from "../widgets/undo.js";
import { startUploads } from "./uploads.js";

/** @typedef {import("../store.js").Drawing} Drawing */

const root = part(document, "sketchpad");
const remember = offerUndo(
  part(root, "undo"),
  document.body,
  () => drawing.peek(),
  (earlier) => (drawing.value = earlier),
);
const erasing = new Signal(false);

/** @param {Drawing} next Replaces the drawing, as one step that can be undone. */
function commit(next) {
  remember();
  drawing.value = next;
}

/** @param {Drawing} next */
function startOver(next) {
  commit(next);
  erasing.value = false;
}

function startPad() {
  const canvas = find(root, "canvas", HTMLCanvasElement);
  const standIn = new Picture(html("div"));
  const scene = () => {
    const { strokes, pixels, upload } = drawing.value;
    if (pixels) standIn.show(pixels);
    const picture = pixels && (upload?.preview ?? standIn.canvas);
    return { strokes, picture, penWidth: penWidth.value, erasing: erasing.value };
  };
  new Pad(
    canvas,
    scene,
    (strokes, first) => (first ? commit({ strokes }) : (drawing.value = { strokes })),
    penDown,
  );
  part(root, "brush").append(saveButton(canvas, "drawing", t("pad.drawing")));
  const hint = part(root, "pad-hint");
  effect(() => (hint.hidden = drawing.value.strokes.length > 0 || Boolean(drawing.value.pixels)));
}

function startTools() {
  const eraser = part(root, "eraser");
  eraser.addEventListener("click", () => (erasing.value = !erasing.peek()));
  effect(() => (eraser.ariaPressed = String(erasing.value)));
  part(root, "clear").addEventListener("click", () => startOver({ strokes: [] }));
  const widths = { min: PEN_WIDTHS.thinnest, max: PEN_WIDTHS.widest, testid: "brush" };
  part(root, "brush").append(slider(t("pad.brush"), penWidth, widths));
}

/**
 * @param {string} name
 * @param {string} path
 * @param {string} label
 */
function exampleButton(name, path, label) {
  const thumbnail = svg("svg", { viewBox: `0 0 ${PAD_UNITS} ${PAD_UNITS}` }, svg("path", { d: path }));
  const button = html("button", { class: "button example", "data-testid": `example-${name}` }, thumbnail);
  button.addEventListener("click", () => startOver({ strokes: strokesOf(path) }));
  return fill(button, { title: label, "aria-label": label });
}

export function startSketchpad() {
  startPad();
  startTools();
  startUploads(root, startOver);
  for (const [digit, path] of Object.entries(PLAIN_EXAMPLES)) {
    part(root, "plain-examples").append(exampleButton(digit, path, t("example.digit", { digit })));
  }
  for (const [name, path] of Object.entries(HARD_EXAMPLES)) {
    part(root, "hard-examples").append(exampleButton(name, path, t(`example.${name}`)));
  }
}
