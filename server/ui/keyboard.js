// Keys go to the page through an unseen field, which also brings up an on-screen keyboard.

import { steer } from './api.js';
import { paste } from './clipboard.js';
import { $, button, touchScreen } from './dom.js';
import { onChange, steering } from './state.js';

export const LEAVE_KEYS = 'Shift+Esc';

const keys = $('keys', HTMLTextAreaElement);

/** An on-screen keyboard tells of Backspace only if there is something to delete. */
const PADDING = ' '.repeat(8);

/** What the field held when the page was last told. */
let told = '';

export function forgetTyping() {
  keys.value = told = PADDING;
}

/** On a touch screen the keyboard would cover the picture, so there the person asks for it. */
export function focusPage() {
  if (steering() && !touchScreen.matches && $('sheet').hidden) keys.focus({ preventScroll: true });
}

onChange(() => {
  keys.disabled = !steering();
  button('keyboard').disabled = !steering();
});

$('keyboard').onclick = () => keys.focus();
keys.addEventListener('focus', forgetTyping);
keys.addEventListener('blur', () => (keys.value = told = ''));

/** @param {KeyboardEvent} e */
function isPaste(e) {
  const latin = /^[a-z]$/i.test(e.key);
  return ((e.ctrlKey || e.metaKey) && !e.altKey && (latin ? e.key.toLowerCase() === 'v' : e.code === 'KeyV')) || (e.shiftKey && e.key === 'Insert');
}

keys.addEventListener('keydown', (e) => {
  // Pasted and composed text comes as events of its own.
  if (e.isComposing || e.keyCode === 229 || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/.test(e.key) || isPaste(e)) return;
  e.preventDefault();
  if (e.key === 'Escape' && e.shiftKey) return ($('control').hidden ? $('done') : $('control')).focus();
  const command = (e.ctrlKey || e.metaKey) && !e.getModifierState('AltGraph');
  const named = [...e.key].length > 1;
  const held = [command && 'ControlOrMeta', e.altKey && (named || command) && 'Alt', e.shiftKey && (named || command) && 'Shift'];
  const key = command && e.key > '~' && e.code.startsWith('Key') ? e.code[3].toLowerCase() : e.key; // a shortcut on another alphabet's layout
  steer({ kind: 'key', text: [...held.filter(Boolean), key].join('+') });
  forgetTyping();
});

keys.addEventListener('paste', (e) => {
  e.preventDefault();
  paste(e.clipboardData?.getData('text/plain') ?? '');
});

/** Makes the field's change in the page. A keyboard that corrects a word deletes and types again. */
function sendChange() {
  const [before, now] = [[...told], [...keys.value]];
  let same = 0;
  while (same < before.length && before[same] === now[same]) same++;
  for (let i = same; i < before.length; i++) steer({ kind: 'key', text: 'Backspace' });
  for (const text of now.slice(same)) steer(text === '\n' ? { kind: 'key', text: 'Enter' } : { kind: /[ -~]/.test(text) ? 'key' : 'text', text });
  told = keys.value;
  if (!told.startsWith(PADDING)) forgetTyping();
}

keys.addEventListener('compositionend', sendChange);
// A phone composes every word, and the person wants to see it grow.
keys.addEventListener('input', (e) => (e instanceof InputEvent && e.isComposing && !touchScreen.matches) || sendChange());
