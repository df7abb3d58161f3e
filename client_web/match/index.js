// A match between its rounds: the table of points, and at the end the podium.

import * as actions from "../app/actions.js";
import { matchView } from "./views/match.js";
import "./words.js";

export const styles = [new URL("style.css", import.meta.url)];

export const draw = matchView(actions);
