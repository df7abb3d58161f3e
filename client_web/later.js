// Replays, scores and ghosts are loaded only once a race or a link calls for them.

import { redraw, state, toast } from "./state.js";

const RETRY_MS = 2000;
const YOUNG_MS = 30_000;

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
    const [arrival] = performance.getEntriesByType("navigation");
    const justReloaded = Reflect.get(arrival, "type") === "reload" && performance.now() < YOUNG_MS;
    if (justReloaded) toast("error");
    else setTimeout(reloadWhenIdle, RETRY_MS);
  }
}

/** Browsers remember a failed import, and an upgrade removes the files. A reload resumes. */
async function reloadWhenIdle() {
  const idle = () => !["countdown", "racing"].includes(state.visit?.room?.phase ?? "");
  const reachable = idle() && (await fetch("healthz").catch(() => null))?.ok;
  if (reachable && idle()) location.reload();
  else setTimeout(reloadWhenIdle, RETRY_MS);
}
