// The order of racers, and the names that tell two of them apart.
// The server has the same order, and tests/vectors/standings.json tests both.

const STATUSES = ["finished", "racing", "dnf", "waiting"];

/**
 * @typedef {object} Standing
 * @property {string} status
 * @property {boolean} ghost
 * @property {number} seat
 * @property {number} steps
 * @property {number?} distance
 * @property {number?} place
 * @property {number?} time_ms
 */

/**
 * Finishers go by time, and the rest by distance and then steps. A ghost wins any tie.
 * @type {<Racer extends Standing>(racers: Racer[]) => Racer[]}
 */
export const inOrder = (racers) =>
  [...racers].sort(
    (a, b) =>
      STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
      (a.status === "finished"
        ? Number(a.time_ms) - Number(b.time_ms)
        : Number(a.distance) - Number(b.distance) || a.steps - b.steps) ||
      Number(b.ghost) - Number(a.ghost) ||
      Number(a.place) - Number(b.place) ||
      a.seat - b.seat,
  );

/**
 * In order, with each finisher's place counted among them all, ghosts included.
 * @type {<Racer extends Standing>(racers: Racer[]) => Racer[]}
 */
export const withPlaces = (racers) =>
  inOrder(racers).map((racer, index) => ({ ...racer, place: racer.place && index + 1 }));

/**
 * One mention of a racer. `given` is the name as the server sent it, and `name` is the one to show.
 * @typedef {{ seat: number, name: string, given?: string, ghost?: boolean }} Named
 */

/**
 * Renames, in place, two live racers or two ghosts who share a name: each gets their seat's number
 * after it. The server's files have the same rule, and tests/vectors/names.json tests both.
 * @param {Named[]} mentions A live seat may have several, and all take the name in its first.
 */
export function tellApart(mentions) {
  /** @type {Map<number, string>} */
  const names = new Map();
  /** @type {Map<string, Set<number>>} */
  const holders = new Map();
  const seatsWithSameName = mentions.map((racer) => {
    const { seat, ghost = false } = racer;
    racer.given = (!ghost && names.get(seat)) || racer.given || racer.name;
    if (!ghost) names.set(seat, racer.given);
    const key = `${ghost} ${racer.given}`;
    const seats = holders.get(key) ?? new Set();
    holders.set(key, seats.add(seat));
    return seats;
  });
  mentions.forEach((racer, at) => {
    racer.name = racer.given + (seatsWithSameName[at].size > 1 ? ` #${racer.seat + 1}` : "");
  });
}
