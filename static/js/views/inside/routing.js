// Routing by agreement, round by round, with one part's arithmetic beside the picture.

import { part, setText } from "../../dom.js";
import { formatNumber, formatSigned, t } from "../../i18n.js";
import { Flow } from "./flow.js";
import { sum } from "./numbers.js";
import { followed, nameOf } from "./places.js";
import { createPlayer } from "./rounds.js";
import { bar, createTable, showWorking, squashLine, term } from "./working.js";

/** @typedef {import("./replies.js").Explanation} Explanation */

/**
 * @param {import("../../views.js").View} view
 * @param {import("./state.js").State} state
 */
export function showRouting(view, state) {
  const host = part(view.root, "flow");
  const playing = createPlayer(view, state, part(view.root, "controls"));
  const flow = new Flow(host, state);
  const columns = ["digit", "logit", "coupling", "", "agreement"];
  const showTable = createTable(part(view.root, "table"), "couplings", columns, state.chooseDigit);
  view.effect(() => host.classList.toggle("playing", playing.value));

  /** @type {Explanation | null} */
  let shown = null;
  state.show(view, (reply) => {
    const [round, at, digit] = [state.round(reply), followed(reply), reply.capsule];
    // Only a change of round is eased. A new drawing must keep up with the pen.
    host.classList.toggle("easing", reply === shown);
    shown = reply;
    flow.show(reply, round);
    setText(part(view.root, "story"), storyOf(reply, round));

    const { logits, couplings, agreements, totals, lengths } = reply.rounds[round];
    const [b, c, agreement] = [logits[at], couplings[at], agreements[at]];
    setText(part(view.root, "name"), nameOf(reply.parts[at]));
    showTable(
      c.map((share, j) => [String(j), formatSigned(b[j]), formatNumber(share), bar(share), formatSigned(agreement[j])]),
      digit,
    );
    const softmax = `exp(${formatNumber(b[digit])}) / ${formatNumber(sum(b.map(Math.exp)))}`;
    const update = `${formatNumber(b[digit])} ${term(agreement[digit])}`;
    showWorking(part(view.root, "working"), [
      [t("inside.routing.share", { digit }), `c = ${softmax}`, formatNumber(c[digit])],
      [t("inside.routing.add", { digit }), "|s| = |Σ c û|", formatNumber(totals[digit])],
      [t("inside.routing.squash"), `|v| = ${squashLine(totals[digit])}`, formatNumber(lengths[digit])],
      [t("inside.routing.agree"), `b ← ${update}`, formatNumber(b[digit] + agreement[digit])],
    ]);
  });
}

/** What this round did to the chosen digit, in a sentence. @param {Explanation} reply @param {number} round */
function storyOf({ rounds, capsule: digit }, round) {
  const length = formatNumber(rounds[round].lengths[digit]);
  if (round === 0) return t("inside.routing.first", { digit, length });
  const shares = rounds[round].couplings.map((couplings) => couplings[digit]);
  return t("inside.routing.later", {
    digit,
    length,
    before: formatNumber(rounds[round - 1].lengths[digit]),
    gained: shares.filter((share) => share > 0.1).length,
    count: shares.length,
    most: formatNumber(Math.max(...shares)),
  });
}
