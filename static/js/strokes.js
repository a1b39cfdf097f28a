// The geometry of a drawing. Points are whole numbers on a square pad, with y pointing down.

/** @typedef {[number, number]} Point */
/** @typedef {Point[]} Stroke */

export const PAD_UNITS = 256;
const CORNER_UNITS = 5;

/**
 * @param {Point} a
 * @param {Point} b
 */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * Points about one unit apart, after `from` and up to `to`.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
function walk(from, to) {
  const steps = Math.max(1, Math.ceil(distance(from, to)));
  const at = (/** @type {number} */ axis, /** @type {number} */ step) =>
    Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps);
  return Array.from({ length: steps }, (_, index) => [at(0, index + 1), at(1, index + 1)]);
}

/**
 * @param {Point} point
 * @param {Point} from
 * @param {Point} to
 */
function distanceToSegment(point, from, to) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const along = ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(1, Math.max(0, along));
  return distance(point, [from[0] + share * dx, from[1] + share * dy]);
}

/**
 * Cuts out whatever lies within `reach` of the eraser's move, so a drawing stays a list of strokes.
 * Returns the same array if nothing was touched.
 * @param {Stroke[]} strokes
 * @param {Point} from
 * @param {Point} to
 * @param {number} reach
 */
export function erase(strokes, from, to, reach) {
  let touched = false;
  const remains = strokes.flatMap((stroke) => {
    /** @type {Stroke[]} */
    const pieces = [[]];
    stroke.forEach((corner, index) => {
      const path = walk(stroke[Math.max(0, index - 1)], corner);
      const kept = path.map((point) => distanceToSegment(point, from, to) > reach);
      path.forEach((point, step) => {
        const piece = pieces[pieces.length - 1];
        if (!kept[step]) {
          touched = true;
          if (piece.length > 0) pieces.push([]);
        } else if (piece.length === 0 || !kept[step + 1]) {
          // Only the stroke's own corners and the ends of a cut are worth keeping.
          piece.push(point);
        }
      });
    });
    return pieces.filter((piece) => piece.length > 0);
  });
  return touched ? remains : strokes;
}

/**
 * SVG path data for strokes. Corners are rounded just enough to hide the grid that the points lie on.
 * With round caps, a single point shows as a dot.
 * @param {Stroke[]} strokes
 */
export function pathData(strokes) {
  const toward = (/** @type {Point} */ from, /** @type {Point} */ to) => {
    const share = Math.min(0.5, CORNER_UNITS / distance(from, to));
    return from.map((value, axis) => value + share * (to[axis] - value));
  };
  const pieces = strokes.map((stroke) => {
    const corners = stroke
      .slice(1, -1)
      .map((point, index) => `L${toward(point, stroke[index])}Q${point} ${toward(point, stroke[index + 2])}`);
    return `M${stroke[0]}${corners.join("")}L${stroke.at(-1)}h0.01`;
  });
  return pieces.join("");
}
