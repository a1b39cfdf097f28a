// A square canvas to draw on with a mouse, a finger, a stylus or the keyboard.
// It keeps no drawing of its own: it reports strokes, and paints what it is told to show.

import { clamp, context2d, html } from "../dom.js";
import { Signal, effect } from "../signal.js";
import { PAD_UNITS, distance, erase, pathData } from "../strokes.js";
import { token } from "../theme.js";

/** @typedef {import("../strokes.js").Point} Point */
/** @typedef {import("../strokes.js").Stroke} Stroke */
/**
 * @typedef {object} Scene
 * @property {Stroke[]} strokes What the pen adds to and the eraser cuts.
 * @property {number} penWidth
 * @property {boolean} [erasing]
 * @property {string} [colour] A colour token, such as `--ink-a`.
 * @property {{strokes: Stroke[], colour: string}} [under] Other ink, which cannot be edited.
 * @property {ImageBitmap | HTMLCanvasElement | null} [picture]
 */

const SHORTEST_MOVE = 2;
const ERASER_RADIUS = 12;
const KEY_STEP = 10;
const ERASER_END_OF_STYLUS = 5;
/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number[]} position */
const onPad = (position) =>
  /** @type {Point} */ (position.map((v) => clamp(Math.round(v), 0, PAD_UNITS - 1)));

export class Pad {
  #canvas;
  #scene;
  #report;
  #down;
  #cursor = html("span", { class: "pad-cursor", hidden: true });
  #side = new Signal(0);
  /** @type {Point} */
  #position = [PAD_UNITS / 2, PAD_UNITS / 2];
  /** @type {{source: number | "keyboard", erasing: boolean, last: Point | null, changed: boolean} | null} */
  #gesture = null;

  /**
   * @param {HTMLCanvasElement} canvas Inside a `.pad` element.
   * @param {() => Scene} scene Reads signals; the pad repaints when they change.
   * @param {(strokes: Stroke[], first: boolean) => void} report `first` marks a gesture's first change.
   * @param {Signal<boolean>} down Is kept true during a gesture.
   */
  constructor(canvas, scene, report, down = new Signal(false)) {
    this.#canvas = canvas;
    this.#scene = scene;
    this.#report = report;
    this.#down = down;
    canvas.after(this.#cursor);
    this.#listenToPointers();
    this.#listenToKeys();
    const measure = () => (this.#side.value = Math.round(canvas.clientWidth * devicePixelRatio));
    new ResizeObserver(measure).observe(canvas);
    addEventListener("resize", measure); // Zooming changes the pixel ratio alone.
    effect(() => this.#paint());
  }

  #listenToPointers() {
    const canvas = this.#canvas;
    /** @type {DOMRect | null} Kept during a stroke: measuring would lay out the last reply before the next is asked for. */
    let measured = null;
    for (const type of ["pointerdown", "scroll", "resize"]) addEventListener(type, () => (measured = null), true);
    const track = (/** @type {PointerEvent[]} */ events) => {
      const box = (measured = (this.#gesture && measured) ?? canvas.getBoundingClientRect());
      for (const { clientX, clientY } of events) {
        const shares = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
        this.#moveTo(shares.map((share) => share * PAD_UNITS));
      }
    };
    canvas.addEventListener("pointerdown", (event) => {
      const flipped = event.button === ERASER_END_OF_STYLUS;
      // A second finger or a resting palm must not join the stroke.
      if (typeof this.#gesture?.source === "number" || (event.button !== 0 && !flipped)) return;
      canvas.setPointerCapture(event.pointerId);
      this.#begin(event.pointerId, flipped);
      track([event]);
    });
    // `pointermove` is held back until the next frame, too late for an answer to be in that frame.
    // Where a browser has raw updates they come at once, and `pointermove` only repeats them.
    let raw = false;
    for (const type of /** @type {"pointermove"[]} */ (["pointerrawupdate", "pointermove"])) {
      canvas.addEventListener(type, (event) => {
        if (type !== "pointermove") raw = true;
        else if (raw && event.isTrusted) return;
        if (this.#gesture && this.#gesture.source !== event.pointerId) return;
        const coalesced = event.getCoalescedEvents?.() ?? []; // Absent on plain HTTP.
        track(coalesced.length > 0 ? coalesced : [event]);
      });
    }
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
      canvas.addEventListener(type, ({ pointerId }) => this.#end(pointerId));
    }
    canvas.addEventListener("pointerleave", () => (this.#cursor.hidden = true));
  }

  #listenToKeys() {
    this.#canvas.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      const toggles = event.key === " " || event.key === "Enter";
      if (!arrow && !toggles) return;
      event.preventDefault();
      if (toggles && !event.repeat) {
        if (this.#gesture) this.#end("keyboard");
        else this.#begin("keyboard", false);
      }
      this.#moveTo(onPad(this.#position.map((value, axis) => value + KEY_STEP * (arrow?.[axis] ?? 0))));
    });
    this.#canvas.addEventListener("blur", () => {
      this.#end("keyboard");
      this.#cursor.hidden = true;
    });
  }

  /**
   * @param {number | "keyboard"} source
   * @param {boolean} flipped
   */
  #begin(source, flipped) {
    this.#gesture = {
      source,
      erasing: flipped || Boolean(this.#scene().erasing),
      last: null,
      changed: false,
    };
    this.#down.value = true;
  }

  /** @param {number | "keyboard"} source */
  #end(source) {
    if (this.#gesture?.source !== source) return;
    this.#gesture = null;
    this.#down.value = false;
  }

  /** @param {number[]} position In pad units, possibly beyond the edge. */
  #moveTo(position) {
    const point = (this.#position = onPad(position));
    const inside = position.every((value) => value >= 0 && value <= PAD_UNITS);
    const { strokes, penWidth, erasing } = this.#scene();
    const gesture = this.#gesture;
    this.#showCursor(inside, (gesture?.erasing ?? erasing) ? 2 * ERASER_RADIUS : penWidth);
    if (!gesture) return;

    const { last } = gesture;
    if (last ? inside && distance(last, point) < SHORTEST_MOVE : !inside) return;
    // Leaving the pad ends the stroke at the edge, and coming back starts another.
    gesture.last = inside ? point : null;
    const open = last && strokes.at(-1)?.at(-1) === last ? strokes.at(-1) : undefined;
    let next = open ? strokes.with(-1, [...open, point]) : [...strokes, [point]];
    if (gesture.erasing) next = erase(strokes, last ?? point, point, ERASER_RADIUS + penWidth / 2);
    if (next === strokes) return;
    this.#report(next, !gesture.changed);
    gesture.changed = true;
  }

  /**
   * @param {boolean} visible
   * @param {number} diameter
   */
  #showCursor(visible, diameter) {
    const [x, y] = this.#position.map((value) => `${(100 * value) / diameter - 50}%`);
    this.#cursor.hidden = !visible;
    this.#cursor.style.width = `${(100 * diameter) / PAD_UNITS}%`;
    this.#cursor.style.transform = `translate(${x}, ${y})`;
  }

  #paint() {
    const { strokes, penWidth, colour = "--text", under, picture } = this.#scene();
    const [canvas, side] = [this.#canvas, this.#side.value];
    if (side === 0) return;
    if (canvas.width !== side || canvas.height !== side) canvas.width = canvas.height = side;
    const context = context2d(canvas);
    context.setTransform(side / PAD_UNITS, 0, 0, side / PAD_UNITS, 0, 0);
    context.clearRect(0, 0, PAD_UNITS, PAD_UNITS);
    if (picture) {
      const zoom = PAD_UNITS / Math.max(picture.width, picture.height);
      const [width, height] = [picture.width * zoom, picture.height * zoom];
      context.fillStyle = token("--line-strong"); // Black or white ink on a clear ground shows on this.
      context.fillRect(0, 0, PAD_UNITS, PAD_UNITS);
      context.imageSmoothingEnabled = zoom < 2;
      context.drawImage(picture, (PAD_UNITS - width) / 2, (PAD_UNITS - height) / 2, width, height);
    }
    Object.assign(context, { lineWidth: penWidth, lineCap: "round", lineJoin: "round" });
    context.globalAlpha = under ? 0.8 : 1;
    for (const layer of [...(under ? [under] : []), { strokes, colour }]) {
      context.strokeStyle = token(layer.colour);
      context.stroke(new Path2D(pathData(layer.strokes)));
    }
  }
}
