/**
 * Replaces a document's clock and timers, once. While the clock runs, each timer
 * has a real one behind it, so actions wait for it as for any other.
 * @param {string} name of the global that controls the clock
 */
(name) => {
  if (name in globalThis) return;
  const RealDate = Date, realSetTimeout = setTimeout, realClearTimeout = clearTimeout, realTicks = performance.now.bind(performance);
  const FRAME = 16, MAX_FIRED = 100_000;

  /** @typedef {{time: number, at: number, paused: boolean, fixed: number | null}} Setting the time as it was at a real moment */
  /** @typedef {{id: number, due: number, every?: number, run: () => void, real?: number}} Timer */

  /** @type {Map<number, Timer>} */
  const timers = new Map();
  // Far above the real timers' ids, which can still be cleared.
  let serial = 1e9;
  /** Ticks are what performance.now gives: these at the real ones of since. */
  let base = realTicks(), since = base, running = true;
  /** The time at tick 0. */
  let origin = RealDate.now() - base;
  /** @type {number | null} */
  let fixed = null;

  const ticks = () => base + (running ? realTicks() - since : 0);
  const now = () => fixed ?? Math.round(origin + ticks());

  /** @param {Timer} timer */
  function arm(timer) {
    realClearTimeout(timer.real);
    timer.real = running ? realSetTimeout(() => fire(timer), Math.ceil(timer.due - ticks())) : undefined;
  }

  /** @param {Timer} timer */
  function fire(timer) {
    if (timer.every === undefined) timers.delete(timer.id);
    else arm(Object.assign(timer, { due: Math.max(timer.due, ticks()) + timer.every }));
    timer.run();
  }

  /** @param {boolean} run */
  function setRunning(run) {
    [base, since, running] = [ticks(), realTicks(), run];
    timers.forEach(arm);
  }

  /** @param {unknown} handler @param {unknown} ms @param {() => unknown[]} args @param {boolean} [repeat] */
  function add(handler, ms, args, repeat) {
    const delay = Math.max(Number(ms) | 0, repeat ? 1 : 0);
    const run = () => void (typeof handler === 'function' ? handler.apply(globalThis, args()) : (0, eval)(`${handler}`));
    const timer = { id: ++serial, due: ticks() + delay, every: repeat ? delay : undefined, run };
    timers.set(timer.id, timer);
    arm(timer);
    return timer.id;
  }

  /** @param {(id: number) => void} real */
  const remover = (real) => (/** @type {number} */ id) => {
    const timer = timers.get(id);
    if (!timer) return real(id);
    realClearTimeout(timer.real);
    timers.delete(id);
  };

  /** Lets the promises that a timer has settled run on. */
  const nextTask = () => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

  /** Fires what is due within ms: each at its time, or with jump all at the end. @param {number} ms @param {boolean} jump */
  async function advance(ms, jump) {
    const end = base + ms;
    if (jump) base = end;
    for (let fired = 0; fired < MAX_FIRED; fired++) {
      /** @type {Timer | undefined} */
      let next;
      for (const timer of timers.values()) if (timer.due <= end && timer.due < (next?.due ?? Infinity)) next = timer;
      if (!next) return void (base = end);
      base = Math.max(base, next.due);
      try {
        fire(next);
      } catch (error) {
        reportError(error);
      }
      await nextTask();
    }
    throw new Error(`over ${MAX_FIRED} timers fired, so the clock stopped short. Use fastForward`);
  }

  /** @param {Setting} setting @param {number} late how long ago it was made */
  function adopt(setting, late) {
    setRunning(!setting.paused);
    [origin, fixed] = [setting.time + (running ? late : 0) - base, setting.fixed];
  }

  Object.defineProperty(globalThis, name, {
    value: {
      /** For a new document. @param {Setting} setting */
      start: (setting) => adopt(setting, RealDate.now() - setting.at),
      /** For one that is there. @param {Setting} setting @param {number} ms @param {boolean} jump */
      async change(setting, ms, jump) {
        setRunning(false);
        try {
          if (ms >= 0) await advance(ms, jump);
        } finally {
          adopt(setting, 0);
        }
      },
    },
  });

  const FakeDate = new Proxy(RealDate, {
    apply: () => `${new RealDate(now())}`,
    construct: (real, args, target) => Reflect.construct(real, args.length ? args : [now()], target),
    get: (real, key) => (key === 'now' ? now : Reflect.get(real, key)),
  });
  Object.defineProperty(RealDate.prototype, 'constructor', { value: FakeDate });
  const formats = Intl.DateTimeFormat.prototype, { formatToParts } = formats, format = Object.getOwnPropertyDescriptor(formats, 'format')?.get;
  Object.defineProperty(formats, 'format', { get() { return (date = now()) => format?.call(this)(date); } });
  formats.formatToParts = function (date = now()) { return formatToParts.call(this, date); };
  performance.now = ticks;
  Object.assign(globalThis, {
    Date: FakeDate,
    /** @param {unknown} handler @param {unknown} ms @param {unknown[]} args */
    setTimeout: (handler, ms, ...args) => add(handler, ms, () => args),
    /** @param {unknown} handler @param {unknown} ms @param {unknown[]} args */
    setInterval: (handler, ms, ...args) => add(handler, ms, () => args, true),
    /** @param {unknown} handler */
    requestAnimationFrame: (handler) => add(handler, Math.ceil(FRAME - ticks() % FRAME), () => [ticks()]),
    /** @param {unknown} handler */
    requestIdleCallback: (handler) => add(handler, 1, () => [{ didTimeout: false, timeRemaining: () => FRAME }]),
    clearTimeout: remover(realClearTimeout),
    clearInterval: remover(clearInterval),
    cancelAnimationFrame: remover(cancelAnimationFrame),
    cancelIdleCallback: remover(cancelIdleCallback),
  });
}
