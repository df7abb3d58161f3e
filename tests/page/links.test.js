import assert from "node:assert/strict";
import { test } from "node:test";
import { readLink } from "../../client_web/core/game/typed.js";
import { vectors } from "./support.js";

test("the link reader passes the vectors", () => {
  for (const { text, room, replay, challenge } of vectors("links")) {
    const named = { room: room ?? "", replay: replay ?? "", challenge: challenge ?? "" };
    assert.deepEqual(readLink(text), named, text);
  }
});
