// at reads a path against the base URL.
function at(path: string) {
  return new URL(path, baseURL + '/').href;
}

// holds allows objects more keys, and lists more items and another order.
function holds(want: any, got: any): boolean {
  if (Array.isArray(want)) {
    if (!Array.isArray(got) || !want.length) return Array.isArray(got) && !got.length;
    return got.some((item, i) => holds(want[0], item) && (want.length === 1 || holds(want.slice(1), got.filter((_, j) => j !== i))));
  }
  if (want === null || typeof want !== 'object') return want === got;
  return got !== null && typeof got === 'object' && Object.keys(want).every(key => holds(want[key], got[key]));
}

// bodyHolds takes a list for a match if one of its items is.
async function bodyHolds(response: { json(): Promise<any> }, want: object) {
  const got = await response.json().catch(() => null);
  return holds(Array.isArray(got) ? [want] : want, got);
}

// expectRequest waits for a request like this among those since the last action began.
async function expectRequest(requests: Request[], url: string, want: { method?: string, status?: number, json?: object }) {
  async function fits(request: Request) {
    const { href, origin, pathname, search } = new URL(request.url());
    if (![href, origin + pathname, pathname + search, pathname].some(form => new RegExp(url).test(form))) return false;
    if (want.method && request.method() !== want.method) return false;
    const response = await request.response();
    return !!response && (want.status ? response.status() === want.status : response.status() < 400) && (!want.json || await bodyHolds(response, want.json));
  }
  const found = () => Promise.any(requests.map(async request => await fits(request) || Promise.reject())).catch(() => false);
  await expect.poll(found, { message: `a request to ${url} like ${JSON.stringify(want)}` }).toBe(true);
}

// expectAnswer asks the server itself, with the page's cookies.
async function expectAnswer(page: Page, url: string, want: { method?: string, status?: number, json?: object }) {
  await expect.poll(async () => {
    const asked = new URL(url, page.url());
    const response = await page.request.fetch(asked.href, { method: want.method, maxRedirects: /^3/.test(`${want.status}`) ? 0 : 20 });
    const place = (address: URL) => address.pathname.replace(/\/$/, '');
    if (!want.json && place(new URL(response.url())) !== place(asked)) return false; // as a login page would answer
    return (want.status ? response.status() === want.status : response.ok()) && (!want.json || await bodyHolds(response, want.json));
  }, { message: `an answer from ${url} like ${JSON.stringify(want)}` }).toBe(true);
}

// answerDialogs accepts or dismisses the next dialogs; a text answers a prompt.
function answerDialogs(page: Page, [answer, ...later]: (boolean | string)[]) {
  page.once('dialog', dialog => {
    if (later.length) answerDialogs(page, later);
    return answer === false ? dialog.dismiss() : dialog.accept(answer === true ? dialog.defaultValue() : answer);
  });
}

// tab waits for a tab to open, and brings it to the front.
async function tab(context: BrowserContext, index: number) {
  await expect.poll(() => context.pages().length).toBeGreaterThan(index);
  await context.pages()[index].bringToFront();
  return context.pages()[index];
}

// runScript runs in the page. Playwright does not call a function that it gets as text.
function runScript(subject: any, source?: string) {
  const value = (0, eval)(source ?? subject);
  return typeof value === 'function' ? value(source && subject) : value;
}
