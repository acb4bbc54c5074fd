// Frames and pages.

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

const NAVIGATION = 'timeout waitUntil';

/** What a page and a frame share. */
class Document extends Scope {
  #root() { return this._frame ? this.locator(':root') : undefined; }
  /** @param {Callback | string} fn @param {unknown} [arg] */
  evaluate(fn, arg) { return evaluateIn(this._page, fn, arg, { on: this.#root() }); }
  /** @param {Callback | string} fn @param {unknown} [arg] */
  evaluateHandle(fn, arg) { return evaluateIn(this._page, fn, arg, { on: this.#root(), keep: true }); }
  /** @param {Callback | string} fn @param {unknown} [arg] @param {Options} [options] */
  async waitForFunction(fn, arg, options) {
    followed(options, 'timeout polling');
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
  content() { return this._frame ? this.locator(':root')._read('document') : this._page._ask('content'); }
  /** @param {string} html @param {Options} [options] */
  async setContent(html, options) {
    const { waitUntil = 'load', timeout } = followed(options, NAVIGATION);
    await this.evaluate('(html) => { document.open(); document.write(html); document.close(); }', html);
    if (waitUntil === 'load') await this.waitForFunction("document.readyState === 'complete'", undefined, { timeout: this._page._navigationLimit({ timeout }) });
    else await this.waitForLoadState(waitUntil, { timeout });
  }
  /** @param {string} tag @param {Options} options */
  async _addTag(tag, options) {
    const given = followed(options, tag === 'script' ? 'url path content type' : 'url path content');
    await this.evaluate(ADD_TAG, [tag, given.url, await contentOf(given), given.type]);
  }
  /** @param {Options} options */
  addScriptTag(options) { return this._addTag('script', options); }
  /** @param {Options} options */
  addStyleTag(options) { return this._addTag('style', options); }
  /** @param {string} from @param {string} to @param {Options} [options] */
  dragAndDrop(from, to, options) { return this.locator(from).first().dragTo(this.locator(to).first(), options); }

  /** @returns {FrameInfo | undefined} */
  _info() { return this._page._frames().find((f) => (this._frame ? f.id === this._frame : !f.parent)); }
  /** @returns {string} */
  url() { return this._frame ? (this._info() ?? this._page._seen.get(this._frame))?.url ?? '' : this._page._progress().url; }

  /** @returns {Response | null} the response that gave the frame its document, if that was just now */
  #arrival() {
    const isMine = (/** @type {Request} */ request) => request.isNavigationRequest() && request._entry.Frame === this._frame;
    const documents = recent.filter((e) => e.on === this._page && e.name === 'response' && isMine(e.value.request())).map((e) => e.value);
    const address = this.url().split('#')[0];
    return documents.find((r) => r.url() === address && !r.headers().location) ?? documents.find((r) => !r.headers().location) ?? null;
  }
  /** @param {string} op @param {object} args @param {Options} [options] */
  async _navigate(op, args, options) {
    const { waitUntil, timeout } = followed(options, NAVIGATION);
    await this._page._act(op, { ...args, frame: this._frame, timeout: timeout ?? this._page._navigationTimeout });
    const response = this.#arrival();
    if (waitUntil) await this.waitForLoadState(waitUntil, { timeout });
    return response;
  }
  /** @param {string | URL} url @param {Options} [options] */
  async goto(url, options) {
    const text = url instanceof URL ? url.href : textOf(url, 'the URL');
    return this._navigate('goto', { text }, this._frame ? { waitUntil: 'load', ...options } : options);
  }
  /** @param {Options} [options] */
  async waitForNavigation(options) {
    const { url, waitUntil = this._frame ? 'load' : 'domcontentloaded', timeout } = followed(options, `${NAVIGATION} url`);
    const accept = (/** @type {Frame} */ frame) => frame._frame === this._frame && matchesURL(url, this.url());
    await nextEvent(this._page, 'framenavigated', accept, this._page._navigationLimit(options), `the ${this._frame ? 'frame' : 'page'} did not navigate`);
    await this.waitForLoadState(waitUntil, { timeout });
    return this.#arrival();
  }
  /** @param {URLPattern} pattern @param {Options} [options] */
  async waitForURL(pattern, options) {
    const { waitUntil, timeout } = followed(options, NAVIGATION);
    await until(() => matchesURL(pattern, this.url()), this._page._navigationLimit(options), () => `the URL is ${this.url()}, which does not match ${pattern}`);
    if (waitUntil) await this.waitForLoadState(waitUntil, { timeout });
  }
  /** @param {string} [wanted] @param {Options} [options] */
  async waitForLoadState(wanted = 'load', options) {
    if (!/^(load|domcontentloaded|networkidle|commit)$/.test(wanted)) throw new Error('the state must be load, domcontentloaded or networkidle');
    let requests = -1, since = 0;
    await until(() => {
      const now = { ...this._page._progress(), ...(this._frame ? this._info() : {}) };
      if (now.pending || now.requests !== requests) [requests, since] = [now.requests, Date.now()];
      return !now.navigating && { commit: true, domcontentloaded: now.parsed, load: now.loaded, networkidle: now.loaded && Date.now() - since >= 500 }[wanted];
    }, this._page._navigationLimit(followed(options, 'timeout')), () => `the page has not reached ${wanted}`);
  }
}

// The older methods that take a selector act on its first match.
for (const name of ['check', 'click', 'dblclick', 'dispatchEvent', 'fill', 'focus', 'getAttribute', 'hover', 'innerHTML', 'innerText', 'inputValue',
  'isChecked', 'isDisabled', 'isEditable', 'isEnabled', 'isHidden', 'isVisible', 'press', 'selectOption', 'setChecked', 'setInputFiles', 'tap', 'textContent', 'type', 'uncheck']) {
  /** @this {Document} @param {string} selector @param {any[]} args */
  const method = function (selector, ...args) {
    const all = this.locator(selector);
    return Reflect.get(all, name).apply(args.at(-1)?.strict ? all : all.first(), args);
  };
  Reflect.set(Document.prototype, name, method);
}

class Frame extends Document {
  name() { return (this._info() ?? this._page._seen.get(this._frame))?.name ?? ''; }
  page() { return this._page; }
  isDetached() { return !this._info(); }
  /** @returns {Frame | null} */
  parentFrame() {
    const parent = this._info()?.parent, found = this._page._frames().find((f) => f.id === parent);
    return found ? this._page._frameOf(found) : null;
  }
  /** @returns {Frame[]} */
  childFrames() {
    const id = this._info()?.id;
    return this._page._frames().filter((f) => f.parent === id).map((f) => this._page._frameOf(f));
  }
  async frameElement() {
    if (!this._frame) throw new Error('the top frame has no element');
    const code = await this._page._ask('frame', { text: this._frame });
    return new Locator(this._page, code.replace(/\.contentFrame\(\)$/, ''), '').elementHandle();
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

/** Leaves out the options that ask for nothing. @param {Options} [options] */
const switchedOn = (options) => Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== false));

/** Readies a document for a screenshot, until it gets the event. */
const POSE = `({ css, still }) => {
  const sheet = new CSSStyleSheet(), endless = [];
  sheet.replaceSync(css);
  document.adoptedStyleSheets.push(sheet);
  for (const animation of still ? document.getAnimations() : []) {
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate) animation.finish();
    else if (animation.playState === 'running') endless.push(animation), animation.cancel();
  }
  document.addEventListener('axwright-shot', () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
    for (const animation of endless) animation.play();
  }, { once: true });
}`;

/** How long a wait for an event or a navigation may take, unless the script says. It is Playwright's. */
const PATIENCE = 30_000;

class Page extends Document {
  /** @type {Listener[]} */
  _listeners = [];
  _events = /^(close|console|crash|dialog|domcontentloaded|download|filechooser|frame(attached|detached|navigated)|load|pageerror|popup|request(failed|finished)?|response|websocket)$/;
  /** @type {Map<string, Callback>} */
  _exposed = new Map();
  _overlays = new Overlays();
  /** What was last known of each frame, for when it has gone. @type {Map<string, FrameInfo>} */
  _seen = new Map();
  /** @type {Page | null} */
  _opener = null;
  _closed = false;
  /** @type {number | undefined} */
  #timeout;
  /** @type {number | undefined} */
  #navigationTimeout;
  /** The latest requests. @type {Map<number, Request>} */
  #requests = new Map();
  /** @type {Map<string, Frame>} */
  #frames = new Map();
  keyboard = new Keyboard(this);
  mouse = new Mouse(this);
  touchscreen = new Touchscreen(this);
  request = new APIRequestContext(this);
  localStorage = new WebStorage(this, 'localStorage');
  sessionStorage = new WebStorage(this, 'sessionStorage');

  /** @param {number} id */
  constructor(id) {
    super(null, '', '');
    this._id = id;
  }
  get clock() { return context.clock; }
  toJSON() { return `<Page ${this.url()}>`; }

  /** @param {string} op @param {object} [args] */
  _ask(op, args) { return ask(op, { page: this._id, ...args }); }
  /** @param {string} op @param {object} [args] */
  _act(op, args) { return acting(() => this._ask(op, args)); }
  /** Runs an action on an element. @template T @param {() => Promise<T>} action */
  _track(action) { return acting(() => (this._overlays.active ? this._overlays.around(action) : action())); }
  /** @param {Locator} locator @param {Callback} handler @param {Options} [options] */
  async addLocatorHandler(locator, handler, options) {
    if (!(locator instanceof Locator) || locator._page !== this || typeof handler !== 'function') throw new TypeError('give a locator of this page, and a function');
    const { times = Infinity, noWaitAfter } = followed(options, 'times noWaitAfter');
    if (times > 0) this._overlays.list = [...this._overlays.list, { locator, handler, times, noWaitAfter }];
  }
  /** @param {Locator} locator */
  async removeLocatorHandler(locator) { this._overlays.list = this._overlays.list.filter((overlay) => `${overlay.locator}` !== `${locator}`); }
  /** @returns {number | undefined} */
  get _navigationTimeout() { return this.#navigationTimeout ?? this.#timeout ?? context._navigationTimeout ?? context._timeout; }
  /** @returns {number | undefined} */
  get _timeout() { return this.#timeout ?? context._timeout; }
  /** @param {Options} [options] */
  _limit(options) { return limitOf(options, this._timeout ?? state.defaults.action); }
  /** @param {Options} [options] */
  _navigationLimit(options) { return limitOf(options, this._navigationTimeout ?? Math.min(state.defaults.navigation, PATIENCE)); }
  /** @param {number} ms */
  setDefaultTimeout(ms) { this.#timeout = ms; }
  /** @param {number} ms */
  setDefaultNavigationTimeout(ms) { this.#navigationTimeout = ms; }

  _progress() { return this._closed ? { url: '', parsed: true, loaded: true } : askNow('progress', { page: this._id }); }
  /** @returns {FrameInfo[]} */
  _frames() { return askNow('frames', { page: this._id }); }
  /** @param {FrameInfo} info */
  _frameOf(info) {
    this._seen.set(info.id, { ...info, name: info.name || (this._seen.get(info.id)?.name ?? '') });
    return this._frameWith(info.parent && info.id);
  }
  /** @param {string} id '' for the top frame */
  _frameWith(id) {
    const frame = this.#frames.get(id) ?? new Frame(this, '', id);
    this.#frames.set(id, frame);
    return frame;
  }
  mainFrame() { return this._frameWith(''); }
  frames() { return this._frames().map((info) => this._frameOf(info)); }
  /** @param {string | {name?: string, url?: URLPattern}} by */
  frame(by) {
    const { name, url } = typeof by === 'string' ? { name: by, url: undefined } : followed(by, 'name url');
    const found = this._frames().find((f) => (name === undefined || f.name === name) && matchesURL(url, f.url));
    return found ? this._frameOf(found) : null;
  }

  /** Returns the request or response of an event. @param {LoggedRequest} entry @param {string} kind */
  _logged(entry, kind) {
    const request = this.#requests.get(entry.Index) ?? new Request(this, entry);
    request._entry = entry;
    this.#requests.set(entry.Index, request);
    if (this.#requests.size > MAX_RECENT) this.#requests.delete(this.#requests.keys().next().value ?? 0);
    request._from ??= this.#requests.get(entry.RedirectedFrom ?? 0) ?? null;
    if (request._from) request._from._to = request;
    if (entry.Status) request._response ??= new Response(request);
    if (/finished|failed/.test(kind)) entry.Done = true;
    return kind === 'response' ? request._response : request;
  }
  async requests() { return (await this._ask('requests') ?? []).map((/** @type {LoggedRequest} */ entry) => this._logged(entry, '')); }
  /** @param {boolean} uncaught @param {Options} [options] @returns {Promise<LoggedMessage[]>} */
  async #messages(uncaught, options) {
    const { filter = 'since-navigation' } = followed(options, 'filter');
    if (!/^(all|since-navigation)$/.test(filter)) throw new Error('filter must be all or since-navigation');
    return (await this._ask('console', { on: filter === 'all' }) ?? []).filter((/** @type {LoggedMessage} */ m) => m.Uncaught === uncaught);
  }
  /** @param {Options} [options] */
  async consoleMessages(options) { return (await this.#messages(false, options)).map((message) => consoleMessageOf(this, message)); }
  /** @param {Options} [options] */
  async pageErrors(options) { return (await this.#messages(true, options)).map(pageErrorOf); }

  /** @param {Options} [options] */
  reload(options) { return this._navigate('reload', {}, options); }
  /** @param {Options} [options] */
  goBack(options) { return this._navigate('back', {}, options); }
  /** @param {Options} [options] */
  goForward(options) { return this._navigate('forward', {}, options); }

  /** @param {string} name @param {Pattern | Callback} match @param {Options} [options] */
  #waitForTraffic(name, match, options) {
    const accept = typeof match === 'function' ? match : (/** @type {Request} */ r) => matchesURL(match, r.url());
    return nextEvent(this, name, accept, this._navigationLimit(followed(options, 'timeout')), `no ${name} matched ${match}`);
  }
  /** @param {Pattern | Callback} match @param {Options} [options] */
  waitForRequest(match, options) { return this.#waitForTraffic('request', match, options); }
  /** @param {Pattern | Callback} match @param {Options} [options] */
  waitForResponse(match, options) { return this.#waitForTraffic('response', match, options); }
  /** @param {string} name @param {Callback | Options} [options] */
  waitForEvent(name, options) { return waitForEvent(this, name, options, this._navigationLimit()); }

  /** @param {string} target @param {Options} [options] */
  async _screenshot(target, options) {
    const { animations, caret, style = '', ...given } = followed(switchedOn(options), 'path type fullPage scale quality clip timeout animations caret style');
    const css = style + (caret === 'hide' ? '\n* { caret-color: transparent !important }' : ''), still = animations === 'disabled';
    const frames = css || still ? this.frames() : [];
    try {
      for (const frame of frames) await frame.evaluate(POSE, { css, still });
      return received(await this._ask('screenshot', { target, ...given }));
    } finally {
      for (const frame of frames) if (!frame.isDetached()) await frame.evaluate("document.dispatchEvent(new Event('axwright-shot'))");
    }
  }
  /** @param {Options} [options] */
  screenshot(options) { return this._screenshot('', options); }
  /** @param {Options} [options] */
  async pdf(options = {}) {
    const { format, width, height, margin, ...given } = followed(switchedOn(options), 'path format width height margin landscape printBackground scale pageRanges preferCSSPageSize');
    const paper = format ? PAPERS.get(`${format}`.toLowerCase()) : [width, height];
    if (!paper) throw new Error(`format must be one of ${[...PAPERS.keys()].join(', ')}`);
    const [paperWidth, paperHeight] = paper.map(inches);
    const [marginTop, marginRight, marginBottom, marginLeft] = ['top', 'right', 'bottom', 'left'].map((side) => inches(margin?.[side]));
    return received(await this._ask('pdf', { ...given, paperWidth, paperHeight, marginTop, marginRight, marginBottom, marginLeft }));
  }
  /** @param {Options} [options] */
  async ariaSnapshot(options) {
    if ((followed(options, 'mode').mode ?? 'ai') !== 'ai') unsupported('a mode other than ai');
    return this._ask('snapshot');
  }
  /** @param {{width: number, height: number}} size */
  async setViewportSize({ width, height }) { await this._act('resize', { width, height }); }
  viewportSize() {
    const { width, height } = this._progress();
    return width ? { width, height } : null;
  }
  /** @param {Options} [options] */
  async emulateMedia(options) {
    const features = Object.entries(followed(options, 'media colorScheme reducedMotion forcedColors contrast'));
    await this._act('media', Object.fromEntries(features.map(([name, value]) => [name, value ?? ''])));
  }
  context() { return context; }
  async opener() { return this._opener; }
  isClosed() { return this._closed; }
  async bringToFront() { await this._ask('front'); }
  /** @param {Options} [options] */
  async close(options) {
    followed(switchedOn(options), 'reason');
    if (!this._closed) await this._ask('close');
  }
}

/** @type {Map<number, Page>} */
const pages = new Map();

/** @param {number} id */
function pageOf(id) {
  const page = pages.get(id) ?? new Page(id);
  pages.set(id, page);
  return page;
}

// A page is a Scope, so it cannot also extend Emitter.
for (const name of Object.getOwnPropertyNames(Emitter.prototype)) if (name !== 'constructor') Reflect.set(Page.prototype, name, Reflect.get(Emitter.prototype, name));
