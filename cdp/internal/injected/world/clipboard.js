// Tells Go how each try to write to the clipboard ends, and asks it whether the
// page may read. The binding is there only in a browser that sessions share.
// It also keeps what was copied, for a person in the live view.

import { members } from './dom.js';

/** The text that the page copied last, and when. */
let lastCopy = { text: '', at: 0 };

/** @param {string} text */
function keepCopy(text) {
  lastCopy = { text, at: performance.now() };
}

/** What the page has just copied, once. An older copy was not the work of whoever asks. */
export function takeCopy() {
  const { text, at } = lastCopy;
  keepCopy('');
  return performance.now() - at < 3000 ? text : '';
}

performance.addEventListener(CHANNEL + '-copied', (event) => keepCopy(`${/** @type {CustomEvent<string>} */ (event).detail}`));

/** @returns {((step: string) => void) | undefined} */
const clipboardBinding = () => Reflect.get(globalThis, 'axwrightClipboard');

performance.addEventListener(CHANNEL + '-clipboard', (event) => {
  const tell = clipboardBinding();
  if (!tell) return;
  event.preventDefault();
  tell(/** @type {CustomEvent<string>} */ (event).detail);
});

performance.addEventListener(CHANNEL + '-clipboard-closed', (event) => {
  /** @type {((payload: string) => void) | undefined} */
  const tell = Reflect.get(globalThis, 'axwrightClosedClipboard');
  if (!tell) return;
  event.preventDefault();
  tell('');
});

Object.assign(globalThis, {
  axwrightMayRead: (/** @type {boolean} */ may) => performance.dispatchEvent(new CustomEvent(CHANNEL + '-may-read', { detail: may })),
});

/**
 * What the browser will make of a copy or cut that the page leaves to it.
 * @param {Event} event
 * @param {EventTarget} target
 * @returns {'wrote' | 'failed' | ''} '' if that is not certain
 */
function outcomeOfCopy(event, target) {
  const selection = getSelection();
  const field = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement ? target : null;
  if (selection?.type !== 'Range' || field?.type === 'password') return 'failed';
  const editable = field ? !field.readOnly : target instanceof HTMLElement && members(target).isContentEditable;
  if (event.type === 'cut' && !editable) return '';
  // A closed shadow root may hide a password field, whose selection reads as dots.
  return /[^•]/.test(`${selection}`) ? 'wrote' : '';
}

/** A try whose end is not told keeps every other session from reading. @param {Event} event */
export function noteCopy(event) {
  const tell = clipboardBinding();
  if (!event.isTrusted) return;
  tell?.('try');
  const path = event.composedPath();
  const stop = new AbortController();
  // The data can be seen only during the event, so this follows it to where it ends.
  /** @param {Event} passing */
  const look = (passing) => {
    if (passing !== event || !(event.cancelBubble || (event.currentTarget === window && event.eventPhase === Event.BUBBLING_PHASE))) return;
    stop.abort();
    const data = /** @type {ClipboardEvent} */ (event).clipboardData;
    const outcome = event.defaultPrevented ? data?.types.length && 'wrote' : outcomeOfCopy(event, path[0]);
    if (outcome === 'wrote') keepCopy(event.defaultPrevented ? data?.getData('text/plain') ?? '' : `${getSelection()}`);
    if (outcome) tell?.(outcome);
  };
  for (const node of path) {
    for (const capture of [true, false]) addEventListener.call(node, event.type, look, { capture, signal: stop.signal });
  }
  setTimeout(() => stop.abort());
}
