// Reports the calls that open one of the browser's own prompts, of which the
// protocol says nothing. One that is to be declined ends as if it were cancelled.

import { apply, on, rawTimeout, signal, wrap, wrapAccessor } from './natives.js';
import { begin, finish } from './work.js';

const { DOMException: Refusal, Event: Notice } = window;

/** @param {string} name of an interface, which an insecure page may lack */
const methodsOf = (name) => Reflect.get(window, name)?.prototype;

/** @param {string} kind @param {(args: any[]) => unknown} prompts @returns {import('./natives.js').Wrapper} */
const asking = (kind, prompts) => (native, self, args) => {
  if (!prompts(args)) return apply(native, self, args);
  if (!signal('-prompt', kind)) return Promise.reject(new Refusal('The request was declined.', 'NotAllowedError'));
  return apply(native, self, args).finally(() => signal('-prompted', kind));
};

// A conditional request only adds to a field's suggestions.
const passkey = asking('passkey', ([options]) => options?.publicKey && options.mediation !== 'conditional');
for (const name of ['get', 'create']) wrap(methodsOf('CredentialsContainer'), name, passkey);
wrap(methodsOf('MediaDevices'), 'getDisplayMedia', asking('screen', () => true));

/** @param {Function} native */
function printNow(native) {
  if (signal('-prompt', 'print')) {
    apply(native, window, []);
    signal('-prompted', 'print');
  } else {
    for (const type of ['beforeprint', 'afterprint']) dispatchEvent(new Notice(type));
  }
}
wrap(window, 'print', (native) => {
  // The browser would put it off as well, and then open the dialog unannounced.
  if (document.readyState === 'complete') printNow(native);
  else on(window, 'load', (e) => e.target === document && rawTimeout(() => printNow(native)));
});

/** @type {Set<string>} */
const asked = new Set();

/** @param {string} name */
async function notePermission(name) {
  if (asked.has(name)) return;
  asked.add(name);
  const work = begin('request', `the ${name} permission`, () => []);
  try {
    const { state } = await navigator.permissions.query({ name: /** @type {PermissionName} */ (name) });
    if (state !== 'granted') signal(state === 'denied' ? '-refused' : '-permission', name);
  } catch {
    // This browser does not know the permission, so it asks nobody.
  }
  finish(work);
}

/** @param {object} owner @param {string[]} methods @param {(options: any) => (string | false)[]} needs */
function needsPermission(owner, methods, needs) {
  for (const method of methods) {
    wrap(owner, method, (native, self, args) => {
      for (const name of needs(args[0])) if (name) notePermission(name);
      return apply(native, self, args);
    });
  }
}
needsPermission(methodsOf('Geolocation'), ['getCurrentPosition', 'watchPosition'], () => ['geolocation']);
needsPermission(window.Notification, ['requestPermission'], () => ['notifications']);
needsPermission(methodsOf('MediaDevices'), ['getUserMedia'], (wanted) => [wanted?.video && 'camera', wanted?.audio && 'microphone']);
needsPermission(methodsOf('Clipboard'), ['read', 'readText'], () => ['clipboard-read']);

// A frame's first navigation has no event to cancel, and pages use one to open an application.
wrapAccessor(HTMLIFrameElement.prototype, 'src', 'set', (native, self, args) => {
  if (typeof args[0] !== 'string' || signal('-frame', args[0])) apply(native, self, args);
});
