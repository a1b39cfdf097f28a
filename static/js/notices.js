// Plain messages that float over the page, so that nothing moves when one appears.

import { html, icon, part } from "./dom.js";
import { t } from "./i18n.js";

const region = part(document, "notices");
/** @type {Map<unknown, HTMLElement>} */
const shown = new Map();

/**
 * Shows `text` until it is dismissed, in place of any earlier notice on the same topic.
 * @param {unknown} topic
 * @param {string} text
 */
export function notify(topic, text) {
  if (shown.get(topic)?.textContent === text) return;
  dismiss(topic);
  const close = html("button", { class: "button quiet square", "aria-label": t("close") }, icon("close"));
  close.addEventListener("click", () => dismiss(topic));
  const notice = html("div", { class: "notice", "data-testid": "notice" }, html("p", {}, text), close);
  shown.set(topic, notice);
  region.append(notice);
}

/** @param {unknown} topic */
export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}
