// Reads elements for scripts. The set is fixed, so that reading a page needs no
// permission to run code in it.

import { isDisabled } from './actionability.js';
import { boxesOf, members, squash } from './dom.js';
import { FIELD, fieldOf, holdsFocus, kindOf } from './fields.js';
import { asQuery } from './queryscope.js';
import { selectorText } from './querytext.js';
import { api, elementOf, idOf } from './registry.js';
import { isRendered } from './visibility.js';

/** @type {Record<string, (el: Element, name: string) => unknown>} */
const PROPERTIES = {
  textContent: (el) => members(el).textContent,
  innerText: (el) => /** @type {HTMLElement} */ (members(el)).innerText ?? el.textContent,
  innerHTML: (el) => members(el).innerHTML,
  text: (el) => squash(selectorText(el)),
  attribute: (el, name) => members(el).getAttribute(name),
  css: (el, name) => getComputedStyle(el).getPropertyValue(name),
  visible: isRendered,
  enabled: (el) => !isDisabled(el),
  editable(el) {
    const field = fieldOf(el);
    if (!field.matches(`${FIELD},[aria-readonly]`) && !kindOf(field) && !/^(textbox|searchbox|spinbutton|grid|gridcell|radiogroup)$/.test(field.role ?? '')) {
      throw new Error('the element is not an input, textarea, select or editor');
    }
    return !isDisabled(el) && !Reflect.get(field, 'readOnly') && field.ariaReadOnly !== 'true';
  },
  focused: holdsFocus,
  inViewport: (el) => boxesOf(el).some((r) => r.right > 0 && r.bottom > 0 && r.left < innerWidth && r.top < innerHeight),
  document: () => api.html(),
  value(el) {
    const field = fieldOf(el);
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement || field instanceof HTMLSelectElement) return field.value;
    throw new Error('the element is not an input, textarea or select');
  },
  selected: (el) => [.../** @type {HTMLSelectElement} */ (fieldOf(el)).selectedOptions ?? []].map((o) => o.value),
};

/** @param {number[]} ids @param {string} property @param {string} name */
api.readProperty = (ids, property, name) => {
  if (!Object.hasOwn(PROPERTIES, property)) throw new Error(`there is no property ${property}`);
  return asQuery(() => ids.map((id) => PROPERTIES[property](elementOf(id), name) ?? null));
};

/** @param {number} id @param {string} how */
api.nudge = (id, how) => {
  const el = /** @type {HTMLElement} */ (elementOf(id));
  if (how === 'blur') el.blur();
  else if (how === 'scroll') Reflect.get(el, 'scrollIntoViewIfNeeded').call(el, true);
  else el.focus();
  if (how !== 'select') return;
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) el.select();
  else getSelection()?.selectAllChildren(el);
};

/** The file input that an element is or labels. @param {number} id @param {boolean} clear */
api.fileField = (id, clear) => {
  const el = elementOf(id);
  const input = el instanceof HTMLLabelElement ? el.control : el;
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') throw new Error('the element is not a file input');
  if (clear) {
    input.value = '';
    for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
  }
  return idOf(input);
};
