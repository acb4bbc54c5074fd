// Tells Go what is typed as it is typed, whoever types it, so that it is masked even
// if the form is sent before the next call: a password everywhere, a person's text in files.

import { takesPassword } from './query.js';

const MAX_LENGTH = 1000;

/** The field whose text is unfinished. @type {EventTarget | null} */
let typingIn = null;
/** What has been keyed since the last Enter, Tab or press. A row of boxes has one character in each field. */
let keyed = '';
let lastValue = '';

/** @param {Event} event */
export function noteTyping(event) {
  if (!event.isTrusted) return;
  const key = event instanceof KeyboardEvent ? event.key : '';
  if (event.type === 'pointerdown' || key === 'Enter' || key === 'Tab') keyed = '';
  if (event.type === 'change' || key === 'Enter') typingIn = null;
  if (event.type !== 'input') return;
  const [field] = event.composedPath();
  const value = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value.slice(0, MAX_LENGTH) : '';
  if (field instanceof HTMLInputElement && takesPassword(field)) {
    Reflect.get(globalThis, 'axwrightPassword')?.((field === typingIn ? '+' : '=') + value);
  } else if (event instanceof InputEvent) {
    // Only what continues a text may replace it: a page may send a full code, and clear its field.
    const goesOn = !!keyed && (field === typingIn ? value.length > 1 || !('value' in field) : lastValue.length <= 1);
    const before = goesOn ? keyed : '';
    keyed = (event.inputType.startsWith('delete') ? before.slice(0, -1) : before + (event.data ?? '')).slice(0, MAX_LENGTH);
    lastValue = value;
    Reflect.get(globalThis, 'axwrightTyped')?.(`${goesOn ? '+' : '='}${keyed}\0${value}`);
  }
  typingIn = field;
}
