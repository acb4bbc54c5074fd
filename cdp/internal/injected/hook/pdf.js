// Chrome's PDF viewer draws a document in a plug-in, whose text no protocol shows.
// This runs in the viewer's own frame, and puts the text in that frame's DOM.

import { on, rawTimeout, signal } from './natives.js';

const MAX_LINES = 20000;

/** @param {string} text */
function publish(text) {
  const lines = text.split(/\r?\n/).filter((line) => line.trim());
  if (lines.length > MAX_LINES) lines.splice(MAX_LINES, Infinity, `[${lines.length - MAX_LINES} more lines are left out.]`);
  if (!lines.length) lines.push('[No text can be read: the PDF may be a scan, protected or damaged. A screenshot shows it.]');
  const article = document.querySelector('body > article') ?? document.body.appendChild(document.createElement('article'));
  article.ariaLabel = 'Text of the PDF';
  // It lies behind the viewer, which fills the frame.
  /** @type {HTMLElement} */ (article).style.cssText = 'position: fixed; inset: 56px 0 0; z-index: -1; overflow: auto; opacity: 0.999; color: black; background: white';
  article.replaceChildren(...lines.map((line) => Object.assign(document.createElement('p'), { textContent: line })));
  signal('-pdf');
}

let greetings = 300;

/** The viewer tells whoever has written to it that the document has loaded, once it listens. */
function greet() {
  if (greetings-- <= 0) return;
  window.postMessage({ type: 'initialize' });
  rawTimeout(greet, 50);
}

/** @param {MessageEvent} event */
function hear({ source, data }) {
  if (source !== window) return;
  if (data.type === 'documentLoaded' || data.type === 'passwordPrompted') greetings = 0;
  if (data.type === 'documentLoaded' && data.load_state === 'success') {
    window.postMessage({ type: 'selectAll' });
    window.postMessage({ type: 'getSelectedText' });
  } else if (data.type === 'documentLoaded' || data.type === 'passwordPrompted') {
    publish('');
  } else if (data.type === 'getSelectedTextReply') {
    publish(data.selectedText);
    // The viewer has no message that drops a selection, but a change of mode does.
    const controller = Reflect.get(document.querySelector('pdf-viewer') ?? {}, 'pluginController_');
    for (const presenting of [true, false]) controller?.setPresentationMode?.(presenting);
  }
}

if (location.origin === PDF_VIEWER) {
  on(window, 'message', hear);
  greet();
}
