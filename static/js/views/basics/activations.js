// The five activations: a switch made of their curves, and the chosen one with its slope.

import { html, part, setText, svg } from "../../dom.js";
import { t } from "../../i18n.js";
import { segmented } from "../../widgets/controls.js";
import { Figure, Plot, label } from "../../widgets/figure.js";

/** @typedef {{z: number[], curves: Record<string, {values: number[], slopes: number[]}>}} Reply */

export const ACTIVATIONS = ["none", "sigmoid", "tanh", "relu", "leaky_relu"];

/** @param {string} activation */
export const nameOf = (activation) => t(`basics.activation.${activation}`);

/**
 * @param {import("../../views.js").View} view
 * @param {HTMLElement} root
 * @param {import("../../signal.js").Signal<string>} chosen
 */
export function mountActivations(view, root, chosen) {
  /** @type {import("../../signal.js").Signal<Reply | null>} */
  const reply = view.follow(() => ({ path: "api/basics/activations" }));

  const card = (/** @type {string} */ activation) => {
    const sketch = svg("svg", { viewBox: "0 0 56 40", "aria-hidden": "true" });
    const plot = new Plot({ x: 0, y: 0, width: 56, height: 40 }, [-3, 3], [-1.7, 1.7]);
    view.effect(() => {
      if (!reply.value) return;
      const cross = svg("path", { class: "figure-grid zero", d: "M0 20h56M28 0v40" });
      sketch.replaceChildren(cross, plot.line(reply.value.z, reply.value.curves[activation].values, "main"));
    });
    return html("span", { class: "basics-card" }, sketch, nameOf(activation));
  };
  part(root, "activations").append(segmented(t("basics.activation"), chosen, ACTIVATIONS, card));

  const figure = new Figure(part(root, "activation"), "basics-activation", t("basics.activation.picture"));
  view.effect(() => {
    setText(part(root, "trait"), t(`basics.activation.${chosen.value}.trait`));
    const plot = new Plot({ x: 22, y: 26, width: figure.width - 28, height: 140 }, [-4, 4], [-1.4, 2.4]);
    if (!reply.value) return figure.draw(186);
    const { z, curves } = reply.value;
    const { values, slopes } = curves[chosen.value];
    figure.draw(
      186,
      label(t(`basics.activation.${chosen.value}.formula`), 0, 10, "start", "figure-name"),
      plot.axes([-4, -2, 0, 2, 4], [-1, 0, 1, 2]),
      plot.clip(plot.line(z, slopes, "dashed"), plot.line(z, values, "main")),
    );
  });
}
