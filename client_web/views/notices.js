// News that belongs to no one screen: the state of the connection, and the toast.

import { state } from "../state.js";
import { explain, t } from "../words/words.js";
import { $, write } from "./dom.js";

export function drawWaiting() {
  write($("waiting-text"), trouble() || t("connecting"));
  write($("waiting-help"), t(`help.${state.entering?.trouble}`));
}

/** @param {string} screen */
export function drawToast(screen) {
  const news = typeof state.toast === "string" ? t(state.toast) : explain(state.toast);
  write($("toast"), news || (screen === "waiting" ? "" : trouble()));
}

function trouble() {
  const client = state.entering ?? state.client;
  if (!client?.trouble) return "";
  return t(`trouble.${client.trouble}`) || t(client.room ? "reconnecting" : "connecting");
}
