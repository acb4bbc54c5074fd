// Follows messages to sockets, workers and ports.

import { BACKGROUND, cause, causes, direct, setPortCause } from './causes.js';
import { Trace, apply, natives, now, on, postMessage, wrap } from './natives.js';
import { outcomes, sequel, siteOf } from './outcomes.js';
import { followEvents } from './requests.js';
import { abandon, begin, finish } from './work.js';
/** @import { Work } from './work.js' */

const { construct } = Reflect;

// Nothing ties an answer to a message, so all that a socket or a worker says
// next counts as one, until the isolated world has heard enough.
/** @type {Map<EventTarget, Work>} */
export const exchanges = new Map();

/** @param {Event} event */
function hear({ target }) {
  const work = target && exchanges.get(target);
  if (!work) return;
  work.lastHeard = now();
  work.firstHeard ??= work.lastHeard;
  for (const site of work.sites) outcomes.set(~site, true);
}

/** @param {EventTarget} target @param {string} label @param {boolean} asked false for a socket that is only opened */
function beginExchange(target, label, asked) {
  if (cause().action !== direct.action) return;
  const work = exchanges.get(target) ?? begin('exchange', label, () => []);
  if (!work) return;
  if (asked) {
    Object.assign(work, { asked: now(), firstHeard: undefined, lastHeard: undefined });
    if (work.sites.length < 8) work.sites.push(siteOf(`${new Trace().stack}`));
    for (const site of work.sites) if (!outcomes.has(~site)) outcomes.set(~site, false);
  }
  exchanges.set(target, work);
  causes.set(target, { ...sequel(work), answering: true });
  on(target, 'message', hear);
}

/** @param {EventTarget} target */
export function endExchange(target) {
  const work = exchanges.get(target);
  if (!work) return;
  exchanges.delete(target);
  abandon(work);
  if (work.asked) causes.set(target, sequel(work));
  else causes.delete(target);
}

const Socket = WebSocket;
window.WebSocket = Socket.prototype.constructor = new Proxy(Socket, {
  construct(native, args, kind) {
    const socket = construct(native, args, kind);
    followEvents(socket, ['open', 'close'], begin('request', `the connection to ${socket.url}`, () => [socket.url.split('?')[0]]));
    beginExchange(socket, `an answer from ${socket.url}`, false);
    on(socket, 'close', () => endExchange(socket));
    return socket;
  },
});
natives.set(WebSocket, Socket);
wrap(Socket.prototype, 'send', (native, self, args) => {
  apply(native, self, args);
  if (self.readyState === Socket.OPEN) beginExchange(self, `an answer from ${self.url}`, true);
});
wrap(Worker.prototype, 'postMessage', (native, self, args) => {
  apply(native, self, args);
  beginExchange(self, 'an answer from a worker', true);
});

// Frameworks yield between slices of rendering by posting to themselves. A
// message of ours, posted after theirs, arrives after it.
const echo = new MessageChannel();
/** @type {Work[]} */
const echoes = [];
echo.port1.onmessage = () => finish(echoes.shift());
wrap(MessagePort.prototype, 'postMessage', (native, self, args) => {
  apply(native, self, args);
  // They post nothing worth reading; an object is meant for another thread.
  if (args[0] && typeof args[0] === 'object') beginExchange(self, 'an answer from a worker', true);
  const work = begin('task', 'rendering', () => [self]);
  setPortCause(work?.cause ?? BACKGROUND);
  if (!work) return;
  echoes.push(work);
  apply(postMessage, echo.port2, [0]);
});
