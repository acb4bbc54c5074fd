// The page's use of navigator.clipboard, for world/clipboard.js.

import { apply, onSignal, signal, wrap } from './natives.js';

const { Promise: NativePromise, DOMException: Refusal } = window;
const nativeThen = NativePromise.prototype.then;
const clipboardMethods = Reflect.get(window, 'Clipboard')?.prototype;

/** @param {string} step @returns {boolean} whether sessions share the clipboard */
const tellClipboard = (step) => !signal('-clipboard', step);

for (const name of ['write', 'writeText']) {
  wrap(clipboardMethods, name, (native, self, args) => {
    const shared = tellClipboard('try');
    if (typeof args[0] === 'string') signal('-copied', args[0]);
    const writing = apply(native, self, args);
    if (!shared) return writing;
    return apply(nativeThen, writing, [() => void tellClipboard('wrote'), (/** @type {unknown} */ error) => {
      tellClipboard('failed');
      throw error;
    }]);
  });
}

/** Those who wait for an answer, by the number of their question. @type {Record<number, (may: boolean) => void>} */
const readers = Object.create(null);
let readsAsked = 0;
let readsAnswered = 0;
onSignal('-may-read', (event) => {
  readers[readsAnswered]?.(event.detail);
  delete readers[readsAnswered++];
});

/** Goes on once Go has allowed the read. @param {() => unknown} next */
function ifMayRead(next) {
  if (!tellClipboard('ask')) return next();
  return new NativePromise((resolve, reject) => {
    readers[readsAsked++] = (may) => (may ? resolve(next()) : reject(new Refusal('Another session wrote to the clipboard last.', 'NotAllowedError')));
  });
}

for (const name of ['read', 'readText']) {
  // It asks again afterwards, as another session may have written meanwhile.
  wrap(clipboardMethods, name, (native, self, args) => ifMayRead(() => apply(nativeThen, apply(native, self, args), [(/** @type {unknown} */ held) => ifMayRead(() => held)])));
}

// In a person's own browser the clipboard is theirs.
const clipboardClosed = () => !signal('-clipboard-closed', '');
for (const name of ['write', 'writeText', 'read', 'readText']) {
  wrap(clipboardMethods, name, (native, self, args) => (clipboardClosed()
    ? new NativePromise((_, reject) => reject(new Refusal('The clipboard is not available.', 'NotAllowedError')))
    : apply(native, self, args)));
}
wrap(Document.prototype, 'execCommand', (native, self, args) => (/^(copy|cut)$/i.test(args[0]) && clipboardClosed() ? false : apply(native, self, args)));
