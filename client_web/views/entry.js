// The screens outside a room: home, an invitation, and a seat that went elsewhere.

import { Board } from "../board.js";
import { $, field, onSubmit, write } from "../dom.js";
import { create, follow, go, join, problem, readCode, stepOut, watch } from "../journey.js";
import { redraw, state } from "../state.js";
import { prefer, preferences, seats } from "../storage.js";
import { explain, t } from "../words.js";
import { Tiles } from "./tiles.js";

const RECENT_MS = 15 * 60_000; // as long as a seat waits
const NAME_FIELDS = ["home-name", "invited-name"].map(field);
const emblem = new Tiles($("emblem"));

export function drawHome() {
  emblem.draw(new Board("1 2 3/4 0 5/7 8 6"));
  const seat = seats().find(({ solo, seen }) => !solo && Date.now() - seen < RECENT_MS);
  $("return").hidden = !seat;
  $("return").onclick = () => go(`?room=${seat?.room}`);
  write($("return"), t("returnTo", { code: seat?.room ?? "" }));
  write($("home-problem"), explain(state.problem));
}

export function drawInvited() {
  write($("invited-code"), state.code);
  write($("invited-problem"), explain(state.problem));
}

export function drawStopped() {
  write($("stopped-text"), t(`closed.${state.stopped}`));
  $("as-another").hidden = state.stopped !== 4001;
}

/** @type {(code: string, input: HTMLElement) => void} */
export function complain(code, input) {
  state.problem = problem(code);
  input.focus();
  redraw();
}

/** @param {HTMLInputElement} input */
export function takeName(input) {
  const name = input.value.trim().normalize();
  const fits = name !== "" && [...name].length <= 24;
  if (!fits) return false;
  prefer({ name });
  for (const other of NAME_FIELDS) other.value = name;
  return true;
}

for (const input of NAME_FIELDS) {
  input.value = preferences.name;
  input.addEventListener("input", () => {
    for (const other of NAME_FIELDS) if (other !== input) other.value = input.value;
  });
}

const [homeName, invitedName] = NAME_FIELDS;
onSubmit($("create-form"), () => {
  if (takeName(homeName)) create({ size: preferences.size });
  else complain("bad_name", homeName);
});
onSubmit($("join-form"), () => {
  if (takeName(invitedName)) join();
  else complain("bad_name", invitedName);
});
onSubmit($("code-form"), () => {
  const code = readCode(field("code").value);
  const [race] = /(replay|challenge)=\w+/.exec(field("code").value) ?? [];
  if (!code) return race ? go(`?${race}`) : complain("bad_code", $("code"));
  go(`?room=${code}${race ? `&${race}` : ""}`);
  if (!state.visit && takeName(homeName)) join();
});
$("solo").onclick = () => {
  takeName(homeName);
  create({ size: preferences.size, countdown_s: 0 }, true);
};
$("just-watch").onclick = () => watch();
$("come-back").onclick = follow;
$("as-another").onclick = () => {
  invitedName.value = "";
  stepOut();
};
