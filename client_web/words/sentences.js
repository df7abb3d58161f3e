// What is said of racers, of how a race came out, and of the next one. Every view names and marks
// racers through here.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room, Settings } from "../core/net/protocol.js" */
/** @import { Contender } from "../core/net/room-view.js" */

import { clock, dotted, duration, listOf, sizeText, spoken, t } from "./words.js";

const USUAL_LIMIT_S = 3600;

/**
 * @typedef {Partial<Record<"bot" | "ghost" | "helped" | "removed" | "left" | "connected", boolean>>} Marks
 */

/** @type {(racer: Marks) => string} */
const kindOf = ({ ghost, bot }) => t(ghost ? "ghost" : bot ? "bot" : "");

/** @type {(racer: Marks & { name: string }) => string} For where there is no room for tags. */
export const fullName = (racer) =>
  kindOf(racer) ? t("marked", { name: racer.name, kind: kindOf(racer) }) : racer.name;

/** @type {(racer: Marks, ...more: string[]) => string} What stands after a name. */
export function tagsOf(racer, ...more) {
  const { helped, removed, left, connected = true } = racer;
  const absence = removed ? "removed" : left ? "left" : connected ? "" : "away";
  return dotted(kindOf(racer), helped && t("helped"), ...more, t(absence));
}

/**
 * Their own time, or why they have none, which an old record does not say.
 * @type {(racer: { time_ms: number?, own_ms?: number?, dnf_reason?: string? }) => string}
 */
export const resultOf = ({ time_ms, own_ms, dnf_reason }) =>
  time_ms === null ? t(`dnf.${dnf_reason}`) || t("dnf") : clock(own_ms ?? time_ms);

/**
 * The wait that a finisher had. Their `wait_ms` is the next race's.
 * @param {{ time_ms: number?, own_ms?: number? }} racer
 */
export const waited = ({ time_ms, own_ms }) => (time_ms ?? 0) - (own_ms ?? time_ms ?? 0);

/** @type {(size: string, shuffle?: string?) => string} As in "easy 3×3". A full shuffle goes unsaid. */
export const boardText = (size, shuffle) =>
  t(`board.${shuffle}`, { size: sizeText(size) }) || sizeText(size);

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} place */
export const ordinal = (place) => t(`place.${ordinals.select(place)}`, { place });

/** @param {Client} client */
export function verdict(client) {
  if (client.me?.helped) return t("solvedHelped");
  const all = client.contenders();
  const { place, time_ms } = all.find(({ own }) => own) ?? {};
  if (!place) return all[0]?.place ? t("winner", { name: fullName(all[0]) }) : t("nobodyFinished");
  if (all.length === 1) return t("solvedIn", { time: clock(time_ms ?? 0) });
  if (place === 1) return t("youWon");
  return t("youPlaced", { place: ordinal(place) });
}

/**
 * Why the race was cut short, and why a solve did not count. Empty if there is nothing to explain.
 * @param {Client} client
 */
export function ending({ room, run }) {
  const reason = room?.phase === "finished" ? t(`ended.${room.end_reason}`) : "";
  return [reason, run?.late ? t("solvedLate") : ""].join(" ").trim();
}

/** @param {Client} client What stands with a list of times: the ending, and what waits did to them. */
export const footnote = (client) =>
  [ending(client), client.contenders().some(waited) ? t("ownTimes") : ""].join(" ").trim();

/**
 * Whom the results open with: the racer, or the winner for anyone who has no place.
 * @param {Contender[]} racers In order.
 */
export const subjectOf = (racers) =>
  racers.find(({ own, place }) => own && place) ?? racers.find(({ place }) => place);

/**
 * How far that racer finished behind the winner, or the winner ahead of the next.
 * @param {Contender[]} racers In order.
 */
export function gapOf(racers) {
  const [subject, [first, second]] = [subjectOf(racers), racers];
  if (!subject || !second) return "";
  if (!second.place) return t("onlyFinisher");
  const rival = subject === first ? second : first;
  // The times are cut before they are compared, so that the gap agrees with the list.
  const [ours, theirs] = [subject, rival].map(({ time_ms }) => Math.floor(Number(time_ms) / 10));
  const word = ours === theirs ? "photoFinish" : subject === first ? "ahead" : "behind";
  return t(word, { time: spoken(Math.abs(ours - theirs) * 10), name: fullName(rival) });
}

/** @param {Settings} settings Whether they name the very board, so that `blank` has no effect. */
export const fixedBoard = ({ choice }) => choice === "board" || choice === "challenge";

/** @param {Pick<Room, "match">} room The round that is running or next. Empty outside a match. */
export function roundOf({ match }) {
  if (!match) return "";
  const [round, { rounds }] = [match.played + 1, match];
  return t(round < rounds ? "roundOf" : round > rounds ? "matchOf" : "finalRound", {
    round,
    rounds,
  });
}

/** @param {Pick<Room, "match" | "settings">} room One sentence, which leaves out what is usual. */
export function summary(room) {
  const { size, blank, choice, time_limit_s, countdown_s, finish_window_s } = room.settings;
  const notes = [
    room.settings.even && t("withEven"),
    choice && t(`choice.${choice}`),
    blank === "corner" && !fixedBoard(room.settings) && t("withCorner"),
    time_limit_s !== USUAL_LIMIT_S && t("withLimit", { time: duration(time_limit_s) }),
    finish_window_s && t("afterFirst", { time: duration(finish_window_s) }),
    countdown_s === 0 && t("noCountdown"),
  ].flatMap((note) => note || []);
  const values = { race: roundOf(room) || t("oneRace"), size: sizeText(size) };
  return t(notes.length ? "summaryWith" : "summary", {
    ...values,
    notes: listOf(notes, t("notesStyle")),
  });
}
