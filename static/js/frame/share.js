// The Share dialog: the link, and the requests behind what is on screen.

import { currentLink } from "../address.js";
import { currentRequests, urlOf } from "../api.js";
import { find, html, part } from "../dom.js";
import { t } from "../i18n.js";
import { Signal, effect } from "../signal.js";
import { drawing } from "../store.js";
import { segmented } from "../widgets/controls.js";
import { SNIPPETS } from "./snippets.js";

/** One call for each route in use. An upload is given as its file, not as what was made of it. */
function currentCalls() {
  /** @type {Map<string, import("./snippets.js").Call>} */
  const calls = new Map();
  const fileName = drawing.peek().upload?.name;
  if (fileName) calls.set("api/compare", { url: urlOf({ path: "api/compare" }).href, fileName });
  for (const request of currentRequests()) {
    if (!calls.has(request.path)) calls.set(request.path, { url: urlOf(request).href, json: request.json });
  }
  return calls;
}

export function startShare() {
  const dialog = find(document, "[data-part=share-dialog]", HTMLDialogElement);
  const [link, code] = dialog.querySelectorAll("textarea");
  const routes = find(dialog, "select", HTMLSelectElement);
  const copied = part(dialog, "copied");
  const names = /** @type {(keyof typeof SNIPPETS)[]} */ (Object.keys(SNIPPETS));
  const language = new Signal(names[0]);
  const call = new Signal(/** @type {import("./snippets.js").Call | undefined} */ (undefined));
  let calls = currentCalls();

  routes.after(segmented(t("share.language"), language, names));
  routes.addEventListener("change", () => (call.value = calls.get(routes.value)));
  effect(() => {
    code.value = call.value ? SNIPPETS[language.value](call.value) : "";
    copied.textContent = "";
  });

  part(document, "share").addEventListener("click", () => {
    link.value = currentLink();
    calls = currentCalls();
    routes.replaceChildren(...[...calls.keys()].map((path) => html("option", {}, path)));
    call.value = calls.get(routes.value);
    dialog.showModal();
  });

  for (const [name, source] of Object.entries({ "copy-link": link, "copy-code": code })) {
    const button = part(dialog, name);
    button.addEventListener("click", () => {
      source.select();
      // navigator.clipboard does not exist over plain HTTP, which is how a classroom reaches a laptop.
      copied.textContent = t(document.execCommand("copy") ? "share.copied" : "share.selected");
    });
  }
}
