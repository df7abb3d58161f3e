// The racer's own options: language, theme, sound, colours and controls.

import { $, onSubmit, write } from "../dom.js";
import { redraw } from "../state.js";
import { prefer, preferences } from "../storage.js";
import { t, translate } from "../words.js";

const dialog = /** @type {HTMLDialogElement} */ ($("options"));
const controls = /** @type {NodeListOf<HTMLInputElement>} */ (dialog.querySelectorAll("[name]"));
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

/** @param {HTMLInputElement} control */
const property = (control) => (control.type === "checkbox" ? "checked" : "value");

export function applyPreferences() {
  const { theme, muted } = preferences;
  const automatic = darkSystem.matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme === "auto" ? automatic : theme;
  $("mute").setAttribute("aria-pressed", String(muted));
  write($("language"), t("otherLanguage"));
  for (const control of controls) {
    Reflect.set(control, property(control), Reflect.get(preferences, control.name));
  }
  translate();
  redraw();
}

/** @param {Partial<typeof preferences>} changes */
function choose(changes) {
  prefer(changes);
  applyPreferences();
}

for (const control of controls) {
  control.onchange = () => choose({ [control.name]: control[property(control)] });
}
darkSystem.onchange = applyPreferences;
$("mute").onclick = () => choose({ muted: !preferences.muted });
$("language").onclick = () => choose({ language: preferences.language === "zh" ? "en" : "zh" });
$("open-options").onclick = () => dialog.showModal();
onSubmit($("preferences"), () => dialog.close());
