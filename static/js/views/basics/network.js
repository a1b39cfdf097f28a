// The trained network: each neuron as its own map of the plane, joined by its weights.

import { range, svg } from "../../dom.js";
import { t } from "../../i18n.js";
import { heatmap, label } from "../../widgets/figure.js";
import { FULL_SCORE } from "./boundary.js";

const HEADING = 22;

/**
 * @param {import("../../widgets/figure.js").Figure} figure
 * @param {import("./lab.js").Trained | null} trained
 */
export function drawNetwork(figure, trained) {
  const height = Math.min(380, figure.width);
  if (!trained) return figure.draw(height);
  const { layers, neurons, stages } = trained;
  const across = range(15).map((index) => index / 7 - 1);
  const columns = [
    { max: 1, maps: [across.map(() => across), across.map((value) => across.map(() => -value))] },
    ...neurons.map((maps) => ({ max: 100, maps })),
    { max: FULL_SCORE, maps: [stages[stages.length - 1].scores] },
  ];
  const pitch = (height - HEADING) / Math.max(4, neurons[0].length);
  const side = Math.min(60, pitch - 6, (0.55 * figure.width) / columns.length);
  const left = (/** @type {number} */ column) => 1 + (column * (figure.width - side - 2)) / (columns.length - 1);
  const middle = (/** @type {number} */ column, /** @type {number} */ index) => {
    const count = columns[column].maps.length;
    return (height + HEADING) / 2 + (index - (count - 1) / 2) * (column ? pitch : side + 36);
  };

  const links = layers.flatMap(({ weights }, layer) => {
    const strongest = Math.max(...weights.flat().map(Math.abs));
    const [start, end] = [left(layer) + side, left(layer + 1)];
    const half = (start + end) / 2;
    return weights.flatMap((row, to) =>
      row.map((weight, from) => {
        const [y0, y1, share] = [middle(layer, from), middle(layer + 1, to), Math.abs(weight) / strongest];
        return svg("path", {
          class: `basics-link ${weight < 0 ? "negative" : "positive"}`,
          d: `M${start} ${y0}C${half} ${y0} ${half} ${y1} ${end} ${y1}`,
          "stroke-width": 0.4 + (share * side) / 14,
          opacity: 0.25 + 0.6 * share,
        });
      }),
    );
  });
  const tiles = columns.flatMap(({ maps, max }, column) =>
    maps.flatMap((rows, index) => {
      const box = { x: left(column), y: middle(column, index) - side / 2, width: side, height: side };
      return [heatmap(rows, max, box), svg("rect", { ...box, class: "basics-tile" })];
    }),
  );
  figure.draw(
    height,
    ...links,
    ...tiles,
    ...["x₁", "x₂"].map((name, index) => label(name, left(0) + side / 2, middle(0, index) - side / 2 - 10)),
    ...neurons.map((_, index) => label(t("basics.layer", { number: index + 1 }), left(index + 1) + side / 2, 10)),
    label(t("basics.score"), figure.width - 1, middle(columns.length - 1, 0) - side / 2 - 10, "end"),
  );
}
