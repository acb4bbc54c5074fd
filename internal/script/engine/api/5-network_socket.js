// A page's WebSockets, and sessions of the DevTools protocol.

class WebSocket extends Emitter {
  _closed = false;
  #url;
  #page;
  /** @param {Page} page @param {string} url */
  constructor(page, url) {
    super(/^(framesent|framereceived|socketerror|close)$/);
    this.#page = page;
    this.#url = url;
  }
  url() { return this.#url; }
  isClosed() { return this._closed; }
  /** @param {string} name @param {Callback | Options} [options] */
  waitForEvent(name, options) { return waitForEvent(this, name, options, this.#page._navigationLimit()); }
  toJSON() { return `<WebSocket ${this.#url}>`; }
}

/** @type {Map<string, WebSocket>} */
const sockets = new Map();

/** @param {Page} page @param {Happening} event */
function onSocket(page, { kind, socket: { id, url, payload, binary } }) {
  const key = `${page._id} ${id}`;
  if (kind === 'websocket') sockets.set(key, new WebSocket(page, url));
  const socket = sockets.get(key);
  if (!socket) return;
  switch (kind) {
    case 'websocket': return emit(page, kind, socket);
    case 'socketerror': return emit(socket, kind, payload);
    case 'close':
      socket._closed = true;
      sockets.delete(key);
      return emit(socket, kind, socket);
    default: emit(socket, kind, { payload: binary ? received(payload) : payload });
  }
}

/** @type {Map<string, CDPSession>} */
const protocolSessions = new Map();

class CDPSession extends Emitter {
  #page;
  #id;
  /** @param {Page} page @param {string} id */
  constructor(page, id) {
    super(/^\w+\.\w+$/);
    this.#page = page;
    this.#id = id;
    protocolSessions.set(id, this);
  }
  /** @param {string} method @param {object} [params] */
  async send(method, params = {}) { return await this.#page._ask('command', { session: this.#id, method: textOf(method, 'the method'), params }) ?? {}; }
  async detach() {
    protocolSessions.delete(this.#id);
    await ask('detach', { session: this.#id });
  }
  toJSON() { return '<CDPSession>'; }
}

expose('webSocket', WebSocket);
expose('cdpSession', CDPSession);
