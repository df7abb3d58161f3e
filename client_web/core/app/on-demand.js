// A part of the page that is loaded only once it is called for, and tried until it comes.

import { redraw, state } from "../state.js";
import { make } from "../ui/dom.js";
import { reload } from "./effects.js";

const FOLDER = new URL("../../", import.meta.url);
const RETRY_MS = 1500;

/** @type {Map<string, Promise<unknown>>} By path, since parts share some. */
const styles = new Map();

/** @template Module */
export class OnDemand {
  /** @type {Module?} */
  #part = null;
  /** @type {(Module & { styles?: string[] })?} The part, while its styles are still to come. */
  #module = null;
  #tries = 0;
  #url;

  /** @param {string} path A module's, from the page's folder. It may export `styles`, as more such. */
  constructor(path) {
    this.#url = new URL(path, FOLDER);
  }

  /** Null until it is here. The page is then drawn again. */
  get() {
    if (!this.#tries) this.#load();
    return this.#part;
  }

  async #load() {
    // Browsers remember a failed import, so each new try needs an address of its own.
    if (this.#tries++) this.#url.search = `try=${this.#tries}`;
    try {
      this.#module ??= await import(this.#url.href);
      await Promise.all((this.#module?.styles ?? []).map(addStyle));
      this.#part = this.#module;
      redraw();
    } catch {
      if (this.#tries > 1) await reloadIfHarmless();
      setTimeout(() => this.#load(), RETRY_MS * Math.min(this.#tries, 5));
    }
  }
}

/** @param {string} path */
function addStyle(path) {
  if (styles.has(path)) return styles.get(path);
  const link = make("link", { rel: "stylesheet", href: new URL(path, FOLDER).href });
  const loaded = new Promise((onload, onerror) => {
    document.head.append(Object.assign(link, { onload, onerror }));
  }).catch((error) => {
    link.remove();
    styles.delete(path);
    throw error;
  });
  styles.set(path, loaded);
  return loaded;
}

/**
 * Only a reload helps if what failed was one of the part's own imports, or if an upgrade of the
 * server has moved its files.
 */
async function reloadIfHarmless() {
  const reachable = (await fetch("healthz").catch(() => null))?.ok;
  if (reachable && !state.client?.underway) reload();
}
