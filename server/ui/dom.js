// Whatever comes from a page or an agent is set as text, never as markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [kind] @returns {T}
 */
export function $(id, kind) {
  const el = document.getElementById(id);
  if (!(el instanceof (kind ?? HTMLElement))) throw new Error(`#${id} is missing`);
  return /** @type {T} */ (el);
}

/** @param {string} id */
export const button = (id) => $(id, HTMLButtonElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Partial<HTMLElementTagNameMap[K]>} properties @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const el = Object.assign(document.createElement(tag), properties);
  el.append(...children);
  return el;
}

/** Text that is set again would lose its selection, and be read out again. @param {Element} el @param {string} text */
export function write(el, text) {
  if (el.textContent !== text) el.textContent = text;
}

/**
 * Keeps a list's items in step with data. Those that stay are not made anew, so focus and clicks survive.
 * @template T
 * @param {HTMLElement} list @param {T[]} all @param {(one: T) => string} keyOf
 * @param {(one: T) => HTMLLIElement} create @param {(item: HTMLLIElement, one: T) => void} fill
 */
export function syncList(list, all, keyOf, create, fill) {
  const old = new Map([...list.querySelectorAll('li')].map((item) => [item.dataset.key, item]));
  for (const one of all) {
    const key = keyOf(one);
    const item = old.get(key) ?? list.appendChild(create(one));
    item.dataset.key = key;
    old.delete(key);
    fill(item, one);
  }
  for (const item of old.values()) item.remove();
}

export const touchScreen = matchMedia('(pointer: coarse)');
