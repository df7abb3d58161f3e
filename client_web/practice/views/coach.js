// What stands under a solo board: the goal and how to move, or the racer's bests, or a hint.

/** @import { Help } from "../../hints/help.js" */
/** @import { Progress } from "./progress.js" */

import { Board } from "../../game/board.js";
import { hintView } from "../../hints/views/hint.js";
import { box, build } from "../../records/views/widgets.js";
import { $, make, write } from "../../views/dom.js";
import { Miniature } from "../../views/miniature.js";
import { t } from "../../words/words.js";
import { figures } from "./progress.js";

const GOAL_PX = 72;

/** @param {(mode: "hint" | "solve") => void} toggleHelp */
export function coachView(toggleHelp) {
  const goal = new Miniature();
  const hint = hintView();
  const standing = box("");
  const [ask, watch] = /** @type {const} */ (["hint", "solve"]).map((mode) => {
    const onclick = () => {
      toggleHelp(mode);
      $("board").focus();
    };
    return make("button", { type: "button", id: mode, className: "small", onclick });
  });
  const advice = box("advice", goal.canvas, box("", standing, hint.element));
  const coach = make("div", { id: "coach", hidden: true }, advice, box("buttons", ask, watch));
  goal.canvas.setAttribute("role", "img");
  $("solo-bar").before(coach);

  /** @type {(progress: Progress?, help: Help?) => void} No progress hides it. */
  return (progress, help) => {
    const board = Board.solved(progress?.size ?? "2x2");
    const shown = help?.hint() ?? null;
    hint.draw(shown, board.width, help?.mode === "hint");
    coach.hidden = !progress;
    if (!progress) return;
    const { best, ao5, ao12 } = progress;
    goal.draw(board, GOAL_PX);
    goal.canvas.ariaLabel = t("goal");
    goal.canvas.hidden = !shown && best !== null;
    standing.hidden = Boolean(shown);
    build(standing, [best, `${ao5}`, `${ao12}`], () => [
      best === null ? make("p", { id: "how-to-move" }, t("howToMove")) : figures(progress),
    ]);
    write(ask, t("hint"));
    ask.ariaPressed = String(help?.mode === "hint");
    write(watch, t(help?.mode === "solve" ? "stopSolving" : "watchSolved"));
  };
}
