// The views and their tabs. A view's module loads when it is first shown, and rests while hidden.

import { currentLink, linked } from "./address.js";
import { Channel, follow, whileBusy } from "./api.js";
import { fill, find, html, part } from "./dom.js";
import { choice } from "./fields.js";
import { t } from "./i18n.js";
import { notify } from "./notices.js";
import { effect } from "./signal.js";

const tabs = [...part(document, "tabs").querySelectorAll("button")];
const current = linked("view", choice(tabs.map((tab) => tab.value)));
const opening = current.peek();

/** What `mount` in views/NAME/index.js is given. */
export class View {
  #isShown;

  /**
   * @param {string} name
   * @param {HTMLElement} root
   * @param {() => boolean} isShown
   */
  constructor(name, root, isShown) {
    this.name = name;
    this.root = root;
    this.#isShown = isShown;
  }

  /** An effect that reads this runs again when it changes. */
  get shown() {
    return this.#isShown();
  }

  /**
   * A signal kept in the address as `NAME.key`.
   * @template T
   * @param {string} key
   * @param {import("./fields.js").Field<T>} field
   */
  state(key, field) {
    return linked(`${this.name}.${key}`, field);
  }

  /**
   * An effect that rests while the view is hidden, and catches up when it is shown.
   * @param {() => void} action
   */
  effect(action) {
    effect(() => this.shown && action());
  }

  /**
   * `follow` of api.js, sending nothing while the view is hidden.
   * @param {Parameters<typeof follow>} parameters
   */
  follow(...[describe, behind]) {
    return follow(() => (this.shown ? describe() : undefined), behind);
  }

  /**
   * A part of this view that is shown, and works, only while `isChosen`.
   * @param {HTMLElement} root
   * @param {() => boolean} isChosen
   */
  section(root, isChosen) {
    effect(() => (root.hidden = !isChosen()));
    return new View(this.name, root, () => this.shown && isChosen());
  }
}

/** @param {View} view */
async function load({ name }) {
  const href = new URL(`../css/views/${name}.css`, import.meta.url).href;
  const sheet = document.head.appendChild(html("link", { rel: "stylesheet", href }));
  const styled = new Promise((resolve, reject) =>
    Object.assign(sheet, { onload: resolve, onerror: () => reject(new Error(`Cannot load ${href}`)) }),
  );
  return (await Promise.all([import(`./views/${name}/index.js`), styled]))[0];
}

/**
 * A view's files fail to load when the server is down or was upgraded. Browsers remember a failed import,
 * so the page reloads from its address once the server answers: but never for its opening view, which would loop.
 * @param {View} view
 * @param {unknown} error
 */
function recover({ name }, error) {
  console.error(error);
  if (name === opening) return notify("view", t("problem.view"));
  new Channel(() => currentLink() && location.reload()).send({ path: "api/models" });
}

/** @param {HTMLButtonElement} tab */
function connect(tab) {
  const root = find(document, `#view-${tab.value}`, HTMLElement);
  const view = new View(tab.value, root, () => current.value === tab.value);
  let loading = false;
  const mount = (/** @type {{mount: (view: View) => void}} */ module) => {
    root.classList.add("mounted");
    module.mount(view);
  };
  tab.addEventListener("click", () => {
    current.value = tab.value;
    scrollTo(0, 0);
  });
  effect(() => {
    root.hidden = !view.shown;
    fill(tab, { "aria-selected": String(view.shown), tabindex: view.shown ? 0 : -1 });
    if (!view.shown || loading) return;
    loading = true;
    whileBusy(load(view).then(mount, (error) => recover(view, error)));
  });
}

export function startViews() {
  tabs.forEach(connect);
  part(document, "tabs").addEventListener("keydown", ({ key }) => {
    const index = tabs.findIndex((tab) => tab.value === current.peek());
    const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
    const tab = next === undefined ? null : tabs.at(next % tabs.length);
    tab?.focus();
    tab?.click();
  });
}
