import assert from "node:assert/strict";
import { test } from "node:test";
import { readLink, tokenIn } from "../../client_web/core/game/typed.js";
import { vectors } from "./support.js";

test("the link reader passes the vectors", () => {
  for (const { text, room, replay, challenge } of vectors("links")) {
    const named = { room: room ?? "", replay: replay ?? "", challenge: challenge ?? "" };
    assert.deepEqual(readLink(text), named, text);
  }
});

test("a personal link gives its token, unless it was cut too short to be one", () => {
  const token = "0123456789abcdef_-ABCD";
  assert.equal(tokenIn(`Mine: https://example.org/?room=K7QF2M#seat=${token}。`), token);
  assert.equal(tokenIn(`#seat=${token.slice(1)}`), undefined);
});
