// Who could be handed an absent racer's seat.

/**
 * The latest to arrive comes first. Nobody can be handed a seat that is in use.
 * @param {import("../net/protocol.js").Room} room
 * @param {number} absent The seat.
 */
export function heirsOf({ racers }, absent) {
  const here = racers.filter(({ connected, left }) => connected && !left);
  if (here.some(({ seat }) => seat === absent)) return [];
  return here.filter(({ bot }) => !bot).sort((a, b) => b.seat - a.seat);
}
