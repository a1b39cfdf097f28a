// Each stage's small live picture in the diagram, and the size of what the stage gives.

import { range } from "../../dom.js";
import { formatNumber } from "../../i18n.js";
import { token } from "../../theme.js";
import { imageOf, sheet } from "../../widgets/picture.js";
import { nearPeakOf, overlay, peakOf, squashed, weightsOf } from "./numbers.js";
import { lengthsOf } from "./places.js";

/** @typedef {import("./replies.js").Explanation} Explanation */
/** @typedef {{stage: string, templates: import("./replies.js").Weights | null}} Scene */
/** @typedef {(context: CanvasRenderingContext2D, reply: Explanation, scene: Scene) => string} Painter */

export const SIDE = 168;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Parameters<typeof imageOf>} picture
 */
const cover = (context, ...picture) => context.drawImage(imageOf(...picture), 0, 0, SIDE, SIDE);

/**
 * Three pictures, one behind the other, which stand for many.
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLCanvasElement[]} images The front one first.
 */
function deck(context, images) {
  const [step, side] = [12, SIDE - 28];
  context.strokeStyle = token("--line-strong");
  for (const depth of [2, 1, 0]) {
    const [x, y] = [2 + depth * step, 2 + (2 - depth) * step];
    context.drawImage(images[depth], x, y, side, side);
    context.strokeRect(x, y, side, side);
  }
}

/** @param {CanvasRenderingContext2D} context */
function ground(context) {
  context.fillStyle = token("--sunken");
  context.fillRect(0, 0, SIDE, SIDE);
}

/** @type {Painter} */
function maps(context, { layers }, { stage }) {
  const layer = layers.find(({ layer }) => layer === stage) ?? layers[0];
  deck(context, layer.maps.slice(0, 3).map((map) => imageOf(map, "sequential", peakOf(map))));
  return `${layer.count}×${layer.maps[0].length}×${layer.maps[0].length}`;
}

/** @type {Painter} */
function neurons(context, { hidden: { activations } }) {
  const cells = activations.map((value) => range(5).map(() => Array(5).fill(value)));
  cover(context, sheet(cells, Math.ceil(Math.sqrt(cells.length))), "sequential", peakOf(activations));
  return String(activations.length);
}

/** @type {Painter} */
function answer(context, { model, digit, scores }) {
  ground(context);
  context.fillStyle = token(`--${model}`);
  scores.forEach((score, index) => context.fillRect(6 + 16 * index, SIDE - 6, 12, -2 - 48 * score));
  context.fillStyle = token("--text");
  context.font = `600 100px ${token("--font")}`;
  context.textAlign = "center";
  context.fillText(String(digit), SIDE / 2, 94);
  return "10";
}

/** @type {Record<string, Painter>} */
export const PAINTERS = {
  pixels(context, { input }) {
    cover(context, input, "grey", 255);
    return `${input.length}×${input.length}`;
  },
  templates(context, { input, output }, { templates }) {
    if (templates) {
      const order = range(10).sort((a, b) => output.totals[b] - output.totals[a]);
      const products = order.slice(0, 3).map((digit) => overlay(weightsOf(templates, digit), input));
      deck(context, products.map((rows) => imageOf(rows, "diverging", nearPeakOf(rows))));
    }
    return `10×${input.length}×${input.length}`;
  },
  conv1: maps,
  conv2: maps,
  conv3: maps,
  pool1: maps,
  pool2: maps,
  hidden: neurons,
  dense: neurons,
  scores(context, { output: { totals } }) {
    ground(context);
    totals.forEach((score, digit) => {
      context.fillStyle = token(score < 0 ? "--negative" : "--positive");
      context.fillRect(6 + 16 * digit, SIDE / 2, 12, (-76 * score) / peakOf(totals));
    });
    return "10";
  },
  softmax: answer,
  lengths: answer,
  primary(context, reply) {
    const { primary, parts } = reply;
    deck(context, parts.slice(0, 3).map(({ type }) => imageOf(lengthsOf(reply, type), "sequential", 1)));
    return `${formatNumber(primary.flat(2).length, 0)}×${parts[0].vector.length}`;
  },
  votes(context, { primary, parts }) {
    const votes = parts.slice(0, 16).map(({ vote }) => vote);
    cover(context, votes, "diverging", peakOf(votes));
    return `${formatNumber(primary.flat(2).length, 0)}×10×${votes[0].length}`;
  },
  routing(context, { rounds, digit, primary }) {
    const { couplings } = rounds[rounds.length - 1];
    ground(context);
    for (const target of [...range(10).filter((other) => other !== digit), digit]) {
      context.strokeStyle = token(target === digit ? "--capsnet" : "--line-strong");
      context.globalAlpha = target === digit ? 0.9 : 0.25;
      couplings.slice(0, 7).forEach((shares, part) => {
        const [from, to] = [18 + 22 * part, 12 + 16 * target];
        context.lineWidth = 12 * shares[target];
        context.stroke(new Path2D(`M6 ${from}C84 ${from} 84 ${to} 162 ${to}`));
      });
    }
    return `${formatNumber(primary.flat(2).length, 0)}×10`;
  },
  squash(context, { rounds }) {
    const { totals, lengths, vector } = rounds[rounds.length - 1];
    const end = Math.max(3, 1.15 * peakOf(totals));
    const at = (/** @type {number} */ s, /** @type {number} */ v) =>
      /** @type {const} */ ([14 + (140 * s) / end, 154 - 140 * v]);
    ground(context);
    for (const s of range(41).map((step) => (step * end) / 40)) context.lineTo(...at(s, squashed(s)));
    Object.assign(context, { lineWidth: 3, strokeStyle: token("--line-strong"), fillStyle: token("--capsnet") });
    context.stroke();
    totals.forEach((total, digit) => {
      context.beginPath();
      context.arc(...at(total, lengths[digit]), 7, 0, 2 * Math.PI);
      context.fill();
    });
    return `10×${vector.length}`;
  },
};
