// The race's clock, as one client reads it.

/** @import { Client } from "./client.js" */

const WARNING_MS = 30_000; // before the time limit, or a third of a short one

/**
 * The time on the racer's clock, in ms. It stops at their solve, and at the time limit.
 * @param {Client} client
 */
export function elapsed({ room, me, run, zero }) {
  if (room?.phase !== "racing") return me?.time_ms ?? room?.elapsed_ms ?? 0;
  const now = (run && !run.board.distance && run.movedAt) || performance.now();
  return me?.time_ms ?? Math.min(Math.max(now - zero, 0), room.settings.time_limit_s * 1000);
}

/**
 * The ms until the race is stopped, once that is near enough to warn of. Else null.
 * @param {Client} client
 */
export function timeLeft({ room, online, zero }) {
  if (room?.phase !== "racing") return null;
  const limit = room.settings.time_limit_s * 1000;
  // The wait for absent racers may be called off, which only a client that is online would hear of.
  const early = room.end_reason === "finish_window" || (online && room.end_reason === "absence");
  const deadline = early ? Number(room.elapsed_ms) + Number(room.ends_in_ms) : limit;
  const left = Math.max(deadline - (performance.now() - zero), 0);
  return early || left <= Math.min(WARNING_MS, limit / 3) ? left : null;
}
