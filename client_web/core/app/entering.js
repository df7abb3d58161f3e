// What can be done outside a room: choosing a name and options, and the ways in.

/** @import { Purpose } from "../net/client.js" */

import { refusal } from "../../words/words.js";
import { readLink, readName, tokenIn } from "../game/typed.js";
import { keepPreferences, vacantToken, vacateSeat } from "../kept/storage.js";
import { redraw, state } from "../state.js";
import { fill, onSubmit } from "../ui/dom.js";
import { enter, enterSolo, go } from "./navigation.js";

/** @param {Partial<typeof state.preferences>} changes */
export function prefer(changes) {
  Object.assign(state.preferences, changes);
  keepPreferences(changes);
  redraw();
}

/** @param {string} text */
export function typeName(text) {
  state.name = text;
  redraw();
}

/**
 * Makes a form ask for the racer's name, and gives its drawing. `submit` says if the name will do.
 * @type {(input: HTMLInputElement, submit: () => boolean) => () => void}
 */
export function nameForm(input, submit) {
  input.oninput = () => typeName(input.value);
  onSubmit(/** @type {HTMLElement} */ (input.form), () => submit() || input.focus());
  return () => fill(input, state.name);
}

/** @returns {boolean} Whether the typed name will do. It is then remembered. */
export function takeName() {
  const name = readName(state.name);
  if (!name) return false;
  prefer({ name });
  typeName(name);
  return true;
}

/** @param {string} code */
function complain(code) {
  state.problem = refusal(code);
  redraw();
  return false;
}

/** @returns {boolean} False if the typed name will not do, which the screen then says. */
export const nameOrComplain = () => takeName() || complain("bad_name");

/**
 * @param {Record<string, unknown>} [settings]
 * @param {Purpose} [purpose]
 * @returns {boolean} False if the name must be mended first.
 */
export function createRoom(settings = { size: state.preferences.size }, purpose = {}) {
  if (!nameOrComplain()) return false;
  enter({ type: "create", name: state.name, settings }, purpose);
  return true;
}

/** @returns {boolean} False if the name must be mended first. */
export function joinRoom() {
  if (!nameOrComplain()) return false;
  // The token is made here and stored first, so that a join whose answer is lost can be repeated.
  const seat = { room: state.code, token: vacantToken(state.code) ?? newToken() };
  vacateSeat(seat);
  enter({ type: "join", ...seat, name: state.name });
  return true;
}

export const newToken = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(40)), (byte) => (byte % 16).toString(16)).join(
    "",
  );

export function playSolo() {
  takeName();
  enterSolo();
}

export function openDaily() {
  takeName();
  go("?daily");
}

/**
 * @param {string} text A room's code, or any link to this page.
 * @returns {boolean} False if it is neither.
 */
export function openTyped(text) {
  const [kind, value] = Object.entries(readLink(text)).find(([, named]) => named) ?? [];
  if (!kind) return complain("bad_code");
  const token = tokenIn(text);
  go(`?${kind}=${value}${token ? `#seat=${token}` : ""}`).then(() => {
    const { invitation, problem } = state;
    if (invitation?.found && !invitation.obstacle && !problem && takeName()) joinRoom();
  });
  return true;
}
