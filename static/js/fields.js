// How each kind of value is spelled in a link. Links outlive releases: add spellings, never change one.

/**
 * @template T
 * @typedef {object} Field
 * @property {T} fallback The value when the link does not say, or is damaged.
 * @property {(text: string) => T} parse Throws if the text is damaged.
 * @property {(value: T) => string} format
 * @property {boolean} [alwaysWritten] Written even when it equals the fallback.
 */
/** @typedef {import("./strokes.js").Stroke} Stroke */

/**
 * @param {unknown} sound
 * @returns {asserts sound}
 */
function check(sound) {
  if (!sound) throw new RangeError("Damaged link");
}

/**
 * One of a few strings, numbers, booleans or null.
 * @template {string | number | boolean | null} const T
 * @param {readonly T[]} options
 * @param {T} fallback
 * @returns {Field<T>}
 */
export function choice(options, fallback = options[0]) {
  const parse = (/** @type {string} */ text) => {
    const option = options.find((candidate) => String(candidate) === text);
    check(option !== undefined);
    return option;
  };
  return { fallback, parse, format: String };
}

/**
 * A number within bounds, kept to `decimals` places. With none, a whole number.
 * @param {number} low
 * @param {number} high
 * @param {number} fallback
 * @returns {Field<number>}
 */
export function number(low, high, fallback, decimals = 0) {
  const round = (/** @type {number} */ value) => Number(value.toFixed(decimals));
  const parse = (/** @type {string} */ text) => {
    check(/^-?\d+(\.\d+)?$/.test(text) && Number(text) >= low && Number(text) <= high);
    return round(Number(text));
  };
  return { fallback, parse, format: (value) => String(round(value)) };
}

/**
 * As many numbers as `fallback` has.
 * @param {number} low
 * @param {number} high
 * @param {number[]} fallback
 * @returns {Field<number[]>}
 */
export function numbers(low, high, fallback, decimals = 0) {
  const item = number(low, high, low, decimals);
  const parse = (/** @type {string} */ text) => {
    const values = text.split("_").map(item.parse);
    check(values.length === fallback.length);
    return values;
  };
  return { fallback, parse, format: (values) => values.map(item.format).join("_") };
}

/**
 * Pad strokes: the number of points, then each stroke's x, y bytes, with dots between.
 * @param {Stroke[]} fallback
 * @returns {Field<Stroke[]>}
 */
export function strokes(fallback = []) {
  return {
    fallback,
    parse(text) {
      const [count, ...parts] = text.split(".");
      const parsed = parts.map((encoded) => /** @type {Stroke} */ (rowsOf(decodeBytes(encoded), 2)));
      check(String(parsed.flat().length) === count);
      return parsed;
    },
    format: (value) => [value.flat().length, ...value.map((stroke) => encodeBytes(stroke.flat()))].join("."),
  };
}

/**
 * The pad's content: `s` and strokes, or `p` and the 784 bytes that the models made of a picture.
 * @param {import("./store.js").Drawing} fallback
 * @returns {Field<import("./store.js").Drawing>}
 */
export function drawing(fallback) {
  const ink = strokes();
  return {
    fallback,
    alwaysWritten: true,
    parse(text) {
      if (text.startsWith("s")) return { strokes: ink.parse(text.slice(1)) };
      const pixels = rowsOf(decodeBytes(text.slice(1)), 28);
      check(text.startsWith("p") && pixels.length === 28);
      return { strokes: [], pixels };
    },
    format: (value) =>
      value.pixels ? `p${encodeBytes(value.pixels.flat())}` : `s${ink.format(value.strokes)}`,
  };
}

/**
 * @param {number[]} values
 * @param {number} width
 */
function rowsOf(values, width) {
  check(values.length > 0 && values.length % width === 0);
  return Array.from({ length: values.length / width }, (_, row) =>
    values.slice(row * width, (row + 1) * width),
  );
}

/** @param {number[]} bytes */
const encodeBytes = (bytes) =>
  btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

/** @param {string} text */
const decodeBytes = (text) =>
  Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (character) => character.charCodeAt(0));
