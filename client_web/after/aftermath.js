// What a room's results gain: the replay, a challenge, par, the score and personal bests.

import { $, make, write } from "../dom.js";
import { redraw } from "../state.js";
import { t } from "../words.js";
import { personalBest } from "./bests.js";
import { raceGhosts } from "./challenge.js";
import { haunting } from "./ghosts.js";
import { box, build, button, linkCopier, linkField, note, replayLink } from "./parts.js";
import { recordOf } from "./records.js";
import { drawScore } from "./score.js";
import { drawPar, drawSolutions } from "./solutions.js";

const [best, actions, par, solutions] = [note(""), box("actions"), box(""), box("solutions")];
const summary = make("summary");
const opener = make("details", { ontoggle: redraw }, summary, solutions);
const score = box("card");
const card = box("card", best, actions, par, opener);

/**
 * @param {import("../visit.js").Visit} visit
 * @returns {boolean} Whether there is anything to show yet.
 */
export function drawAftermath(visit) {
  const line = personalBest(visit);
  const record = visit.room?.record;
  if (!record) return false;
  // Solo play has no results screen, so all this goes under its board.
  const home = $(visit.alone ? "solo-after" : "after");
  if (score.parentElement !== home) home.append(card, score);
  write(best, line);
  const haunted = visit.hosting ? haunting(visit) : null;
  build(actions, [record, haunted?.id], () => {
    const field = linkField();
    return [
      ...(haunted ? [button(t("tryAgain"), () => raceGhosts(haunted), "wide")] : []),
      replayLink(record, t("watchReplay"), "button"),
      linkCopier("sendChallenge", `?challenge=${record}`, field),
      field,
    ];
  });
  drawPar(par, record);
  write(summary, t("solutions"));
  const whole = opener.open && recordOf(record);
  if (typeof whole === "object") drawSolutions(solutions, whole);
  else build(solutions, [whole], () => (whole ? [note(t(whole))] : []));
  drawScore(score, visit);
  return true;
}
