// What the reader has chosen, and the replies that several stages share.

import { choice, number } from "../../fields.js";
import { Signal, onChange } from "../../signal.js";
import { MODELS, SIZE, digitRequest, drawing } from "../../store.js";

/** @typedef {import("./replies.js").Explanation} Explanation */
/** @typedef {ReturnType<typeof createState>} State */

/** Each model's stages, from pixels to answer. */
export const STAGES = {
  linear: ["pixels", "templates", "scores", "softmax"],
  mlp: ["pixels", "hidden", "scores", "softmax"],
  cnn: ["pixels", "conv1", "pool1", "conv2", "conv3", "pool2", "dense", "scores", "softmax"],
  capsnet: ["pixels", "conv1", "primary", "votes", "routing", "squash", "lengths"],
};
const OPENING_STAGES = { linear: "templates", mlp: "hidden", cnn: "pool1", capsnet: "routing" };

/** A choice that is left to the drawing: its answer, its strongest map, its last round. */
export const AUTO = -1;
export const MOST_ITERATIONS = 10;

/**
 * `chosen`, unless it is automatic or belongs to a larger layer.
 * @template T
 * @param {number} chosen
 * @param {number} count
 * @param {T} otherwise
 */
export const among = (chosen, count, otherwise) => (chosen >= 0 && chosen < count ? chosen : otherwise);

/**
 * A query without the choices that are left to the server.
 * @param {Record<string, string | number>} query
 */
export const given = (query) => Object.fromEntries(Object.entries(query).filter(([, value]) => value !== AUTO));

/** @param {import("../../views.js").View} view */
export function createState(view) {
  const index = (/** @type {string} */ key, /** @type {number} */ count) =>
    view.state(key, number(AUTO, count - 1, AUTO));
  const model = view.state("model", choice(MODELS, "capsnet"));
  const chosen = {
    stage: view.state("stage", choice([null, ...Object.values(STAGES).flat()])),
    digit: index("digit", 10),
    neuron: index("neuron", 192),
    channel: index("channel", 256),
    cell: index("cell", SIZE * SIZE),
    part: index("part", 1152),
    round: index("round", MOST_ITERATIONS),
    iterations: view.state("iterations", number(1, MOST_ITERATIONS, 3)),
  };
  // A part of the last drawing is rarely a part of the next.
  onChange(drawing, () => (chosen.part.value = AUTO));

  /** @type {Signal<Explanation | null>} */
  const latest = view.follow(() => {
    const query = { iterations: chosen.iterations.value, digit: chosen.digit.value, part: chosen.part.value };
    return digitRequest(`api/explain/${model.value}`, model.value === "capsnet" ? given(query) : {});
  });
  const reply = () => (latest.value?.model === model.value ? latest.value : null);

  const stage = () =>
    STAGES[model.value].find((name) => name === chosen.stage.value) ?? OPENING_STAGES[model.value];

  return {
    model,
    chosen,
    reply,
    stage,
    /** The digit whose arithmetic is shown. */
    digit: () => among(chosen.digit.value, 10, reply()?.digit ?? 0),
    /** Choosing the answer goes back to following it. @param {number} digit */
    chooseDigit: (digit) => (chosen.digit.value = digit === reply()?.digit ? AUTO : digit),
    /** The strongest maps of the open stage's layer. */
    layer: () => reply()?.layers?.find(({ layer }) => layer === stage()),
    /** @param {Explanation} explained */
    round: ({ rounds }) => among(chosen.round.value, rounds.length, rounds.length - 1),
    /**
     * The first layer's weights, fetched when `section` first needs them.
     * @param {import("../../views.js").View} section
     * @param {import("../../store.js").ModelName} name
     * @returns {Signal<import("./replies.js").Weights | null>}
     */
    weights: (section, name) =>
      section.follow(() => (model.value === name ? { path: `api/explain/${name}/weights` } : undefined)),
    /**
     * An effect that runs only while there is a reply.
     * @param {import("../../views.js").View} section
     * @param {(explained: Explanation) => void} action
     */
    show(section, action) {
      section.effect(() => {
        const explained = reply();
        if (explained) action(explained);
      });
    },
  };
}

/**
 * A signal for a control, where what is shown is worked out from what was chosen.
 * @template T
 * @extends {Signal<T>}
 */
export class Derived extends Signal {
  #read;
  #write;

  /**
   * @param {() => T} read
   * @param {(value: T) => void} write
   */
  constructor(read, write) {
    super(read());
    this.#read = read;
    this.#write = write;
  }

  get value() {
    return this.#read();
  }

  set value(value) {
    this.#write(value);
  }
}
