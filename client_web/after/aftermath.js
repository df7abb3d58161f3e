// What a room's results gain: the replay, a challenge, par, the score and personal bests.

import { $, make, write } from "../dom.js";
import { command, redraw } from "../state.js";
import { t } from "../words.js";
import { personalBest } from "./bests.js";
import { haunting } from "./ghosts.js";
import { box, build, button, linkCopier, linkField, note, replayLink } from "./parts.js";
import { recordOf } from "./records.js";
import { drawScore } from "./score.js";
import { drawPar, drawSolutions } from "./solutions.js";

const [best, actions, par, solutions] = [note(""), box("actions"), box(""), box("solutions")];
const summary = make("summary");
const opener = make("details", { ontoggle: redraw }, summary, solutions);
const score = box("card");
$("after").append(box("card", best, actions, par, opener), score);

/**
 * @param {import("../visit.js").Visit} visit
 * @returns {boolean} Whether there is anything to show yet.
 */
export function drawAftermath(visit) {
  const line = personalBest(visit);
  const record = visit.room?.record;
  if (!record) return false;
  if (visit.alone) {
    const link = () => replayLink(record, t("watchReplay"), "button");
    build($("solo-after"), [record, line], () => [make("span", {}, line), link()]);
    return true;
  }
  write(best, line);
  const board = visit.hosting && haunting(visit)?.board;
  build(actions, [record, board], () => {
    const field = linkField();
    return [
      ...(board ? [button(t("tryAgain"), () => raceAgainOn(board))] : []),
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

/** @param {string} board */
function raceAgainOn(board) {
  command({ type: "settings", settings: { board } });
  command({ type: "start" });
}
