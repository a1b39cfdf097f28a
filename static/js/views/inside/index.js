// The Inside view: one model as a diagram, and under it the arithmetic of the chosen stage.

import { part, setText } from "../../dom.js";
import { t } from "../../i18n.js";
import { result } from "../../store.js";
import { showConvolution } from "./convolution.js";
import { showDiagram } from "./diagram.js";
import { showMargin, showSquash } from "./lengths.js";
import { showNeurons } from "./neurons.js";
import { showPixels, showTemplates } from "./pixels.js";
import { showPooling } from "./pooling.js";
import { showPrimary, showVotes } from "./parts.js";
import { showRouting } from "./routing.js";
import { showScores, showSoftmax } from "./scores.js";
import { createState } from "./state.js";

/** @param {import("../../views.js").View} view */
export function mount(view) {
  const state = createState(view);
  const [templates, neuronWeights] = [state.weights(view, "linear"), state.weights(view, "mlp")];
  const panel = (/** @type {string} */ name, stages = [name]) =>
    view.section(part(view.root, name), () => stages.includes(state.stage()));

  showDiagram(view, state, templates);
  showPixels(panel("pixels"), state);
  showTemplates(panel("templates"), state, templates);
  showNeurons(panel("neurons", ["hidden", "dense"]), state, neuronWeights);
  showScores(panel("scores"), state, neuronWeights);
  showSoftmax(panel("softmax"), state);
  showConvolution(panel("convolution", ["conv1", "conv2", "conv3"]), state);
  showPooling(panel("pooling", ["pool1", "pool2"]), state);
  showPrimary(panel("primary"), state);
  showVotes(panel("votes"), state);
  showRouting(panel("routing"), state);
  showSquash(panel("squash"), state);
  showMargin(panel("lengths"), state);

  view.effect(() => {
    const frame = part(view.root, "inside");
    frame.dataset.model = state.model.value;
    frame.classList.toggle("waiting", !state.reply());
    part(view.root, "empty").hidden = Boolean(result.value);
    setText(part(view.root, "title"), t(`inside.${state.stage()}.title`));
    setText(part(view.root, "caption"), t(`inside.${state.stage()}.caption`));
  });
}
