// Light or dark: the system's choice, until the reader makes their own.

import { Signal } from "./signal.js";

const STORAGE_KEY = "digitcaps-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** An effect that paints a canvas reads this, and so repaints when the theme changes. */
export const theme = new Signal(/** @type {"light" | "dark"} */ ("light"));

/** @param {boolean} dark */
function apply(dark) {
  document.documentElement.dataset.theme = theme.value = dark ? "dark" : "light";
}

/** @param {(storage: Storage) => string | null | void} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // Browsers that block cookies block storage too.
  }
}

function applyPreference() {
  const chosen = withStorage((storage) => storage.getItem(STORAGE_KEY));
  apply(chosen ? chosen === "dark" : systemIsDark.matches);
}

export function toggleTheme() {
  apply(theme.peek() === "light");
  const asSystem = (theme.peek() === "dark") === systemIsDark.matches;
  withStorage((storage) =>
    asSystem ? storage.removeItem(STORAGE_KEY) : storage.setItem(STORAGE_KEY, theme.peek()),
  );
}

/**
 * The current value of a colour in tokens.css, for painting on a canvas.
 * @param {string} name Such as `--text`.
 */
export function token(name) {
  return (tokens[theme.value][name] ??= getComputedStyle(document.documentElement)
    .getPropertyValue(name)
    .trim());
}

/** @type {Record<"light" | "dark", Record<string, string>>} */
const tokens = { light: {}, dark: {} };

applyPreference();
systemIsDark.addEventListener("change", applyPreference);
