// The language and theme switches.

import { currentLink } from "../address.js";
import { part } from "../dom.js";
import { language } from "../i18n.js";
import { toggleTheme } from "../theme.js";

export function startHeader() {
  part(document, "theme").addEventListener("click", toggleTheme);
  const switcher = part(document, "language");
  switcher.lang = language === "vi" ? "en" : "vi";
  switcher.addEventListener("click", () => {
    const url = new URL(currentLink());
    url.searchParams.set("lang", switcher.lang);
    location.assign(url);
  });
}
