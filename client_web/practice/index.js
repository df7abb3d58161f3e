// Solo play: the goal, help, the racer's times, and Space for a new board.

/** @import { Client } from "../net/client.js" */
/** @import { Room } from "../net/protocol.js" */
/** @import { Progress } from "./views/progress.js" */

import { newBoard } from "../app/actions.js";
import { helpFor } from "../hints/help.js";
import { countBests } from "../results/bests.js";
import { onChange, state } from "../state.js";
import { seatWith } from "../storage.js";
import { $, make } from "../views/dom.js";
import { allSolves, average, keepSolve, spreadsheet, timesOn } from "./solves.js";
import { coachView } from "./views/coach.js";
import { progressView } from "./views/progress.js";
import "../hints/words.js";
import "./words.js";

export const styles = ["../records/style.css", "../hints/style.css", "style.css"].map(
  (path) => new URL(path, import.meta.url),
);

/** @type {WeakMap<Room, Progress>} Storage is read once for each state of the room. */
const read = new WeakMap();

/** @type {(client: Client, room: Room) => Progress} */
function progressIn(client, room) {
  const known = read.get(room);
  if (known) return known;
  keepSolve(client);
  const size = room.size ?? room.settings.size;
  const times = timesOn(allSolves(), size);
  const best = countBests(client)?.time_ms ?? null;
  const progress = { size, times, best, ao5: average(times, 5), ao12: average(times, 12) };
  read.set(room, progress);
  return progress;
}

/**
 * No new board is offered meanwhile, since a slip of the thumb would cost a try.
 * @param {Client} client One that is alone, and so has no other way to a chosen board.
 */
const onDailyBoard = ({ room, underway }) => Boolean(room?.chosen) && underway;

function download() {
  const href = URL.createObjectURL(new Blob([spreadsheet(allSolves())], { type: "text/csv" }));
  make("a", { href, download: "tilerace-solves.csv" }).click();
  // Safari reads the file only once the racer has agreed to save it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

addEventListener("keydown", (event) => {
  const { client } = state;
  const { code, target, repeat, ctrlKey, metaKey, altKey } = event;
  if (code !== "Space" || ctrlKey || metaKey || altKey || !client?.alone || $("race").hidden)
    return;
  if (target instanceof Element && target.closest("button, input, select, summary, dialog")) return;
  event.preventDefault();
  if (!repeat && !onDailyBoard(client)) newBoard();
});

/** @type {Set<Client>} The present client, if it is alone. */
const soloists = new Set();

// The server tells nobody of a board that is dropped by leaving, so its DNF is kept from here.
onChange(() => {
  for (const client of soloists) {
    if (client === state.client) continue;
    const { room, me, run, token } = client;
    if (me && run?.board.distance && seatWith(token)?.vacant)
      keepSolve({ room, run, me: { ...me, status: "dnf", steps: run.letters.length } });
  }
  soloists.clear();
  if (state.client?.alone) soloists.add(state.client);
});

const drawCoach = coachView((mode) => helpFor(state.client)?.toggle(mode));
const drawProgress = progressView(download);

/** @param {Client} client */
export function drawInRoom(client) {
  const { room, alone, run } = client;
  const progress = alone && room ? progressIn(client, room) : null;
  drawCoach($("solo-after").hidden ? progress : null, helpFor(client), onDailyBoard(client));
  $("solo-bar").hidden = onDailyBoard(client);
  const random = !room?.chosen;
  drawProgress(random ? progress : null, random && Boolean(run?.helped));
}
