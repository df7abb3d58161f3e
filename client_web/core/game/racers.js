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
 * @property {string?} [dnf_reason]
 */

/** @param {Standing} racer Among the unfinished, 1 for one who gave up, and 2 if they never moved. */
const setback = ({ steps, dnf_reason }) => (steps ? Number(dnf_reason === "gave_up") : 2);

/**
 * Finishers go by time, and the rest by setback, distance and steps. A ghost wins any tie.
 * @type {<Racer extends Standing>(racers: Racer[]) => Racer[]}
 */
export const inOrder = (racers) =>
  [...racers].sort(
    (a, b) =>
      STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
      (a.status === "finished"
        ? Number(a.time_ms) - Number(b.time_ms)
        : setback(a) - setback(b) ||
          Number(a.distance) - Number(b.distance) ||
          a.steps - b.steps) ||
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
 * Ghosts from several races may share a seat. Each then takes its place in the list as its seat,
 * from which it has a number and a colour of its own.
 * @type {<Ghost extends { seat: number }>(ghosts: Ghost[]) => Ghost[]}
 */
export function withOwnSeats(ghosts) {
  const shared = new Set(ghosts.map(({ seat }) => seat)).size < ghosts.length;
  return shared ? ghosts.map((ghost, seat) => ({ ...ghost, seat })) : ghosts;
}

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
