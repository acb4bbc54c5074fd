// Walks and measures the DOM as it is rendered, through shadow roots and slots.

/** Closed shadow roots by host, as handed over through the protocol. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

export const NATIVE_CONTROL = 'a[href],button,input,select,textarea,summary';
export const CONTROL = NATIVE_CONTROL + ',[contenteditable]:not([contenteditable=false]),' +
  'button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem'
    .split(' ').map((role) => `[role=${role}]`).join(',');

/** @type {ProxyHandler<HTMLFormElement>} */
const FORM_MEMBERS = {
  get(form, key) {
    const value = Reflect.get(HTMLFormElement.prototype, key, form);
    return typeof value === 'function' ? value.bind(form) : value;
  },
};

/**
 * The node's own members. A form's fields shadow them by name, even in this
 * world: form.parentNode may be an input.
 * @template {Node} T @param {T} node @returns {T}
 */
export const members = (node) => (node instanceof HTMLFormElement ? /** @type {any} */ (new Proxy(node, FORM_MEMBERS)) : node);

/** @param {Element} el */
export const shadowOf = (el) => (el.shadowRoot && members(el).shadowRoot) ?? closedRoots.get(el);

/** The parent in the tree as it is rendered. @param {Node} node @returns {Element | null} */
export function flatParent(node) {
  const up = members(node).parentNode;
  if (up instanceof ShadowRoot) return up.host;
  if (!(up instanceof Element)) return null;
  const root = shadowOf(up);
  if (!root) return up;
  return /** @type {Element} */ (members(node)).assignedSlot ??
    [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) ?? up;
}

/** @param {Element} el @returns {Iterable<Node>} */
export function flatChildren(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(el) ?? members(el)).childNodes;
}

/** The node, if it is an element, and then its ancestors. @param {Node | null} node */
export function* lineage(node) {
  for (let el = node instanceof Element ? node : node && flatParent(node); el; el = flatParent(el)) yield el;
}

/** @param {Node | null} node @param {(el: Element) => unknown} test */
export function nearest(node, test) {
  for (const el of lineage(node)) if (test(el)) return el;
  return null;
}

/** @param {Node} outer @param {Node | null} inner */
export const encloses = (outer, inner) => outer === inner || outer === document || !!nearest(inner, (el) => el === outer);

/** The scope and every shadow root within it. @param {Document | Element | ShadowRoot} scope @returns {Generator<Document | Element | ShadowRoot>} */
export function* scopesIn(scope) {
  yield scope;
  const all = members(scope).querySelectorAll('*');
  // A list's iterator would take most of the time.
  for (let i = scope instanceof Element ? -1 : 0, { length } = all; i < length; i++) {
    const root = shadowOf(i < 0 ? /** @type {Element} */ (scope) : all[i]);
    if (root) yield* scopesIn(root);
  }
}

/** @param {Document | Element} scope @param {string} css */
export const deepQuery = (scope, css) => [...scopesIn(scope)].flatMap((s) => [...s.querySelectorAll(css)]);

export function deepActive() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement);) el = inner;
  return el;
}

/** @param {number} x @param {number} y */
export function deepHit(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let inner; el && (inner = shadowOf(el)?.elementFromPoint(x, y)) && inner !== el && inner.getRootNode() === shadowOf(el);) el = inner;
  // Slotted text hits as its host, though it is drawn inside the slot.
  for (const node of el && shadowOf(el) ? el.childNodes : []) {
    if (node instanceof Text && rectsOfContents(node).some((r) => x >= r.left && x <= r.right && y >= r.top && y <= r.bottom)) return flatParent(node);
  }
  return el;
}

/** @param {Node} node */
export function rectsOfContents(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

/** The image that a part of an image map belongs to. @param {Element} el */
export function imageOf(el) {
  const map = el instanceof HTMLAreaElement && el.closest('map');
  return map ? [...document.images].find((img) => img.useMap === `#${map.name || map.id}` && img.checkVisibility({ visibilityProperty: true })) : undefined;
}

/** @param {HTMLAreaElement} area */
function boxesOfArea(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  let points = area.coords.trim().split(/[\s,;]+/).map(Number);
  if (!image || points.length < 3) return image ? [image] : [];
  if (/^circ/i.test(area.shape)) points = [-1, 1].flatMap((side) => [points[0] + side * points[2], points[1] + side * points[2]]);
  const [xs, ys] = [0, 1].map((axis) => points.filter((_, i) => i % 2 === axis));
  const left = Math.min(...xs), upper = Math.min(...ys);
  return [new DOMRect(image.x + left, image.y + upper, Math.max(...xs) - left, Math.max(...ys) - upper)];
}

/** @param {DOMRect} r */
const thickened = (r) => (!r.width === !r.height ? r : new DOMRect(r.x - 1, r.y - 1, r.width + 2, r.height + 2));

/** The boxes in which an element is drawn. @param {Element} el @returns {DOMRect[]} */
export function boxesOf(el) {
  if (el instanceof HTMLAreaElement) return boxesOfArea(el);
  // A level or upright line has a stroke, but no area.
  const rects = el instanceof SVGGeometryElement ? [...el.getClientRects()].map(thickened) : [...el.getClientRects()];
  const own = rects.filter((r) => r.width > 0 && r.height > 0);
  if (own.length) return own;
  // A wrapper of floating or positioned content has no box of its own.
  const style = getComputedStyle(el);
  if (style.display === 'none' || (style.display !== 'contents' && style.overflow !== 'visible')) return [];
  return [...flatChildren(el)].slice(0, 50).flatMap((c) => (c instanceof Element ? boxesOf(c) : rectsOfContents(c).filter((r) => r.width > 0)));
}

/** @param {string | null | undefined} text */
export const squash = (text) => `${text ?? ''}`.replace(/[\u200b\u00ad\ufeff]/g, '').replace(/\s+/g, ' ').trim();

/** @param {string | null | undefined} text */
export const hasWords = (text) => /[\p{L}\p{N}]/u.test(text ?? '');

/** Rendered text, shadow content included. @param {Node} node @param {(el: Element) => boolean} [skip] @param {(text: Text) => boolean} [skipText] @returns {string} */
export function shownText(node, skip, skipText) {
  if (node instanceof Text) return skipText?.(node) ? ' ' : node.data;
  if (!(node instanceof Element) || node instanceof HTMLTextAreaElement) return '';
  if (node instanceof HTMLBRElement) return '\n';
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none' || skip?.(node)) return '';
  let text = '';
  for (const child of renderedChildren(node)) if (visibility === 'visible' || child instanceof Element) text += shownText(child, skip, skipText);
  return display.startsWith('inline') || display === 'contents' ? text : `\n${text}\n`;
}

/** @param {Element} el @returns {Iterable<Node>} */
export function renderedChildren(el) {
  if (el instanceof HTMLDetailsElement && !el.open) return [...el.children].filter((c) => c.localName === 'summary').slice(0, 1);
  return el.localName === 'noscript' || el.localName === 'iframe' ? [] : flatChildren(el);
}

/** The elements that an ID list attribute names. @param {Element} el @param {string} attribute */
export function referenced(el, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  return squash(el.getAttribute(attribute)).split(' ').flatMap((id) => (id && root.getElementById?.(id)) || []);
}

/** @param {number} ms @returns {Promise<void>} */
const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @returns {Promise<void>} */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

// A frame that is off screen is not rendered, and gets no callbacks.
const THROTTLED_FRAME_MS = 100;

/** @returns {Promise<unknown>} */
export const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), after(THROTTLED_FRAME_MS)]);

/** Resolves once the next frame's observers have run too. */
export async function afterRender() {
  await nextFrame();
  await nextTask();
  await nextTask();
}
