// The line to the host, timers, and where in the script an error comes from.

const { parse, stringify } = JSON;

const state = {
  running: false,
  serial: 0,
  /** The API call that the script made last, with its line. */
  site: '',
  /** How many actions have begun. */
  actions: 0,
  defaults: { action: 0, navigation: 0 },
};

/** Each secret's name, under that name. @type {Record<string, string>} */
const secretNames = {};

/** @type {Map<number, {resolve: Callback, reject: Callback}>} */
const pending = new Map();
/** What arrived while a synchronous call waited. @type {Message[]} */
const deferred = [];
/** @type {Set<Promise<unknown>>} */
const unfinished = new Set();

/** Keeps the run from ending before the work, even if the script does not await it. @template T @param {Promise<T>} work */
async function finished(work) {
  unfinished.add(work);
  try {
    return await work;
  } finally {
    unfinished.delete(work);
  }
}

/** @param {string} op @param {object} args */
function post(op, args) {
  const id = ++state.serial;
  native.send(stringify({ id, op, site: state.site, args }));
  return id;
}

/** @param {string} op @param {object} [args] @returns {Promise<any>} */
const ask = (op, args = {}) => new Promise((resolve, reject) => pending.set(post(op, args), { resolve, reject }));

/** For what Playwright answers without a promise. @param {string} op @param {object} [args] */
function askNow(op, args = {}) {
  const id = post(op, args);
  for (;;) {
    /** @type {Message} */
    const message = parse(native.next());
    if (message.id !== id) {
      if (deferred.push(message) === 1) later(drain, 0);
    } else if (message.error) {
      throw refusal(message);
    } else {
      return message.value;
    }
  }
}

function drain() {
  for (let message; (message = deferred.shift());) handle(message);
}

/** @param {Message} message */
function handle(message) {
  if (message.event) return dispatch(message.event);
  if (message.run) return void run(message.run);
  const call = pending.get(message.id);
  pending.delete(message.id);
  if (message.error) call?.reject(refusal(message));
  else call?.resolve(message.value);
}

/** @type {Map<number, {callback: Callback, every?: number}>} */
const timers = new Map();

/** @param {Callback} callback @param {unknown} ms @param {boolean} [repeat] */
function later(callback, ms, repeat) {
  const id = ++state.serial, delay = Math.min(Math.max(Number(ms) || 0, repeat ? 1 : 0), 2 ** 31);
  timers.set(id, { callback, every: repeat ? delay : undefined });
  native.startTimer(id, delay);
  return id;
}

/** @param {number} id */
function cancel(id) {
  if (timers.delete(id)) native.stopTimer(id);
}

/** @param {number} ms @returns {Promise<void>} */
const sleep = (ms) => new Promise((resolve) => later(resolve, ms));

class TimeoutError extends Error {
  name = 'TimeoutError';
}

/** What the host knows an error by, should it end the script. @type {WeakMap<object, string>} */
const causes = new WeakMap();

/** The errors of actions that sent no input, as their element was never ready. @type {WeakSet<object>} */
const unready = new WeakSet();

/** @param {Message} message */
function refusal({ id, error, timeout, unready: neverReady }) {
  const thrown = new (timeout ? TimeoutError : Error)(error);
  causes.set(thrown, `${id}`);
  if (neverReady) unready.add(thrown);
  return thrown;
}

/** A time limit as Playwright reads it: 0 is none. @param {Options | undefined} options @param {number} fallback */
const limitOf = (options, fallback) => (options?.timeout ?? fallback) || Infinity;

/**
 * Polls until check gives something true. Other calls get their turn in between.
 * @template T @param {() => T | Promise<T>} check @param {number} limit @param {() => string} what @param {number} [every]
 */
async function until(check, limit, what, every) {
  const deadline = Date.now() + limit;
  for (let pause = 10; ; pause = Math.min(pause * 2, 100)) {
    const found = await check();
    if (found) return found;
    if (Date.now() >= deadline) throw new TimeoutError(`Timeout ${limit}ms exceeded: ${what()}`);
    await sleep(Math.min(every ?? pause, deadline - Date.now()));
  }
}

/** @param {unknown} stack */
const lineIn = (stack) => /\bscript:(\d+):/.exec(`${stack}`)?.[1];

/** The script's line for errors that arose outside its frames. @type {WeakMap<object, string | undefined>} */
const origins = new WeakMap();

/** Makes the errors of a method name it and its line in the script. @param {string} name @param {Callback} method */
function traced(name, method) {
  /** @this {unknown} @param {unknown[]} args */
  return function (...args) {
    // The API's calls to itself pass: their caller is the second frame.
    const line = lineIn(new Error().stack?.split('\n')[2]);
    if (!line) return method.apply(this, args);
    state.site = `${name} at line ${line}`;
    /** @param {unknown} error */
    const fail = (error) => {
      if (error instanceof Error && !origins.has(error)) {
        origins.set(error, line);
        error.message = `${name}: ${error.message}`;
      }
      throw error;
    };
    try {
      const result = method.apply(this, args);
      return result instanceof Promise ? result.catch(fail) : result;
    } catch (error) {
      return fail(error);
    }
  };
}

/** @param {string} label @param {{prototype: any}} type */
function expose(label, type) {
  const seen = new Set(['constructor', 'toString', 'toJSON']);
  for (let from = type.prototype; from !== Object.prototype; from = Object.getPrototypeOf(from)) {
    for (const name of Object.getOwnPropertyNames(from)) {
      const method = Object.getOwnPropertyDescriptor(from, name)?.value;
      if (typeof method === 'function' && !seen.has(name) && name[0] !== '_') type.prototype[name] = traced(`${label}.${name}`, method);
      seen.add(name);
    }
  }
}

/** @param {string} what @param {string} [instead] @returns {never} */
function unsupported(what, instead) {
  throw new Error(`${what} is not supported${instead ? `. ${instead}` : ''}`);
}

/** Refuses options that would change the outcome, rather than ignore them. @param {Options | undefined} options @param {string[]} names */
function refuse(options, ...names) {
  for (const name of names) if (options?.[name]) unsupported(`the option ${name}`);
}

/**
 * Returns the options that are named, and refuses any other: none is dropped in silence.
 * @param {Options | undefined} options @param {string} names with spaces between
 * @returns {Options}
 */
function followed(options, names) {
  const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
  for (const [name] of given) if (!names.split(' ').includes(name)) unsupported(`the option ${name}`);
  return Object.fromEntries(given);
}

/** @param {unknown} error */
function explain(error) {
  if (!(error instanceof Error)) return `the script threw ${show(error)}`;
  const line = origins.get(error) ?? lineIn(error.stack);
  const text = `${error.name === 'Error' ? '' : `${error.name}: `}${error.message}`
    .replace(/^TypeError: Object has no member '(.*)'$/, '$1() is not supported, or is no method of that value')
    .replace(/^ReferenceError: (document|window|location|localStorage|navigator) is not defined$/, '$&. The script runs outside the page: use page.evaluate');
  return line ? `line ${line}: ${text}` : text;
}

/** @param {unknown} value @returns {string} */
function show(value) {
  if (typeof value === 'string' || value instanceof Error || value instanceof RegExp) return `${value}`;
  try {
    return toJSON(value) ?? String(value);
  } catch {
    return String(value);
  }
}

/** @param {unknown} value @returns {string | undefined} */
const toJSON = (value) => stringify(value, (_, v) => {
  if (typeof v === 'bigint' || v instanceof Error || v instanceof RegExp) return `${v}`;
  return v instanceof Set || v instanceof Map ? [...v] : v;
});

/** @param {string} text @param {boolean} [failure] */
const log = (text, failure) => void post('log', { text: text.slice(0, 100_000), failure });

/** @param {unknown} error */
const report = (error) => log(`Uncaught: ${explain(error)}`, true);

/** Runs a callback of the script, whose failure is no reason to stop the rest. @param {Callback} callback @param {unknown[]} args */
async function safely(callback, ...args) {
  try {
    await callback(...args);
  } catch (error) {
    report(error);
  }
}

/** @param {NonNullable<Message['run']>} start */
async function run({ code, page, action, navigation, secrets }) {
  native.setIdle(false);
  for (const name of secrets ?? []) secretNames[name] = name;
  Object.assign(state, { running: true, site: '', defaults: { action, navigation } });
  forgetRecent();
  let script, source, json, error, cause;
  try {
    [script, source] = native.compile(code);
  } catch (invalid) {
    return end({ error: /** @type {Error} */ (invalid).message });
  }
  try {
    let value = await script(pageOf(page));
    if (typeof value === 'function') value = await value(pageOf(page));
    json = toJSON(value);
  } catch (thrown) {
    [error, cause] = [explain(thrown), causes.get(/** @type {object} */ (thrown))];
  }
  // Actions that were not awaited still happen, and their failures are told.
  await Promise.allSettled([...unfinished]);
  await sleep(0);
  if (json && json.length > 8 << 20) [json, error] = [undefined, 'the result is over 8 MB. Return less'];
  end({ json, function: source, error: error?.slice(0, 100_000), cause });
}

/** @param {{json?: string, function?: string, error?: string, cause?: string, broken?: boolean}} outcome */
function end(outcome) {
  state.running = false;
  for (const [id, timer] of timers) if (timer.every) cancel(id);
  post('end', { ...outcome, keep: !outcome.broken && hasHandlers() });
  native.setIdle(true);
}

const hooks = {
  /** @param {string} line */
  receive(line) {
    deferred.push(parse(line));
    drain();
  },
  /** @param {number} id */
  expire(id) {
    const timer = timers.get(id);
    if (timer?.every) native.startTimer(id, timer.every);
    else timers.delete(id);
    if (timer) safely(timer.callback);
  },
  /** A wait that nobody awaits any more may run out in silence. @param {unknown} error */
  unhandled: (error) => (state.running || !(error instanceof TimeoutError)) && report(error),
  /** @param {string} stack */
  overflow(stack) {
    const error = `line ${lineIn(stack) ?? 1}: RangeError: too much recursion`;
    if (state.running) end({ error, broken: true });
    else log(error, true);
  },
};
