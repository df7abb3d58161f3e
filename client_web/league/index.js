// A room's league, above its lobby: a day's board, the week's grid, and a week's podium.

/** @import { Client } from "../core/net/client.js" */
/** @import { League, Room } from "../core/net/protocol.js" */
/** @import { Part } from "../core/state.js" */
/** @import { Table } from "./table.js" */

import { toast } from "../core/app/effects.js";
import { enterTry, returnFromTry } from "../core/app/navigation.js";
import { cheer } from "../core/app/racing.js";
import { roomLink } from "../core/app/sharing.js";
import { daysAfter, today } from "../core/kept/days.js";
import { markTold, wasTold } from "../core/kept/storage.js";
import { redraw, state } from "../core/state.js";
import { $, field, mount, write } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";
import { build } from "../core/ui/widgets.js";
import { partedBy } from "../room/points.js";
import { nextBoardView } from "../solo/daily-card.js";
import "../words/league.js";
import { paragraph, t } from "../words/words.js";
import { dayCard, dayOf, waits } from "./day.js";
import { gridView } from "./grid.js";
import { podiumView } from "./podium.js";
import { mondayOf, peopleOf, runningDay, weekTable } from "./table.js";

export const styles = ["room/match.css", "league/league.css"];

/** A day opens and a week closes with no word from the server, so it is asked this often. */
const REFRESH_MS = 5 * 60_000;
const RETRY_MS = 3000;
const FIRST_ROWS = 8; // of a longer grid, with the racer's own

const MARKUP = `
<div id="league" hidden>
  <div id="week-podium" class="card" hidden></div>
  <div id="day" class="card" tabindex="-1">
    <div id="day-body" class="column"></div>
    <button type="button" id="to-today" class="quiet small" data-t="backToToday"></button>
  </div>
  <div id="week" class="card">
    <div class="heading">
      <button type="button" id="earlier" class="icon" data-label="earlierWeek">‹</button>
      <h2 id="week-title"></h2>
      <button type="button" id="later" class="icon" data-label="laterWeek">›</button>
    </div>
    <div id="grid"></div>
    <button type="button" id="all-rows" class="quiet small"></button>
    <p id="week-note" class="muted note"></p>
    <details>
      <summary data-t="aboutLeague"></summary>
      <div class="column">
        <p class="muted note" data-t="leagueRule"></p>
        <div class="actions">
          <button type="button" id="own-seat" data-t="personalLink"></button>
          <a id="league-csv" class="button" download data-t="downloadMatch"></a>
        </div>
      </div>
    </details>
  </div>
</div>`;

const BARRED = `<p id="league-locked" class="muted note" data-t="leagueLocked" hidden></p>`;

/** @type {(client: Client) => Part} */
export const attach = (client) => (client.tryOf ? attachTry(client) : attachLeague(client));

/** @param {Client} client A try has no results of its own: the group's room shows how it went. */
function attachTry(client) {
  function update() {
    const over = client.room?.phase === "finished" && !client.lingering && !client.offClock;
    if (over && client === state.client) returnFromTry(client);
  }
  return { update };
}

/** @param {Client} client */
function attachLeague(client) {
  const section = mount($("room"), MARKUP);
  $("room-title").after(section);
  const barred = mount($("gathering"), BARRED);
  const countdown = nextBoardView();
  $("day").append(countdown.element);
  const drawPodium = podiumView($("week-podium"));
  const drawGrid = gridView($("grid"), (day) => look(choiceOf(day)));
  const fetchWeek = weekFetcher(client);
  /** @type {{ monday?: string, day?: string }} What the racer chose to see, in place of today. */
  let chosen = choiceOf(client.openedFor.tried ?? today());
  /** @type {League | undefined} Last week, on the one visit that shows its podium. */
  let crowned;
  let unfolded = false;
  /** Whether a live race has been run on this visit. Its results then come first. */
  let raced = false;

  /** @param {typeof chosen} wanted */
  function look(wanted) {
    chosen = wanted;
    settle($("day"));
    section.scrollIntoView({ block: "start" });
    redraw();
  }
  $("to-today").onclick = () => look({});
  $("all-rows").onclick = () => {
    unfolded = !unfolded;
    redraw();
  };

  /** @param {string} day Offline, the one try would begin whenever the network came back. */
  const begin = (day) => (client.online ? enterTry(client, day) : toast("error.offline"));

  function inView() {
    const usual = runningDay(client.weeks.values(), client.seat) ?? today();
    const { monday = mondayOf(usual) } = chosen;
    return { monday, day: chosen.day ?? (monday === mondayOf(usual) ? usual : undefined) };
  }

  function update() {
    const { room, weeks } = client;
    raced ||= client.underway;
    if (!room?.settings.league || client.underway || document.hidden) return;
    const monday = mondayOf(today());
    const occasion = [room.league_changes, room.settings.league, room.settings.locked, today()];
    for (const each of new Set([monday, inView().monday])) fetchWeek(each, occasion);
    // Last week may have a try that is still running, or a champion who is news.
    const last = weeks.get(monday)?.weeks.find((week) => week.monday === daysAfter(monday, -7));
    const news = `${room.room} podium ${last?.monday}`;
    if (!last || wasTold(news)) return;
    if (last.monday !== inView().monday) fetchWeek(last.monday, [last.champions]);
    if (!weeks.get(last.monday)?.champions.length || document.body.dataset.screen !== "room")
      return;
    crowned = weeks.get(last.monday);
    markTold(news);
    if (crowned?.champions.includes(Number(client.seat))) cheer();
  }

  /** @param {string} screen */
  function draw(screen) {
    const { room, seat } = client;
    const { monday, day: date } = inView();
    const league = client.weeks.get(monday);
    const on = Boolean(room?.settings.league);
    // While another week is on its way, the last one stays in view.
    section.hidden = !on || !client.weeks.size;
    barred.hidden = !on || !section.hidden || !room?.settings.locked || seat !== null;
    $("room").classList.toggle("league-first", on && !raced);
    if (!on) $("room").classList.remove("league-leads");
    if (screen !== "room" || !room || !on || !league) return;

    const people = peopleOf(room);
    const table = weekTable(league, people);
    const day = date ? dayOf(table, date, { seat, today: today(), people }) : null;
    const company = room.racers.some((each) => each.seat !== seat && each.connected && !each.left);
    const main = seat !== null && !raced && (!company || Boolean(day && waits(day)));
    // Enter must not start a live race where that is not the main button. Tab leads to the one that is.
    const takesLead = main && !$("room").classList.contains("league-leads");
    if (takesLead && document.activeElement === $("go")) $("day").focus({ preventScroll: true });
    $("room").classList.toggle("league-leads", main);
    $("room").classList.toggle("company", company);

    const elsewhere = chosen.monday && !day?.isToday;
    const podium = league.closed ? league : elsewhere ? undefined : crowned;
    drawPodium(podium, podium ? weekName(podium.monday) : "", seat);
    $("day").hidden = !day;
    $("to-today").hidden = !elsewhere;
    countdown.element.hidden = !day?.isToday || waits(day);
    countdown.draw();
    const group = { title: room.settings.title ?? "Tilerace", link: roomLink(room.room), main };
    build($("day-body"), [day, group], () =>
      day ? dayCard(day, group, () => begin(day.date)) : [],
    );
    drawWeek(room, league, table, date);
  }

  /** @type {(room: Room, league: League, table: Table, picked?: string) => void} */
  function drawWeek(room, { monday, weeks }, table, picked) {
    const { seat } = client;
    const current = mondayOf(today());
    const mondays = [...new Set([current, ...weeks.map((week) => week.monday)])].sort();
    const earlier = mondays.filter((each) => each < monday).at(-1);
    const later = mondays.find((each) => each > monday && each <= current);
    for (const [id, to] of Object.entries({ earlier, later })) {
      field(id).disabled = !to;
      $(id).onclick = () => look(to === current ? {} : { monday: to });
    }
    write($("week-title"), weekName(monday));

    const { rows } = table;
    const few = rows.filter((row, at) => at < FIRST_ROWS || row.seat === seat);
    const shown = unfolded ? rows : few;
    drawGrid({ table, seat, today: today(), picked }, shown);
    $("all-rows").hidden = few.length === rows.length;
    write($("all-rows"), t(unfolded ? "showFewer" : "showAll", { count: rows.length }));
    const missed = $("grid").querySelectorAll(".missed:not(.today)").length;
    const last = client.weeks.get(daysAfter(current, -7));
    const notes = [
      last && !last.closed && monday >= last.monday && t("weekStillOpen"),
      missed && t("missedHelp"),
      partedBy(
        shown.filter(({ points }) => points),
        "level",
      ),
    ];
    write($("week-note"), paragraph(...notes));
    $("league-csv").setAttribute("href", `api/rooms/${room.room}/league.csv?day=${monday}`);
    Object.assign($("own-seat"), { value: seat, hidden: seat === null });
  }
  return { update, draw, close: countdown.close };
}

/** @param {string} day Today is no choice, so that the page goes on to the next day at midnight. */
const choiceOf = (day) => (day === today() ? {} : { monday: mondayOf(day), day });

/** @param {Client} client Gives a function that asks for a week, once for each occasion. */
function weekFetcher(client) {
  /** @type {Map<string, string>} */
  const asked = new Map();

  /** @type {(monday: string, occasion: unknown[]) => Promise<void>} */
  return async (monday, occasion) => {
    if (!client.online) return asked.clear();
    const names = client.listed.map(({ seat, name }) => `${seat} ${name}`).sort();
    const key = JSON.stringify([
      occasion,
      [...new Set(names)],
      Math.floor(Date.now() / REFRESH_MS),
    ]);
    if (asked.get(monday) === key) return;
    asked.set(monday, key);
    const refused = await client.ask({ type: "league", day: monday });
    if (refused?.reason === "day_not_open") toast(refused);
    if (!refused || ["not_in_room", "wrong_phase"].includes(refused.code)) return;
    setTimeout(() => {
      asked.delete(monday);
      redraw();
    }, RETRY_MS);
  };
}

/** @param {string} monday */
function weekName(monday) {
  const current = mondayOf(today());
  if (monday === current) return t("thisWeek");
  if (monday === daysAfter(current, -7)) return t("lastWeek");
  const dates = new Intl.DateTimeFormat(t("languageTag"), {
    month: "short",
    day: "numeric",
    timeZone: "UTC",
  });
  return dates.formatRange(new Date(monday), new Date(daysAfter(monday, 6)));
}
