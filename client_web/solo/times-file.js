// The file that takes a racer's solves, bests and daily results to another device.

import { addDays, allDays, isDate } from "../core/kept/days.js";
import { addSolves, allBests, keptSolves } from "../core/kept/solves.js";

const KIND = "tilerace times";
/** In 2 a solve may have a shuffle. A page that knows only 1 would count it for the bests. */
const FORMAT = 2;

/** Several times what a full history takes, however it is indented or encoded. */
export const LARGEST_BYTES = 8 * 2 ** 20;

/** Its message is the key of the words that say what is wrong, and `where` names the entry. */
export class FileFault extends Error {
  /** @param {string} word */
  constructor(word, where = "") {
    super(word);
    this.where = where;
  }
}

export function writeTimes() {
  const times = { solves: keptSolves(), bests: allBests(), daily: allDays() };
  return JSON.stringify({ kind: KIND, format: FORMAT, ...times });
}

/**
 * Adds a file's times to this browser's, and gives how many solves and daily results were new.
 * It is checked whole first, so a `FileFault` means that nothing has changed.
 * @param {string} text
 */
export function loadTimes(text) {
  const { solves, bests, daily } = /** @type {any} */ (TIMES(parse(text), ""));
  return { solves: addSolves(solves, bests), days: addDays(daily) };
}

/** @param {string} text */
function parse(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new FileFault(text.includes(KIND) ? "file.cut" : "file.other");
  }
  if (file?.kind !== KIND) throw new FileFault("file.other");
  if (file.format > FORMAT) throw new FileFault("file.newer");
  return file;
}

/** @typedef {(value: any, where: string) => unknown} Reader Gives a clean copy, or throws. */

/** @type {(test: (value: any) => boolean) => Reader} */
const must = (test) => (value, where) => {
  if (!test(value)) throw new FileFault("file.damaged", where.slice(1));
  return value;
};

/** @type {(least: number, most?: number) => Reader} */
const whole = (least, most = 2 ** 31) =>
  must((value) => Number.isInteger(value) && value >= least && value <= most);

/** @type {(pattern: RegExp) => Reader} */
const text = (pattern) => must((value) => typeof value === "string" && pattern.test(value));

/** @type {(read: Reader, absent?: null) => Reader} */
const optional = (read, absent) => (value, where) =>
  value === absent ? value : read(value, where);

/** @type {(read: Reader) => Reader} */
const listOf = (read) => (value, where) => {
  must(Array.isArray)(value, where);
  return [...value].map((item, at) => read(item, `${where}[${at}]`));
};

const table = must((value) => value?.constructor === Object);

/** @type {(key: Reader, read: Reader) => Reader} */
const tableOf = (key, read) => (value, where) =>
  Object.fromEntries(
    Object.entries(Object(table(value, where))).map(([name, item]) => [
      key(name, where),
      read(item, `${where}.${name}`),
    ]),
  );

/** @type {(readers: Record<string, Reader>) => Reader} Any other field is left behind. */
const fields = (readers) => (value, where) => {
  table(value, where);
  const named = Object.entries(readers);
  return Object.fromEntries(
    named.map(([name, read]) => [name, read(value[name], `${where}.${name}`)]),
  );
};

const [RACE, SIZE] = [text(/^[\w ]{1,32}$/), text(/^([2-9]|10)x([2-9]|10)$/)];
const RECORD = text(/^[0-9a-z]{1,64}$/);
const MARK = optional(must((value) => typeof value === "boolean"));

const SOLVE = fields({
  ...{ race: RACE, at: whole(0, 2 ** 47), size: SIZE, time_ms: optional(whole(0), null) },
  ...{ steps: whole(0), helped: MARK, unverified: MARK, deleted: MARK },
  ...{ shuffle: optional(text(/^(easy|medium)$/)), record: optional(RECORD) },
});
const BESTS = fields({
  ...{ time_ms: whole(0), time_race: optional(RACE) },
  ...{ steps: whole(1), steps_race: optional(RACE) },
});
const RESULT = fields({
  ...{ time_ms: whole(0), steps: whole(1), attempt: whole(1), streak: whole(1) },
  ...{ record: optional(RECORD, null), seat: optional(whole(0)), unverified: MARK },
});
const TIMES = fields({
  solves: listOf(SOLVE),
  bests: tableOf(SIZE, BESTS),
  daily: tableOf(must(isDate), fields({ tries: listOf(RACE), result: optional(RESULT) })),
});
