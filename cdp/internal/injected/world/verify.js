// Reads what verifications compare.

import { isToggle } from './actionability.js';
import { CONTROL, deepQuery, members, shownText, squash } from './dom.js';
import { Sight } from './legibility.js';
import { takesPassword } from './query.js';
import { textMatcher } from './querytext.js';
import { api, elementOf, idOf } from './registry.js';
import { hidesItself, isPerceivable, isRendered } from './visibility.js';

/** The text that a person can read in an element. @param {Element} el */
function legibleText(el) {
  const sight = new Sight();
  return isPerceivable(el) ? shownText(el, (inner) => hidesItself(inner), (text) => sight.hides(text)) : '';
}

/** @param {number} id */
api.shown = (id) => {
  const el = elementOf(id);
  if (!isPerceivable(el) && !members(el).matches(CONTROL)) return false;
  if (new Sight().hidesAll(el)) return false;
  // A styled checkbox hides its input, and the options of a closed list have no box.
  const standIns = el instanceof HTMLOptionElement ? [el.closest('select')] : isToggle(el) ? [.../** @type {HTMLInputElement} */ (el).labels ?? []] : [];
  return isRendered(el) || (getComputedStyle(el).display !== 'none' && standIns.some((other) => other && isRendered(other)));
};

/** The fields in an element that show their value as text. @param {Element} el */
const textFieldsIn = (el) => /** @type {HTMLInputElement[]} */ ([el, ...deepQuery(el, 'input,textarea')].filter((f) =>
  f.matches('input,textarea') && !isToggle(f) && !takesPassword(f) && isRendered(f)));

/** An element that shows the text, or 0. @param {string} text */
api.textHolder = (text) => {
  const matches = textMatcher({ value: text });
  const root = document.body ?? document.documentElement;
  if (!root) return 0;
  const holder = matches(legibleText(root)) ? root : textFieldsIn(root).find((field) => matches(field.value));
  return holder ? idOf(holder) : 0;
};

/** The texts that an element does not show, and the lines that it does. @param {number} id @param {string[]} texts */
api.lacks = (id, texts) => {
  const el = elementOf(id);
  const shown = [legibleText(el), ...textFieldsIn(el).map((field) => field.value)].join('\n');
  const missing = texts.filter((value) => !textMatcher({ value })(shown));
  return { missing, lines: missing.length ? shown.split('\n').map(squash).filter(Boolean).slice(0, 21).map((line) => line.slice(0, 400)) : [] };
};

/** @param {number} id */
api.showsValue = (id) => members(elementOf(id)).matches('input,textarea');

/** What an ARIA combobox or listbox shows as its choice. @param {number} id */
api.chosen = (id) => {
  const el = elementOf(id);
  const shown = el.role === 'listbox' ? deepQuery(el, '[aria-selected=true]').map((option) => shownText(option)) : shownText(el).split('\n');
  return shown.map(squash).filter(Boolean);
};
