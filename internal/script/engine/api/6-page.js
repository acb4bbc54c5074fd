// Frames, pages and the context.

class WebStorage {
  #ask;
  /** @param {Page} page @param {string} area */
  constructor(page, area) { this.#ask = (/** @type {string} */ op, args = {}) => page._ask(`${area}.${op}`, args); }
  /** @returns {Promise<{name: string, value: string}[]>} */
  async items() { return await this.#ask('items') ?? []; }
  /** @param {string} name */
  async getItem(name) { return (await this.items()).find((item) => item.name === name)?.value ?? null; }
  /** @param {string} name @param {string} value */
  async setItem(name, value) { await this.#ask('set', { name, value }); }
  /** @param {string} name */
  async removeItem(name) { await this.#ask('remove', { text: name }); }
  async clear() { await this.#ask('clear'); }
}

const ADD_TAG = `([tag, url, content, type]) => new Promise((resolve, reject) => {
  const link = tag === 'style' && url;
  const el = Object.assign(document.createElement(link ? 'link' : tag), link ? { rel: 'stylesheet', href: url } : url ? { src: url } : { textContent: content }, type && { type });
  Object.assign(el, { onload: () => resolve(), onerror: () => reject(new Error('could not load ' + url)) });
  document.head.append(el);
  if (!url) resolve();
})`;

/** What a page and a frame share. */
class Document extends Scope {
  #root() { return this._frame ? this.locator(':root') : undefined; }
  /** @param {Callback | string} fn @param {unknown} [arg] */
  evaluate(fn, arg) { return evaluateIn(this._page, fn, arg, { on: this.#root() }); }
  /** @param {Callback | string} fn @param {unknown} [arg] @param {Options} [options] */
  async waitForFunction(fn, arg, options) {
    const how = { on: this.#root(), peek: true, wrap: (/** @type {string} */ call) => `((value) => !!value && [value])(${call})` };
    const check = () => evaluateIn(this._page, fn, arg, how).catch((error) => {
      if (!/the page navigated/.test(error.message)) throw error;
    });
    const [value] = await until(check, this._page._limit(options), () => 'the function gave nothing true', Number(options?.polling) || undefined);
    return { jsonValue: async () => value, dispose: async () => {}, toJSON: () => value };
  }
  /** @param {number} ms */
  waitForTimeout(ms) { return sleep(ms); }
  /** @returns {Promise<string>} */
  title() { return this._frame ? this.locator('title').allTextContents().then((all) => all[0] ?? '') : this._page._ask('title'); }
  /** @returns {Promise<string>} */
  content() { return this._frame ? this.locator(':root').innerHTML().then((html) => `<html>${html}</html>`) : this._page._ask('content'); }
  /** @param {string} html */
  async setContent(html) { await this.evaluate('(html) => { document.open(); document.write(html); document.close(); }', html); }
  /** @param {string} tag @param {Options} options */
  async _addTag(tag, options) {
    refuse(options, 'path');
    await this.evaluate(ADD_TAG, [tag, options.url, options.content, options.type]);
  }
  /** @param {Options} options */
  addScriptTag(options) { return this._addTag('script', options); }
  /** @param {Options} options */
  addStyleTag(options) { return this._addTag('style', options); }
  /** @param {string} from @param {string} to @param {Options} [options] */
  dragAndDrop(from, to, options) { return this.locator(from).first().dragTo(this.locator(to).first(), options); }

  /** @returns {string} */
  url() { return this._frame ? this._page._frames().find((f) => f.id === this._frame)?.url ?? '' : this._page._progress().url; }
  /** @param {URLPattern} pattern @param {Options} [options] */
  async waitForURL(pattern, options) {
    await until(() => matchesURL(pattern, this.url()), this._page._navigationLimit(options), () => `the URL is ${this.url()}, which does not match ${pattern}`);
    if (options?.waitUntil) await this.waitForLoadState(options.waitUntil, options);
  }
  /** @param {string} [wanted] @param {Options} [options] */
  async waitForLoadState(wanted = 'load', options) {
    if (!/^(load|domcontentloaded|networkidle|commit)$/.test(wanted)) throw new Error('the state must be load, domcontentloaded or networkidle');
    let requests = -1, since = 0;
    await until(() => {
      const now = this._page._progress();
      if (now.pending || now.requests !== requests) [requests, since] = [now.requests, Date.now()];
      return !now.navigating && { commit: true, domcontentloaded: now.parsed, load: now.loaded, networkidle: now.loaded && Date.now() - since >= 500 }[wanted];
    }, this._page._navigationLimit(options), () => `the page has not reached ${wanted}`);
  }
}

// The older methods that take a selector act on its first match.
for (const name of ['check', 'click', 'dblclick', 'dispatchEvent', 'fill', 'focus', 'getAttribute', 'hover', 'innerHTML', 'innerText', 'inputValue',
  'isChecked', 'isDisabled', 'isEditable', 'isEnabled', 'isHidden', 'isVisible', 'press', 'selectOption', 'setChecked', 'setInputFiles', 'textContent', 'type', 'uncheck']) {
  /** @this {Document} @param {string} selector @param {any[]} args */
  const method = function (selector, ...args) {
    const all = this.locator(selector);
    return Reflect.get(all, name).apply(args.at(-1)?.strict ? all : all.first(), args);
  };
  Reflect.set(Document.prototype, name, method);
}

class Frame extends Document {
  /** @returns {FrameInfo | undefined} */
  #info() { return this._page._frames().find((f) => (this._frame ? f.id === this._frame : !f.parent)); }
  name() { return this.#info()?.name ?? ''; }
  page() { return this._page; }
  isDetached() { return !this.#info(); }
  /** @returns {Frame | null} */
  parentFrame() {
    const parent = this.#info()?.parent, found = this._page._frames().find((f) => f.id === parent);
    return found ? this._page._frameOf(found) : null;
  }
  /** @returns {Frame[]} */
  childFrames() {
    const id = this.#info()?.id;
    return this._page._frames().filter((f) => f.parent === id).map((f) => this._page._frameOf(f));
  }
  toJSON() { return `<Frame ${this.url()}>`; }
}

const PAPERS = new Map([
  ['letter', ['8.5in', '11in']], ['legal', ['8.5in', '14in']], ['tabloid', ['11in', '17in']], ['ledger', ['17in', '11in']],
  ['a0', ['841mm', '1189mm']], ['a1', ['594mm', '841mm']], ['a2', ['420mm', '594mm']], ['a3', ['297mm', '420mm']],
  ['a4', ['210mm', '297mm']], ['a5', ['148mm', '210mm']], ['a6', ['105mm', '148mm']],
]);

/** @param {string | number} [length] in pixels, or with a unit */
function inches(length = 0) {
  const [, amount, unit = 'px'] = /^(\d*\.?\d+)(px|in|cm|mm)?$/.exec(`${length}`.trim().toLowerCase()) ?? [];
  if (!amount) throw new Error(`${show(length)} is no length. Give pixels, or a number with px, in, cm or mm`);
  return Number(amount) / Reflect.get({ px: 96, in: 1, cm: 2.54, mm: 25.4 }, unit);
}

/** How long a wait for an event or a navigation may take, unless the script says. It is Playwright's. */
const PATIENCE = 30_000;

class Page extends Document {
  /** @type {Listener[]} */
  _listeners = [];
  /** @type {Page | null} */
  _opener = null;
  _closed = false;
  /** @type {number | undefined} */
  #timeout;
  /** @type {number | undefined} */
  #navigationTimeout;
  /** The requests under way. @type {Map<number, Request>} */
  #requests = new Map();
  /** @type {Map<string, Frame>} */
  #frames = new Map();
  keyboard = new Keyboard(this);
  mouse = new Mouse(this);
  localStorage = new WebStorage(this, 'localStorage');
  sessionStorage = new WebStorage(this, 'sessionStorage');

  /** @param {number} id */
  constructor(id) {
    super(null, '', '');
    this._id = id;
  }
  toJSON() { return `<Page ${this.url()}>`; }

  /** @param {string} op @param {object} [args] */
  _ask(op, args) { return ask(op, { page: this._id, ...args }); }
  /** @param {string} op @param {object} [args] */
  _act(op, args) { return this._track(() => this._ask(op, args)); }
  /** Runs an action. @template T @param {() => Promise<T>} action */
  async _track(action) {
    state.actions++;
    forgetRecent();
    return finished(action());
  }
  /** @returns {number | undefined} */
  get _timeout() { return this.#timeout ?? context._timeout; }
  /** @param {Options} [options] */
  _limit(options) { return limitOf(options, this._timeout ?? state.defaults.action); }
  /** @param {Options} [options] */
  _navigationLimit(options) { return limitOf(options, this.#navigationTimeout ?? this._timeout ?? Math.min(state.defaults.navigation, PATIENCE)); }
  /** @param {number} ms */
  setDefaultTimeout(ms) { this.#timeout = ms; }
  /** @param {number} ms */
  setDefaultNavigationTimeout(ms) { this.#navigationTimeout = ms; }

  _progress() { return this._closed ? { url: '', parsed: true, loaded: true } : askNow('progress', { page: this._id }); }
  /** @returns {FrameInfo[]} */
  _frames() { return askNow('frames', { page: this._id }); }
  /** @param {{id: string, parent: string}} info */
  _frameOf({ id, parent }) {
    const key = parent && id, frame = this.#frames.get(key) ?? new Frame(this, '', key);
    this.#frames.set(key, frame);
    return frame;
  }
  mainFrame() { return this._frameOf({ id: '', parent: '' }); }
  frames() { return this._frames().map((info) => this._frameOf(info)); }
  /** @param {string | {name?: string, url?: URLPattern}} by */
  frame(by) {
    const { name, url } = typeof by === 'string' ? { name: by, url: undefined } : by;
    const found = this._frames().find((f) => (name === undefined || f.name === name) && matchesURL(url, f.url));
    return found ? this._frameOf(found) : null;
  }

  /** Returns the request or response of an event. @param {LoggedRequest} entry @param {string} kind */
  _logged(entry, kind) {
    const request = this.#requests.get(entry.Index) ?? new Request(this, entry);
    request._entry = entry;
    if (kind === 'request') this.#requests.set(entry.Index, request);
    if (kind === 'response') return request._response = new Response(request);
    if (kind !== 'request') {
      entry.Done = true;
      this.#requests.delete(entry.Index);
    }
    return request;
  }

  /** @returns {Response | null} the response that gave the page its document, if that was just now */
  #arrival() {
    const documents = recent.filter((e) => e.on === this && e.name === 'response' && e.value.request().isNavigationRequest()).map((e) => e.value);
    const address = this.url().split('#')[0];
    return documents.find((r) => r.url() === address && !r.headers().location) ?? documents.find((r) => !r.headers().location) ?? null;
  }
  /** @param {string} op @param {object} args @param {Options} [options] */
  async #navigate(op, args, options) {
    refuse(options, 'referer');
    const limit = options?.timeout ?? this.#navigationTimeout;
    await this._act(op, { ...args, timeout: limit });
    const response = this.#arrival();
    if (options?.waitUntil) await this.waitForLoadState(options.waitUntil, options);
    return response;
  }
  /** @param {string | URL} url @param {Options} [options] */
  async goto(url, options) { return this.#navigate('goto', { text: url instanceof URL ? url.href : textOf(url, 'the URL') }, options); }
  /** @param {Options} [options] */
  reload(options) { return this.#navigate('reload', {}, options); }
  /** @param {Options} [options] */
  goBack(options) { return this.#navigate('back', {}, options); }
  /** @param {Options} [options] */
  goForward(options) { return this.#navigate('forward', {}, options); }

  /** @param {Options} [options] */
  async waitForNavigation(options) {
    await nextEvent(this, 'framenavigated', () => matchesURL(options?.url, this.url()), this._navigationLimit(options), 'the page did not navigate');
    await this.waitForLoadState(options?.waitUntil ?? 'domcontentloaded', options);
    return this.#arrival();
  }
  /** @param {string} name @param {Pattern | Callback} match @param {Options} [options] */
  #waitForTraffic(name, match, options) {
    const accept = typeof match === 'function' ? match : (/** @type {Request} */ r) => matchesURL(match, r.url());
    return nextEvent(this, name, accept, this._navigationLimit(options), `no ${name} matched ${match}`);
  }
  /** @param {Pattern | Callback} match @param {Options} [options] */
  waitForRequest(match, options) { return this.#waitForTraffic('request', match, options); }
  /** @param {Pattern | Callback} match @param {Options} [options] */
  waitForResponse(match, options) { return this.#waitForTraffic('response', match, options); }
  /** @param {string} name @param {Callback | Options} [options] */
  waitForEvent(name, options) { return waitForEvent(this, name, options, this._navigationLimit()); }

  /** @param {string} target @param {Options} [options] */
  async _screenshot(target, options = {}) {
    refuse(options, 'mask', 'omitBackground', 'style');
    const { path, type, fullPage, scale, quality, clip } = options;
    return received(await this._ask('screenshot', { target, path, type, fullPage, scale, quality, clip }));
  }
  /** @param {Options} [options] */
  screenshot(options) { return this._screenshot('', options); }
  /** @param {Options} [options] */
  async pdf(options = {}) {
    refuse(options, 'displayHeaderFooter', 'outline');
    const { path, format, margin, landscape, printBackground, scale, pageRanges, preferCSSPageSize } = options;
    const paper = format ? PAPERS.get(`${format}`.toLowerCase()) : [options.width, options.height];
    if (!paper) throw new Error(`format must be one of ${[...PAPERS.keys()].join(', ')}`);
    const [paperWidth, paperHeight] = paper.map(inches);
    const [marginTop, marginRight, marginBottom, marginLeft] = ['top', 'right', 'bottom', 'left'].map((side) => inches(margin?.[side]));
    return received(await this._ask('pdf', {
      path, paperWidth, paperHeight, marginTop, marginRight, marginBottom, marginLeft, landscape, printBackground, scale, pageRanges, preferCSSPageSize,
    }));
  }
  ariaSnapshot() { return this._ask('snapshot'); }
  /** @param {{width: number, height: number}} size */
  async setViewportSize({ width, height }) { await this._act('resize', { width, height }); }
  viewportSize() {
    const { width, height } = this._progress();
    return width ? { width, height } : null;
  }
  /** @param {Record<string, string | null>} [features] */
  async emulateMedia(features = {}) { await this._act('media', Object.fromEntries(Object.entries(features).map(([name, v]) => [name, v === null ? '' : v]))); }
  /** @param {Callback | string | Options} script @param {unknown} [arg] */
  async addInitScript(script, arg) {
    if (typeof script === 'object') refuse(script, 'path');
    const text = typeof script === 'function' ? `(${script})(${source(arg, () => unsupported('an element as the argument'))})` : typeof script === 'string' ? script : script.content;
    await this._ask('initScript', { text });
  }
  context() { return context; }
  async opener() { return this._opener; }
  isClosed() { return this._closed; }
  async bringToFront() { await this._ask('front'); }
  async close() { if (!this._closed) await this._ask('close'); }
}

/** @type {Map<number, Page>} */
const pages = new Map();

/** @param {number} id */
function pageOf(id) {
  const page = pages.get(id) ?? new Page(id);
  pages.set(id, page);
  return page;
}

class BrowserContext {
  /** @type {Listener[]} */
  _listeners = [];
  /** @type {number | undefined} */
  _timeout;
  toJSON() { return '<BrowserContext>'; }
  /** @returns {Page[]} */
  pages() { return askNow('pages').map(pageOf); }
  async newPage() {
    state.actions++;
    return pageOf(await ask('newPage'));
  }
  /** @param {number} ms */
  setDefaultTimeout(ms) { this._timeout = ms; }
  /** @param {string} name @param {Callback | Options} [options] */
  waitForEvent(name, options) { return waitForEvent(this, name, options, this._timeout ?? PATIENCE); }
  /** @param {string | string[]} [urls] @returns {Promise<Record<string, string>[]>} */
  cookies(urls = []) { return ask('cookies', { urls: listOf(urls) }); }
  /** @param {object[]} cookies */
  async addCookies(cookies) { await ask('addCookies', { cookies }); }
  /** @param {Record<string, Pattern>} [filter] */
  async clearCookies(filter = {}) {
    const wanted = Object.entries(filter).filter(([, v]) => v !== undefined);
    if (!wanted.length) return void await ask('clearCookies');
    const cookies = (await this.cookies()).filter((c) => wanted.every(([key, v]) => (v instanceof RegExp ? test(v, c[key]) : v === c[key])));
    await ask('deleteCookies', { cookies });
  }
  /** @param {Options} [options] */
  storageState(options) { return ask('storageState', { path: options?.path }); }
  /** @param {string} path */
  async setStorageState(path) { await ask('setStorageState', { path }); }
  /** @param {boolean} on */
  async setOffline(on) { await ask('offline', { on }); }
}

const context = new BrowserContext();

/** What is left out on purpose, and what to do instead. */
const LEFT_OUT = {
  evaluateHandle: 'Use evaluate, or a locator',
  exposeFunction: "Use page.on('console') to hear from the page",
  exposeBinding: "Use page.on('console') to hear from the page",
  setExtraHTTPHeaders: 'Use route.continue({ headers })',
  newCDPSession: 'Scripts cannot use the protocol',
  browser: 'A script has its own context and no other. Use context.newPage',
  grantPermissions: 'Start axwright with --grant-permissions',
  addInitScript: 'Use page.addInitScript, or start axwright with --init-script',
};

for (const { prototype } of [Page, BrowserContext]) {
  Object.assign(prototype, EMITTER, { addListener: EMITTER.on, removeListener: EMITTER.off });
  for (const [name, instead] of Object.entries(LEFT_OUT)) {
    if (!(name in prototype)) Reflect.set(prototype, name, () => unsupported('it', instead));
  }
  const parts = { request: NO_NETWORK, accessibility: 'Use ariaSnapshot', touchscreen: 'Use the mouse', clock: '', coverage: '', tracing: '' };
  for (const [name, instead] of Object.entries(parts)) {
    Object.defineProperty(prototype, name, { get: () => unsupported(`${prototype === Page.prototype ? 'page' : 'context'}.${name}`, instead) });
  }
}

for (const [label, type] of Object.entries({
  page: Page, frame: Frame, locator: Locator, frameLocator: FrameLocator, context: BrowserContext, keyboard: Keyboard, mouse: Mouse,
  storage: WebStorage, request: Request, response: Response, route: Route, dialog: Dialog, download: Download,
})) expose(label, type);
