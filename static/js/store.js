// What every view shares: the drawing, and what the models make of it.

import { linked } from "./address.js";
import { follow } from "./api.js";
import { PLAIN_EXAMPLES, strokesOf } from "./examples.js";
import * as fields from "./fields.js";
import { Signal } from "./signal.js";

/** @typedef {import("./api.js").ApiRequest} ApiRequest */
/** @typedef {number[][]} Pixels Rows of whole numbers, 0 to 255. */
/** @typedef {"linear" | "mlp" | "cnn" | "capsnet"} ModelName */
/** @typedef {{model: ModelName, digit: number, confidence: number, uncertain: boolean, scores: number[]}} Prediction */
/** @typedef {{digit: number, vector: number[], pixels: Pixels}} Reconstruction */
/**
 * @typedef {object} Comparison The reply of `api/compare`.
 * @property {Pixels} input
 * @property {Record<ModelName, Prediction>} predictions
 * @property {{digit: number, lengths: number[], vectors: number[][]}} capsules
 * @property {Reconstruction} reconstruction
 */
/**
 * @typedef {object} Drawing Strokes, or a picture that somebody brought.
 * @property {import("./strokes.js").Stroke[]} strokes
 * @property {Pixels} [pixels] The picture as the models receive it.
 * @property {{name: string, preview: ImageBitmap | null}} [upload] The original, which no link holds.
 */

/** @type {readonly ModelName[]} */
export const MODELS = ["linear", "mlp", "cnn", "capsnet"];
/** The side of the picture that the models receive. */
export const SIZE = 28;
/** How many numbers a digit's capsule has. */
export const DIMENSIONS = 16;
export const PEN_WIDTHS = { thinnest: 8, usual: 20, widest: 40 };

export const drawing = linked("ink", fields.drawing({ strokes: strokesOf(PLAIN_EXAMPLES[3]) }));
export const penWidth = linked(
  "pen",
  fields.number(PEN_WIDTHS.thinnest, PEN_WIDTHS.widest, PEN_WIDTHS.usual),
);
/** True in the middle of a stroke. */
export const penDown = new Signal(false);
const answerBehind = new Signal(false);
/** The pen is up and `result` is this drawing's. Heavy requests wait for that, and so never delay an answer. */
export const isSettled = () => !penDown.value && !answerBehind.value;

/**
 * A request that feeds 28×28 pixels to a route untouched.
 * @param {Pixels} pixels
 * @param {string} path
 * @param {ApiRequest["query"]} query
 * @param {object} json More fields for the body.
 * @returns {ApiRequest}
 */
export const pixelsRequest = (pixels, path, query = {}, json = {}) => ({
  path,
  query: { ...query, normalize: false },
  json: { pixels, ...json },
});

/** @returns {ApiRequest | null} */
function compareRequest() {
  const { strokes, pixels } = drawing.value;
  if (pixels) return pixelsRequest(pixels, "api/compare");
  return strokes.length > 0 ? { path: "api/compare", json: { strokes, pen_width: penWidth.value } } : null;
}

/** @type {Signal<Comparison | null>} Null while the pad is empty. */
export const result = follow(compareRequest, answerBehind);

/** @type {Signal<{models: {name: ModelName, parameters: number, accuracy: Record<string, number>}[]} | null>} */
export const modelFacts = follow(() => ({ path: "api/models" }));

/**
 * A request about the digit on the pad, or null while there is none.
 * @param {string} path
 * @param {ApiRequest["query"]} query
 * @param {object} json More fields for the body.
 */
export const digitRequest = (path, query = {}, json = {}) =>
  result.value && pixelsRequest(result.value.input, path, query, json);
