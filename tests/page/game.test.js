import assert from "node:assert/strict";
import { test } from "node:test";
import { Board } from "../../client_web/core/game/board.js";
import { inOrder } from "../../client_web/core/game/racers.js";
import { readName } from "../../client_web/core/game/typed.js";
import { vectors } from "./support.js";

const orders = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

test("the board passes the move vectors", () => {
  for (const { board: text, moves, after, distance } of vectors("moves")) {
    const board = new Board(text);
    assert.equal(board.play(moves) ? `${board}` : null, after);
    if (after) assert.equal(board.distance, distance);
  }
});

for (const { rule, in_order } of vectors("standings")) {
  test(rule, () => {
    for (const shuffled of orders(in_order)) assert.deepEqual(inOrder(shuffled), in_order);
  });
}

test("a name needs something visible, and at most 24 characters", () => {
  for (const name of ["", " ", "\ufe0f", "\u034f", "\u3164\u200b", "\u2800", "a".repeat(25)]) {
    assert.equal(readName(name), "");
  }
  for (const name of ["❤\ufe0f", "华容道", "😀".repeat(24)])
    assert.equal(readName(` ${name} `), name);
});
