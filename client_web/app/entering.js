// What can be done outside a room: choosing a name and options, and the ways in.

import { refusal } from "../net/client.js";
import { readCode } from "../net/links.js";
import { redraw, state } from "../state.js";
import { keepPreferences } from "../storage.js";
import { t } from "../words/words.js";
import { enter, go } from "./navigation.js";

const LONGEST_NAME = 24;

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

/** @returns {boolean} Whether the typed name will do. It is then remembered. */
function takeName() {
  const name = state.name.trim().normalize();
  if (!name || [...name].length > LONGEST_NAME) return false;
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

/**
 * @param {object} [settings]
 * @returns {boolean} False if the name must be mended first.
 */
export function createRoom(settings = { size: state.preferences.size }) {
  if (!takeName()) return complain("bad_name");
  enter({ type: "create", name: state.name, settings });
  return true;
}

/** @returns {boolean} False if the name must be mended first. */
export function joinRoom() {
  if (!takeName()) return complain("bad_name");
  enter({ type: "join", room: state.code, name: state.name });
  return true;
}

export function playSolo() {
  takeName();
  const { name, size } = state.preferences;
  enter({ type: "create", name: name || t("nameless"), settings: { size, countdown_s: 0 } }, true);
}

/**
 * @param {string} text A room's code, or any link to this page.
 * @returns {boolean} False if it is neither.
 */
export function openTyped(text) {
  const code = readCode(text);
  const [race] = /(replay|challenge)=\w+/.exec(text) ?? [];
  if (!code && !race) return complain("bad_code");
  go(`?${[code && `room=${code}`, race].filter(Boolean).join("&")}`);
  if (code && !state.client && takeName()) joinRoom();
  return true;
}
