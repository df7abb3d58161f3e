// The state of the connection: the screens that wait for it or have lost it, and the toast.

import { typeName } from "../core/app/entering.js";
import { detach, followAddress, leave } from "../core/app/navigation.js";
import { movesAreKept } from "../core/kept/storage.js";
import { state } from "../core/state.js";
import { $, mount, write } from "../core/ui/dom.js";
import { explain, t } from "../words/words.js";

const WAITING = `
  <div class="spinner"></div>
  <h2 id="waiting-text" aria-live="polite">…</h2>
  <p id="waiting-help" class="muted"></p>
  <button type="button" id="stop-waiting" class="quiet" data-t="leave"></button>`;

const STOPPED = `
  <h2 id="stopped-text" role="alert">…</h2>
  <button type="button" id="come-back" data-focus class="primary" data-t="continueHere"></button>
  <button type="button" id="as-another" data-t="joinAsAnother"></button>`;

/** @param {HTMLElement} section */
export function openWaiting(section) {
  section.className = "entry";
  mount(section, WAITING);
  $("stop-waiting").onclick = leave;

  function draw() {
    write($("waiting-text"), trouble() || t("connecting"));
    write($("waiting-help"), t(`help.${state.entering?.connection.trouble}`));
    $("stop-waiting").hidden = !trouble();
  }
  return { draw };
}

/** @param {HTMLElement} section */
export function openStopped(section) {
  section.className = "entry";
  mount(section, STOPPED);
  $("come-back").onclick = followAddress;
  $("as-another").onclick = () => {
    typeName("");
    detach();
  };

  function draw() {
    write($("stopped-text"), t(`closed.${state.stopped}`));
    $("as-another").hidden = state.stopped !== 4001;
  }
  return { draw };
}

/** @param {string} screen */
export function drawToast(screen) {
  const news = typeof state.toast === "string" ? t(state.toast) : explain(state.toast);
  write($("toast"), news || (screen === "waiting" ? "" : trouble()));
}

function trouble() {
  const client = state.entering ?? state.client;
  if (!client?.connection.trouble) return "";
  const values = { moves: t(movesAreKept() ? "movesKept" : "movesNotKept") };
  const usual = client.room ? "reconnecting" : "connecting";
  return t(`trouble.${client.connection.trouble}`, values) || t(usual, values);
}
