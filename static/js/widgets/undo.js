// Undo for a pad: its button, and Ctrl+Z or ⌘Z.

import { Signal, effect } from "../signal.js";

const STEPS = 100;

/**
 * Gives the function to call before each change that can be undone.
 * @template T
 * @param {HTMLElement} button
 * @param {HTMLElement} scope Where the keys work. An inner scope keeps them from an outer one.
 * @param {() => T} read
 * @param {(earlier: T) => void} restore
 */
export function offerUndo(button, scope, read, restore) {
  const earlier = new Signal(/** @type {T[]} */ ([]));
  const undo = () => {
    earlier.peek().slice(-1).forEach((last) => restore(last));
    earlier.value = earlier.peek().slice(0, -1);
  };
  button.addEventListener("click", undo);
  effect(() => (button.ariaDisabled = String(earlier.value.length === 0)));
  scope.addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement && ["text", "number"].includes(event.target.type);
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.shiftKey || typing) return;
    event.stopPropagation();
    undo();
  });
  return () => (earlier.value = [...earlier.peek(), read()].slice(-STEPS));
}
