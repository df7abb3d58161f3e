// The dialog behind a racer's name: renaming, and for the host removing and handing over.

import * as actions from "./actions.js";
import { seatView } from "./views/seat.js";
import "./words.js";

export const styles = [new URL("style.css", import.meta.url)];

export const draw = seatView(actions);
