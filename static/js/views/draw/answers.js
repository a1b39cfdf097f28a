// The verdict in words, and the four models side by side.

import { html, part, setText } from "../../dom.js";
import { formatList, formatNumber, formatPercent, t } from "../../i18n.js";
import { MODELS, modelFacts, result } from "../../store.js";
import { createCard, createReading } from "../../widgets/reading.js";

/** @typedef {import("../../store.js").Prediction} Prediction */

/** @param {Record<string, Prediction> | undefined} predictions */
function verdictOf(predictions) {
  if (!predictions) return t("draw.answer.empty");
  const { digit, uncertain } = predictions.capsnet;
  if (uncertain) return t("draw.answer.uncertain", { digit });
  const others = MODELS.filter((name) => predictions[name].digit !== digit).map((name) =>
    t("draw.answer.other", { model: t(`model.${name}`), digit: predictions[name].digit }),
  );
  return others.length === 0
    ? t("draw.answer.agree")
    : t("draw.answer.disagree", { others: formatList(others) });
}

/** @param {import("../../views.js").View} view */
export function showAnswers(view) {
  const verdict = part(view.root, "verdict");
  view.effect(() => {
    const predictions = result.value?.predictions;
    setText(verdict, verdictOf(predictions));
    verdict.classList.toggle("uncertain", Boolean(predictions?.capsnet.uncertain));
  });

  for (const name of MODELS) {
    const reading = createReading(`answer-${name}`);
    const { card, bars } = createCard(part(view.root, "models"), name, reading.elements);
    card.dataset.testid = `model-${name}`;
    const facts = card.appendChild(html("p", { class: "note draw-facts" }));

    view.effect(() => {
      reading.show(result.value?.predictions[name]);
      bars.show(result.value?.predictions[name].scores);
    });
    view.effect(() => {
      const { parameters, accuracy } = modelFacts.value?.models.find((model) => model.name === name) ?? {};
      const lines = [
        parameters ? t("draw.models.parameters", { count: formatNumber(parameters, 0) }) : "",
        accuracy?.mnist ? t("draw.models.accuracy", { share: formatPercent(accuracy.mnist, 2) }) : "",
      ];
      facts.replaceChildren(...lines.map((line) => html("span", {}, line)));
    });
  }
}
