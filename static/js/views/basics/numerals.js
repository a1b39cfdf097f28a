// Numbers as people type them.

import { formatNumber } from "../../i18n.js";

export const LIMIT = 1000;
export const DECIMALS = 3;

const thousandsMark = formatNumber(1000, 0)[1];

/**
 * Takes a point or a comma in either language, and any kind of minus sign.
 * @param {string} typed
 * @returns {number | "invalid" | "ambiguous" | "range" | "decimals"}
 */
export function readNumber(typed) {
  const text = typed.normalize("NFKC").trim().replace(/^[-−–—]\s*/, "-");
  if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(text)) return "invalid";
  // 1,000 in English and 1.000 in Vietnamese could mean a thousand or one.
  if (text.match(/^[-+]?[1-9]\d{0,2}([.,])\d{3}$/)?.[1] === thousandsMark) return "ambiguous";
  const value = Number(text.replace(",", "."));
  if (Math.abs(value) > LIMIT) return "range";
  return Number(value.toFixed(DECIMALS)) === value ? value : "decimals";
}
