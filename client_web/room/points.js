// Each racer's points in a match, as a row of the table or on a step of the podium.

/** @import { Client } from "../core/net/client.js" */
/** @import { Match, MatchRacer } from "../core/net/protocol.js" */

import { make, write } from "../core/ui/dom.js";
import { drawName, drawRank } from "../core/ui/standings.js";
import { badge, drawBadge } from "../core/ui/tiles.js";
import { fullName, resultOf, tagsOf } from "../words/sentences.js";
import { listOf, paragraph, t } from "../words/words.js";

const PODIUM = 3;

/** @typedef {ReturnType<typeof linesOf>[number]} Line */

/**
 * @param {Client} client
 * @param {Match} match
 */
export function linesOf(client, match) {
  const raced = client.contenders().filter(({ ghost }) => !ghost);
  const counted = match.race === client.room?.race;
  return match.racers.map((entry) => {
    return {
      ...entry,
      key: entry.seat,
      rose: counted ? entry.rose : 0,
      own: entry.seat === client.seat,
      /** Undefined once the room no longer lists them. */
      racer: client.room?.racers.find(({ seat }) => seat === entry.seat),
      /** Undefined if they missed the round. */
      result: counted ? raced.find(({ seat }) => seat === entry.seat) : undefined,
    };
  });
}

/**
 * How many of the first lines stand on the podium. Racers who tie all stand on it, or none does,
 * and nobody does without a point.
 * @param {Pick<Match, "champions" | "racers">} match
 */
export function podiumSize({ champions, racers }) {
  const firstLeftOut = racers[PODIUM]?.rank ?? Infinity;
  return (
    champions.length && racers.filter(({ rank, points }) => points && rank < firstLeftOut).length
  );
}

/**
 * Why racers are apart on equal points, in the words for rounds or in those for a league's days.
 * @type {(racers: Pick<MatchRacer, "behind_on">[], words?: string) => string}
 */
export const partedBy = (racers, words = "decided") =>
  paragraph(...new Set(racers.map(({ behind_on }) => t(`${words}.${behind_on}`))));

/**
 * The same for those on the podium, or just off it.
 * @type {(match: Pick<Match, "champions" | "racers">, words?: string) => string}
 */
export const tieBreaks = (match, words) =>
  partedBy(match.racers.slice(0, podiumSize(match) + 1), words);

/** @type {(match: Match, lines: Line[]) => string} */
export const headline = ({ played, rounds, champions }, lines) =>
  played < rounds ? t("pointsAfter", { round: played, rounds }) : crowning(champions, lines);

/** @type {(champions: number[], lines: Line[]) => string} */
export function crowning(champions, lines) {
  const crowned = lines.filter(({ seat }) => champions.includes(seat));
  const others = crowned.filter(({ own }) => !own).map(fullName);
  const mine = others.length < crowned.length;
  const names = listOf(others);
  if (!crowned.length) return t("noChampion");
  if (crowned.length > PODIUM) return t("manyChampions", { count: crowned.length });
  if (crowned.length > 1) return t(mine ? "youShareTitle" : "champions", { names });
  return t(mine ? "youAreChampion" : "champion", { name: names });
}

/** @param {number} count */
const pointsText = (count) => t(count === 1 ? "onePoint" : "pointCount", { count });

/** @param {Line} line */
const marksOf = ({ racer, bot, behind_on }) =>
  tagsOf(racer ?? { bot, left: true }, t(`behind.${behind_on}`));

export function createRow() {
  const [mark, name] = [badge(), make("bdi")];
  const [rank, tags, time, gain, points] = ["rank", "tags", "time", "gain", "points"].map(
    (className) => make("span", { className }),
  );
  const rose = make("span", { role: "img" });
  const who = make("span", { className: "name" }, name, " ", tags, " ", rose);
  const element = make("li", {}, rank, mark, who, time, gain, points);
  points.role = "img";
  return {
    element,
    /** @param {Line & { uncounted: number }} line That share of its gain is still to be added. */
    draw(line) {
      const [way, count] = [line.rose > 0 ? "rose" : "fell", Math.abs(line.rose)];
      element.classList.toggle("own", line.own);
      drawRank(rank, line.rank, { place: line.points ? line.rank : null });
      drawBadge(mark, line);
      drawName(name, line);
      write(tags, marksOf(line));
      write(rose, `${line.rose > 0 ? "▲" : "▼"}${count}`);
      Object.assign(rose, { className: way, hidden: !count, ariaLabel: t(way, { count }) });
      write(time, line.result ? resultOf(line.result) : "–");
      write(gain, line.result ? `+${line.gained}` : "");
      write(points, line.points - Math.round(line.gained * line.uncounted));
      points.ariaLabel = pointsText(line.points);
    },
  };
}

export function createStep() {
  const [mark, name, tags] = [badge(), make("bdi"), make("span", { className: "tags" })];
  const [rank, points] = [make("span", { className: "numeral" }), make("b")];
  const winner = make(
    "div",
    { className: "winner" },
    mark,
    make("p", { className: "name" }, name, " ", tags),
  );
  const element = make("li", {}, winner, make("div", { className: "step" }, rank, points));
  return {
    element,
    /** @param {Line} line */
    draw(line) {
      element.dataset.rank = String(line.rank);
      drawBadge(mark, line);
      write(name, line.name);
      write(tags, tagsOf({ bot: line.bot }));
      write(rank, line.rank);
      write(points, pointsText(line.points));
    },
  };
}

/**
 * Slides each row from where it stood before the round.
 * @type {(list: HTMLElement, lines: Line[], delay: number) => void}
 */
export function slideRows(list, lines, delay) {
  const rows = [...list.children];
  const spots = rows.map((row) => row.getBoundingClientRect());
  const before = [...lines].sort((a, b) => a.rank + a.rose - b.rank - b.rose);
  lines.forEach((line, at) => {
    const [from, to] = [spots[before.indexOf(line)], spots[at]];
    const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
    rows[at].animate(
      { translate },
      { delay, duration: 600, easing: "ease-in-out", fill: "backwards" },
    );
  });
}
