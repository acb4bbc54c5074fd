// Follows timers, animation frames and scheduled tasks.

import { BACKGROUND, linger } from './causes.js';
import { Trace, apply, sourceOf, wrap } from './natives.js';
import { siteOf } from './outcomes.js';
import { follow } from './requests.js';
import { begin, cancel, finish } from './work.js';
/** @import { Work } from './work.js' */

const WRITES = /\.(inner(HTML|Text)|textContent|hidden|display|value|href|location) ?\+?=[^=]|\.(append(Child)?|prepend|insertAdjacent\w+|replace(Children|With)|showModal|render\w*)\(/;
const SHOWING_CALL = /(?<![.\w$])(fetch|render|show|display|draw|reveal|update|refresh|load|search|filter|fill|finish|done|set(?!Timeout|Interval)[A-Z])\w*\(/;

/**
 * Whether a callback looks as if it will change the page: it writes to it, calls
 * something named for that, or is a promise's resolver, which the page awaits.
 * @param {Function} callback
 */
function acts(callback) {
  const source = apply(sourceOf, callback, []).slice(0, 500);
  return source === 'function () { [native code] }' ? !callback.name : WRITES.test(source) || SHOWING_CALL.test(`${callback.name}( ${source}`);
}

/** @param {Function} callback @param {number} delay @param {Work['kind']} [kind] */
function beginTimer(callback, delay, kind = delay ? 'timer' : 'task') {
  const work = begin(kind, delay ? `a ${delay} ms timer` : 'a callback', () => [callback, new Trace().stack], delay);
  if (work?.keys.length && delay) {
    work.sites = [siteOf(`${delay} ${work.keys[1]}`)];
    work.acts = acts(callback);
  }
  return work;
}

/** @param {string} start @param {string} stop @param {(args: any[]) => number} delayOf @param {Work['kind']} [kind] */
function wrapTimer(start, stop, delayOf, kind) {
  /** @type {Map<unknown, Work>} */
  const timers = new Map();
  wrap(window, start, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const work = beginTimer(callback, delayOf(args), kind);
    /** @this {unknown} @param {unknown[]} rest */
    args[0] = function (...rest) {
      timers.delete(id);
      linger(finish(work));
      return apply(callback, this, rest);
    };
    const id = apply(native, self, args);
    if (work) timers.set(id, work);
    return id;
  });
  for (const name of stop.split(' ')) {
    wrap(window, name, (native, self, args) => {
      cancel(timers.get(args[0]));
      timers.delete(args[0]);
      return apply(native, self, args);
    });
  }
}
wrapTimer('setTimeout', 'clearTimeout clearInterval', (args) => (args[1] > 0 ? +args[1] : 0));
wrapTimer('requestAnimationFrame', 'cancelAnimationFrame', () => 0, 'frame');
wrapTimer('requestIdleCallback', 'cancelIdleCallback', () => 0, 'idle');

wrap(window, 'setInterval', (native, self, args) => {
  const callback = args[0];
  if (typeof callback === 'function') {
    /** @this {unknown} @param {unknown[]} rest */
    args[0] = function (...rest) {
      linger(BACKGROUND);
      return apply(callback, this, rest);
    };
  }
  return apply(native, self, args);
});

wrap(Reflect.get(window, 'Scheduler')?.prototype, 'postTask', (native, self, args) =>
  follow(apply(native, self, args), typeof args[0] !== 'function' ? undefined : beginTimer(args[0], +(args[1]?.delay ?? 0))));
