// Makes the page's clipboard and the person's act as one.

import { steer } from './api.js';
import { tell } from './state.js';

/** What the page copied last. */
let copied = '';
/** It has not reached the person's clipboard, and is still the newer of the two. */
let newer = false;

/** The older way, for a view that is served without TLS. @param {string} text */
function copyByCommand(text) {
  /** @param {ClipboardEvent} e */
  const fill = (e) => (e.clipboardData?.setData('text/plain', text), e.preventDefault());
  document.addEventListener('copy', fill);
  const done = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return done;
}

/** @param {string} text */
export async function keepCopy(text) {
  copied = text;
  newer = true;
  try {
    await navigator.clipboard.writeText(text);
    newer = false;
  } catch {
    newer = !copyByCommand(text);
  }
  tell(newer ? 'Copied. It pastes in the page only, as your browser keeps its clipboard closed.' : 'Copied to your clipboard.');
}

// The person may copy something else.
addEventListener('blur', () => (newer = false));
addEventListener('copy', () => (newer = false));

/** @param {string} text what the person's clipboard holds */
export function paste(text) {
  if (newer || (copied && text.replaceAll('\r', '') === copied.replaceAll('\r', ''))) steer({ kind: 'repaste', text: copied });
  else if (text) steer({ kind: 'paste', text });
}
