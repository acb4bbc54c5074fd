// Runs in the page's own world, the only place from which timers and requests
// can be traced to their cause. It adds no global, and its wrappers read as
// native code. The isolated world talks to it through events on `performance`,
// the one shared event target that document.open() does not reset.
(() => {
  const { apply, construct } = Reflect;
  const { dispatchEvent, addEventListener } = EventTarget.prototype;
  const { setTimeout: rawTimeout, queueMicrotask: microtask, CustomEvent: Signal, Error: Trace, MouseEvent: Pointer, performance: bus } = window;
  const { then } = Promise.prototype;
  const { stringify } = JSON;
  const { toString: sourceOf } = Function.prototype;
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

  /**
   * What led to the running code. Loading the document is action 1, and what an
   * earlier action started is background work.
   * @typedef {object} Cause
   * @property {number} action
   * @property {boolean} [typed] it began with text entered in a field
   * @property {boolean} [hover] it began with a move of the pointer
   * @property {boolean} [answering] it has come by a message from a socket or a worker
   * @property {number} [loopedIn] the round in which it was found to be a loop
   * @property {number[]} sites the call sites of the timers and messages on the way
   * @property {number} [expires] when those stop answering for it
   */
  /** @type {Cause} */
  const BACKGROUND = { action: 0, sites: [] };
  /** @type {Cause} */
  let direct = { action: 1, sites: [] };
  /** @type {Cause | undefined} */
  let running;
  let portCause = BACKGROUND;
  /** @type {WeakMap<object, Cause>} */
  const causes = new WeakMap();

  /** @typedef {Omit<PendingWork, 'via'> & {keys: unknown[], cause: Cause}} Work */
  /** @type {Set<Work>} */
  const pending = new Set();
  let started = 0;

  // A loop looks like any chain until it comes round. Work that repeats is
  // followed for long enough to see a scripted animation out, and no longer.
  const LOOP_ALLOWANCE = SETTLE_LIMIT * 0.65;
  const FREE_REQUEST_REPEATS = 4;
  /** From this many frames asked for by one call site, it is an animation. */
  const ANIMATION_FRAMES = 4;
  /** @type {Map<unknown, {since: number, count: number, delay: number}>} */
  const finished = new Map();
  /** New input, or the end of a page's start, gives loops another round. */
  let round = 0;
  /** @param {Cause} by */
  const looping = (by) => by.loopedIn === round;

  /** @param {unknown} target of the event that is being handled @param {string} [type] @returns {Cause} */
  function causeAt(target, type) {
    if (running) return running;
    if (!target) return direct;
    if (target instanceof MessagePort) return causes.get(target) ?? portCause;
    if (target instanceof EventSource || target instanceof BroadcastChannel) return BACKGROUND;
    return causes.get(target) ?? (type === 'message' && target instanceof WebSocket ? BACKGROUND : direct);
  }

  function cause() {
    const event = running ? undefined : currentEvent && apply(currentEvent, window, []);
    const hovering = event instanceof Pointer && !event.buttons && /(over|enter|move|out|leave)$/.test(event.type);
    return hovering ? { ...direct, hover: true } : causeAt(event?.target, event?.type);
  }

  // Promise reactions inherit the cause: it stays set while a chain of our own
  // microtasks, interleaved with the page's, runs out.
  const REACTION_DEPTH = 24;
  let hops = 0;
  function hop() {
    if (--hops > 0) microtask(hop);
    else running = undefined;
  }
  /** @param {Cause} by */
  function linger(by) {
    running = by;
    if (hops === 0) microtask(hop);
    hops = REACTION_DEPTH;
  }

  /** @param {Work} work */
  const repeats = ({ keys, kind, delay }) => keys.some((key) => {
    const past = finished.get(key);
    if (!past || now() + delay - past.since <= LOOP_ALLOWANCE) return false;
    // A debouncer sets its timer again for the time that is left.
    return kind === 'request' ? past.count >= FREE_REQUEST_REPEATS : past.count > 1 || delay >= past.delay;
  });

  /**
   * @param {Work['kind']} kind
   * @param {string} label
   * @param {() => unknown[]} identify what is the same each time round a loop
   * @param {number} [delay] the time for which it is known to last
   * @returns {Work | undefined} nothing when the work is of no interest
   */
  function begin(kind, label, identify, delay = 0) {
    const by = cause();
    const current = by.action === direct.action;
    if (delay > SETTLE_LIMIT || (!current && !(now() < (by.expires ?? 0)))) return undefined;
    /** @type {Work} */
    const work = { kind, label, delay, began: now(), keys: current && !looping(by) ? identify() : [], cause: by, sites: [] };
    if (!current) return work; // it is followed only to learn what it does
    if (repeats(work)) work.cause = { ...by, loopedIn: round };
    // A debouncer that sets its timer again for the time that is left is not yet coming round.
    work.again = work.keys.some((key) => {
      const past = finished.get(key);
      return !!past && (kind === 'frame' ? past.count >= ANIMATION_FRAMES : kind === 'timer' && delay >= past.delay);
    });
    if (!looping(work.cause) && !work.again) started++;
    pending.add(work);
    return work;
  }

  const SHARED_RENDER_MS = 30;
  let lastFired = { by: BACKGROUND, at: 0 };

  /** @param {Work | undefined} work @returns {Cause} the cause of what follows from it */
  function finish(work) {
    if (!work) return BACKGROUND;
    if (finished.size > 5000) finished.clear();
    for (const key of pending.has(work) ? work.keys : []) {
      const past = finished.get(key);
      if (past) past.count++;
      else finished.set(key, { since: now(), count: 1, delay: work.delay });
    }
    cancel(work);
    const by = sequel(work);
    if (work.sites.length) lastFired = { by, at: now() };
    return by;
  }

  let awaited = false;
  /** @param {Work | undefined} work */
  function cancel(work) {
    if (!work || !pending.delete(work) || !awaited || looping(work.cause)) return;
    awaited = false;
    signal('-progress');
  }

  /** Makes background work of it, and of what follows from it. @param {Work} work */
  function abandon(work) {
    cancel(work);
    work.cause = { ...work.cause, action: BACKGROUND.action };
  }

  /** Whether the work of each call site has changed the page, and under ~site whether its messages got an answer. @type {Map<number, boolean>} */
  const outcomes = new Map();
  let watched = false;

  /** A number for a call site that is the same in the next document. What it does during a load is another matter. @param {string} stack */
  function siteOf(stack) {
    let hash = direct.action === 1 ? 1 : 0;
    for (let i = 0; i < stack.length; i++) hash = (hash * 31 + stack.charCodeAt(i)) | 0;
    return hash;
  }

  /** Holds the work's call sites to account for what comes next. @param {Work} work @returns {Cause} */
  function sequel({ cause: by, sites }) {
    if (!sites.length) return by;
    for (const site of sites) if (watched && !outcomes.has(site) && outcomes.size < 1000) outcomes.set(site, false);
    return { ...by, sites: [...by.sites, ...sites].slice(-8), expires: now() + 5 * SETTLE_LIMIT };
  }

  /** @param {Cause} by */
  function credit({ sites, expires = 0 }) {
    if (now() < expires) for (const site of sites) outcomes.set(site, true);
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

  /** Code that writes to the page, fetches or leaves; or a promise's resolver, which the page awaits. */
  const ACTS = /\.(inner(HTML|Text)|textContent|hidden|value|href|location) ?\+?=[^=]|\b(append(Child)?|prepend|insertAdjacent\w+|replace(Children|With)|showModal|fetch|render\w*)\(|^function \(\) { \[native code] }$/;

  /** @param {Function} callback @param {number} delay @param {Work['kind']} [kind] */
  function beginTimer(callback, delay, kind = delay ? 'timer' : 'task') {
    const work = begin(kind, delay ? `a ${delay} ms timer` : 'a callback', () => [callback, new Trace().stack], delay);
    if (work?.keys.length && delay) {
      work.sites = [siteOf(`${delay} ${work.keys[1]}`)];
      work.acts = !/^bound /.test(callback.name) && ACTS.test(apply(sourceOf, callback, []).slice(0, 500));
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
  wrap(Reflect.get(window, 'Scheduler')?.prototype, 'postTask', (native, self, args) =>
    follow(apply(native, self, args), typeof args[0] !== 'function' ? undefined : beginTimer(args[0], +(args[1]?.delay ?? 0))));

  /** @param {EventTarget} target @param {string[]} endEvents @param {Work | undefined} work */
  function followEvents(target, endEvents, work) {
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

  // Nothing ties an answer to a message, so all that a socket or a worker says
  // next counts as one, until the isolated world has heard enough.
  /** @type {Map<EventTarget, Work>} */
  const exchanges = new Map();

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
  function endExchange(target) {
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
    portCause = work?.cause ?? BACKGROUND;
    if (!work) return;
    echoes.push(work);
    apply(postMessage, echo.port2, [0]);
  });

  // These change what a reply shows, and leave no mutation.
  for (const name of ['alert', 'confirm', 'prompt', 'open']) {
    wrap(window, name, (native, self, args) => {
      credit(cause());
      return apply(native, self, args);
    });
  }
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement]) {
    for (const name of ['value', 'checked', 'selectedIndex']) {
      const property = Object.getOwnPropertyDescriptor(prototype, name);
      wrap(property, 'set', (native, self, args) => {
        const by = cause();
        if (by.expires && self.isConnected && `${self[name]}` !== `${args[0]}`) credit(by);
        return apply(native, self, args);
      });
      if (property) Object.defineProperty(prototype, name, property);
    }
  }

  reportUnrecorded(wrap, (suffix, element, flag) =>
    apply(dispatchEvent, bus, [new Pointer(CHANNEL + suffix, { relatedTarget: /** @type {Element} */ (element), detail: flag ? 1 : 0 })]));

  for (const name of ['write', 'writeText']) {
    wrap(Reflect.get(window, 'Clipboard')?.prototype, name, (native, self, args) => {
      signal('-copied');
      return apply(native, self, args);
    });
  }

  const endExchanges = () => [...exchanges.keys()].forEach(endExchange);
  on(bus, CHANNEL + '-heard', endExchanges);
  on(bus, CHANNEL + '-arm', () => {
    endExchanges();
    direct = { action: direct.action + 1, sites: [] };
    watched = true;
    pending.clear();
    finished.clear();
  });
  /** @param {boolean} typed */
  const onInput = (typed) => () => {
    direct = { ...direct, typed };
    round++;
    finished.clear();
    for (const work of exchanges.values()) work.began = now();
  };
  on(bus, CHANNEL + '-input', onInput(false));
  on(bus, CHANNEL + '-text', onInput(true));

  /**
   * A framework renders several causes' changes in one go, so all that have just run share the credit.
   * @param {unknown} target of the event that is being handled
   */
  const suspects = (target) => [
    causeAt(target, 'message'),
    now() - lastFired.at < SHARED_RENDER_MS ? lastFired.by : BACKGROUND,
    ...[...exchanges.values()].filter((work) => work.firstHeard).map(sequel),
  ];

  // These three carry the target of the event that the page was handling.
  on(bus, CHANNEL + '-caused', (e) => causeAt(e.relatedTarget, 'message').action === direct.action || e.preventDefault());
  on(bus, CHANNEL + '-traced', (e) => suspects(e.relatedTarget).some((by) => now() < (by.expires ?? 0)) || e.preventDefault());
  on(bus, CHANNEL + '-changed', (e) => suspects(e.relatedTarget).forEach(credit));

  // Written out by hand, since a page's toJSON on Object or Array would be obeyed.
  on(bus, CHANNEL + '-ask', () => {
    awaited = watched = true;
    let list = '';
    pending.forEach(({ keys, cause: by, sites, label, ...work }) => {
      if (list.length > 50000) return;
      const fields = stringify({ __proto__: null, ...work, typed: by.typed, hover: by.hover, answering: by.answering, looping: looping(by), label: label.slice(0, 300) });
      list += `${list && ','}{"sites":[${sites}],"via":[${by.sites}],${fields.slice(1)}`;
    });
    signal('-answer', `{"started":${started},"pending":[${list}]}`);
  });
  on(bus, CHANNEL + '-outcomes', () => {
    let list = '';
    outcomes.forEach((changed, site) => (list += `${list && ','}"${site}":${changed}`));
    outcomes.clear();
    signal('-answer', `{${list}}`);
  });
})();
