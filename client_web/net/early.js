// A fair start. The server sends each racer the board one round trip before its own clock starts.

/** @import { EarlyBoard, Room } from "./protocol.js" */

/** The most lag that the server makes up for. */
export const HEAD_START_MS = 500;

/**
 * The room as a racer sees it: once their board has come, the countdown is over.
 * @type {(room: Room, early: EarlyBoard?) => Room}
 */
export function withEarlyBoard(room, early) {
  if (room.phase !== "countdown" || room.race !== early?.race) return room;
  const { board } = early;
  const racers = room.racers.map((racer) =>
    racer.sit_out || racer.left
      ? racer
      : { ...racer, board, status: /** @type {const} */ ("racing") },
  );
  return { ...room, phase: "racing", board, racers };
}

/** @param {Room} room Whether it is so near its start that a racer may have the board already. */
export const aboutToStart = ({ phase, starts_in_ms }) =>
  phase === "countdown" && Number(starts_in_ms) <= HEAD_START_MS;
