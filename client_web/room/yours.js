// What the home page has for one who comes back: their rooms, and the way to their times.

/** @import { Found } from "../core/app/invitation.js" */
/** @import { Seat } from "../core/kept/storage.js" */

import { lookUpRoom } from "../core/app/invitation.js";
import { go } from "../core/app/navigation.js";
import { today } from "../core/kept/days.js";
import { allSolves } from "../core/kept/solves.js";
import { ownRooms, vacateSeat } from "../core/kept/storage.js";
import { redraw } from "../core/state.js";
import { $, make, mount, Rows, write } from "../core/ui/dom.js";
import { timesDialog } from "../solo/times.js";
import "../words/rooms.js";
import { t } from "../words/words.js";

export const styles = ["core/ui/cards.css", "solo/solo.css", "room/yours.css"];

const FIRST_SHOWN = 4;

const ROOMS = `
<h3 data-t="yourRooms"></h3>
<div id="room-list" class="column"></div>
<button type="button" id="all-rooms" class="quiet small"></button>`;

const TIMES = `<button type="button" id="open-times" class="quiet small" data-t="yourTimes"></button>`;

/** @param {HTMLElement} home */
export function open(home) {
  mount($("your-rooms"), ROOMS);
  const rows = new Rows($("room-list"), createRow);
  const times = timesDialog();
  const latest = allSolves().at(-1);
  if (latest) mount(home, TIMES).onclick = () => times.open(latest.size);
  /** @type {Map<string, Found?>} By code. Each room that is shown is asked about once. */
  const news = new Map();
  let shown = FIRST_SHOWN;
  $("all-rooms").onclick = () => {
    shown = Infinity;
    redraw();
  };

  /** @param {Seat} seat */
  async function ask(seat) {
    news.set(seat.room, null);
    const { found, failure } = await lookUpRoom(seat.room, seat.token);
    news.set(seat.room, found);
    // The token is kept even so, since a room may be restored and a removal undone.
    if (failure?.code === "no_such_room" || found?.seat === null) vacateSeat(seat);
    redraw();
  }

  function update() {
    for (const seat of ownRooms().slice(0, shown)) if (!news.has(seat.room)) ask(seat);
  }

  function draw() {
    const seats = ownRooms();
    $("your-rooms").hidden = !seats.length;
    rows.draw(
      seats.slice(0, shown).map((seat, at) => {
        return { ...seat, key: seat.room, latest: !at, found: news.get(seat.room) };
      }),
    );
    $("all-rooms").hidden = seats.length <= shown;
    write($("all-rooms"), t("showAll", { count: seats.length }));
    times.draw();
  }
  return { update, draw, close: times.close };
}

/** @type {(found: Found | null | undefined, date: string) => string} The word for a room's day. */
export function dayWord(found, date) {
  if (!found?.league) return "";
  if (found.trying?.length) return "tryWaits";
  return found.tried?.includes(date) ? "playedToday" : "boardWaits";
}

function createRow() {
  const [name, day] = [make("bdi", { className: "name" }), make("small")];
  const element = make("button", { type: "button" }, name, " ", day);
  return {
    element,
    /** @param {Seat & { key: string, latest: boolean, found?: Found? }} seat */
    draw({ room, title, latest, found }) {
      const word = dayWord(found, today());
      element.id = latest ? "return" : "";
      element.onclick = () => go(`?room=${room}`);
      element.classList.toggle("waits", word.endsWith("Waits"));
      write(name, (found ? found.title : title) ?? t("roomCode", { code: room }));
      write(day, t(word));
    },
  };
}
