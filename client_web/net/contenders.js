// Everyone in a race, live or ghost, as the standings and results show them.

/** @import { Board } from "../game/board.js" */
/** @import { Standing } from "../game/order.js" */
/** @import { Racer } from "./protocol.js" */

import { inOrder } from "../game/order.js";

/**
 * @typedef {Standing & Pick<Racer, "name" | "bot" | "connected" | "left" | "slides"> &
 *   { key: string | number, own: boolean, board: Board, distance: number }} Contender
 * @typedef {{ at: (ms: number, over: boolean) => Contender }} Ghost
 */

/**
 * In order, with places that count the ghosts. The racer's own unsent moves are included.
 * @param {import("./client.js").Client} client
 * @returns {Contender[]}
 */
export function contenders({ room, boards, run, seat, ghosts, zero }) {
  const live = (room?.racers ?? []).flatMap((racer) => {
    const own = racer.seat === seat;
    const board = own ? run?.board : boards.get(racer.seat);
    if (!board) return [];
    const steps = own && run ? run.letters.length : racer.steps;
    return { ...racer, key: racer.seat, ghost: false, own, board, steps, distance: board.distance };
  });
  const over = room?.phase === "finished";
  // The page's clock may be behind the server's, and a ghost must not finish after a slower racer.
  const now = Math.max(performance.now() - zero, ...live.map(({ time_ms }) => time_ms ?? 0));
  const all = inOrder([...live, ...ghosts.map((ghost) => ghost.at(over ? Infinity : now, over))]);
  return all.map((racer, index) => ({ ...racer, place: racer.place && index + 1 }));
}
