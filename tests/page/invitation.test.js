import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Invitation } from "../../client_web/core/app/invitation.js";
import { vacateSeat } from "../../client_web/core/kept/storage.js";
import { explain } from "../../client_web/words/words.js";
import "../../client_web/words/en.js";

/** What the invitation says in place of its welcome, after the server has given this answer. */
async function after(t, invitation, room, answer) {
  t.mock.method(globalThis, "fetch", async () => Response.json(room, answer));
  await invitation.lookUp();
  return explain(invitation.obstacle);
}

test("one who was turned away is told so only for as long as the room is full", async (t) => {
  const invitation = new Invitation("AAAAAA");
  vacateSeat({ room: "AAAAAA", token: "secret" });
  assert.equal(await after(t, invitation, { full: true }), "", "the token may have a seat");
  invitation.turnedAway = true;
  assert.match(await after(t, invitation, { full: true }), /is full/);
  assert.equal(await after(t, invitation, { full: false }), "");
});

test("a look-up that fails says why, until one succeeds", async (t) => {
  const invitation = new Invitation("BBBBBB");
  const closed = { status: 404, headers: { "Tilerace-Reason": "closed" } };
  assert.match(await after(t, invitation, null, { status: 429 }), /Too many tries/);
  assert.match(await after(t, invitation, null, { status: 503 }), /cannot look up/);
  assert.match(await after(t, invitation, null, closed), /owner closed this room/);
  assert.equal(await after(t, invitation, {}), "");
});

test("one whose seat was given away is told so, and may join anew", async (t) => {
  const invitation = new Invitation("CCCCCC");
  vacateSeat({ room: "CCCCCC", token: "old" }, "handed_over");
  assert.match(await after(t, invitation, {}), /gave your seat/);
  assert.equal(invitation.closed, null);
});

test("a browser with no AbortSignal.timeout gets its invitation", async (t) => {
  t.mock.method(AbortSignal, "timeout", assert.fail);
  assert.equal(await after(t, new Invitation("DDDDDD"), {}), "");
});

test("a removed token is tried now and then, and works again once the removal is undone", async (t) => {
  const invitation = new Invitation("EEEEEE");
  vacateSeat({ room: "EEEEEE", token: "secret" }, "kicked");
  assert.match(await after(t, invitation, { seat: null }), /removed you/);
  await after(t, invitation, {});
  assert.deepEqual(fetch.mock.calls[0].arguments[1].headers, [], "each miss counts as a guess");
  const later = Date.now() + 30_000;
  t.mock.method(Date, "now", () => later);
  assert.equal(await after(t, invitation, { seat: 2 }), "");
});
