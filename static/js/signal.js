// Values that know who reads them. An effect runs again when a signal that it read changes.

/** @typedef {{run: () => void, sources: Set<Set<Reader>>}} Reader */

/** @type {Reader | null} */
let running = null;
/** @type {Set<Reader>} */
const due = new Set();

/** @template T */
export class Signal {
  /** @type {T} */
  #value;
  /** @type {Set<Reader>} */
  #readers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    if (running) {
      this.#readers.add(running);
      running.sources.add(this.#readers);
    }
    return this.#value;
  }

  /** Changes are seen by identity: assign a new array or object, never a mutated one. */
  set value(value) {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    this.#readers.forEach(schedule);
  }

  /** The value, without making the running effect depend on it. */
  peek() {
    return this.#value;
  }
}

/**
 * Runs `action` now, and once more after each batch of changes to the signals that it read.
 * @param {() => void} action
 */
export function effect(action) {
  /** @type {Reader} */
  const reader = {
    sources: new Set(),
    run() {
      for (const readers of reader.sources) readers.delete(reader);
      reader.sources.clear();
      const outer = running;
      running = reader;
      try {
        action();
      } finally {
        running = outer;
      }
    },
  };
  reader.run();
}

/**
 * Runs `action` whenever `signal` changes, but not at the start, when a link's choices must stand.
 * @template T
 * @param {Signal<T>} signal
 * @param {(value: T) => void} action
 */
export function onChange(signal, action) {
  let seen = signal.peek();
  effect(() => {
    if (signal.value !== seen) action((seen = signal.value));
  });
}

/** @param {Reader} reader */
function schedule(reader) {
  if (due.has(reader)) return;
  due.add(reader);
  queueMicrotask(() => {
    due.delete(reader);
    reader.run();
  });
}
