// What Playwright has and this API does not, each with what to do instead.

const ONE_CONTEXT = 'A script has its own context and no other. Use context.newPage, or another session';
const NO_PERSON = 'No inspector is attached';

/** @param {{prototype: any}} type @param {string} label @param {Record<string, string>} methods @param {Record<string, string>} [properties] */
function lacks({ prototype }, label, methods, properties = {}) {
  for (const [name, instead] of Object.entries(methods)) if (!(name in prototype)) prototype[name] = () => unsupported('it', instead);
  for (const [name, instead] of Object.entries(properties)) Object.defineProperty(prototype, name, { get: () => unsupported(`${label}.${name}`, instead) });
}

const MISSING_ROUTES = { routeFromHAR: 'Use route and fulfill', routeWebSocket: "Use page.on('websocket') to watch, or addInitScript to replace WebSocket" };

lacks(Page, 'page', {
  ...MISSING_ROUTES, video: 'Set recordVideo in the config file', workers: '', getByRef: "Use locator('aria-ref=e5')", ariaSnapshotJSON: 'Use ariaSnapshot',
  clearConsoleMessages: '', clearPageErrors: '', requestGC: "Send 'HeapProfiler.collectGarbage' in a CDP session", pause: NO_PERSON, pickLocator: NO_PERSON,
}, { accessibility: 'Use ariaSnapshot', coverage: "Send 'Profiler.startPreciseCoverage' in a CDP session", screencast: 'Set recordVideo in the config file' });
lacks(BrowserContext, 'context', {
  ...MISSING_ROUTES, close: 'Close its pages, or the browser once the script has returned', serviceWorkers: '', backgroundPages: '',
  setHTTPCredentials: 'Go to https://user:password@host/, or set httpCredentials in the config file',
}, { tracing: 'Begin a trace before the script, and end it after' });
lacks(Browser, 'browser', { newContext: ONE_CONTEXT, newPage: ONE_CONTEXT, close: ONE_CONTEXT, newBrowserCDPSession: 'It would reach other sessions. Use context.newCDPSession' });
lacks(Request, 'request', { sizes: '', serviceWorker: '' });
lacks(Response, 'response', { fromServiceWorker: '', securityDetails: '', serverAddr: '' });
lacks(Download, 'download', { createReadStream: 'Use saveAs', cancel: '', delete: '', url: '', page: '' });

for (const [label, type] of Object.entries({
  page: Page, frame: Frame, locator: Locator, frameLocator: FrameLocator, context: BrowserContext, browser: Browser, clock: Clock, keyboard: Keyboard, mouse: Mouse,
  storage: WebStorage, request: Request, response: Response, route: Route, dialog: Dialog, download: Download,
})) expose(label, type);
