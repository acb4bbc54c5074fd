// Events, and the waits for them.

/** @typedef {{on: Listening, name: string, value: any, taken?: boolean}} Emitted */

/**
 * An action here waits for its effects, so they are over when it returns. A wait
 * that follows one therefore looks back at these, the events since it began.
 * @type {Emitted[]}
 */
const recent = [];
const MAX_RECENT = 2000;

const forgetRecent = () => void recent.splice(0);

/** Runs an action, whose effects later waits can look back at. @template T @param {() => Promise<T>} action */
async function acting(action) {
  state.actions++;
  forgetRecent();
  return finished(action());
}

/** @typedef {{name: string, callback: Callback, once?: boolean, waiting?: boolean}} Listener */

/** @typedef {{_listeners: Listener[], _events: RegExp}} Listening */

/** @param {Listening} on @param {Listener} listener @param {boolean} [first] */
function listen(on, listener, first) {
  if (!on._events.test(listener.name)) unsupported(`the event ${listener.name}`);
  askNow('listen', { text: listener.name });
  on._listeners = first ? [listener, ...on._listeners] : [...on._listeners, listener];
  if (listener.name === 'dialog') claimDialogs();
}

/** @param {Listening} on @param {(listener: Listener) => boolean} match */
function unlisten(on, match) {
  const gone = on._listeners.filter(match);
  on._listeners = on._listeners.filter((listener) => !gone.includes(listener));
  if (gone.some((listener) => listener.name === 'dialog')) claimDialogs();
}

function claimDialogs() {
  /** @param {Listening} on */
  const listens = (on) => on._listeners.some((listener) => listener.name === 'dialog');
  for (const page of context.pages()) askNow('dialogs', { page: page._id, on: listens(page) || listens(context) });
}

/** @param {Listening} on @param {string} name @param {unknown} value */
function emit(on, name, value) {
  const emitted = { on, name, value };
  if (state.running && recent.push(emitted) > MAX_RECENT) recent.splice(0, MAX_RECENT / 2);
  for (const listener of on._listeners) {
    if (listener.name !== name) continue;
    if (listener.once) unlisten(on, (other) => other === listener);
    safely(listener.callback, listener.waiting ? emitted : value);
  }
}

/** @param {Listening} on @param {string} name @param {Callback | undefined} accept @param {number} limit @param {string} what @returns {Promise<any>} */
function nextEvent(on, name, accept, limit, what) {
  return new Promise((resolve, reject) => {
    let open = true;
    /** @param {Callback} how @param {unknown} value */
    const settle = (how, value) => {
      open = false;
      cancel(timer);
      unlisten(on, (other) => other === listener);
      how(value);
    };
    /** @param {Emitted} emitted */
    const offer = async (emitted) => {
      try {
        if (open && (!accept || await accept(emitted.value)) && open) {
          emitted.taken = true;
          settle(resolve, emitted.value);
        }
      } catch (error) {
        settle(reject, error);
      }
    };
    const listener = { name, callback: offer, waiting: true };
    listen(on, listener);
    const timer = limit < Infinity ? later(() => settle(reject, new TimeoutError(`Timeout ${limit}ms exceeded: ${what}`)), limit) : 0;
    // If an action follows at once, the wait is for that one's effects instead.
    const { actions } = state, before = recent.filter((e) => e.on === on && e.name === name && !e.taken);
    later(async () => {
      if (state.actions === actions) for (const emitted of before) await offer(emitted);
    }, 0);
  });
}

/** @param {Listening} on @param {string} name @param {Callback | Options | undefined} options @param {number} fallback */
function waitForEvent(on, name, options, fallback) {
  const given = typeof options === 'function' ? { predicate: options } : followed(options, 'predicate timeout');
  return nextEvent(on, name, given?.predicate, limitOf(given, fallback), `no ${name} event came`);
}

class Emitter {
  /** @type {Listener[]} */
  _listeners = [];
  /** @param {RegExp} events that it has */
  constructor(events) { this._events = events; }
  /** @param {string} name @param {Callback} callback */
  on(name, callback) { return listen(this, { name, callback }), this; }
  /** @param {string} name @param {Callback} callback */
  addListener(name, callback) { return this.on(name, callback); }
  /** @param {string} name @param {Callback} callback */
  prependListener(name, callback) { return listen(this, { name, callback }, true), this; }
  /** @param {string} name @param {Callback} callback */
  once(name, callback) { return listen(this, { name, callback, once: true }), this; }
  /** @param {string} name @param {Callback} callback */
  off(name, callback) { return unlisten(this, (l) => l.name === name && l.callback === callback), this; }
  /** @param {string} name @param {Callback} callback */
  removeListener(name, callback) { return this.off(name, callback); }
  /** @param {string} [name] @param {Options} [options] */
  removeAllListeners(name, options) {
    followed(options, '');
    return unlisten(this, (l) => !l.waiting && (!name || l.name === name)), this;
  }
}

/** Whether the engine has to outlast its script. */
function hasHandlers() {
  const listens = (/** @type {Listening} */ on) => on._listeners.some((listener) => !listener.waiting);
  const tabs = [...pages.values()];
  return routes.size + protocolSessions.size > 0 || tabs.some((page) => page._overlays.list.length) || [...sockets.values()].some(listens)
    || [context, ...tabs].some((on) => on._exposed.size || listens(on));
}

/** @param {Page} page @param {LoggedMessage} message */
function consoleMessageOf(page, { Type, Text, URL: url, Line }) {
  const location = { url, lineNumber: Math.max(Line - 1, 0), columnNumber: 0 };
  return {
    type: () => Type, text: () => Text, location: () => location, page: () => page, toJSON: () => Text,
    args: () => unsupported('consoleMessage.args', 'Use text'),
  };
}

/** @param {LoggedMessage} message an uncaught one */
function pageErrorOf({ Text }) {
  const [, name = 'Error', message = Text] = /^Uncaught (?:\(in promise\) )?(?:(\w*Error): )?(.*)/.exec(Text) ?? [];
  return Object.assign(new Error(message), { name, stack: Text });
}

class Dialog {
  #event;
  /** @param {Happening} event */
  constructor(event) { this.#event = event; }
  type() { return this.#event.type; }
  message() { return this.#event.text; }
  defaultValue() { return this.#event.default ?? ''; }
  page() { return pageOf(this.#event.page); }
  /** @param {string} [text] */
  async accept(text) { await ask('answer', { id: this.#event.id, accept: true, text }); }
  async dismiss() { await ask('answer', { id: this.#event.id }); }
}

/** @type {Map<string, Callback>} */
const downloading = new Map();

class Download {
  #event;
  /** @type {Promise<boolean>} */
  #failed;
  /** @type {Promise<string> | undefined} */
  #path;
  /** @param {Happening} event */
  constructor(event) {
    this.#event = event;
    this.#failed = new Promise((resolve) => downloading.set(event.download, resolve));
  }
  suggestedFilename() { return this.#event.text; }
  async failure() { return await this.#failed ? 'canceled' : null; }
  /** @param {string} path */
  async saveAs(path) { await this.#save(textOf(path, 'the path')); }
  path() { return this.#path ??= this.#save(''); }
  /** @param {string} path */
  async #save(path) {
    await this.#failed;
    return ask('download', { id: this.#event.download, path });
  }
}

/** @param {Happening} event */
function dispatch(event) {
  const { kind } = event;
  if (kind === 'downloaded') {
    downloading.get(event.download)?.(!!event.failed);
    return void downloading.delete(event.download);
  }
  if (kind === 'download') {
    // The tab that began it may be a popup that is gone already, so all are told.
    const download = new Download(event);
    return [...pages.values(), context].forEach((on) => emit(on, kind, download));
  }
  if (kind === 'protocol') {
    const session = protocolSessions.get(event.protocol.session);
    return session && emit(session, event.protocol.method, event.protocol.params);
  }
  const page = pageOf(event.page);
  if (event.socket) return onSocket(page, event);
  if (event.frame) return emit(page, kind, page._frameOf(event.frame));
  /** @param {unknown} value */
  const tell = (value, name = kind) => [page, context].forEach((on) => emit(on, name, value));
  if (event.request) return tell(page._logged(event.request, kind));
  switch (kind) {
    case 'route': return void serveRoute(page, event);
    case 'call': return void serveCall(page, event);
    case 'dialog': return tell(new Dialog(event));
    case 'framenavigated': return emit(page, kind, page.mainFrame());
    case 'filechooser':
      return emit(page, kind, { page: () => page, setFiles: traced('fileChooser.setFiles', (files, options) => page._act('files', { values: listOf(files), ...followed(options, 'timeout noWaitAfter') })) });
    case 'console': {
      if (!event.console.Uncaught) return tell(consoleMessageOf(page, event.console));
      const error = pageErrorOf(event.console);
      emit(page, 'pageerror', error);
      return emit(context, 'weberror', { error: () => error, page: () => page });
    }
    case 'page':
      if (context._listeners.some((listener) => listener.name === 'dialog')) claimDialogs();
      page._opener = event.opener ? pageOf(event.opener) : null;
      if (page._opener) emit(page._opener, 'popup', page);
      return emit(context, kind, page);
    case 'close':
      page._closed = true;
      pages.delete(event.page);
  }
  emit(page, kind, page);
}
