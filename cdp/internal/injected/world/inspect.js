// What plain test clients ask about elements.

import { scopesIn, shownText, squash } from './dom.js';
import { takesPassword } from './query.js';
import { api, elementOf } from './registry.js';
import { isRendered } from './visibility.js';

const MAX_NAMED_ELEMENTS = 3000;

/** The simple selectors that match something here, for one that does not. */
api.simpleSelectors = () => {
  const found = new Set();
  for (const scope of scopesIn(document)) {
    for (const el of scope.querySelectorAll(`[id], [class], [name], [${CSS.escape(TEST_ID)}]`)) {
      if (found.size >= MAX_NAMED_ELEMENTS) return [...found];
      const id = el.getAttribute('id');
      if (id) found.add(`#${CSS.escape(id)}`);
      for (const name of el.classList) found.add(`.${CSS.escape(name)}`);
      for (const name of ['name', TEST_ID]) if (el.getAttribute(name)) found.add(`[${name}=${JSON.stringify(el.getAttribute(name))}]`);
    }
  }
  return [...found];
};

/** @param {number[]} ids */
api.anyShown = (ids) => ids.some((id) => isRendered(elementOf(id)));

/** An element's text as a person reads it; a field's is its value. @param {number} id */
api.textOf = (id) => {
  const el = elementOf(id);
  if (takesPassword(el)) return null;
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join('\n');
  return isRendered(el) ? shownText(el).split('\n').map(squash).filter(Boolean).join('\n') : squash(el.textContent);
};
