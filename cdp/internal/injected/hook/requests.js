// Follows requests, file reads and database transactions.

import { BACKGROUND, causes, linger } from './causes.js';
import { Trace, addEventListener, apply, on, rawTimeout, wrap } from './natives.js';
import { LOOP_ALLOWANCE, abandon, begin, cancel, finish } from './work.js';
/** @import { Work } from './work.js' */

const { then } = Promise.prototype;

/** @param {string | null} type */
const endless = (type) => /event-stream|x-mixed-replace/.test(type ?? '');

/** @param {Promise<any>} promise @param {Work | undefined} work */
export function follow(promise, work) {
  return apply(then, promise, [
    (/** @type {any} */ value) => {
      const by = finish(work);
      linger(value instanceof Response && endless(value.headers.get('content-type')) ? BACKGROUND : by);
      return value;
    },
    (/** @type {unknown} */ error) => {
      linger(finish(work));
      throw error;
    },
  ]);
}

/** @param {unknown} method @param {unknown} url */
function beginRequest(method, url) {
  const label = `${`${method ?? 'GET'}`.toUpperCase()} ${url}`;
  return begin('request', label, () => [label.split('?')[0]]);
}

/** The network log knows a beacon by this name in its stack. @param {Function} native @param {unknown} self @param {unknown[]} args */
const keepaliveFetch = (native, self, args) => apply(native, self, args);
wrap(window, 'fetch', (native, self, args) => {
  const request = args[0] instanceof Request ? args[0] : undefined;
  const beacon = args[1]?.keepalive ?? request?.keepalive;
  const promise = beacon ? keepaliveFetch(native, self, args) : apply(native, self, args);
  return follow(promise, beacon ? undefined : beginRequest(args[1]?.method ?? request?.method, request?.url ?? args[0]));
});
for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
  wrap(Response.prototype, name, (native, self, args) =>
    follow(apply(native, self, args), self instanceof Response ? begin('request', `the body of ${self.url}`, () => []) : undefined));
  wrap(Blob.prototype, name, (native, self, args) => follow(apply(native, self, args), begin('request', 'a file read', () => [])));
}
// Nothing tells a streamed reply from an endless stream, so reads count as a loop.
wrap(ReadableStreamDefaultReader.prototype, 'read', (native, self, args) => {
  const promise = apply(native, self, args);
  const work = begin('task', 'a streamed response', () => [self]);
  if (work) rawTimeout(() => abandon(work), LOOP_ALLOWANCE);
  return follow(promise, work);
});

/** @param {EventTarget} target @param {string[]} endEvents @param {Work | undefined} work */
export function followEvents(target, endEvents, work) {
  causes.set(target, work?.cause ?? BACKGROUND);
  for (const type of endEvents) apply(addEventListener, target, [type, () => finish(work), { once: true }]);
}

/** @type {WeakMap<object, unknown[]>} */
const opened = new WeakMap();
wrap(XMLHttpRequest.prototype, 'open', (native, self, args) => {
  const result = apply(native, self, args);
  opened.set(self, args);
  return result;
});
wrap(XMLHttpRequest.prototype, 'send', (native, self, args) => {
  const result = apply(native, self, args);
  if (self.readyState === XMLHttpRequest.DONE) return result;
  const request = opened.get(self) ?? [];
  const work = beginRequest(request[0], request[1]);
  followEvents(self, ['loadend'], work);
  on(self, 'progress', () => {
    if (!endless(self.getResponseHeader('content-type'))) return;
    causes.set(self, BACKGROUND);
    cancel(work);
  });
  return result;
});
for (const name of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
  wrap(FileReader.prototype, name, (native, self, args) => {
    apply(native, self, args);
    followEvents(self, ['loadend'], begin('request', 'a file read', () => []));
  });
}
wrap(IDBDatabase.prototype, 'transaction', (native, self, args) => {
  const transaction = apply(native, self, args);
  followEvents(transaction, ['complete', 'abort'], begin('task', 'a database transaction', () => [new Trace().stack]));
  return transaction;
});
