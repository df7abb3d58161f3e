import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { en } from "../../client_web/words/en.js";
import * as league from "../../client_web/words/league.js";
import * as rooms from "../../client_web/words/rooms.js";
import { clock, listOf, paragraph, t } from "../../client_web/words/words.js";
import { zh } from "../../client_web/words/zh.js";

/** The text of every file in a folder of the repository whose name matches. */
function sources(folder, name) {
  const root = new URL(`../../${folder}/`, import.meta.url);
  const paths = readdirSync(root, { recursive: true }).filter((path) => name.test(path));
  return paths.map((path) => readFileSync(new URL(path, root), "utf8")).join("\n");
}

test("every error code and close code has a sentence", () => {
  const protocol = readFileSync(new URL("../../docs/protocol.md", import.meta.url), "utf8");
  const table = protocol.split("| `code` |")[1].split("\n\n")[0];
  const codes = [...table.matchAll(/^\| `(\w+)` \|/gm)].map((match) => `error.${match[1]}`);
  assert.ok(codes.length >= 16);
  const closes = ["trouble.1012", "trouble.1013", "closed.1008", "closed.1009", "closed.4001"];
  assert.deepEqual(
    [...codes, ...closes, "error.kicked"].filter((key) => !en[key]),
    [],
  );
});

test("every reason that the server can give the page has a sentence", () => {
  const code = ["server/tilerace_server", "shared/tilerace"].map((each) => sources(each, /\.py$/));
  const raised = /\breason="(\w+)"|\bInputError\(\s*.*?,\s+"(\w+)"[,)]/g;
  const reasons = new Set([...code.join().matchAll(raised)].map((match) => match[1] ?? match[2]));
  // The page words these by itself, or never sends what they refuse.
  const elsewhere = ["busy", "code", "name_length"];
  const unsent = ["blank", "move_text", "too_many_steps"];
  const malformed = ["seed_and_board", "setting_type", "unknown_setting"];
  const words = { ...en, ...rooms.en };
  assert.deepEqual(
    new Set([...reasons].filter((reason) => !words[`reason.${reason}`])),
    new Set([...elsewhere, ...unsent, ...malformed]),
  );
});

test("every word is used, and those that are loaded later replace none", () => {
  const code = sources("client_web", /^(?!words.(en|zh|league|rooms)\.js).*\.(js|html)$/);
  const keys = [en, rooms.en, league.en].flatMap(Object.keys);
  assert.deepEqual(keys, [...new Set(keys)]);
  // A word with a dot is looked up by what the server sends.
  const used = (key) => key.includes(".") || new RegExp(`"${key}"|[{,] ${key}:`).test(code);
  assert.deepEqual(
    keys.filter((key) => !used(key)),
    [],
  );
});

test("both languages have the same words, with the same blanks to fill", () => {
  const blanks = (words) =>
    Object.entries(words).map(([key, text]) => [key, new Set(text.match(/{\w+}/g))]);
  for (const words of [{ en, zh }, rooms, league])
    assert.deepEqual(new Map(blanks(words.zh)), new Map(blanks(words.en)));
});

test("the clock cuts and never rounds up", () => {
  assert.deepEqual([clock(7259), clock(59_999, 1), clock(67_009)], ["7.25", "59.9", "1:07.00"]);
});

test("a name that runs right to left is isolated in a sentence and in a list", () => {
  const [sarah, david] = ["שרה", "דוד"];
  const apart = (name) => `\u2068${name}\u2069`;
  assert.equal(t("behind", { time: "2 s", name: sarah }), `2 s behind ${apart(sarah)}`);
  assert.equal(listOf([sarah, david]), `${apart(sarah)} and ${apart(david)}`);
  assert.equal(t("winner", { name: "Ana" }), "Ana wins");
});

test("sentences follow one another with a space in English, and with none in Chinese", () => {
  assert.equal(paragraph("", "Time is up.", false, "Go on."), "Time is up. Go on.");
  assert.equal(paragraph("时间到。", "继续。"), "时间到。继续。");
});
