// The page's words, times and dates, in the racer's language.

/** @import { Refusal } from "../core/net/protocol.js" */

/**
 * Filled in as languages and parts are loaded. A solo room may be opened before that, with a name.
 * @type {Record<string, Record<string, string>>}
 */
const dictionaries = { en: { nameless: "Player" }, zh: { nameless: "玩家" } };
let language = "en";

const NAMED = 3; // of a long list of people
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** @param {string} text A name that runs right to left must not reorder the words around it. */
const isolated = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

/** @param {string} chosen */
export function speak(chosen) {
  language = chosen;
}

/** @param {typeof dictionaries} more By language. */
export function addWords(more) {
  for (const [name, words] of Object.entries(more)) Object.assign(dictionaries[name], words);
}

/** @type {(key: string, values?: Record<string, string | number>) => string} */
export function t(key, values = {}) {
  const text = dictionaries[language][key] ?? "";
  return text.replace(/{(\w+)}/g, (_, name) => isolated(String(values[name] ?? "")) || "–");
}

/** @param {Refusal | null | undefined} refusal */
export function explain(refusal) {
  if (!refusal) return "";
  return (
    t(`reason.${refusal.reason}`, { ...refusal.args }) || t(`error.${refusal.code}`) || t("error")
  );
}

/**
 * Like a stopwatch, it cuts and never rounds up: "7.25", or "1:07.25".
 * @type {(ms: number, decimals?: number) => string}
 */
export function clock(ms, decimals = 2) {
  const whole = Math.floor(ms / 1000);
  const seconds = whole < 60 ? whole : `${Math.floor(whole / 60)}:${`0${whole % 60}`.slice(-2)}`;
  return `${seconds}.${`00${Math.floor(ms % 1000)}`.slice(-3).slice(0, decimals)}`;
}

/** @param {string[]} items As in "Ana, Bo and Cy". The narrow style has no "and". */
export const listOf = (items, style = "long") =>
  new Intl.ListFormat(t("languageTag"), {
    style: /** @type {Intl.ListFormatStyle} */ (style),
  }).format(items.map(isolated));

/** @param {string[]} names As in "Ana, Bo, Cy and 4 more". */
export function fewOf(names) {
  const more = names.length - NAMED;
  return listOf(more > 0 ? [...names.slice(0, NAMED), t("more", { count: more })] : names);
}

/** @param {unknown[]} parts As in "Replay · 4×4". Those that are empty or false are left out. */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {unknown[]} sentences Those that are empty or false are left out. Chinese needs no space. */
export const paragraph = (...sentences) =>
  sentences.filter(Boolean).join(" ").replaceAll("。 ", "。");

/** @param {string} size */
export const sizeText = (size) => size.replace("x", "×");

/** @param {string | number} count Of seconds. */
export const duration = (count) =>
  +count && +count % 60 === 0 ? t("minutes", { count: +count / 60 }) : t("seconds", { count });

/**
 * A time within a sentence: "7.25 s", or "1:07.25".
 * @param {number} ms
 */
export const spoken = (ms) => (ms < 60_000 ? t("inSeconds", { time: clock(ms) }) : clock(ms));

/** @param {number} count */
export const stepsText = (count) => t(count === 1 ? "oneStep" : "stepCount", { count });

/** @param {number | "dnf" | null} ms Infinity is a DNF too, and null is no time at all. */
export const timeText = (ms) =>
  ms === null ? "–" : ms === "dnf" || ms === Infinity ? t("dnf") : clock(ms);

/**
 * @param {string} date Like "2026-12-25".
 * @param {Intl.DateTimeFormatOptions} parts
 */
export const dayText = (date, parts = { month: "long", day: "numeric" }) =>
  new Date(date).toLocaleDateString(t("languageTag"), { ...parts, timeZone: "UTC" });

/** @type {(code: string, reason?: string) => Refusal} The page's own, in the server's form. */
export const refusal = (code, reason) => ({
  type: "error",
  code,
  message: "",
  request: null,
  reason,
});
