// What only a room's host sees.

import * as actions from "../app/actions.js";
import { settingsView } from "./views/settings.js";
import "./words.js";

export { showRefusedField } from "./views/settings.js";

export const styles = [new URL("style.css", import.meta.url)];

export const draw = settingsView(actions);
