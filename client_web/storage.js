// What the browser remembers. Where storage is blocked, it lasts as long as the page.

const PREFIX = "tilerace:";
const SEATS_KEPT = 20;

/** @type {Map<string, string>} */
const fallback = new Map();

/** @type {<T>(key: string, otherwise: T) => T} */
export function recall(key, otherwise) {
  try {
    const text = fallback.get(key) ?? localStorage.getItem(PREFIX + key);
    return JSON.parse(text ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    fallback.delete(key);
  } catch {
    fallback.set(key, JSON.stringify(value));
  }
}

export const savedPreferences = () => ({
  name: "",
  language: navigator.languages.find((tag) => /^(en|zh)\b/.test(tag))?.slice(0, 2) ?? "en",
  theme: "auto",
  size: "4x4",
  muted: false,
  plain: false,
  hover: false,
  reversed: false,
  ...recall("preferences", {}),
});

/** @param {object} changes Only these are written, since another tab may have changed others. */
export function keepPreferences(changes) {
  remember("preferences", { ...recall("preferences", {}), ...changes });
}

/**
 * @typedef {object} Seat
 * @property {string} room
 * @property {string?} token
 * @property {boolean} solo
 * @property {number} seen When it was last in use, on the device's clock.
 * @property {import("./net/run.js").SavedRun} [run]
 */

/** @returns {Seat[]} The latest first. */
export const seats = () => recall("seats", []);

/** @param {Omit<Seat, "seen">} seat A watcher's has no token, and is not kept. */
export function keepSeat(seat) {
  const others = seats().filter(({ token }) => token !== seat.token);
  if (seat.token)
    remember("seats", [{ ...seat, seen: Date.now() }, ...others].slice(0, SEATS_KEPT));
}

/** @param {string | null} token */
export function forgetSeat(token) {
  remember(
    "seats",
    seats().filter((seat) => seat.token !== token),
  );
}
