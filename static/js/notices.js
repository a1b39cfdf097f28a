// Plain messages that float over the page, so that nothing moves when one appears.

import { html, icon, part } from "./dom.js";
import { t } from "./i18n.js";

const region = part(document, "notices");
/** @type {Map<unknown, string>} */
const textOfTopic = new Map();

/**
 * Shows `text` until it is dismissed, in place of any earlier notice on the same topic.
 * @param {unknown} topic
 * @param {string} text
 */
export function notify(topic, text) {
  textOfTopic.set(topic, text);
  render();
}

/** @param {unknown} topic */
export function dismiss(topic) {
  if (textOfTopic.delete(topic)) render();
}

/** Topics with the same text share one notice. */
function render() {
  const missing = new Set(textOfTopic.values());
  for (const notice of [...region.children]) if (!missing.delete(notice.textContent ?? "")) notice.remove();
  region.append(...[...missing].map(createNotice));
}

/** @param {string} text */
function createNotice(text) {
  const close = html("button", { class: "button quiet square", "aria-label": t("close") }, icon("close"));
  close.addEventListener("click", () =>
    textOfTopic.forEach((other, topic) => other === text && dismiss(topic)),
  );
  return html("div", { class: "notice", "data-testid": "notice" }, html("p", {}, text), close);
}
