// The page's layering, as docs/architecture.md gives it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

const folder = new URL("../../client_web/", import.meta.url);
const modules = new Map(
  readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".js"))
    .map((path) => [path, readFileSync(new URL(path, folder), "utf8")])
    .map(([path, text]) => [path, text.replace(/\/\*[\s\S]*?\*\/|\/\/ .*/g, "")]),
);

const named = (path, pattern) => [...modules.get(path).matchAll(pattern)].map((match) => match[1]);
const imports = (path) =>
  named(path, /(?:from |import |import\(|Worker\(new URL\()"(\.[^"]+)"/g).map((target) =>
    posix.join(posix.dirname(path), target),
  );
const loads = (path) => named(path, /new OnDemand\("([^"]+)"/g);

/** The modules in folders that match `where`, with code that matches `what`. */
const offenders = (where, what) =>
  [...modules].filter(([path, code]) => where.test(path) && what.test(code)).map(([path]) => path);

test("every module is reached from main.js, and none leads back to itself", () => {
  const reached = new Set();
  function walk(path, trail) {
    assert.ok(!trail.includes(path), [...trail, path].join(" > "));
    if (reached.has(path)) return;
    for (const next of [...imports(path), ...loads(path)]) walk(next, [...trail, path]);
    reached.add(path);
  }
  walk("main.js", []);
  assert.deepEqual([...reached].sort(), [...modules.keys()].sort());
});

test("no folder imports one that imports it, however indirectly", () => {
  const uses = new Map([...modules.keys()].map((path) => [posix.dirname(path), new Set()]));
  for (const path of modules.keys()) {
    for (const next of imports(path)) uses.get(posix.dirname(path)).add(posix.dirname(next));
  }
  function walk(from, trail) {
    assert.ok(!trail.includes(from), [...trail, from].join(" > "));
    for (const next of uses.get(from)) if (next !== from) walk(next, [...trail, from]);
  }
  for (const from of uses.keys()) walk(from, []);
});

test("after/ and solo/ import only core/ and words/, and load on demand", () => {
  const subject = (path) => path.split("/")[0];
  const allowed = {
    words: [],
    core: ["words"],
    after: ["words", "core"],
    solo: ["words", "core"],
    room: ["words", "core", "solo"], // whose solver the bots use
    league: ["words", "core", "room", "solo"], // for a match's rows, and the daily board's pieces
    "main.js": ["words", "core", "room"],
  };
  for (const path of modules.keys()) {
    const open = [subject(path), ...allowed[subject(path)]];
    const wrong = imports(path).filter((next) => !open.includes(subject(next)));
    assert.deepEqual(wrong, [], path);
  }
});

test("the network code needs no browser", () => {
  assert.deepEqual(offenders(/^core\/net\//, /\b(document|window|location|history)\.|Storage/), []);
});

test("no module keeps a variable that could outlive a room, but those that serve the whole page", () => {
  const wholePage = [
    ...["core/app/effects.js", "core/app/on-demand.js", "core/app/records.js"],
    ...["core/kept/storage.js", "core/state.js"],
    ...["core/ui/settle.js", "core/ui/widgets.js", "words/words.js"],
  ];
  assert.deepEqual(offenders(/./, /^let |^const .* = new (Weak)?(Map|Set)\(\)/m).sort(), wholePage);
});
