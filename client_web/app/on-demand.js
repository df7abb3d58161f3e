// A part of the page that is loaded only once it is called for.

import { redraw, state } from "../state.js";
import { make } from "../views/dom.js";
import { toast } from "./effects.js";

const RETRY_MS = 2000;
const JUST_RELOADED_MS = 30_000;

/** @template Part */
export class OnDemand {
  /** @type {Part?} */
  #part = null;
  #asked = false;
  #url;

  /** @param {string} path A module's, from the page's folder. It may export `styles`, as URLs. */
  constructor(path) {
    this.#url = new URL(`../${path}`, import.meta.url);
  }

  /** Null until it is here. The page is then drawn again. */
  get() {
    if (!this.#asked) this.#load();
    this.#asked = true;
    return this.#part;
  }

  async #load() {
    try {
      const part = await import(this.#url.href);
      await Promise.all((part.styles ?? []).map(addStyle));
      this.#part = part;
      redraw();
    } catch {
      const [arrival] = performance.getEntriesByType("navigation");
      const reloaded = Reflect.get(arrival, "type") === "reload";
      if (reloaded && performance.now() < JUST_RELOADED_MS) toast("error");
      else setTimeout(reloadBetweenRaces, RETRY_MS);
    }
  }
}

/** @param {URL} url */
const addStyle = ({ href }) =>
  new Promise((onload, onerror) => {
    document.head.append(make("link", { rel: "stylesheet", href, onload, onerror }));
  });

/**
 * Only a reload is sure to help: browsers remember a failed import, and an upgrade of the server
 * moves its files. The seat survives it.
 */
async function reloadBetweenRaces() {
  const reachable = !state.client?.underway && (await fetch("healthz").catch(() => null))?.ok;
  if (reachable && !state.client?.underway) location.reload();
  else setTimeout(reloadBetweenRaces, RETRY_MS);
}
