// Runs in the page's own world, the only place from which timers and requests
// can be traced to their cause. It adds no global, and its wrappers read as
// native code. The isolated world talks to it through events on `performance`,
// the one shared event target that document.open() does not reset.
(() => {
  const { apply } = Reflect;
  const { dispatchEvent, addEventListener } = EventTarget.prototype;
  const { setTimeout: rawTimeout, queueMicrotask: microtask, CustomEvent: Signal, Error: Trace, performance: bus } = window;
  const { then } = Promise.prototype;
  const { stringify } = JSON;
  const { postMessage } = MessagePort.prototype;
  const now = bus.now.bind(bus);
  const currentEvent = Object.getOwnPropertyDescriptor(window, 'event')?.get;

  /** @param {EventTarget} target @param {string} type @param {(e: any) => void} listener */
  const on = (target, type, listener) => apply(addEventListener, target, [type, listener, true]);
  /** @param {string} suffix @param {string} [detail] @returns {boolean} false when a listener objected */
  const signal = (suffix, detail) => apply(dispatchEvent, bus, [new Signal(CHANNEL + suffix, { detail, cancelable: true })]);

  // A frame's first navigation can keep the window, and so this hook.
  if (!signal('-installed')) return;
  on(bus, CHANNEL + '-installed', (e) => e.preventDefault());

  // A cause is the number of the action that led to the running code, or
  // BACKGROUND. Loading the document is action 1.
  const BACKGROUND = 0;
  let action = 1;
  /** @type {number | undefined} */
  let running;
  let portCause = BACKGROUND;
  /** @type {WeakMap<object, number>} */
  const causes = new WeakMap();

  /** @typedef {{label: string, keys: unknown[], delay: number}} Work */
  /** @type {Set<Work>} */
  const pending = new Set();
  let started = 0;

  // A loop looks like any chain until it comes round. Work that repeats is
  // followed for long enough to see a scripted animation out, and no longer.
  const LOOP_ALLOWANCE = SETTLE_LIMIT * 0.65;
  const FREE_REQUEST_REPEATS = 4;
  /** @type {Map<unknown, {since: number, count: number, delay: number}>} */
  const finished = new Map();

  function cause() {
    if (running !== undefined) return running;
    const target = currentEvent && apply(currentEvent, window, [])?.target;
    if (!target) return action;
    if (target instanceof MessagePort) return portCause;
    if (target instanceof WebSocket || target instanceof EventSource || target instanceof BroadcastChannel) return BACKGROUND;
    return causes.get(target) ?? action;
  }

  // Promise reactions inherit the cause: it stays set while a chain of our own
  // microtasks, interleaved with the page's, runs out.
  const REACTION_DEPTH = 24;
  let hops = 0;
  function hop() {
    if (--hops > 0) microtask(hop);
    else running = undefined;
  }
  /** @param {number} by */
  function linger(by) {
    running = by;
    if (hops === 0) microtask(hop);
    hops = REACTION_DEPTH;
  }

  /**
   * @param {string} label
   * @param {number} delay the time for which it is known to last; -1 for a request
   * @param {() => unknown[]} identify what is the same each time round a loop
   * @returns {Work | undefined} nothing when the work holds nothing up
   */
  function begin(label, delay, identify) {
    if (cause() !== action || delay > SETTLE_LIMIT) return undefined;
    const keys = identify();
    for (let i = 0; i < keys.length; i++) {
      const past = finished.get(keys[i]);
      if (!past || now() + delay - past.since <= LOOP_ALLOWANCE) continue;
      // A debouncer sets its timer again for the time that is left.
      if (!(delay < 0 ? past.count < FREE_REQUEST_REPEATS : past.count === 1 && delay < past.delay)) return undefined;
    }
    const work = { label, keys, delay };
    pending.add(work);
    started++;
    return work;
  }

  /** @param {Work | undefined} work @returns {number} the cause of what follows from it */
  function finish(work) {
    if (!work || !pending.has(work)) return BACKGROUND;
    if (finished.size > 5000) finished.clear();
    for (let i = 0; i < work.keys.length; i++) {
      const past = finished.get(work.keys[i]);
      if (past) past.count++;
      else finished.set(work.keys[i], { since: now(), count: 1, delay: work.delay });
    }
    cancel(work);
    return action;
  }

  /** @param {Work | undefined} work */
  function cancel(work) {
    if (work && pending.delete(work) && pending.size === 0) signal('-idle');
  }

  /** @type {WeakMap<object, Function>} */
  const natives = new WeakMap();
  /** @param {any} owner @param {string} name @param {(native: Function, self: any, args: any[]) => any} call */
  function wrap(owner, name, call) {
    const native = owner?.[name];
    if (typeof native !== 'function') return;
    owner[name] = new Proxy(native, { apply: call });
    natives.set(owner[name], native);
  }
  wrap(Function.prototype, 'toString', (native, self, args) => apply(native, natives.get(self) ?? self, args));

  /** @param {string} start @param {string} stop @param {(args: any[]) => number} delayOf */
  function wrapTimer(start, stop, delayOf) {
    /** @type {Map<unknown, Work>} */
    const timers = new Map();
    wrap(window, start, (native, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(native, self, args);
      const delay = delayOf(args);
      const work = begin(delay ? `a ${delay} ms timer` : 'a callback', delay, () => [callback, new Trace().stack]);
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
  wrapTimer('requestAnimationFrame', 'cancelAnimationFrame', () => 0);
  wrapTimer('requestIdleCallback', 'cancelIdleCallback', () => 0);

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

  /** @param {string | null} type */
  const endless = (type) => /event-stream|x-mixed-replace/.test(type ?? '');

  /** @param {Promise<any>} promise @param {Work | undefined} work */
  function follow(promise, work) {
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
    return begin(label, -1, () => [label.split('?')[0]]);
  }

  wrap(window, 'fetch', (native, self, args) => {
    const promise = apply(native, self, args);
    const request = args[0] instanceof Request ? args[0] : undefined;
    const beacon = args[1]?.keepalive ?? request?.keepalive;
    return follow(promise, beacon ? undefined : beginRequest(args[1]?.method ?? request?.method, request?.url ?? args[0]));
  });
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
    wrap(Response.prototype, name, (native, self, args) =>
      follow(apply(native, self, args), self instanceof Response ? begin(`the body of ${self.url}`, -1, () => []) : undefined));
    wrap(Blob.prototype, name, (native, self, args) => follow(apply(native, self, args), begin('a file read', -1, () => [])));
  }
  // Nothing tells a streamed reply from an endless stream, so reads count as a loop.
  wrap(ReadableStreamDefaultReader.prototype, 'read', (native, self, args) => {
    const promise = apply(native, self, args);
    const work = begin('a streamed response', 0, () => [self]);
    if (work) rawTimeout(() => cancel(work), LOOP_ALLOWANCE);
    return follow(promise, work);
  });
  wrap(Reflect.get(window, 'Scheduler')?.prototype, 'postTask', (native, self, args) =>
    follow(apply(native, self, args), begin('a task', +(args[1]?.delay ?? 0), () => [args[0], new Trace().stack])));

  /** @param {EventTarget} target @param {string[]} endEvents @param {Work | undefined} work */
  function followEvents(target, endEvents, work) {
    causes.set(target, work ? action : BACKGROUND);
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
      followEvents(self, ['loadend'], begin('a file read', -1, () => []));
    });
  }
  wrap(IDBDatabase.prototype, 'transaction', (native, self, args) => {
    const transaction = apply(native, self, args);
    followEvents(transaction, ['complete', 'abort'], begin('a database transaction', 0, () => [new Trace().stack]));
    return transaction;
  });

  // Frameworks yield between slices of rendering by posting to themselves. A
  // message of ours, posted after theirs, arrives after it.
  const echo = new MessageChannel();
  /** @type {Work[]} */
  const echoes = [];
  echo.port1.onmessage = () => finish(echoes.shift());
  wrap(MessagePort.prototype, 'postMessage', (native, self, args) => {
    apply(native, self, args);
    const work = begin('rendering', 0, () => [self]);
    portCause = work ? action : BACKGROUND;
    if (!work) return;
    echoes.push(work);
    apply(postMessage, echo.port2, [0]);
  });

  // A new shadow root is no mutation, and a closed one can be found only through
  // the protocol, from its host.
  const Pointer = MouseEvent;
  wrap(Element.prototype, 'attachShadow', (native, self, args) => {
    const root = apply(native, self, args);
    apply(dispatchEvent, bus, [new Pointer(CHANNEL + '-host', { relatedTarget: self })]);
    return root;
  });

  for (const name of ['write', 'writeText']) {
    wrap(Reflect.get(window, 'Clipboard')?.prototype, name, (native, self, args) => {
      signal('-copied');
      return apply(native, self, args);
    });
  }

  on(bus, CHANNEL + '-arm', () => {
    action++;
    pending.clear();
    finished.clear();
  });
  on(bus, CHANNEL + '-input', () => finished.clear());
  on(bus, CHANNEL + '-caused', (e) => cause() === action || e.preventDefault());
  on(bus, CHANNEL + '-ask', () => {
    let labels = '';
    pending.forEach((work) => {
      if (labels.length < 2000) labels += (labels && ',') + stringify(work.label.slice(0, 300));
    });
    signal('-answer', `{"started":${started},"pending":[${labels}]}`);
  });
})();
