// What a person's input has done that a picture of the page does not show.

import { takeCopy } from './clipboard.js';
import { deepActive, squash } from './dom.js';
import { api, elementOf, idOf } from './registry.js';

/** The field whose popup the browser draws outside the page. */
function openPicker() {
  const el = deepActive();
  if (!CSS.supports('selector(:open)') || !el?.matches(':is(select,input):open')) return null;
  if (el instanceof HTMLInputElement) return /^(date|time|datetime-local|month|week|color)$/.test(el.type) ? { id: idOf(el), type: el.type, value: el.value } : null;
  if (!(el instanceof HTMLSelectElement) || getComputedStyle(el).appearance === 'base-select') return null;
  const options = [...el.options].map((option) => ({
    label: squash(option.label), disabled: option.matches(':disabled'), hidden: getComputedStyle(option).display === 'none',
    group: option.closest('optgroup')?.label ?? '',
  }));
  return { id: idOf(el), type: 'select', value: `${el.selectedIndex}`, options };
}

api.unpictured = () => ({ picker: openPicker(), copied: takeCopy() });

/** The focused element of the one document that keys go to, or 0. */
api.keyTarget = () => {
  const el = deepActive();
  return el && document.hasFocus() && !el.matches('iframe,frame') ? idOf(el) : 0;
};

/** @param {number} id */
api.closePicker = (id) => {
  const el = /** @type {HTMLElement} */ (elementOf(id));
  el.blur();
  el.focus({ preventScroll: true });
};
