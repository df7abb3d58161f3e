// Solo play: new boards, the goal, help, and the racer's times.

/** @import { Client } from "../core/net/client.js" */
/** @import { Progress } from "./progress.js" */

import { prefer } from "../core/app/entering.js";
import { editSetting, start } from "../core/app/racing.js";
import { allSolves, keepSolve, solveOf } from "../core/kept/solves.js";
import { raceKey } from "../core/kept/storage.js";
import { $, field, make, mount, write } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";
import { box, build, button, offer } from "../core/ui/widgets.js";
import { sizeText, spoken, t } from "../words/words.js";
import { coachView } from "./coach.js";
import { Help, helpableRun } from "./help.js";
import { figures, plot, progressOn } from "./progress.js";
import { timesDialog } from "./times.js";

export const styles = ["solo/solo.css"];

const SIZES = [2, 3, 4, 5, 6, 7, 8, 9, 10].map((side) => `${side}x${side}`);

const BAR = `
  <select id="solo-size" data-label="size"></select>
  <button type="button" id="new-board" class="primary" data-t="newBoard"></button>`;

/** @param {Client} client */
export function attach(client) {
  mount($("solo-bar"), BAR);
  $("solo-bar").prepend($("solo-size"), $("new-board"));
  /** @type {Help?} */
  let help = null;
  /** @type {Progress?} */
  let progress = null;
  /** @type {Pick<Client, "room" | "run">} Those that `progress` and `help` are for. */
  const seen = { room: null, run: null };
  const times = timesDialog(() => {
    seen.room = null;
  });
  const showTimes = () => times.open(progress?.size ?? "");
  const drawCoach = coachView((mode) => help?.toggle(mode), showTimes);
  const drawAfter = afterView(client, showTimes);

  /** No new board is offered meanwhile, since a slip of the thumb would cost a try. */
  const onDailyBoard = () => Boolean(client.room?.chosen) && client.underway;

  /** @param {string} [size] */
  function newBoard(size) {
    if (client.room?.phase === "countdown") return;
    if (size) {
      prefer({ size });
      editSetting(client, "size", size, true); // sent once the running race is ended
    }
    start(client, true);
  }

  /** @param {string} [size] */
  function askForBoard(size) {
    newBoard(size);
    settle($("solo-bar"));
    $("board").focus();
  }
  $("solo-size").onchange = () => askForBoard(field("solo-size").value);
  $("new-board").onclick = () => askForBoard();

  /** @param {KeyboardEvent} event */
  function pressSpace(event) {
    const { code, target, repeat, ctrlKey, metaKey, altKey } = event;
    const taken =
      target instanceof Element && target.closest("button, input, select, summary, dialog");
    if (code !== "Space" || ctrlKey || metaKey || altKey || taken) return;
    if (!client.alone || $("race").hidden) return;
    event.preventDefault();
    if (!repeat && !onDailyBoard()) newBoard();
  }

  // The server tells nobody of a board that is left, by whatever way, so its DNF is kept from here.
  const leaveBoard = () => client.alone && keepSolve(client, true);
  const listening = new AbortController();
  addEventListener("keydown", pressSpace, listening);
  addEventListener("pagehide", leaveBoard, listening);
  // A phone closes a tab that is in the background without a word.
  document.addEventListener("visibilitychange", () => document.hidden && leaveBoard(), listening);

  function update() {
    const [{ room }, run] = [client, helpableRun(client)];
    if (run !== seen.run) {
      help?.close();
      help = run && new Help(client, run);
    }
    if (room !== seen.room) progress = client.alone ? countProgress(client) : null;
    Object.assign(seen, { room, run });
  }

  function draw() {
    const { room, draft } = client;
    const solving = $("solo-after").hidden && client.run?.board.distance !== 0;
    drawCoach(solving ? progress : null, help, onDailyBoard());
    $("solo-bar").hidden = onDailyBoard();
    // After the daily board, its own card has the main button.
    $("new-board").classList.toggle("primary", !room?.chosen);
    offer($("solo-size"), SIZES, draft.value("size") ?? room?.settings.size ?? "", sizeText);
    drawAfter(room?.chosen ? null : progress);
    times.draw();
  }

  function close() {
    listening.abort();
    help?.close();
    times.close();
    leaveBoard();
  }
  return { update, draw, close };
}

/** @param {Client} client */
function countProgress(client) {
  const { room, underway } = client;
  keepSolve(client);
  // A board that was left and come back to is no DNF while it is being played.
  const playing = room && underway ? raceKey(room) : "";
  const solves = allSolves().filter(({ race }) => race !== playing);
  return progressOn(solves, room?.size ?? room?.settings.size ?? "");
}

/** @type {(client: Client, showTimes: () => void) => (progress: Progress?) => void} */
function afterView(client, showTimes) {
  const remark = make("p", { id: "remark", className: "muted" });
  const card = make("div", { id: "progress", className: "card" });
  $("solo-after").prepend(remark, card);

  return (progress) => {
    const { helped, unverified, time_ms } = (progress && solveOf(client)) ?? {};
    const word = helped ? "helpedNote" : unverified ? "unverifiedNote" : "";
    write(remark, t(word, { time: spoken(time_ms ?? 0) }));
    card.hidden = !progress?.count;
    if (!progress) return;
    const title = t("solvesOn", { size: sizeText(progress.size), count: progress.count });
    build(card, [progress], () => [
      box("heading", make("h2", {}, title), button(t("seeAll"), showTimes, "quiet small")),
      figures(progress),
      ...plot(progress.latest),
    ]);
  };
}
