// SVG diagrams that are laid out in pixels, so that their text keeps its size on any screen.

import { html, svg } from "../../dom.js";
import { Signal } from "../../signal.js";
import { saveButton } from "../../widgets/save.js";

/**
 * A savable diagram in `host`, and the width that it may take.
 * @param {HTMLElement} host
 * @param {string} name The saved file's name, and the test hook.
 * @param {string} label
 * @param {"img" | "group"} role A group has controls in it.
 */
export function createFigure(host, name, label, role) {
  const element = svg("svg", { role, "aria-label": label, "data-testid": `inside-${name}` });
  // The ruler has no height, so laying the diagram out again never resizes it.
  const ruler = html("div");
  host.append(ruler, element, saveButton(element, name, label));
  const width = new Signal(ruler.clientWidth || 600);
  new ResizeObserver(() => ruler.clientWidth && (width.value = ruler.clientWidth)).observe(ruler);
  return { element, width };
}
