// Requests, responses and routes.

/** @param {Record<string, unknown> | null | undefined} headers @returns {HeaderMap} */
const lowerCased = (headers) => Object.fromEntries(Object.entries(headers ?? {}).filter(([, v]) => v !== undefined).map(([name, v]) => [name.toLowerCase(), `${v}`]));

/** Chrome joins the values of a repeated header with line breaks. @param {HeaderMap} headers */
const headerList = (headers) => Object.entries(headers).flatMap(([name, values]) => values.split('\n').map((value) => ({ name, value })));

/** What requests and responses share. */
class Exchange {
  /** @returns {HeaderMap} */
  headers() { return {}; }
  async allHeaders() { return this.headers(); }
  /** @param {string} name */
  async headerValue(name) { return this.headers()[name.toLowerCase()] ?? null; }
  /** @param {string} name */
  async headerValues(name) { return this.headers()[name.toLowerCase()]?.split('\n') ?? []; }
  async headersArray() { return headerList(this.headers()); }
}

class Request extends Exchange {
  /** @type {Bytes | undefined} */
  _postData;
  /** @type {Request | null} */
  _from = null;
  /** @type {Request | null} */
  _to = null;
  /** @type {Response | null} */
  _response = null;
  /** @param {Page} page @param {LoggedRequest} entry */
  constructor(page, entry) {
    super();
    this._page = page;
    this._entry = entry;
  }
  url() { return this._entry.URL; }
  method() { return this._entry.Method; }
  resourceType() { return this._entry.Type; }
  headers() { return lowerCased(this._entry.Headers); }
  isNavigationRequest() { return this._entry.Type === 'document'; }
  failure() { return this._entry.Failure ? { errorText: this._entry.Failure } : null; }
  frame() { return this._page._frameWith(this._entry.Frame); }
  redirectedFrom() { return this._from; }
  redirectedTo() { return this._to; }
  timing() {
    const { Began = 0, Timing: t, Done, Duration = 0 } = this._entry;
    return {
      startTime: new Date(Began).getTime(), domainLookupStart: t?.dnsStart ?? -1, domainLookupEnd: t?.dnsEnd ?? -1,
      connectStart: t?.connectStart ?? -1, secureConnectionStart: t?.sslStart ?? -1, connectEnd: t?.connectEnd ?? -1,
      requestStart: t?.sendStart ?? -1, responseStart: t?.receiveHeadersEnd ?? -1, responseEnd: Done ? Math.max(Duration / 1e6, t?.receiveHeadersEnd ?? 0) : -1,
    };
  }
  postDataBuffer() { return this._entry.HasBody ? this._postData ??= received(askNow('body', { page: this._page._id, index: this._entry.Index })) : null; }
  postData() { return this.postDataBuffer()?.toString() ?? null; }
  postDataJSON() {
    const data = this.postData();
    return data && /urlencoded/.test(this.headers()['content-type']) ? Object.fromEntries(new URLSearchParams(data)) : parse(data ?? 'null');
  }
  async response() {
    if (!this._entry.Index) unsupported('the response of a routed request', 'Use route.fetch');
    await until(() => this._response || this._entry.Done, this._page._navigationLimit(), () => `${this.url()} has no response`);
    return this._response;
  }
  toJSON() { return `${this.method()} ${this.url()}`; }
}

class Response extends Exchange {
  #request;
  #body;
  /** @param {Request} request @param {Bytes} [body] if it is at hand */
  constructor(request, body) {
    super();
    this.#request = request;
    this.#body = body;
  }
  request() { return this.#request; }
  frame() { return this.#request.frame(); }
  url() { return this.#request.url(); }
  status() { return this.#request._entry.Status; }
  statusText() { return this.#request._entry.StatusText; }
  ok() { return this.status() >= 200 && this.status() < 300; }
  headers() { return lowerCased(this.#request._entry.ResponseHeaders); }
  async finished() {
    await until(() => this.#request._entry.Done, this.#request._page._navigationLimit(), () => `${this.url()} has not finished`);
    return null;
  }
  async body() {
    if (!this.#body) await this.finished();
    return this.#body ??= received(await this.#request._page._ask('body', { index: this.#request._entry.Index, received: true }));
  }
  async text() { return (await this.body()).toString(); }
  async json() { return parse(await this.text()); }
  toJSON() { return `${this.status()} ${this.url()}`; }
}

/** @param {any} data */
const base64Of = (data) => bytesOf(typeof data === 'string' || data instanceof Uint8Array ? data : stringify(data)).toString('base64');

const ALTERED = 'url method headers postData';

class Route {
  #id;
  #request;
  _handled = false;
  /** @param {number} id @param {Request} request */
  constructor(id, request) {
    this.#id = id;
    this.#request = request;
  }
  request() { return this.#request; }
  /** @param {string} op @param {object} [args] */
  async _release(op, args) {
    await ask(op, { id: this.#id, ...args });
    this._handled = true;
  }
  /** @param {Options} options */
  #altered({ url, method, headers, postData }) {
    if (url && url !== this.#request.url()) unsupported('the option url', 'Answer with a redirect instead');
    return { method, headers: headers && lowerCased(headers), postData: postData == null ? undefined : base64Of(postData) };
  }
  /** @param {Options} [options] */
  async continue(options) { await this._release('continue', this.#altered(followed(options, ALTERED))); }
  /** @param {Options} [options] */
  async fallback(options) {
    followed(options, '');
    await this._release('fallback');
  }
  abort(reason = 'failed') { return this._release('abort', { reason }); }
  /** @param {Options} [options] */
  async fetch(options) {
    const { postData, ...given } = followed(options, `${ALTERED} timeout maxRedirects maxRetries`), { url = this.#request.url(), ...rest } = given;
    // The browser can only send the request on as it is addressed.
    if (url !== this.#request.url() || 'maxRedirects' in given || 'maxRetries' in given) {
      const { cookie, ...headers } = this.#request.headers();
      return this.#request._page.request.fetch(url, { method: this.#request.method(), headers, data: postData ?? this.#request.postDataBuffer(), ...rest });
    }
    const { status, headers, body } = await ask('fetch', { id: this.#id, timeout: given.timeout, ...this.#altered({ ...given, postData }) });
    return new Response(new Request(this.#request._page, { ...this.#request._entry, Status: status, ResponseHeaders: headers, Done: true }), received(body));
  }
  /** @param {Options} [options] */
  async fulfill(options) {
    const { response, status = response?.status() ?? 200, contentType, json, path, ...given } = followed(options, 'response status headers contentType json body path');
    const headers = lowerCased(given.headers ?? response?.headers());
    let { body } = given;
    // The body is given whole and decoded.
    for (const name of ['content-length', 'content-encoding', 'transfer-encoding']) delete headers[name];
    if (json !== undefined) [body, headers['content-type']] = [stringify(json), headers['content-type'] ?? 'application/json'];
    if (contentType) headers['content-type'] = contentType;
    await this._release('fulfill', { path, answer: { status, headers, body: base64Of(body ?? await response?.body() ?? '') } });
  }
}

/** @typedef {{on: Holder, pattern: URLPattern, handler: Callback, times: number, running: number, silent?: boolean}} Handler */

/** @type {Map<number, Handler>} */
const routes = new Map();

/** @param {Holder} on @param {URLPattern} pattern @param {Callback} handler @param {number} times */
async function addRoute(on, pattern, handler, times) {
  if (typeof handler !== 'function') throw new TypeError('the handler must be a function');
  const id = ++state.serial;
  routes.set(id, { on, pattern, handler, times, running: 0 });
  try {
    await ask('route', { id, page: on._id, pattern: `${pattern}`, glob: typeof pattern === 'string' ? pattern : '**' });
  } catch (error) {
    routes.delete(id);
    throw error;
  }
}

/** @param {(handler: Handler) => boolean} match @param {string} [behavior] for the handlers that are running */
async function removeRoutes(match, behavior = 'default') {
  if (!/^(wait|ignoreErrors|default)$/.test(behavior)) throw new Error('behavior must be wait, ignoreErrors or default');
  for (const [id, handler] of [...routes]) {
    if (!match(handler)) continue;
    Object.assign(handler, { times: 0, silent: behavior === 'ignoreErrors' });
    if (behavior === 'wait') await until(() => !handler.running, Infinity, () => '');
    await ask('unroute', { id });
    routes.delete(id);
  }
}

/** @param {Page} page @param {Happening} event */
async function serveRoute(page, { id, held }) {
  const request = new Request(page, {
    Index: 0, Method: held.method, URL: held.url, Type: held.type, Headers: held.headers, HasBody: !!held.body, Frame: held.frame,
    Status: 0, StatusText: '', Failure: '', Done: false, ResponseHeaders: null,
  });
  request._postData = received(held.body);
  const route = new Route(id, request), found = routes.get(held.route);
  if (found) found.running++;
  try {
    if (!found?.times || !matchesURL(found.pattern, held.url)) return await route.fallback();
    found.times--;
    await found.handler(route, request);
  } catch (error) {
    if (!found?.silent) report(error);
    // A request that was to be mocked must neither hang nor reach the server.
    if (!route._handled) await route.abort().catch(() => {});
  } finally {
    if (found) found.running--;
  }
}
