// The little that the views need of the DOM. People's text only ever goes in as text.

import { t } from "../../words/words.js";

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ ($(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Adds fixed markup to a parent, and gives the last element of it.
 * @type {(parent: Element, markup: string) => HTMLElement}
 */
export function mount(parent, markup) {
  parent.insertAdjacentHTML("beforeend", markup);
  translate(parent);
  return /** @type {HTMLElement} */ (parent.lastElementChild);
}

/** @param {Element} root Each `data-t` in it names the word for its text, and `data-label` a label. */
export function translate(root) {
  for (const element of root.querySelectorAll("[data-t]")) {
    write(element, t(element.getAttribute("data-t") ?? ""));
  }
  for (const element of root.querySelectorAll("[data-label]")) {
    const label = t(element.getAttribute("data-label") ?? "");
    element.setAttribute(element.tagName === "IMG" ? "alt" : "aria-label", label);
  }
}

/**
 * Leaves equal text alone, which spares the layout and keeps live regions from repeating it.
 * @type {(element: Element, text: string | number) => boolean} Whether the text changed.
 */
export function write(element, text) {
  const changed = element.textContent !== String(text);
  if (changed) element.textContent = String(text);
  return changed;
}

/**
 * Leaves an equal value alone, which keeps the caret in its place.
 * @type {(input: HTMLInputElement, value: string | number) => void}
 */
export function fill(input, value) {
  if (input.value !== String(value)) input.value = String(value);
}

/** @type {(form: HTMLElement, action: () => void) => void} */
export function onSubmit(form, action) {
  form.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  // The Enter that picks a pinyin candidate must not submit. Safari sends it as key 229.
  form.onkeydown = (event) => {
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && composing) event.preventDefault();
  };
}

/** @type {(dialog: HTMLDialogElement, close?: () => void) => void} */
export function closeOnTapOutside(dialog, close = () => dialog.close()) {
  dialog.onclick = ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) close();
  };
}

/**
 * Keeps a parent's children in step with a list, so that rows keep their focus and pixels.
 * @template {{ key: string | number }} Item
 */
export class Rows {
  /** @type {Map<string | number, { element: HTMLElement, draw: (item: Item) => void }>} */
  #rows = new Map();

  /**
   * @param {HTMLElement} parent
   * @param {() => { element: HTMLElement, draw: (item: Item) => void }} create
   */
  constructor(parent, create) {
    this.parent = parent;
    this.create = create;
  }

  /**
   * @param {Item[]} items
   * @returns {boolean} Whether any row was taken out.
   */
  draw(items) {
    const old = this.#rows;
    this.#rows = new Map(items.map(({ key }) => [key, old.get(key) ?? this.create()]));
    const gone = [...old].filter(([key]) => !this.#rows.has(key));
    for (const [, row] of gone) row.element.remove();
    let next = this.parent.firstElementChild;
    [...this.#rows.values()].forEach((row, index) => {
      if (row.element === next) next = next.nextElementSibling;
      else this.parent.insertBefore(row.element, next);
      row.draw(items[index]);
    });
    return gone.length > 0;
  }
}
