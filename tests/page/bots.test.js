import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Bot, rhythm, SPEEDS } from "../../client_web/room/bots/bot.js";
import { lobby, racer, racing, Server, seeded, shuffled } from "./support.js";

test("a bot's moves are legal, solve the board, and come at its speed", () => {
  const random = seeded(2);
  for (const [speed, pace] of Object.entries(SPEEDS)) {
    let [steps, ms] = [0, 0];
    for (const size of ["2x2", "2x4", "3x3", "4x4", "6x3"].flatMap((s) => Array(10).fill(s))) {
      const board = shuffled(size, random);
      for (const { wait, letter } of rhythm(board, speed, random)) {
        assert.ok(wait > 0 && board.move(letter));
        [steps, ms] = [steps + 1, ms + wait];
      }
      assert.equal(board.distance, 0);
    }
    assert.ok(Math.abs((1000 * steps) / ms / pace - 1) < 0.1, speed);
  }
});

/** Gives the server of an expert's socket. */
function seatBot(t, room) {
  const server = new Server(t);
  t.mock.method(Math, "random", seeded(1));
  server.client.connection.close();
  const bot = new Bot("https://example.org/", { type: "join" }, "expert", () => {});
  server.admit(room);
  return { server, bot };
}

test("a bot gets ready between races, and plays each one", async (t) => {
  const { server, bot } = seatBot(t, lobby());
  assert.equal((await server.answer()).type, "ready");
  for (const race of [1, 2]) {
    server.send(racing({ race }));
    await server.pass(20_000);
    assert.deepEqual([bot.client.run.race, bot.client.run.board.distance], [race, 0]);
    await server.pass(10_000);
    server.admit(racing({ race }));
  }
});

test("a bot makes up for a late timer, but not for a page that slept", (t) => {
  const board = `${shuffled("6x6", seeded(3))}`;
  const { server, bot } = seatBot(t, racing({ board, racers: [racer(0, { board })] }));
  const stepsAfter = (ms) => {
    const now = performance.now() + ms;
    t.mock.method(performance, "now", () => now);
    bot.act();
    return server.take("move").length;
  };
  const throttled = Array.from({ length: 20 }, () => stepsAfter(1000)).reduce((a, b) => a + b);
  assert.ok(throttled > 70, `${throttled} steps in 20 s`);
  assert.ok(stepsAfter(60_000) < 30);
});
