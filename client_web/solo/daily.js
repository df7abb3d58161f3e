// The daily board: solo play on a seed that is made from the date. This has the screen that offers
// it, and the part that counts a try and shows its result.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room } from "../core/net/protocol.js" */

import { nameForm, nameOrComplain } from "../core/app/entering.js";
import { enterSolo, go } from "../core/app/navigation.js";
import { recordOf } from "../core/app/records.js";
import { senderIn } from "../core/app/sharing.js";
import * as days from "../core/kept/days.js";
import { solveOf } from "../core/kept/solves.js";
import { raceKey, soloSize, timesAreKept } from "../core/kept/storage.js";
import { redraw, state } from "../core/state.js";
import { $, field, make, mount, write } from "../core/ui/dom.js";
import { box, build, button, note } from "../core/ui/widgets.js";
import { dayText, explain, t } from "../words/words.js";
import { nextBoardView, offerOf, resultOf, standingOn, weekOf } from "./daily-card.js";
import { timesDialog } from "./times.js";

export const styles = ["core/ui/cards.css", "solo/solo.css"];

const NAMING = `
<form id="daily-form" novalidate>
  <label><span data-t="yourName"></span><input id="daily-name" autocomplete="nickname" enterkeyhint="go"></label>
</form>`;

/** @param {HTMLElement} section */
export function open(section) {
  section.className = "entry";
  const [calendar, offer, links] = [box("calendar"), box("column"), box("buttons")];
  const countdown = nextBoardView();
  const times = timesDialog();
  const problem = make("p", { className: "problem", role: "alert" });
  section.append(calendar);
  const naming = mount(section, NAMING);
  section.append(box("column", problem, offer, countdown.element, links));
  let date = days.today();
  // A result is shared under the name in its record, so the name is asked for before the try.
  const nameless = !state.preferences.name;
  const drawName = nameForm(field("daily-name"), begin);

  function begin() {
    const room = days.roomOfOpenTry(date);
    if (room) go(`?room=${room}`);
    else if (!nameless || nameOrComplain()) play(date);
    else field("daily-name").focus();
    return true;
  }

  function draw() {
    date = days.today();
    const day = standingOn(date);
    const { tries, result } = day;
    const running = Boolean(days.roomOfOpenTry(date));
    naming.hidden = !nameless || running || Boolean(result);
    drawName();
    write(problem, explain(state.problem) || (timesAreKept() ? "" : t("timesNotKept")));
    build(calendar, [day], () => [
      make("p", { className: "muted" }, dayText(date, { dateStyle: "full" })),
      make("h2", {}, t("dailyBoard")),
      ...weekOf(day),
    ]);
    const word = tries.length ? "tryAgain" : "playDaily";
    build(offer, [day, running], () =>
      result
        ? [box("card result-card", ...resultOf(day, result, true))]
        : offerOf({ running, word, pitch: t("dailyPitch"), rules: t("dailyRules") }, begin),
    );
    build(links, [date, !result], () => [
      ...(result ? [button(t("practise"), () => play(date), "quiet small")] : []),
      button(t("yourTimes"), () => times.open(soloSize()), "quiet small"),
    ]);
    countdown.draw();
    times.draw();
  }

  function close() {
    countdown.close();
    times.close();
  }
  return { draw, close };
}

/** @param {Client} client */
export function attach(client) {
  const [body, countdown] = [box("column"), nextBoardView()];
  const card = make(
    "div",
    { id: "daily-card", className: "card result-card" },
    body,
    countdown.element,
  );
  /** @type {{ room: Room, date: string, solvedAt?: number }?} The latest state that was counted. */
  let counted = null;

  function update() {
    const { room, me } = client;
    const solvedAt = client.run?.solvedAt;
    if (!room?.chosen || !me?.board) return;
    if (counted?.room === room && counted.solvedAt === solvedAt) return;
    const date = dateOf(client, room);
    if (!date) return;
    counted = { room, date, solvedAt };
    days.countTry(date, raceKey(room));
    // A solo solve counts at once, since the tab may be closed before the server answers.
    const solve = solveOf(client);
    if (!solve || solve.time_ms === null || solve.helped) return;
    const { race, time_ms, steps, unverified } = solve;
    const [{ record }, seat] = [room, senderIn(client)];
    days.countSolve(date, race, { time_ms, steps, unverified, record, seat });
  }

  function draw() {
    const { room, alone } = client;
    if (room?.phase !== "finished" || counted?.room !== room) return card.remove();
    const parent = $(alone ? "solo-after" : "after");
    if (parent.firstChild !== card) parent.prepend(card);
    const day = standingOn(counted.date);
    const { date, tries, result } = day;
    const stands = result && tries[result.attempt - 1] === raceKey(room);
    const over = date < days.today();
    // In a room with ghosts, the room's own main button leads to another try.
    const next = over
      ? [button(t("todaysBoard"), () => go("?daily"), alone && !result ? "primary" : "")]
      : alone && !result
        ? [button(t("tryAgain"), () => play(date), "primary")]
        : [];
    build(body, [day, stands, over, alone], () => [
      make("h2", {}, `${t("dailyBoard")} · ${dayText(date)}`),
      note(stands ? "" : t(result ? "firstStands" : over ? "dayIsOver" : "notYetSolved")),
      ...(result ? [...weekOf(day), ...resultOf(day, result, alone)] : []),
      ...next,
    ]);
    countdown.element.hidden = date !== days.today();
    countdown.draw();
  }

  return { update, draw, close: countdown.close };
}

/** @param {string} daily The date that was shown. If it is over, the new day is shown first. */
function play(daily) {
  if (daily !== days.today()) return redraw();
  enterSolo({ size: days.DAILY_SIZE, seed: days.seedOf(daily) }, { daily });
}

/**
 * The date that a race is a try at, if any. A friend's link to a daily board is a try at it too.
 * @type {(client: Client, room: Room) => string | undefined}
 */
function dateOf(client, room) {
  // The room names its seed only at the finish, and a try counts from the start.
  const record = room.challenge ? recordOf(room.challenge) : "";
  const date = days.dateOf(typeof record === "object" ? record : room);
  const known =
    days.dateTried(raceKey(room)) ?? (room.race === 1 ? client.openedFor.daily : undefined);
  return known ?? (days.stillCounts(date) ? date : undefined);
}
