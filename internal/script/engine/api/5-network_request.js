// page.request and context.request. The host makes the requests, with the browser's cookies.

const REQUEST_OPTIONS = 'data failOnStatusCode form headers ignoreHTTPSErrors maxRedirects maxRetries method multipart params timeout';

/** @param {any} fields */
const queryOf = (fields) => `${new URLSearchParams(fields.constructor === Object ? Object.entries(fields).filter(([, v]) => v !== undefined) : fields)}`;

/** @param {Record<string, any>} fields values, or files as {name, mimeType, buffer} @returns {[body: Uint8Array, type: string]} */
function multipartOf(fields) {
  const boundary = `----axwright${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}`;
  const inHeader = (/** @type {unknown} */ text) => `${text}`.replace(/["\r\n]/g, encodeURIComponent);
  const parts = Object.entries(fields).filter(([, value]) => value !== undefined).flatMap(([name, value]) => {
    const isFile = typeof value === 'object';
    if (isFile && !(value?.buffer instanceof Uint8Array)) throw new TypeError(`multipart.${name} must be a string, a number, or a file as { name, mimeType, buffer }`);
    const file = isFile ? `; filename="${inHeader(value.name)}"\r\nContent-Type: ${inHeader(value.mimeType ?? 'application/octet-stream')}` : '';
    return [`--${boundary}\r\nContent-Disposition: form-data; name="${inHeader(name)}"${file}\r\n\r\n`, isFile ? value.buffer : `${value}`, '\r\n'];
  });
  return [joinBytes([...parts, `--${boundary}--\r\n`].map((part) => bytesOf(part))), `multipart/form-data; boundary=${boundary}`];
}

/** @param {string} text */
function isJSON(text) {
  try {
    return parse(text) !== undefined;
  } catch {
    return false;
  }
}

/** @param {Options} options @param {string} [given] the content type in the headers @returns {[body?: string | Uint8Array, type?: string]} */
function requestBody({ data, form, multipart }, given) {
  if ([data, form, multipart].filter((body) => body != null).length > 1) throw new Error('give only one of data, form and multipart');
  if (form) return [queryOf(form), 'application/x-www-form-urlencoded'];
  if (multipart) return multipartOf(multipart);
  if (data == null) return [];
  const raw = data instanceof Uint8Array || typeof data === 'string' && (given !== 'application/json' || isJSON(data));
  return raw ? [data, 'application/octet-stream'] : [stringify(data), 'application/json'];
}

class APIResponse extends Exchange {
  #answer;
  /** @param {Answer} answer */
  constructor(answer) {
    super();
    this.#answer = answer;
  }
  url() { return this.#answer.url; }
  status() { return this.#answer.status; }
  statusText() { return this.#answer.statusText; }
  ok() { return this.status() >= 200 && this.status() < 300; }
  headers() { return { ...this.#answer.headers }; }
  // Unlike a page's response, this one gives them at once.
  headersArray() { return /** @type {any} */ (headerList(this.headers())); }
  async body() { return received(this.#answer.body); }
  async text() { return (await this.body()).toString(); }
  async json() { return parse(await this.text()); }
  async dispose() { this.#answer.body = null; }
  toJSON() { return `${this.status()} ${this.url()}`; }
}

class APIRequestContext {
  #page;
  /** @param {Page} [page] whose cookies are used, if not the current tab's */
  constructor(page) { this.#page = page; }
  /** @param {string | URL | Request} target @param {Options} [options] */
  async fetch(target, options) {
    const given = followed(options, REQUEST_OPTIONS), like = target instanceof Request ? target : undefined;
    let url = like?.url() ?? (target instanceof URL ? target.href : textOf(target, 'the URL'));
    const query = typeof given.params === 'string' ? given.params.replace(/^\?/, '') : queryOf(given.params ?? {});
    if (query) url = url.replace(/#.*/, '').replace(/\?$/, '').replace(/^[^?]*(\?.*)?$/, (all, had) => `${all}${had ? '&' : '?'}${query}`);
    const headers = lowerCased(given.headers ?? like?.headers());
    const [body = like?.postDataBuffer(), type] = requestBody(given, headers['content-type']);
    if (type && (given.multipart || !headers['content-type'])) headers['content-type'] = type;
    const response = new APIResponse(await finished(ask('request', {
      page: this.#page?._closed ? 0 : this.#page?._id, url, method: given.method ?? like?.method() ?? 'GET', headers, body: body == null ? undefined : base64Of(body),
      maxRedirects: given.maxRedirects ?? 20, maxRetries: given.maxRetries, ignoreHTTPSErrors: given.ignoreHTTPSErrors,
      timeout: given.timeout ?? context._timeout ?? PATIENCE,
    })));
    if (given.failOnStatusCode && response.status() >= 400) throw new Error(`${response.status()} ${response.statusText()}: ${(await response.text()).slice(0, 1000)}`);
    return response;
  }
  /** @param {string} url @param {Options} [options] */
  get(url, options) { return this.fetch(url, { ...options, method: 'GET' }); }
  /** @param {string} url @param {Options} [options] */
  head(url, options) { return this.fetch(url, { ...options, method: 'HEAD' }); }
  /** @param {string} url @param {Options} [options] */
  post(url, options) { return this.fetch(url, { ...options, method: 'POST' }); }
  /** @param {string} url @param {Options} [options] */
  put(url, options) { return this.fetch(url, { ...options, method: 'PUT' }); }
  /** @param {string} url @param {Options} [options] */
  patch(url, options) { return this.fetch(url, { ...options, method: 'PATCH' }); }
  /** @param {string} url @param {Options} [options] */
  delete(url, options) { return this.fetch(url, { ...options, method: 'DELETE' }); }
  /** @param {Options} [options] */
  storageState(options) { return context.storageState(options); }
  async dispose() {}
  toJSON() { return '<APIRequestContext>'; }
}

expose('apiRequestContext', APIRequestContext);
expose('apiResponse', APIResponse);
