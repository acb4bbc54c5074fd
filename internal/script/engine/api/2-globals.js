// What scripts expect of Node, as far as it needs no file, process or network.

/** @param {string} encoding */
function encodingOf(encoding) {
  if (!/^(utf-?8|base64|hex)$/.test(encoding)) unsupported(`the encoding ${encoding}`, 'Use utf8, base64 or hex');
  return encoding;
}

class Bytes extends Uint8Array {
  toString(encoding = 'utf8') { return native.decode(this, encodingOf(encoding)); }
  toJSON() { return `<Buffer of ${this.length} bytes>`; }
}

/** @param {string | ArrayLike<number> | ArrayBuffer} data */
const bytesOf = (data, encoding = 'utf8') => new Bytes(/** @type {any} */ (typeof data === 'string' ? native.encode(data, encodingOf(encoding)) : data));

/** @param {string | null} base64 */
const received = (base64) => bytesOf(base64 ?? '', 'base64');

/** @param {string} text */
function unescapeQuery(text) {
  return text.replace(/\+/g, ' ').replace(/(%[0-9a-f]{2})+/gi, (run) => bytesOf(run.replace(/%/g, ''), 'hex').toString());
}

class URLSearchParams {
  /** @type {string[][]} */
  #pairs;
  /** @param {string | Iterable<string[]> | Record<string, string>} [from] */
  constructor(from = '') {
    this.#pairs = typeof from === 'string'
      ? from.replace(/^\?/, '').split('&').filter(Boolean).map((pair) => [pair.split('=')[0], pair.split('=').slice(1).join('=')].map(unescapeQuery))
      : (Symbol.iterator in from ? [...from] : Object.entries(from)).map((pair) => pair.map(String));
  }
  /** @param {string} name */
  getAll(name) { return this.#pairs.filter((pair) => pair[0] === name).map((pair) => pair[1]); }
  /** @param {string} name */
  get(name) { return this.getAll(name)[0] ?? null; }
  /** @param {string} name */
  has(name) { return this.get(name) !== null; }
  /** @param {string} name @param {unknown} value */
  append(name, value) { this.#pairs.push([name, `${value}`]); }
  /** @param {string} name */
  delete(name) { this.#pairs = this.#pairs.filter((pair) => pair[0] !== name); }
  /** @param {string} name @param {unknown} value */
  set(name, value) {
    const at = this.#pairs.findIndex((pair) => pair[0] === name);
    this.delete(name);
    this.#pairs.splice(at < 0 ? this.#pairs.length : at, 0, [name, `${value}`]);
  }
  /** @param {Callback} visit */
  forEach(visit) { this.#pairs.forEach(([name, value]) => visit(value, name)); }
  keys() { return this.#pairs.map((pair) => pair[0]).values(); }
  entries() { return this.#pairs.values(); }
  [Symbol.iterator]() { return this.entries(); }
  toString() { return this.#pairs.map((pair) => pair.map((s) => encodeURIComponent(s).replace(/%20/g, '+')).join('=')).join('&'); }
}

class URL {
  #search = '';
  #printed = '';
  searchParams = new URLSearchParams();
  /** @param {unknown} address @param {unknown} [base] */
  constructor(address, base = '') {
    const [scheme, hostname, port, path, query, fragment] = native.locate(`${address}`, `${base}`);
    if (!scheme) throw new TypeError(`Invalid URL: ${address}`);
    this.protocol = `${scheme}:`;
    this.hostname = hostname;
    this.port = /^(http80|https443)$/.test(scheme + port) ? '' : port;
    this.pathname = path || '/';
    this.hash = fragment && `#${fragment}`;
    this.search = query;
  }
  get search() {
    const now = `${this.searchParams}`, query = now === this.#printed ? this.#search : now;
    return query && `?${query}`;
  }
  set search(query) {
    this.#search = query.replace(/^\?/, '');
    this.searchParams = new URLSearchParams(query);
    this.#printed = `${this.searchParams}`;
  }
  get host() { return this.hostname + (this.port && `:${this.port}`); }
  get origin() { return this.hostname ? `${this.protocol}//${this.host}` : 'null'; }
  get href() { return (this.hostname || this.protocol === 'file:' ? `${this.protocol}//${this.host}` : this.protocol) + this.pathname + this.search + this.hash; }
  toString() { return this.href; }
  toJSON() { return this.href; }
}

/** @param {Uint8Array[]} parts */
function joinBytes(parts) {
  const whole = new Bytes(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

class TextEncoder {
  encoding = 'utf-8';
  encode(text = '') { return new Uint8Array(native.encode(`${text}`, 'utf8')); }
}

class TextDecoder {
  encoding = 'utf-8';
  /** @param {Options} [options] */
  constructor(label = 'utf-8', options) {
    if (!/^utf-?8$/i.test(label)) unsupported(`the encoding ${label}`, 'Decode it inside page.evaluate');
    followed(options, '');
  }
  /** @param {Uint8Array | ArrayBuffer} [data] @param {Options} [options] */
  decode(data = new ArrayBuffer(0), options) { return followed(options, '') && bytesOf(data).toString().replace(/^\uFEFF/, ''); }
}

/** @param {string} prefix @returns {Callback} */
const logger = (prefix) => (...args) => log(prefix + args.map(show).join(' '));

Object.assign(globalThis, {
  console: { log: logger(''), info: logger(''), debug: logger(''), table: logger(''), warn: logger('Warning: '), error: logger('Error: ') },
  /** @param {Callback} callback @param {number} ms @param {unknown[]} args */
  setTimeout: (callback, ms, ...args) => later(() => callback(...args), ms),
  /** @param {Callback} callback @param {number} ms @param {unknown[]} args */
  setInterval: (callback, ms, ...args) => later(() => callback(...args), ms, true),
  clearTimeout: cancel,
  clearInterval: cancel,
  /** @param {Callback} callback */
  queueMicrotask: (callback) => void Promise.resolve().then(callback),
  structuredClone: (/** @type {unknown} */ value) => (0, eval)(`(${source(value, () => unsupported('cloning a locator'))})`),
  performance: { now: ((start) => () => Date.now() - start)(Date.now()) },
  URL,
  URLSearchParams,
  TextEncoder,
  TextDecoder,
  Buffer: { from: bytesOf, concat: joinBytes, isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes, byteLength: (/** @type {string} */ text) => bytesOf(text).length },
  /** @param {string} text */
  btoa: (text) => bytesOf(Array.from(`${text}`, (c) => c.charCodeAt(0))).toString('base64'),
  /** @param {string} text */
  atob: (text) => Array.from(received(text), (code) => String.fromCharCode(code)).join(''),
  // A secret is entered by its name, so generated code runs as it stands.
  process: { env: secretNames },
  fetch: () => unsupported('fetch', 'Use page.request, or call fetch inside page.evaluate'),
  require: () => unsupported('require', 'Scripts have no modules, files or processes'),
});

/** @param {RegExp} pattern @param {string} text */
const test = (pattern, text) => text.search(pattern) >= 0;

/** @param {URLPattern | undefined} pattern @param {string} url */
function matchesURL(pattern, url) {
  if (typeof pattern === 'function') return !!pattern(new URL(url));
  return !pattern || (typeof pattern === 'string' ? native.matchesGlob(pattern, url) : test(pattern, url));
}
