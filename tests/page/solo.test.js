import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Board } from "../../client_web/core/game/board.js";
import { remember, soloSize } from "../../client_web/core/kept/storage.js";
import { Guide } from "../../client_web/solo/help.js";
import { stages } from "../../client_web/solo/solver.js";
import { speak, t as word } from "../../client_web/words/words.js";
import "../../client_web/words/en.js";
import "../../client_web/words/zh.js";
import { BOARD, Server, seeded, shuffled } from "./support.js";

test("an unsolvable board is an error, and not an endless search", () => {
  assert.throws(() => [...stages(new Board("2 1 3/4 5 6/7 8 0"))], /unsolvable/);
});

test("hints follow one another to the goal, each with a sentence, even if the racer strays now and then", () => {
  const random = seeded(1);
  speak("en");
  for (const size of ["2x2", "2x5", "5x2", "3x3", "4x4", "5x4"].flatMap((s) => Array(20).fill(s))) {
    const board = shuffled(size, random);
    const guide = new Guide();
    for (let taps = 0; board.distance; taps++) {
      assert.ok(taps < 2000, size);
      const hint = guide.hint(board);
      if (random() < 0.05) board.move("UDLR"[Math.floor(random() * 4)]);
      else {
        const [{ tile, letter }] = hint.taps;
        const slide = board.slideFrom(board.tiles.indexOf(tile));
        assert.ok(word(`purpose.${hint.purpose}`) && hint.moves.startsWith(slide));
        assert.equal(slide[0], letter);
        board.play(slide);
      }
    }
  }
});

test("on an easy board, hints lead to the goal in no more steps than shuffled it", () => {
  const random = seeded(2);
  for (const size of ["3x3", "4x4", "5x5"].flatMap((each) => Array(20).fill(each))) {
    const board = Board.solved(size);
    let steps = 0;
    while (steps < 12 || !board.distance) steps += board.move("UDLR"[Math.floor(random() * 4)]);
    const { moves } = new Guide(true).hint(board);
    assert.ok(moves.length <= steps && board.play(moves) && !board.distance);
  }
});

test("where the shortest way is too long to find, hints go row by row", () => {
  const board = shuffled("6x6", seeded(3));
  assert.deepEqual(new Guide(true).hint(board), new Guide().hint(board));
});

test("the move that solves says that there was help, after a reload and a refusal too", async (t) => {
  const run = { race: 1, start: BOARD, letters: "", board: BOARD, helped: true };
  const server = new Server(t, { run });
  const sent = () => server.take("move").map(({ moves, helped }) => [moves, helped]);
  const client = server.admit();
  client.move("LL");
  client.move("U");
  assert.deepEqual(sent(), [
    ["LL", undefined],
    ["U", true],
  ]);
  server.send({ type: "error", code: "unavailable", request: "move" });
  await server.pass(200);
  assert.deepEqual(sent(), [["LLU", true]]);
});

test("a solve without help does not say that it had any", (t) => {
  const server = new Server(t);
  server.admit().move("LLU");
  assert.equal(server.take("move")[0].helped, undefined);
});

test("the first solo board is 3x3, but a chosen size or a solved 4x4 is respected", () => {
  assert.equal(soloSize(), "3x3");
  remember("bests", { "4x4": { time_ms: 9000, steps: 80 } });
  assert.equal(soloSize(), "4x4");
  remember("preferences", { size: "5x5" });
  assert.equal(soloSize(), "5x5");
});
