// The page's words, in the racer's language.

import { preferences } from "./storage.js";
import { en } from "./words/en.js";
import { zh } from "./words/zh.js";

/** @type {Record<string, Record<string, string>>} */
export const dictionaries = { en, zh };

/** @type {(key: string, values?: Record<string, string | number>) => string} */
export function t(key, values = {}) {
  const text = dictionaries[preferences.language]?.[key] ?? dictionaries.en[key] ?? "";
  return text.replace(/{(\w+)}/g, (_, name) => String(values[name] ?? "") || "–");
}

/** @param {import("./protocol.js").Refusal | null} refusal */
export function explain(refusal) {
  if (!refusal) return "";
  return t(`reason.${refusal.reason}`, refusal.args) || t(`error.${refusal.code}`) || t("error");
}

/** Fills in every element that names a word. */
export function translate() {
  document.documentElement.lang = preferences.language === "zh" ? "zh-Hans" : "en";
  document.title = t("title");
  for (const element of document.querySelectorAll("[data-t]")) {
    element.textContent = t(element.getAttribute("data-t") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const label = t(element.getAttribute("data-label") ?? "");
    element.setAttribute(element.tagName === "IMG" ? "alt" : "aria-label", label);
  }
}

/**
 * Like a stopwatch, it cuts and never rounds up: "7.25", or "1:07.25".
 * @type {(ms: number, decimals?: number) => string}
 */
export function clock(ms, decimals = 2) {
  const whole = Math.floor(ms / 1000);
  const seconds = whole < 60 ? whole : `${Math.floor(whole / 60)}:${`0${whole % 60}`.slice(-2)}`;
  return `${seconds}.${`00${Math.floor(ms % 1000)}`.slice(-3).slice(0, decimals)}`;
}

/** @param {string} size */
export const sizeText = (size) => size.replace("x", "×");
