// Messages and numbers in the reader's language. The language is fixed for the life of the page.

const LANGUAGES = ["en", "vi"];

export const language =
  [new URLSearchParams(location.search).get("lang") ?? "", ...navigator.languages]
    .map((tag) => tag.toLowerCase().split("-")[0])
    .find((code) => LANGUAGES.includes(code)) ?? "en";

/** @type {Record<string, string>} */
const messages = await (await fetch(new URL(`../locales/${language}.json`, import.meta.url))).json();

/**
 * The message for `key`, with each `{name}` filled in.
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  if (!(key in messages)) console.error(`No ${language} message for ${key}`);
  return (messages[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Fills in a template: `data-i18n` is an element's text, `data-i18n-label` its accessible name,
 * and `data-i18n-tip` both its accessible name and its tooltip.
 * @param {ParentNode} root
 */
export function translate(root) {
  for (const element of root.querySelectorAll("[data-i18n], [data-i18n-label], [data-i18n-tip]")) {
    const { i18n, i18nLabel, i18nTip } = /** @type {HTMLElement} */ (element).dataset;
    const label = i18nLabel ?? i18nTip;
    if (i18n) element.textContent = t(i18n);
    if (label) element.setAttribute("aria-label", t(label));
    if (i18nTip) element.setAttribute("title", t(i18nTip));
  }
}

/**
 * @param {Intl.NumberFormatOptions} options
 * @param {number} usualDecimals
 */
function formatter(options, usualDecimals) {
  /** @type {Intl.NumberFormat[]} */
  const byDecimals = [];
  return (/** @type {number} */ value, decimals = usualDecimals) => {
    byDecimals[decimals] ??= new Intl.NumberFormat(language, {
      ...options,
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
    });
    return byDecimals[decimals].format(value).replace("-", "−");
  };
}

/** `formatNumber(0.5)` is 0.50 and `formatNumber(7850, 0)` is 7,850. */
export const formatNumber = formatter({ signDisplay: "negative" }, 2);
/** `formatSigned(0.5)` is +0.50. */
export const formatSigned = formatter({ signDisplay: "exceptZero" }, 2);
/** `formatPercent(0.5)` is 50%. */
export const formatPercent = formatter({ style: "percent" }, 0);

const shortest = new Intl.NumberFormat(language, {
  maximumFractionDigits: 6,
  useGrouping: false,
  signDisplay: "negative",
});
/** With only the decimals that it needs: `formatPlain(0.5)` is 0.5. @param {number} value */
export const formatPlain = (value) => shortest.format(value).replace("-", "−");

const lists = new Intl.ListFormat(language);
/** "A, B and C". @param {string[]} items */
export const formatList = (items) => lists.format(items);
