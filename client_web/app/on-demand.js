// A part of the page that is loaded only once it is called for, and tried until it comes.

import { redraw, state } from "../state.js";
import { make } from "../views/dom.js";
import { reload } from "./effects.js";

const RETRY_MS = 1500;

/** @template Part */
export class OnDemand {
  /** @type {Part?} */
  #part = null;
  /** @type {(Part & { styles?: URL[] })?} The part, while its styles are still to come. */
  #module = null;
  #tries = 0;
  #url;

  /** @param {string} path A module's, from the page's folder. It may export `styles`, as URLs. */
  constructor(path) {
    this.#url = new URL(`../${path}`, import.meta.url);
  }

  /** Null unless it was asked for, and is here. */
  get loaded() {
    return this.#part;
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

/** @param {URL} url */
function addStyle({ href }) {
  const link = make("link", { rel: "stylesheet", href });
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(link, { onload, onerror }));
  }).catch((error) => {
    link.remove();
    throw error;
  });
}

/**
 * Only a reload helps if what failed was one of the part's own imports, or if an upgrade of the
 * server has moved its files.
 */
async function reloadIfHarmless() {
  const reachable = (await fetch("healthz").catch(() => null))?.ok;
  if (reachable && !state.client?.underway) reload();
}
