// What is said of racers, of how a race came out, and of the next one. Every view names and marks
// racers through here.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room, Settings } from "../core/net/protocol.js" */
/** @import { Contender } from "../core/net/room-view.js" */

import { clock, dotted, duration, listOf, paragraph, sizeText, spoken, t } from "./words.js";

const USUAL_LIMIT_S = 3600;
const SETS_WAITS_MS = 5000; // for which a race says that it sets the waits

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
  const all = client.contenders();
  const { place, time_ms } = all.find(({ own }) => own) ?? {};
  if (!place) return all[0]?.place ? t("winner", { name: fullName(all[0]) }) : t("nobodyFinished");
  const helped = client.me?.helped;
  // A try's ghosts may be only a few of that day's racers, so a place among them would mislead.
  if (all.length === 1 || client.tryOf)
    return t(helped ? "solvedHelped" : "solvedIn", { time: clock(time_ms ?? 0) });
  const standing = place === 1 ? t("youWon") : t("youPlaced", { place: ordinal(place) });
  return helped ? t("withHelp", { standing }) : standing;
}

/**
 * Why the race was cut short, and why a solve did not count. Empty if there is nothing to explain.
 * @param {Client} client
 */
export function ending({ room, me, run, hosting }) {
  // A host who gives up against bots alone ends the race by that.
  const rivals = room?.racers.filter((racer) => racer !== me && racer.board) ?? [];
  const conceded = hosting && me?.dnf_reason === "gave_up" && rivals.every(({ bot }) => bot);
  const cause = conceded && room?.end_reason === "host" ? "gave_up" : room?.end_reason;
  const reason = room?.phase === "finished" ? t(`ended.${cause}`) : "";
  return paragraph(reason, run?.late && t("solvedLate"));
}

/** @param {Client} client What stands with a list of times: the ending, and what waits did to them. */
export const footnote = (client) =>
  paragraph(ending(client), client.contenders().some(waited) && t("ownTimes"));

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

/** @param {Pick<Room, "racers">} room Those who are in the race, or will be in the next. */
export const starters = ({ racers }) => racers.filter(({ sit_out, left }) => !sit_out && !left);

/** @param {Pick<Room, "racers">} room Whether nobody waits, for want of times to compare. */
const setsWaits = (room) =>
  starters(room).every(({ wait_ms }) => !wait_ms) &&
  starters(room).some(({ usual_ms }) => usual_ms === null);

/**
 * What an even start means for this racer, `ms` into the race. Empty once everyone has begun.
 * @type {(client: Pick<Client, "room" | "me">, ms: number) => string}
 */
export function evenStart({ room, me }, ms) {
  if (!room?.even || !me || me.sit_out) return "";
  if (setsWaits(room)) return ms < SETS_WAITS_MS ? t("even.setsWaits") : "";
  const rivals = starters(room).sort((a, b) => a.wait_ms - b.wait_ms);
  const earlier = rivals.filter(({ wait_ms }) => wait_ms < me.wait_ms);
  if (ms < me.wait_ms && earlier.length) {
    const ahead = earlier.filter(({ status }) => status === "racing" || room.phase === "countdown");
    if (!ahead.length) return t("even.cutShort");
    return t(ahead.length > 1 ? "even.othersAhead" : "even.oneAhead", { name: fullName(ahead[0]) });
  }
  const next = rivals.find(
    ({ wait_ms, dnf_reason }) => wait_ms > ms && !dnf_reason && wait_ms > me.wait_ms,
  );
  if (!next) return "";
  const count = Math.ceil((next.wait_ms - ms) / 1000);
  return t("even.headStart", { name: fullName(next), time: t("seconds", { count }) });
}

/** @param {Settings} settings Whether they name the very board, so `blank` and `shuffle` do nothing. */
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

/** @param {Pick<Room, "match" | "settings" | "racers">} room One sentence, which leaves out what is usual. */
export function summary(room) {
  const { size, blank, choice, time_limit_s, countdown_s, finish_window_s } = room.settings;
  const notes = [
    !fixedBoard(room.settings) && t(`withShuffle.${room.settings.shuffle}`),
    room.settings.hints && t("withHints"),
    room.settings.even && t(setsWaits(room) ? "withEvenLater" : "withEven"),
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
