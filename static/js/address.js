// Keeps signals in the address's fragment, which browsers never send to a server. See docs/page.md.

import { t } from "./i18n.js";
import { notify } from "./notices.js";
import { Signal, onChange } from "./signal.js";

const VERSION = "1";
// Browsers refuse frequent history changes, so a gesture is written when it pauses or ends.
const PAUSE_MS = 120;

const parameters = new URLSearchParams(location.hash.slice(1));
/** @type {Map<string, () => string | null>} */
const writers = new Map();
let timer = 0;

if (location.hash.length > 1 && parameters.get("v") !== VERSION) {
  notify("link", t(Number(parameters.get("v")) > Number(VERSION) ? "link.newer" : "link.damaged"));
  for (const name of [...parameters.keys()]) parameters.delete(name);
}

/**
 * A signal that starts from the address and is written back to it.
 * @template T
 * @param {string} name
 * @param {import("./fields.js").Field<T>} field
 * @returns {Signal<T>}
 */
export function linked(name, field) {
  const signal = new Signal(field.fallback);
  const text = parameters.get(name);
  try {
    if (text !== null) signal.value = field.parse(text);
  } catch {
    notify("link", t("link.damaged"));
  }
  const implied = field.alwaysWritten ? null : field.format(field.fallback);
  writers.set(name, () => {
    const formatted = field.format(signal.peek());
    return formatted === implied ? null : formatted;
  });
  onChange(signal, writeAfterPause);
  return signal;
}

/** Brings the address up to date and returns it. */
export function currentLink() {
  clearTimeout(timer);
  timer = 0;
  // What belongs to views that were never opened stays as it came.
  for (const [name, write] of writers) {
    const text = write();
    if (text === null) parameters.delete(name);
    else parameters.set(name, text);
  }
  parameters.delete("v");
  // The drawing goes last, where its own length check notices a link that was cut short.
  const entries = [...parameters].sort(([a], [b]) => Number(a === "ink") - Number(b === "ink"));
  history.replaceState(null, "", `#${new URLSearchParams([["v", VERSION], ...entries])}`);
  return location.href;
}

function writeAfterPause() {
  clearTimeout(timer);
  timer = setTimeout(currentLink, PAUSE_MS);
}

for (const gestureEnd of ["pointerup", "keyup", "click"]) {
  addEventListener(gestureEnd, () => timer && currentLink());
}
// Another link, pasted into this tab.
addEventListener("hashchange", () => {
  clearTimeout(timer);
  location.reload();
});
