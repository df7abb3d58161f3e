// The racer's own options: language, theme, sound, colours and controls.

import { redraw, state } from "../state.js";
import { t } from "../words/words.js";
import { $, onSubmit, write } from "./dom.js";

/** @param {HTMLInputElement} control */
const property = (control) => (control.type === "checkbox" ? "checked" : "value");

/** @param {typeof import("../app/actions.js")} actions */
export function optionsView({ prefer }) {
  const { preferences } = state;
  const dialog = /** @type {HTMLDialogElement} */ ($("options"));
  const controls = /** @type {NodeListOf<HTMLInputElement>} */ (dialog.querySelectorAll("[name]"));
  const darkSystem = matchMedia("(prefers-color-scheme: dark)");
  for (const control of controls) {
    control.onchange = () => prefer({ [control.name]: control[property(control)] });
  }
  darkSystem.onchange = redraw;
  $("mute").onclick = () => prefer({ muted: !preferences.muted });
  $("language").onclick = () => prefer({ language: preferences.language === "zh" ? "en" : "zh" });
  $("open-options").onclick = () => dialog.showModal();
  onSubmit($("preferences"), () => dialog.close());

  let drawn = "";
  return () => {
    const wanted = JSON.stringify([preferences, darkSystem.matches, t("languageTag")]);
    if (wanted === drawn) return;
    drawn = wanted;
    const { theme, muted } = preferences;
    const automatic = darkSystem.matches ? "dark" : "light";
    document.documentElement.dataset.theme = theme === "auto" ? automatic : theme;
    $("mute").setAttribute("aria-pressed", String(muted));
    for (const control of controls) {
      Reflect.set(control, property(control), Reflect.get(preferences, control.name));
    }
    translate();
  };
}

/** Fills in every element that names a word. */
function translate() {
  document.documentElement.lang = t("languageTag");
  document.title = t("title");
  for (const element of document.querySelectorAll("[data-t]")) {
    write(element, t(element.getAttribute("data-t") ?? ""));
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const label = t(element.getAttribute("data-label") ?? "");
    element.setAttribute(element.tagName === "IMG" ? "alt" : "aria-label", label);
  }
}
