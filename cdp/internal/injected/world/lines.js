// Chrome inserts text line by line, and lays the field out anew each time. So once
// the page has seen beforeinput and let it pass, all but the ends of a long text
// are put in at once. Chrome's own insertion of the end brings the input event.

import { deepActive, nearest } from './dom.js';
import { api } from './registry.js';

/** @param {string} text */
const type = (text) => document.execCommand('insertText', false, text);

/** @param {Event} event */
function insertLines(event) {
  const el = deepActive(), text = `${Reflect.get(event, 'data')}`;
  if (!event.isTrusted || event.defaultPrevented || !(el instanceof HTMLTextAreaElement || (el instanceof HTMLElement && el.isContentEditable))) return;
  event.preventDefault();
  if (el instanceof HTMLTextAreaElement) {
    const last = [...text.slice(-2)].at(-1) ?? '';
    el.setRangeText(text.slice(0, -last.length), el.selectionStart, el.selectionEnd, 'end');
    type(last);
    return;
  }
  const [first, ...middle] = text.split('\n'), last = middle.pop();
  type(`${first}\n`);
  insertBeforeCaret(el, middle.slice(0, -1));
  type(`${middle.at(-1)}\n${last}`);
}

/** Puts lines before the empty one that has the caret, in the form that it has. @param {HTMLElement} editor @param {string[]} lines */
function insertBeforeCaret(editor, lines) {
  const selection = /** @type {Document} */ (editor.getRootNode()).getSelection();
  const block = nearest(selection?.anchorNode ?? null, (up) => up === editor || getComputedStyle(up).display !== 'inline');
  if (!selection || !block) return;
  const keepsSpaces = /^(pre|pre-wrap|break-spaces)$/.test(getComputedStyle(block).whiteSpace);
  const added = new DocumentFragment();
  for (const line of lines) {
    const content = keepsSpaces ? line : line.replace(/^ | $/g, '\xa0');
    if (block === editor) {
      added.append(content, keepsSpaces ? '\n' : document.createElement('br'));
    } else {
      const copy = /** @type {Element} */ (added.appendChild(block.cloneNode()));
      copy.removeAttribute('id');
      copy.append(content || document.createElement('br'));
    }
  }
  if (block !== editor) {
    block.before(added);
    return;
  }
  added.normalize();
  selection.getRangeAt(0).insertNode(added);
  selection.collapseToEnd();
}

export const forgetLines = () => removeEventListener('textInput', insertLines);
api.expectLines = () => addEventListener('textInput', insertLines, { once: true });
