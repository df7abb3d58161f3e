// Replays, scores and ghosts are loaded only once something needs them.

import { redraw, toast } from "./state.js";

/** @type {typeof import("./after/index.js") | null} */
let loaded = null;
let asked = false;

/** Null until they are here. The page is then drawn again. */
export function after() {
  if (!asked) load();
  return loaded;
}

async function load() {
  asked = true;
  try {
    const parts = await import("./after/index.js");
    await parts.styled;
    loaded = parts;
    redraw();
  } catch {
    // After an upgrade this release's files are gone. A reload gets the new ones, and resumes.
    const own = await fetch(import.meta.url, { cache: "no-store" }).catch(() => null);
    if (own?.status === 404) location.reload();
    else toast("error");
  }
}
