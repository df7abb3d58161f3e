import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { inLanes } from "../../client_web/core/ui/standings.js";
import { initialOf } from "../../client_web/core/ui/tiles.js";

/** The ranks in the lanes, in a field whose leader has the last seat. */
function ranks(count, ownRank, lanes) {
  const racers = Array.from({ length: count }, (_, at) => {
    return { seat: count - at, own: at + 1 === ownRank, ghost: false };
  });
  return inLanes(racers, lanes).map(({ rank }) => rank);
}

test("the lanes always have oneself, and then the leaders and those next to oneself", () => {
  assert.deepEqual(ranks(30, 17, 1), [17]);
  assert.deepEqual(ranks(30, 17, 4), [1, 16, 17, 18]);
  assert.deepEqual(ranks(30, 17, 8), [1, 2, 3, 15, 16, 17, 18, 19]);
  assert.deepEqual(ranks(30, 1, 4), [1, 2, 3, 4]);
  assert.deepEqual(ranks(30, 30, 4), [1, 2, 29, 30]);
});

test("if all fit, each keeps a lane whatever their rank", () => {
  assert.deepEqual(ranks(3, 2, 4), [3, 2, 1]);
});

test("a badge has the name's first whole character", () => {
  const names = ["ana", "小明", "\u200bBo", "e\u0301a", "👩🏽‍🚀 Di", "🇳🇴🇸🇪"];
  const scotland = "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
  assert.deepEqual([`${scotland}Ian`, "श्रीराम"].map(initialOf), [scotland, "श्री"]);
  assert.deepEqual(names.map(initialOf), ["a", "小", "B", "e\u0301", "👩🏽‍🚀", "🇳🇴"]);
});
