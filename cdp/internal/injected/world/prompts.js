// Tells Go of the browser's own prompts, declines those that it is told to, and
// finds out whether one swallows the page's input.

import { deepActive } from './dom.js';
import { api } from './registry.js';

/** @param {string} state @param {string} kind @param {string} [detail] */
const tell = (state, kind, detail) => Reflect.get(globalThis, 'axwrightPrompt')?.(JSON.stringify({ state, kind, detail }));

/** @param {Event} event which stops the prompt if it is cancelled @param {string} kind @param {string} [detail] */
function decline(event, kind, detail) {
  if (!event.cancelable || !Reflect.get(globalThis, 'axwrightDeclined')?.includes(kind)) return false;
  event.preventDefault();
  tell('declined', kind, detail);
  return true;
}

/** @param {string} suffix @param {(detail: string, event: Event) => unknown} listener */
const fromHook = (suffix, listener) => performance.addEventListener(CHANNEL + suffix, (e) => listener(/** @type {CustomEvent} */ (e).detail, e));

fromHook('-prompt', (kind, event) => decline(event, kind) || tell('open', kind));
fromHook('-prompted', (kind) => tell('closed', kind));
fromHook('-permission', (name) => tell('open', 'permission', name));
fromHook('-refused', (name) => tell('declined', 'permission', name));

/** Go hears from the browser of one that is not declined. @param {string} address @param {Event} event */
function declineApp(address, event) {
  const scheme = /^([a-z][a-z\d+.-]*):/i.exec(address)?.[1].toLowerCase();
  if (scheme && !BROWSER_SCHEMES.includes(scheme) && `${scheme}:` !== location.protocol) decline(event, 'app', address);
}
fromHook('-frame', declineApp);
Reflect.get(window, 'navigation')?.addEventListener('navigate', (/** @type {any} */ e) => declineApp(e.destination.url, e));

let probed = false;

/** @param {KeyboardEvent} event */
function takeProbe(event) {
  if (event.keyCode !== PROBE_KEY || !event.isTrusted) return;
  probed = true;
  event.stopImmediatePropagation();
}
// It is added now to come before the page's, and again as document.open() drops it.
addEventListener('keyup', takeProbe, true);
api.awaitProbe = () => {
  probed = false;
  addEventListener('keyup', takeProbe, true);
};

/** Whether the probe was for this document, and did not come. */
api.missedProbe = () => {
  const active = deepActive();
  // A frame, a plug-in or a field's open picker takes the keys itself.
  return !probed && document.hasFocus() && !active?.matches(':is(iframe, frame, embed, object, select:open, input:open)');
};
