import assert from "node:assert/strict";
import { test } from "node:test";
import { summary } from "../../client_web/words/sentences.js";
import "../../client_web/words/en.js";
import { BOARD, lobby, racer, racing, SETTINGS, Server, settled } from "./support.js";

const UNSOLVABLE = { code: "bad_settings", reason: "unsolvable" };
const OUT_OF_RANGE = { code: "bad_settings", reason: "setting_range" };

function hosting(t, saved) {
  const server = new Server(t, saved);
  return [server, server.admit(lobby())];
}

test("a refused board keeps its error through other edits, and holds the start", async (t) => {
  const [server, client] = hosting(t);
  client.draft.edit("board", "2 1 3/4 5 6/7 0 8");
  await server.answer(UNSOLVABLE);
  client.draft.edit("time_limit_s", "120");
  assert.deepEqual((await server.answer()).settings, { time_limit_s: 120 });
  const started = client.start();
  assert.equal((await started).reason, "unsolvable");
  assert.deepEqual([[...client.draft.refusals.keys()], server.take("start")], [["board"], []]);
});

test("an error goes when its own field is mended", async (t) => {
  const [server, client] = hosting(t);
  client.draft.edit("board", BOARD);
  await server.answer();
  client.draft.edit("max_racers", "200");
  await server.answer(OUT_OF_RANGE);
  assert.deepEqual([...client.draft.refusals.keys()], ["max_racers"]);
  client.draft.edit("max_racers", "20");
  await server.answer();
  client.start();
  assert.deepEqual(await server.answer(), { type: "start" });
});

test("typing is sent after a pause, or by Start, and untrimmed", async (t) => {
  const [server, client] = hosting(t);
  client.draft.edit("max_racers", "1", true);
  client.draft.edit("max_racers", "12", true);
  await server.pass(400);
  assert.deepEqual((await server.answer()).settings, { max_racers: 12 });
  client.draft.edit("board", "\t1\n3\t2", true);
  client.start();
  assert.deepEqual((await server.answer()).settings, { board: "\t1\n3\t2" });
  assert.deepEqual(await server.answer(), { type: "start" });
});

test("an edit made offline is no error, and is sent on return", async (t) => {
  const [server, client] = hosting(t);
  server.drop();
  client.draft.edit("board", BOARD);
  await server.pass(250);
  assert.equal(client.draft.refusals.size, 0);
  server.admit(lobby());
  assert.deepEqual((await server.answer()).settings, { board: BOARD });
});

test("a pasted board survives a reload, until its race begins", async (t) => {
  const [server, client] = hosting(t, { draft: { race: 0, edits: [["board", BOARD]] } });
  assert.deepEqual((await server.answer()).settings, { board: BOARD });
  assert.equal(client.draft.value("board"), BOARD);
  server.send(racing());
  assert.deepEqual(client.saved.draft, { race: 1, edits: [] });
});

test("a seed replaces a board, and a size empties the board's box", async (t) => {
  const [server, { draft }] = hosting(t);
  draft.edit("board", BOARD, true);
  draft.edit("seed", "abc", true);
  assert.equal(draft.value("board"), undefined);
  draft.edit("board", BOARD, true);
  draft.edit("size", "5x5");
  assert.deepEqual((await server.answer()).settings, { seed: null, board: null, challenge: null });
  assert.deepEqual((await server.answer()).settings, { size: "5x5" });
  assert.equal(draft.value("board"), "");
});

test("text that would close the socket is refused whole, and never cut short", async (t) => {
  const [server, { draft }] = hosting(t);
  draft.edit("board", `${BOARD}${" ".repeat(20_000)}9`);
  await settled();
  assert.deepEqual([draft.refusals.get("board").code, server.take("settings")], ["too_long", []]);
});

test("edits go with the host's role", (t) => {
  const [server, { draft }] = hosting(t);
  draft.edit("board", BOARD, true);
  server.send(lobby({ host: 1 }));
  assert.equal(draft.value("board"), undefined);
});

test("solo play starts by itself, and gains a countdown when a friend joins", async (t) => {
  const settings = { ...SETTINGS, countdown_s: 0 };
  const server = new Server(t, { solo: true });
  const client = server.admit(lobby({ settings }));
  assert.deepEqual(await server.answer(), { type: "start" });
  server.send(racing({ settings, racers: [racer(0), racer(1, { status: "waiting" })] }));
  await server.answer({ code: "wrong_phase" });
  server.send(racing({ settings, phase: "finished" }));
  assert.deepEqual([(await server.answer()).settings, client.solo], [{ countdown_s: 3 }, false]);
});

test("the summary is a sentence, and promises a blank in the corner only where it applies", () => {
  const line = (settings, match) => summary({ settings: { ...SETTINGS, ...settings }, match });
  assert.equal(line({ time_limit_s: 3600 }), "One race on 3×3");
  assert.equal(
    line({ blank: "corner", choice: "board" }, { played: 2, rounds: 3 }),
    "Final round on 3×3, with a chosen board and a 1 min limit",
  );
  assert.match(line({ blank: "corner", choice: "seed" }), /the blank in the corner/);
});

test("a switch is turned off by an empty value", async (t) => {
  const [server, { draft }] = hosting(t);
  for (const value of ["true", ""]) {
    draft.edit("even", value);
    assert.deepEqual((await server.answer()).settings, { even: Boolean(value) });
  }
});

test("a number typed in full-width digits is that number", async (t) => {
  const [server, { draft }] = hosting(t);
  draft.edit("max_racers", "４");
  assert.deepEqual((await server.answer()).settings, { max_racers: 4 });
});

test("a refused room size is not asked for again when someone leaves, nor after a reload", async (t) => {
  const [server, { draft }] = hosting(t);
  server.send(lobby({ racers: [racer(0), racer(1), racer(2)] }));
  draft.edit("max_racers", "2");
  await server.answer({ code: "bad_settings", reason: "below_seated" });
  server.send(lobby({ racers: [racer(0), racer(1)] }));
  assert.deepEqual(server.take("settings"), []);
  await server.reconnect(lobby());
  assert.deepEqual([server.take("settings"), draft.saved.edits], [[], []]);
});

test("the summary names an easy shuffle and hints, and says when a race sets the waits", () => {
  const line = (settings, ...racers) =>
    summary({ settings: { ...SETTINGS, time_limit_s: 3600, ...settings }, racers });
  assert.equal(
    line({ shuffle: "easy", hints: true }),
    "One race on 3×3, with an easy shuffle and hints",
  );
  assert.doesNotMatch(line({ shuffle: "easy", choice: "board" }), /easy/);
  const timed = (usual_ms) => racer(0, { usual_ms, wait_ms: 0 });
  assert.match(line({ even: true }, timed(null), timed(4000)), /this race sets the waits/);
  assert.match(line({ even: true }, timed(4000), timed(4000)), /an even start$/);
});
