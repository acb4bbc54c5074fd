// The part of the hook that reports what the page changes with no mutation
// record: shadow roots, style rules and listeners.

/** @typedef {(native: Function, self: any, args: any[]) => any} Wrapper */

/**
 * @param {(owner: any, name: string, call: Wrapper) => void} wrap
 * @param {(suffix: string, element: unknown, flag?: boolean) => void} report
 */
function reportUnrecorded(wrap, report) {
  const { apply } = Reflect;
  const { addEventListener } = EventTarget.prototype;

  /** @param {object} owner @param {string} name @param {'get' | 'set'} half @param {Wrapper} call */
  function wrapAccessor(owner, name, half, call) {
    const property = Object.getOwnPropertyDescriptor(owner, name);
    wrap(property, half, call);
    if (property) Object.defineProperty(owner, name, property);
  }

  /** @param {(self: any, args: any[]) => void} note @returns {Wrapper} */
  const afterwards = (note) => (native, self, args) => {
    const result = apply(native, self, args);
    note(self, args);
    return result;
  };

  // A closed root can be found only through the protocol, from its host.
  wrap(Element.prototype, 'attachShadow', afterwards((host) => report('-host', host)));

  /** @param {boolean} held the page has got hold of rules, which it can edit at any time */
  const editing = (held) => afterwards((sheet) => {
    let top = sheet;
    while (top?.parentStyleSheet) top = top.parentStyleSheet;
    report('-rules', top?.ownerNode, held);
  });
  for (const name of ['insertRule', 'deleteRule', 'addRule', 'removeRule', 'replace', 'replaceSync']) wrap(CSSStyleSheet.prototype, name, editing(false));
  for (const name of ['cssRules', 'rules']) wrapAccessor(CSSStyleSheet.prototype, name, 'get', editing(true));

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
}
