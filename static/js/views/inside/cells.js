// A few cells of a picture, large enough to have their numbers written on them.

import { html } from "../../dom.js";
import { formatNumber } from "../../i18n.js";
import { colourise } from "../../scales.js";

/**
 * Black or white, whichever has more contrast by WCAG's measure.
 * @param {number[]} channels Red, green and blue.
 */
function inkOn(channels) {
  const [red, green, blue] = channels.map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "black" : "white";
}

/**
 * @param {HTMLElement} host
 * @param {import("./replies.js").Rows} rows
 * @param {{scale: import("../../scales.js").ScaleName, max: number, decimals?: number, chosen?: number[]}} options
 */
export function showCells(host, rows, { scale, max, decimals = 0, chosen: [row, column] = [] }) {
  const cells = rows.flatMap((values, y) =>
    values.map((value, x) => {
      const cell = html("span", { class: y === row && x === column && "chosen" }, formatNumber(value, decimals));
      const channels = [...colourise([value], scale, max || 1).slice(0, 3)];
      Object.assign(cell.style, { background: `rgb(${channels.join(" ")})`, color: inkOn(channels) });
      return cell;
    }),
  );
  host.style.setProperty("--columns", String(rows[0].length));
  host.replaceChildren(...cells);
}
