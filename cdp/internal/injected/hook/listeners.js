// Reports which elements listen for a press themselves.

import { addEventListener, afterwards, apply, report, wrap, wrapAccessor } from './natives.js';

/** @typedef {{type: unknown, callback: unknown, capture: boolean}} Listener */
/** @type {WeakMap<Element, Listener[]>} */
const listeners = new WeakMap();
/** @type {unknown[]} */
const PRESSES = PRESS_EVENTS;
/** @param {Listener[]} list */
const takesPresses = (list) => list.length < DELEGATE_LISTENERS && list.some(({ type }) => PRESSES.includes(type));

/** @param {Element} el @param {Listener} listener @param {boolean} present @returns {boolean} whether that is news */
function setListener(el, listener, present) {
  const before = listeners.get(el) ?? [];
  const others = before.filter(({ type, callback, capture }) => type !== listener.type || callback !== listener.callback || capture !== listener.capture);
  // A framework's root is known by its first listeners, and the rest need not be kept.
  if (present === others.length < before.length || before.length >= 2 * DELEGATE_LISTENERS) return false;
  const now = present ? [...others, listener] : others;
  listeners.set(el, now);
  if (takesPresses(now) !== takesPresses(before)) report('-listens', el, takesPresses(now));
  return true;
}

/** @param {any[]} args @returns {Listener} */
const listenerOf = ([type, callback, options]) => ({ type, callback, capture: !!(typeof options === 'object' ? options?.capture : options) });

wrap(EventTarget.prototype, 'addEventListener', afterwards((el, args) => {
  if (!(el instanceof Element) || !args[1] || args[2]?.signal?.aborted) return;
  const listener = listenerOf(args);
  if (!setListener(el, listener, true)) return;
  const forget = () => listeners.get(el)?.includes(listener) && setListener(el, listener, false);
  if (args[2]?.once) apply(addEventListener, el, [args[0], forget, { once: true, capture: listener.capture, passive: true }]);
  if (args[2]?.signal) apply(addEventListener, args[2].signal, ['abort', forget, { once: true }]);
}));
wrap(EventTarget.prototype, 'removeEventListener', afterwards((el, args) => listeners.has(el) && setListener(el, listenerOf(args), false)));
for (const { prototype } of [HTMLElement, SVGElement]) {
  for (const type of PRESS_EVENTS) {
    wrapAccessor(prototype, `on${type}`, 'set', afterwards((el, [handler]) => setListener(el, { type, callback: 'handler', capture: false }, typeof handler === 'function')));
  }
}
