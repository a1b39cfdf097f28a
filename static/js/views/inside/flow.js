// Routing as a picture: the drawing, its longest parts, and their couplings flowing to the ten digits.

import { clamp, fill, range, setText, svg } from "../../dom.js";
import { formatNumber, t } from "../../i18n.js";
import { Figure } from "../../widgets/figure.js";
import { Picker } from "./board.js";
import { peakOf, sum } from "./numbers.js";
import { FIELD, Places, STRIDE, drawingUrl, followed, longest, middleOf, nameOf } from "./places.js";

/** @typedef {import("./replies.js").Explanation} Explanation */
/** @typedef {ReturnType<typeof layoutFor>} Layout */

const PARTS = 14;
const ROW = 26;
const CROP = 22;
const HEADING = 24;
const SAVE_BUTTON = 28;
/** How wide a coupling of 1 is drawn. */
const FULL_WIDTH = 20;

/** The drawing goes beside the parts or, on a narrow screen, under them. @param {number} width */
function layoutFor(width) {
  const wide = width >= 560;
  const map = wide ? Math.min(340, 0.37 * width) : Math.min(280, width);
  const [top, tall] = [HEADING, (PARTS + 1) * ROW];
  const bars = clamp(0.12 * width, 44, 130);
  const parts = wide ? map + 0.04 * width : 3;
  const digits = width - bars - 56;
  const [mapLeft, mapTop] = wide ? [0, top + (tall - map) / 2] : [(width - map) / 2, top + tall + 1.5 * HEADING];
  const height = Math.max(top + tall, mapTop + map);
  const digitY = (/** @type {number} */ digit) => top + ((digit + 0.5) * tall) / 10;
  const rowY = (/** @type {number} */ row) => top + (row + 0.5) * ROW;
  return { wide, width, height, map, mapLeft, mapTop, top, tall, parts, digits, bars, digitY, rowY };
}

/** @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 */
const curve = (x1, y1, x2, y2) => `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;

function createPart() {
  const image = svg("image", { width: 28, height: 28 });
  return {
    image,
    crop: svg("svg", { width: CROP, height: CROP }, image),
    edge: svg("rect", { width: CROP, height: CROP, rx: 2, class: "inside-crop" }),
    leader: svg("path", { class: "inside-leader" }),
    bar: svg("rect", { height: 6, rx: 1.5, class: "inside-presence" }),
  };
}

/** @param {number} digit */
function createDigit(digit) {
  return {
    node: svg("circle", { r: 12, class: "inside-node" }),
    name: svg("text", { class: "inside-node-name" }, String(digit)),
    track: svg("rect", { height: 12, rx: 3, class: "inside-ground" }),
    bar: svg("rect", { height: 12, rx: 3, class: "inside-length" }),
    earlier: svg("path", { class: "inside-earlier" }),
    reading: svg("text", { class: "inside-reading", "data-testid": `routed-${digit}` }),
  };
}

export class Flow {
  #parts = range(PARTS).map(createPart);
  #digits = range(10).map(createDigit);
  /** By part and digit. The last row is the mean of all the other parts. */
  #ribbons = range(PARTS + 1).map(() => range(10).map(() => svg("path", { class: "inside-ribbon" })));
  #headings = range(3).map(() => svg("text", { class: "figure-tick" }));
  #others = svg("text", { class: "figure-tick" }, t("inside.routing.others"));
  #covers = {
    parts: svg("rect", { "data-testid": "pick-part" }),
    digits: svg("rect", { "data-testid": "pick-digit" }),
  };
  /** @type {number[]} The part in each row. */
  #listed = [];
  #figure;
  #places;
  #pickers;

  /** @param {HTMLElement} host @param {import("./state.js").State} state */
  constructor(host, state) {
    this.#figure = new Figure(host, "inside-routing", t("inside.routing.figure"), "group");
    this.#places = new Places(state, t("inside.routing.places"));
    const follow = (/** @type {number} */ row) => (state.chosen.part.value = this.#listed[row]);
    this.#pickers = {
      parts: new Picker(this.#covers.parts, t("inside.routing.parts"), follow),
      digits: new Picker(this.#covers.digits, t("inside.routing.digits"), state.chooseDigit),
    };
    this.#figure.element.append(
      this.#places.element,
      ...this.#ribbons.flat(),
      ...this.#parts.flatMap(({ leader, crop, edge, bar }) => [leader, crop, edge, bar]),
      ...this.#digits.flatMap(Object.values),
      ...[...this.#headings, this.#others, this.#covers.parts, this.#covers.digits],
    );
  }

  /** @param {Explanation} reply @param {number} round */
  show(reply, round) {
    const layout = layoutFor(this.#figure.width);
    const { width, height, map, mapLeft, mapTop, top, parts, digits, wide } = layout;
    // In reading order, so that the lines from the drawing seldom cross.
    const order = longest(reply, PARTS).sort((a, b) => reply.parts[a].index - reply.parts[b].index);
    this.#figure.resize(height);

    const support = reply.rounds.map((each) => each.support[reply.capsule]);
    const winning = reply.rounds.map((each) => each.support[reply.digit]);
    fill(this.#places.element, { x: mapLeft, y: mapTop, width: map, height: map });
    // One scale for every round, so that agreement is seen to grow.
    this.#places.show(reply, support[round], Math.max(peakOf(support), 0.5 * peakOf(winning)));
    this.#showParts(reply, order, layout);
    this.#showRibbons(reply, round, order, layout);
    this.#showDigits(reply, round, layout);

    const headings = [
      { x: mapLeft, y: mapTop - 12, text: t("inside.routing.support", { digit: reply.capsule }) },
      { x: parts, y: top - 12, text: t("inside.routing.parts") },
      { x: wide ? digits - 12 : width - SAVE_BUTTON, y: top - 12, text: t("inside.routing.digits") },
    ];
    headings.forEach(({ text, ...place }, index) => setText(fill(this.#headings[index], place), text));
    fill(this.#headings[2], { "text-anchor": !wide && "end" });
  }

  /** @param {Explanation} reply @param {number[]} order @param {Layout} layout */
  #showParts(reply, order, { wide, map, mapLeft, mapTop, top, parts: left, rowY }) {
    const href = drawingUrl(reply);
    this.#listed = order.map((at) => reply.parts[at].index);
    this.#parts.forEach(({ image, crop, edge, leader, bar }, row) => {
      const part = reply.parts[order[row]];
      const corner = { x: left, y: rowY(row) - CROP / 2 };
      fill(image, { href });
      fill(crop, { ...corner, viewBox: `${STRIDE * part.column} ${STRIDE * part.row} ${FIELD} ${FIELD}` });
      fill(edge, corner);
      fill(bar, { x: left + CROP + 4, y: rowY(row) - 3, width: 24 * part.length });
      const [x, y] = [mapLeft + map * middleOf(part.column), mapTop + map * middleOf(part.row)];
      fill(leader, { d: wide && curve(x, y, left, rowY(row)) });
      for (const mark of [edge, leader, bar]) mark.classList.toggle("chosen", part.index === reply.part);
    });
    fill(this.#others, { x: left, y: rowY(PARTS) });
    fill(this.#covers.parts, { x: left - 2, y: top, width: CROP + 32, height: PARTS * ROW });
    this.#pickers.parts.show([PARTS, 1], this.#listed.indexOf(reply.part), nameOf(reply.parts[followed(reply)]));
  }

  /** @param {Explanation} reply @param {number} round @param {number[]} order @param {Layout} layout */
  #showRibbons(reply, round, order, { parts, digits, rowY, digitY }) {
    const { couplings, mean_couplings: means } = reply.rounds[round];
    const [rows, count] = [order.map((at) => couplings[at]), reply.primary.flat(2).length];
    const others = means.map((mean, digit) => (count * mean - sum(rows.map((row) => row[digit]))) / (count - PARTS));
    const chosenRow = order.indexOf(followed(reply));
    [...rows, others].forEach((shares, row) =>
      shares.forEach((share, digit) => {
        const toChosen = digit === reply.capsule;
        // An even share stays in the background.
        const opacity = (row === chosenRow ? 0.55 : toChosen ? 0.4 : 0.09) + 2 * Math.max(0, share - 0.1);
        fill(this.#ribbons[row][digit], {
          d: curve(parts + CROP + 32, rowY(row), digits - 12, digitY(digit)),
          class: `inside-ribbon${toChosen ? " to-chosen" : row === chosenRow ? " from-chosen" : ""}`,
          "stroke-width": (FULL_WIDTH * share).toFixed(2),
          "stroke-opacity": Math.min(0.85, opacity).toFixed(2),
        });
      }),
    );
  }

  /** @param {Explanation} reply @param {number} round @param {Layout} layout */
  #showDigits({ rounds, capsule }, round, { width, top, tall, digits: x, bars, digitY }) {
    const { lengths } = rounds[round];
    this.#digits.forEach(({ node, name, track, bar, earlier, reading }, digit) => {
      const [y, left] = [digitY(digit), x + 18];
      fill(node, { cx: x, cy: y });
      fill(name, { x, y });
      fill(track, { x: left, y: y - 6, width: bars });
      fill(bar, { x: left, y: y - 6, width: bars * lengths[digit] });
      const ticks = rounds.slice(0, round).map((before) => `M${left + bars * before.lengths[digit]} ${y + 8}v4`);
      fill(earlier, { d: ticks.join("") });
      setText(fill(reading, { x: width - 2, y }), formatNumber(lengths[digit]));
      for (const mark of [node, name, bar, reading]) mark.classList.toggle("chosen", digit === capsule);
    });
    fill(this.#covers.digits, { x: x - 14, y: top, width: width - x + 13, height: tall });
    this.#pickers.digits.show([10, 1], capsule, `${capsule}: ${formatNumber(lengths[capsule])}`);
  }
}
