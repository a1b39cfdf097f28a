// The tiles over the scrambled picture. Two are swapped by a drag, by two taps, or with the keyboard.

import { clamp, fill, html, range, setText } from "../../dom.js";
import { t } from "../../i18n.js";
import { Signal } from "../../signal.js";
import { SIZE } from "../../store.js";
import { AXES } from "./axes.js";

const NONE = -1;

/**
 * @param {import("../../views.js").View} section
 * @param {HTMLElement} host
 * @param {Signal<number[]>} order
 * @param {import("./trial.js").OutcomeSignal} live
 */
export function showBoard(section, host, order, live) {
  const [picked, target, focused] = [new Signal(NONE), new Signal(NONE), new Signal(0)];
  const places = range(AXES.scramble.max ** 2);
  const tiles = places.map((place) => html("button", { "data-testid": `tile-${place}` }, html("span")));
  const board = html("div", { class: "experiments-board", role: "group", "aria-label": t("experiments.board") });
  board.append(...tiles);
  host.append(board);

  /** @param {number} a @param {number} b */
  const swap = (a, b) => {
    order.value = order.peek().map((tile, place, all) => (place === a ? all[b] : place === b ? all[a] : tile));
  };
  const choose = (/** @type {number} */ place) =>
    picked.peek() === NONE ? (picked.value = place) : swap(picked.peek(), place);
  const placeOf = (/** @type {EventTarget | null} */ element) => tiles.findIndex((tile) => tile === element);
  // A finger's events all go to the tile where it came down.
  const placeUnder = (/** @type {PointerEvent} */ event) =>
    placeOf(document.elementFromPoint(event.clientX, event.clientY));

  let dragged = NONE;
  const endDrag = () => (dragged = target.value = NONE);
  board.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    dragged = placeOf(event.target);
    tiles[dragged]?.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", (event) => dragged !== NONE && (target.value = placeUnder(event)));
  board.addEventListener("pointerup", (event) => {
    const place = placeUnder(event);
    if (dragged === NONE || place === NONE) return endDrag();
    if (place === dragged) choose(place);
    else swap(dragged, place);
    endDrag();
  });
  board.addEventListener("pointercancel", endDrag);
  // A click that no pointer made comes from a key or a screen reader.
  board.addEventListener("click", (event) => event.detail === 0 && choose(placeOf(event.target)));
  board.addEventListener("focusin", (event) => (focused.value = placeOf(event.target)));
  board.addEventListener("keydown", (event) => {
    const [grid, place] = [Math.sqrt(order.peek().length), focused.peek()];
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (event.key === "Escape") picked.value = NONE;
    if (!move) return;
    event.preventDefault();
    const [column, row] = [(place % grid) + move[0], Math.floor(place / grid) + move[1]];
    tiles[clamp(row, 0, grid - 1) * grid + clamp(column, 0, grid - 1)].focus();
  });

  section.effect(() => {
    board.style.setProperty("--grid", String(Math.sqrt(order.value.length)));
    picked.value = NONE;
  });
  section.effect(() => {
    const { length } = order.value;
    const grid = Math.sqrt(length);
    tiles.forEach((tile, place) => {
      tile.hidden = place >= length;
      if (tile.hidden) return;
      const where = { tile: order.value[place] + 1, row: Math.floor(place / grid) + 1, column: (place % grid) + 1 };
      setText(tile.children[0], String(where.tile));
      fill(tile, {
        "aria-label": t("experiments.tile", where),
        "aria-pressed": String(place === picked.value),
        "data-target": place === target.value,
        tabindex: place === Math.min(focused.value, length - 1) ? 0 : -1,
      });
    });
  });
  section.effect(() => {
    board.hidden = !live.value;
    for (const [name, pixels] of Object.entries(live.value?.cut ?? {})) {
      board.style.setProperty(`--${name}`, `${(100 * pixels) / SIZE}%`);
    }
  });
}
