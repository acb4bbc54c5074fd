// The hook runs in the page's own world, the only place from which timers and
// requests can be traced to their cause. It adds no global, and its wrappers read
// as native code. The isolated world talks to it through events on `performance`,
// the one shared event target that document.open() does not reset.

// Taken before the page, or the hook itself, can replace them.
export const apply = Reflect.apply;
export const addEventListener = EventTarget.prototype.addEventListener;
export const sourceOf = Function.prototype.toString;
export const rawTimeout = setTimeout;
export const postMessage = MessagePort.prototype.postMessage;
export const Trace = Error;
export const now = performance.now.bind(performance);
const { dispatchEvent } = EventTarget.prototype;
const { CustomEvent: Signal, MouseEvent: Pointer, performance: bus } = window;

/** @param {EventTarget} target @param {string} type @param {(e: any) => void} listener */
export const on = (target, type, listener) => apply(addEventListener, target, [type, listener, true]);
/** @param {string} suffix @param {string} [detail] @returns {boolean} false when a listener objected */
export const signal = (suffix, detail) => apply(dispatchEvent, bus, [new Signal(CHANNEL + suffix, { detail, cancelable: true })]);
/** @param {string} suffix @param {any} element @param {boolean} [flag] */
export const report = (suffix, element, flag) => apply(dispatchEvent, bus, [new Pointer(CHANNEL + suffix, { relatedTarget: element, detail: flag ? 1 : 0 })]);
/** Listens to the isolated world. @param {string} suffix @param {(e: any) => void} listener */
export const onSignal = (suffix, listener) => on(bus, CHANNEL + suffix, listener);

/** @typedef {(native: Function, self: any, args: any[]) => any} Wrapper */

/** @type {WeakMap<object, Function>} */
export const natives = new WeakMap();
/** @param {any} owner @param {string} name @param {Wrapper} call */
export function wrap(owner, name, call) {
  const native = owner?.[name];
  if (typeof native !== 'function') return;
  owner[name] = new Proxy(native, { apply: call });
  natives.set(owner[name], native);
}
wrap(Function.prototype, 'toString', (native, self, args) => apply(native, natives.get(self) ?? self, args));

/** @param {object} owner @param {string} name @param {'get' | 'set'} half @param {Wrapper} call */
export function wrapAccessor(owner, name, half, call) {
  const property = Object.getOwnPropertyDescriptor(owner, name);
  wrap(property, half, call);
  if (property) Object.defineProperty(owner, name, property);
}

/** @param {(self: any, args: any[]) => void} note @returns {Wrapper} */
export const afterwards = (note) => (native, self, args) => {
  const result = apply(native, self, args);
  note(self, args);
  return result;
};
