// What comes after a race. The first load has none of this.

import { make } from "../dom.js";
import "./words.js";

export { drawAftermath } from "./aftermath.js";
export { drawChallenge } from "./challenge.js";
export { withGhosts } from "./ghosts.js";
export { drawReplay } from "./replay.js";

export const styled = new Promise((onload, onerror) => {
  const href = new URL("after.css", import.meta.url).href;
  document.head.append(make("link", { rel: "stylesheet", href, onload, onerror }));
});
