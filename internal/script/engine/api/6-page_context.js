// The context, its clock and its browser.

/** @param {number | string | Date} time */
function epochOf(time) {
  const ms = new Date(time).getTime();
  if (!Number.isFinite(ms)) throw new TypeError(`${show(time)} is no time. Give a Date, a date string, or milliseconds since 1970`);
  return ms;
}

/** @param {number | string} span milliseconds, or ss, mm:ss or hh:mm:ss */
function millisecondsOf(span) {
  if (Number.isFinite(span)) return Math.round(Number(span));
  if (!/^\d+(:[0-5]\d){0,2}$/.test(`${span}`)) throw new TypeError(`${show(span)} is no span of time. Give milliseconds, 'mm:ss' or 'hh:mm:ss'`);
  return `${span}`.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000;
}

class Clock {
  /** @param {string} change @param {number} [ms] */
  async #change(change, ms) { await acting(() => ask('clock', { change, ms })); }
  /** @param {Options} [options] */
  async install(options) { await this.setSystemTime(followed(options, 'time').time ?? Date.now()); }
  /** @param {number | string | Date} time */
  async setSystemTime(time) { await this.#change('setSystemTime', epochOf(time)); }
  /** @param {number | string | Date} time */
  async setFixedTime(time) { await this.#change('setFixedTime', epochOf(time)); }
  /** @param {number | string | Date} time */
  async pauseAt(time) { await this.#change('pauseAt', epochOf(time)); }
  async resume() { await this.#change('resume'); }
  /** @param {number | string} span */
  async runFor(span) { await this.#change('runFor', millisecondsOf(span)); }
  /** @param {number | string} span */
  async fastForward(span) { await this.#change('fastForward', millisecondsOf(span)); }
}

class Browser {
  /** @returns {string} */
  version() { return askNow('version'); }
  browserType() { return { name: () => 'chromium' }; }
  contexts() { return [context]; }
  isConnected() { return true; }
  toJSON() { return '<Browser>'; }
}

class BrowserContext extends Emitter {
  /** To the host, no page is all of them. */
  _id = 0;
  /** @type {number | undefined} */
  _timeout;
  /** @type {number | undefined} */
  _navigationTimeout;
  /** @type {Map<string, Callback>} */
  _exposed = new Map();
  clock = new Clock();
  request = new APIRequestContext();
  #browser = new Browser();

  constructor() { super(/^(close|console|dialog|download|page|request(failed|finished)?|response|weberror)$/); }
  toJSON() { return '<BrowserContext>'; }
  browser() { return this.#browser; }
  isClosed() { return false; }
  /** @returns {Page[]} */
  pages() { return askNow('pages').map(pageOf); }
  async newPage() {
    state.actions++;
    return pageOf(await ask('newPage'));
  }
  /** @param {Page | Frame} target */
  async newCDPSession(target) {
    if (!(target instanceof Page) && (!(target instanceof Frame) || target._frame)) unsupported('a CDP session with anything but a page');
    return new CDPSession(target._page, await target._page._ask('attach'));
  }
  /** @param {number} ms */
  setDefaultTimeout(ms) { this._timeout = ms; }
  /** @param {number} ms */
  setDefaultNavigationTimeout(ms) { this._navigationTimeout = ms; }
  /** @param {string} name @param {Callback | Options} [options] */
  waitForEvent(name, options) { return waitForEvent(this, name, options, this._timeout ?? PATIENCE); }
  /** @param {string | string[]} [urls] @returns {Promise<Record<string, string>[]>} */
  cookies(urls = []) { return ask('cookies', { urls: listOf(urls) }); }
  /** @param {object[]} cookies */
  async addCookies(cookies) { await ask('addCookies', { cookies }); }
  /** @param {Record<string, Pattern>} [filter] */
  async clearCookies(filter) {
    const wanted = Object.entries(followed(filter, 'name domain path'));
    if (!wanted.length) return void await ask('clearCookies');
    const cookies = (await this.cookies()).filter((c) => wanted.every(([key, v]) => (v instanceof RegExp ? test(v, c[key]) : v === c[key])));
    await ask('deleteCookies', { cookies });
  }
  /** @param {Options} [options] */
  async storageState(options) { return ask('storageState', followed(options, 'path indexedDB')); }
  /** @param {string | object} from a path, or the state itself */
  async setStorageState(from) { await ask('setStorageState', typeof from === 'string' ? { path: from } : { state: from }); }
  /** @param {boolean} on */
  async setOffline(on) { await ask('offline', { on }); }
  /** @param {string[]} names @param {Options} [options] */
  async grantPermissions(names, options) { await ask('grant', { names, ...followed(options, 'origin') }); }
  async clearPermissions() { await ask('revoke'); }
  /** @param {Options | null} at */
  async setGeolocation(at) {
    if (at && !(Number.isFinite(at.latitude) && Number.isFinite(at.longitude))) throw new TypeError('latitude and longitude must be numbers');
    await ask('position', { at: at && followed(at, 'latitude longitude accuracy') });
  }
}

const context = new BrowserContext();

/** Returns the text of a script or a style sheet. @param {Options} from */
const contentOf = async ({ path, content }) => (path ? ask('source', { path }) : content);

/** What a page does for itself, and the context for all pages. @typedef {Page | BrowserContext} Holder */
const HOLDER = {
  /** @this {Holder} @param {URLPattern} pattern @param {Callback} handler @param {Options} [options] */
  async route(pattern, handler, options) { await addRoute(this, pattern, handler, followed(options, 'times').times ?? Infinity); },
  /** @this {Holder} @param {URLPattern} pattern @param {Callback} [handler] */
  unroute(pattern, handler) { return removeRoutes((r) => r.on === this && `${r.pattern}` === `${pattern}` && (!handler || r.handler === handler)); },
  /** @this {Holder} @param {Options} [options] */
  async unrouteAll(options) { await removeRoutes((r) => r.on === this, followed(options, 'behavior').behavior); },
  /** @this {Holder} @param {HeaderMap} headers */
  async setExtraHTTPHeaders(headers) { await ask('headers', { page: this._id, headers }); },
  /** @this {Holder} @param {Callback | string | Options} script @param {unknown} [arg] @param {Options} [options] */
  async addInitScript(script, arg, options) {
    followed(options, '');
    const text = typeof script === 'function' ? `(${script})(${source(arg, () => unsupported('an element as the argument'))})`
      : typeof script === 'string' ? script : await contentOf(followed(script, 'path content'));
    await ask('initScript', { page: this._id, text: textOf(text, 'the script') });
  },
  /** @this {Holder} @param {string} name @param {Callback} callback @param {Options} [options] */
  async exposeBinding(name, callback, options) {
    followed(options, '');
    await exposeTo(this, name, callback);
  },
  /** @this {Holder} @param {string} name @param {Callback} callback */
  exposeFunction(name, callback) { return exposeTo(this, name, typeof callback === 'function' ? (_, ...args) => callback(...args) : callback); },
};

/** @param {Holder} holder @param {string} name @param {Callback} callback */
async function exposeTo(holder, name, callback) {
  if (typeof callback !== 'function') throw new TypeError('the callback must be a function');
  if ([context, ...(holder === context ? pages.values() : [holder])].some((on) => on._exposed.has(name))) throw new Error(`the function ${show(name)} has been exposed already`);
  holder._exposed.set(name, callback);
  await ask('expose', { page: holder._id, text: textOf(name, 'the name') }).catch((error) => {
    holder._exposed.delete(name);
    throw error;
  });
}

/** @param {Page} page @param {Happening} event */
async function serveCall(page, { id, call: { name, args, frame } }) {
  try {
    const callback = page._exposed.get(name) ?? context._exposed.get(name);
    if (!callback) throw new Error(`the script that exposed ${name} has been stopped`);
    const json = toJSON(await callback({ context, page, frame: page._frameWith(frame) }, ...args));
    await ask('return', { id, value: json && parse(json) });
  } catch (error) {
    await ask('return', { id, error: error instanceof Error ? error.message : show(error) });
  }
}

for (const { prototype } of [Page, BrowserContext]) Object.assign(prototype, HOLDER);
