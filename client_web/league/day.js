// One day of a league: the way to its board, or how the racer's try went, and everyone's times.

/** @import { DayResult } from "../core/net/protocol.js" */
/** @import { Person, Table } from "./table.js" */

import { replayLink } from "../core/app/replay-link.js";
import { shareButton } from "../core/app/sharing.js";
import { make } from "../core/ui/dom.js";
import { drawRank } from "../core/ui/standings.js";
import { badge } from "../core/ui/tiles.js";
import { box, note } from "../core/ui/widgets.js";
import { chatLine, offerOf } from "../solo/daily-card.js";
import { boardText, ordinal, resultOf, tagsOf } from "../words/sentences.js";
import { dayText, dotted, fewOf, spoken, stepsText, t } from "../words/words.js";
import { isPlayable, isRunning } from "./table.js";

/** @typedef {ReturnType<typeof dayOf>} Day */

/**
 * All that a day's card shows to the racer in `seat`.
 * @param {Table} table
 * @param {string} date
 * @param {{ seat: number?, today: string, people: Person[] }} viewer
 */
export function dayOf(table, date, { seat, today, people }) {
  const column = table.dates.indexOf(date);
  const { size = null, shuffle = null, results = [] } = table.opened[column] ?? {};
  const names = new Map(table.rows.map((row) => [row.seat, row.name]));
  /** @type {<Named extends Person>(person: Named) => Named} */
  const named = (person) => ({ ...person, name: names.get(person.seat) ?? person.name });
  const tried = new Set(results.map((result) => result.seat));
  const cells = table.rows.find((row) => row.seat === seat)?.cells ?? [];
  return {
    ...{ date, size, shuffle, seat, isToday: date === today, closed: table.closed },
    isOpen: Boolean(table.opened[column]),
    playable: seat !== null && isPlayable(table, column, today),
    results: results.map(named),
    own: results.find((result) => result.seat === seat),
    awaited: people.filter((person) => !tried.has(person.seat)).map((each) => named(each).name),
    /** The racer's week up to this day, as `chatLine` takes it. */
    marks: cells.slice(0, column + 1).map((cell) => (!cell ? 0 : cell.place ? 1 : 2)),
  };
}

/** @param {Day} day Whether the racer has this day's board still to begin, or to finish. */
export const waits = ({ own, playable }) => (own ? isRunning(own) : playable);

/**
 * @param {Day} day
 * @param {{ title: string, link: string, main: boolean }} group With `main`, its button is primary.
 * @param {() => void} begin
 */
export function dayCard(day, group, begin) {
  const { date, size, shuffle, own, results } = day;
  const when = dayText(date, { weekday: "long", month: "long", day: "numeric" });
  const heading = make("p", { className: "muted" }, dotted(when, size && boardText(size, shuffle)));
  if (waits(day)) {
    const word = day.isToday ? "playToday" : "makeUp";
    const offer = { running: Boolean(own), word, pitch: pitchOf(day), rules: t("oneTry") };
    return [heading, ...offerOf({ ...offer, main: group.main }, begin)];
  }
  const absence = !day.isOpen
    ? t("reason.day_not_open")
    : day.seat === null
      ? pitchOf(day)
      : t("notPlayed");
  return [
    heading,
    ...(own ? outcome(day, own, group) : [make("p", {}, absence)]),
    ...(results.length ? [times(day)] : []),
  ];
}

/** @param {Day} day */
function pitchOf({ results }) {
  const names = results.filter((result) => !isRunning(result)).map(({ name }) => name);
  const word = names.length > 1 ? "havePlayed" : names.length ? "hasPlayed" : "firstToPlay";
  return t(word, { names: fewOf(names) });
}

/** @type {(day: Day, own: DayResult) => string} */
function placeOf({ results, closed }, { place }) {
  const count = results.filter((result) => !isRunning(result)).length;
  if (!place) return t("notSolved");
  if (count === 1 && !closed) return t("firstIn");
  return t(closed ? "finalPlace" : "placeSoFar", { place: ordinal(place), count });
}

/** @type {(own: DayResult) => string} */
const figuresOf = ({ time_ms, steps, helped }) =>
  dotted(time_ms !== null && spoken(time_ms), stepsText(steps), helped && t("helped"));

/** @type {(day: Day, own: DayResult, group: Parameters<typeof dayCard>[1]) => HTMLElement[]} */
function outcome(day, own, group) {
  const { awaited, results, closed } = day;
  const rest = awaited.length ? t("stillToPlay", { names: fewOf(awaited) }) : t("allPlayed");
  const place = [
    make("h2", {}, placeOf(day, own)),
    make("p", { className: "figures-line" }, figuresOf(own)),
  ];
  if (closed) return place;
  return [
    box("", ...place),
    note(awaited.length || results.length > 1 ? rest : ""),
    ...shareButton(t("shareResult"), shareText(day, own, group), group.main ? "primary" : ""),
  ];
}

/**
 * It links to the room and to no record, so it gives away nothing of the board.
 * @type {(day: Day, own: DayResult, group: { title: string, link: string }) => string}
 */
export function shareText(day, own, { title, link }) {
  const place = day.results.length > 1 || !own.place ? placeOf(day, own) : "";
  return chatLine([title, dayText(day.date), own.place && figuresOf(own), place], day.marks, link);
}

/** @param {Day} day A time links to its replay, for those who may see it. */
function times({ results, seat }) {
  const rows = results.map((result) => {
    const rank = make("span", { className: "rank" });
    drawRank(rank, result.place ?? "–", result);
    const tags = make("span", { className: "tags" }, tagsOf(result));
    const name = make("span", { className: "name" }, make("bdi", {}, result.name), " ", tags);
    const time = isRunning(result) ? t("playingNow") : resultOf(result);
    const figure = result.record ? replayLink(result.record, `▶ ${time}`) : make("span", {}, time);
    return make(
      "li",
      { className: result.seat === seat ? "own" : "" },
      rank,
      badge(result),
      name,
      figure,
    );
  });
  const list = make("ol", { className: "point-rows" }, ...rows);
  return make("details", {}, make("summary", {}, t("dayTimes")), list);
}
