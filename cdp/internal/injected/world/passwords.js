// Tells Go what is typed into a password field as it is typed, whoever types it,
// so that it is masked even if the form is sent before the next call.

import { takesPassword } from './query.js';

/** The field whose password is unfinished. @type {EventTarget | null} */
let typingIn = null;

/** @param {Event} event */
export function notePassword(event) {
  if (!event.isTrusted) return;
  if (event.type !== 'input') {
    if (event.type !== 'keydown' || /** @type {KeyboardEvent} */ (event).key === 'Enter') typingIn = null;
    return;
  }
  const [field] = event.composedPath();
  if (!(field instanceof HTMLInputElement) || !takesPassword(field)) return;
  Reflect.get(globalThis, 'axwrightPassword')?.((field === typingIn ? '+' : '=') + field.value.slice(0, 1000));
  typingIn = field;
}
