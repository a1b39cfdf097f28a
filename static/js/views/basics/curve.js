// What width buys: one hidden layer fitted to a wave, at each of several widths.

import { html, part, setText, svg } from "../../dom.js";
import { choice } from "../../fields.js";
import { formatNumber, t } from "../../i18n.js";
import { segmented } from "../../widgets/controls.js";
import { Figure, Plot, label } from "../../widgets/figure.js";
import { ACTIVATIONS, nameOf } from "./activations.js";

/** @typedef {{parameters: number, error: number, values: number[], parts: number[][], centres: number[]}} Fit */
/** @typedef {{x: number[], target: number[], fits: Fit[]}} Reply */

const WIDTHS = [1, 2, 4, 8, 16, 32];

/**
 * @param {import("../../views.js").View} view
 * @param {HTMLElement} root
 */
export function mountCurve(view, root) {
  const activation = view.state("fitActivation", choice(ACTIVATIONS, "relu"));
  const width = view.state("fitWidth", choice(WIDTHS, 8));
  /** @type {import("../../signal.js").Signal<Reply | null>} */
  const reply = view.follow(() => ({ path: "api/basics/curve", query: { activation: activation.value } }));

  const card = (/** @type {number} */ neurons) => {
    const sketch = svg("svg", { viewBox: "0 0 120 48", "aria-hidden": "true" });
    const plot = new Plot({ x: 0, y: 0, width: 120, height: 48 }, [-1, 1], [-1.2, 1.2]);
    const error = html("span", { class: "note" }, "\u00a0");
    view.effect(() => {
      if (!reply.value) return;
      const { x, target, fits } = reply.value;
      const fit = fits[WIDTHS.indexOf(neurons)];
      sketch.replaceChildren(plot.line(x, target, "target"), plot.line(x, fit.values, "main"));
      setText(error, t("basics.curve.error", { error: formatNumber(fit.error, 3) }));
    });
    const name = t(neurons === 1 ? "basics.curve.neuron" : "basics.curve.neurons", { count: neurons });
    return html("span", { class: "basics-card" }, sketch, name, error);
  };
  part(root, "widths").append(segmented(t("basics.width"), width, WIDTHS, card));
  part(root, "activation").append(segmented(t("basics.activation"), activation, ACTIVATIONS, nameOf));

  const figure = new Figure(part(root, "fit"), "basics-curve", t("basics.curve.picture"));
  view.effect(() => {
    const height = figure.width < 500 ? 330 : 400;
    if (!reply.value) return figure.draw(height);
    const { x, target, fits } = reply.value;
    const fit = fits[WIDTHS.indexOf(width.value)];
    const plot = new Plot({ x: 22, y: 26, width: figure.width - 28, height: height - 150 }, [-1, 1], [-1.2, 1.2]);
    const strip = new Plot({ ...plot.box, y: height - 94, height: 72 }, [-1, 1], [-1, 1]);
    const summary = { parameters: fit.parameters, error: formatNumber(fit.error, 3) };
    // A dot on the curve and on a neuron's own part, joined by a line, marks that neuron's corner or step.
    const marks = fit.centres.flatMap((centre, neuron) => {
      if (Math.abs(centre) > 1) return [];
      const nearest = Math.round(((centre + 1) / 2) * (x.length - 1));
      const [cx, ends] = [plot.x(x[nearest]), [plot.y(fit.values[nearest]), strip.y(fit.parts[neuron][nearest])]];
      return [
        svg("path", { class: "basics-guide", d: `M${cx} ${ends[0]}V${ends[1]}` }),
        ...ends.map((cy) => svg("circle", { class: "basics-centre", cx, cy, r: 3.5 })),
      ];
    });
    figure.draw(
      height,
      label(t("basics.curve.summary", summary), 0, 10, "start", "figure-name"),
      plot.axes([-1, -0.5, 0, 0.5, 1], [-1, 0, 1]),
      plot.line(x, target, "target"),
      plot.line(x, fit.values, "main"),
      strip.axes([], [0]),
      ...fit.parts.map((values) => strip.line(x, values, "part")),
      ...marks,
      label(t("basics.curve.parts"), 22, height - 8, "start"),
    );
  });
  view.effect(() => setText(part(root, "lesson"), t(`basics.curve.${activation.value}`)));
}
