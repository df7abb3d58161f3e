// The little that the views need of the DOM. People's text only ever goes in as text.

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
 * Leaves equal text alone, which spares the layout and keeps live regions from repeating it.
 * @type {(element: Element, text: string | number) => void}
 */
export function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = String(text);
}

/** @type {(form: HTMLElement, action: () => void) => void} */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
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

  /** @param {Item[]} items */
  draw(items) {
    const old = this.#rows;
    this.#rows = new Map(items.map(({ key }) => [key, old.get(key) ?? this.create()]));
    for (const [key, row] of old) if (!this.#rows.has(key)) row.element.remove();
    let next = this.parent.firstElementChild;
    [...this.#rows.values()].forEach((row, index) => {
      if (row.element === next) next = next.nextElementSibling;
      else this.parent.insertBefore(row.element, next);
      row.draw(items[index]);
    });
  }
}
