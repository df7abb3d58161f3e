// Solo play: new boards, and the racer's times.

/** @import { Client } from "../core/net/client.js" */
/** @import { Progress } from "./progress.js" */

import { prefer } from "../core/app/entering.js";
import { editSetting, start } from "../core/app/racing.js";
import { allSolves, hasSolved, isEased, keepSolve, solveOf } from "../core/kept/solves.js";
import { raceKey } from "../core/kept/storage.js";
import { $, field, make, mount, write } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";
import { box, build, button, note, offer } from "../core/ui/widgets.js";
import { boardText } from "../words/sentences.js";
import { sizeText, spoken, t } from "../words/words.js";
import { figures, plot, progressOn } from "./progress.js";
import { timesDialog } from "./times.js";

export const styles = ["solo/solo.css"];

/** Each is a size and a shuffle. The sizes that beginners play come in all three. */
const BOARDS = [2, 3, 4, 5, 6, 7, 8, 9, 10].flatMap((side) => {
  const shuffles = side >= 3 && side <= 5 ? ["easy", "medium", "full"] : ["full"];
  return shuffles.map((shuffle) => `${side}x${side} ${shuffle}`);
});

/** @param {string} choice One of `BOARDS`. */
function readChoice(choice) {
  const [size, shuffle] = choice.split(" ");
  return { size, shuffle };
}

const BAR = `
  <select id="solo-size" data-label="size"></select>
  <button type="button" id="new-board" class="primary" data-t="newBoard"></button>`;

/** @param {Client} client */
export function attach(client) {
  mount($("solo-bar"), BAR);
  $("solo-bar").prepend($("solo-size"), $("new-board"));
  /** @type {Progress?} */
  let progress = null;
  /** @type {Client["room"]} The one that `progress` is for. */
  let seen = null;
  const times = timesDialog(() => {
    seen = null;
  });
  const showTimes = () => times.open(progress?.size ?? "");
  const drawStanding = standingView(client, showTimes);
  const drawAfter = afterView(client, showTimes);

  /** No new board is offered meanwhile, since a slip of the thumb would cost a try. */
  const onDailyBoard = () => Boolean(client.room?.chosen) && client.underway;

  /** @param {string} [choice] */
  function newBoard(choice) {
    if (client.room?.phase === "countdown") return;
    const settings = choice ? readChoice(choice) : {};
    if (choice) prefer(settings);
    // These are sent once the running race is ended.
    for (const [name, value] of Object.entries(settings)) editSetting(client, name, value, true);
    start(client, true);
  }

  /** @param {string} [choice] */
  function askForBoard(choice) {
    newBoard(choice);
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
    if (client.room !== seen) progress = client.alone ? countProgress(client) : null;
    seen = client.room;
  }

  function draw() {
    const { room, draft } = client;
    drawStanding(progress, onDailyBoard());
    $("solo-bar").hidden = onDailyBoard();
    // After the daily board, its own card has the main button.
    $("new-board").classList.toggle("primary", !room?.chosen);
    const next = /** @type {const} */ (["size", "shuffle"]).map(
      (name) => draft.value(name) ?? room?.settings[name],
    );
    offer($("solo-size"), BOARDS, next.join(" "), (choice) => {
      const { size, shuffle } = readChoice(choice);
      return boardText(size, shuffle);
    });
    drawAfter(room?.chosen ? null : progress);
    times.draw();
  }

  function close() {
    listening.abort();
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

/**
 * What solo play adds to the coach: the best and the averages, and the way to all times.
 * @type {(client: Client, showTimes: () => void) => (progress: Progress?, daily: boolean) => void}
 */
function standingView(client, showTimes) {
  const standing = box("");
  const times = Object.assign(button("", showTimes, "small"), { id: "show-times" });
  $("advice").prepend(standing);
  $("coach-buttons").append(times);

  return (progress, daily) => {
    const eased = isEased(client.room?.shuffle);
    const shown = progress && hasSolved(progress.size) ? progress : null;
    build(standing, [shown, eased], () =>
      shown ? [eased ? note(t("easedNote")) : figures(shown)] : [],
    );
    times.hidden = daily || !progress;
    write(times, t("yourTimes"));
  };
}

/** @type {(client: Client, showTimes: () => void) => (progress: Progress?) => void} */
function afterView(client, showTimes) {
  const remark = make("p", { id: "remark", className: "muted" });
  const card = make("div", { id: "progress", className: "card" });
  $("solo-after").prepend(remark, card);

  return (progress) => {
    const { helped, shuffle, unverified, time_ms } = (progress && solveOf(client)) ?? {};
    const word = helped ? "helpedNote" : shuffle ? "easedNote" : unverified ? "unverifiedNote" : "";
    write(remark, t(word, { time: spoken(time_ms ?? 0) }));
    card.hidden = !progress?.count || isEased(client.room?.shuffle);
    if (!progress) return;
    const title = t("solvesOn", { size: sizeText(progress.size), count: progress.count });
    build(card, [progress], () => [
      box("heading", make("h2", {}, title), button(t("seeAll"), showTimes, "quiet small")),
      figures(progress),
      ...plot(progress.latest),
    ]);
  };
}
