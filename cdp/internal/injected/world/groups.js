// Names a card or a row by its text, for a locator.

import { squash } from './dom.js';
import { cssPath, runStep, selectorText, textMatcher } from './query.js';
import { api, elementOf } from './registry.js';
/** @import { Step } from './query.js' */

/** Whether a class was written by hand, and says what the element is and not its state. @param {string} name */
const durableClass = (name) => /^[a-z][a-z_-]*$/i.test(name) && !/^(css|sc|jsx|svelte|is|has|ng)-|active|selected|hover|focus|open|odd|even|first|last/i.test(name);

/** Selectors for an element and its like that count no positions, the most telling first. @param {Element} el */
function kindsOf(el) {
  const tag = CSS.escape(el.localName), testID = el.getAttribute(TEST_ID);
  const classes = (/** @type {Element | null} */ e) => [...e?.classList ?? []].filter(durableClass).slice(0, 4).map((name) => `.${name}`);
  const path = cssPath(el).replace(/:nth-of-type\(\d+\)/g, '');
  return [...(testID ? [`[${TEST_ID}="${CSS.escape(testID)}"]`] : []), ...classes(el), ...classes(el.parentElement).map((name) => `${name} > ${tag}`), path];
}

/** A step that finds only el in the group. @param {Element} el @param {Element} group @returns {Step[]} */
function stepWithin(el, group) {
  const text = el.matches('input,textarea,select') ? '' : squash(el.textContent), testID = el.getAttribute(TEST_ID);
  /** @type {Step[]} */
  const steps = [
    ...(testID ? [{ kind: 'testid', text: { value: testID, exact: true } }] : []),
    ...(text && text.length <= 80 ? [{ kind: 'text', text: { value: text, exact: true } }] : []),
    ...[...[...el.classList].filter(durableClass).map((name) => `.${name}`), CSS.escape(el.localName)].map((value) => ({ kind: 'css', value })),
  ];
  return steps.filter((step) => isOnly(runStep(group, step), el)).slice(0, 1);
}

/** @param {Element[]} found @param {Element} el */
const isOnly = (found, el) => found.length > 0 && found.every((other) => other === el);

/** See GroupName in Go. @param {number} id the target @param {number} groupID @param {string[]} texts */
api.nameGroup = (id, groupID, texts) => {
  const group = elementOf(groupID), cache = new Map();
  const kinds = kindsOf(group).map((css) => ({ css, like: runStep(document, { kind: 'css', value: css }) }));
  for (const text of texts) {
    const holds = textMatcher({ value: text });
    for (const exact of [false, true]) {
      /** @param {Element} el */
      const has = (el) => holds(selectorText(el, cache)) && (!exact || runStep(el, { kind: 'text', text: { value: text, exact } }).some((found) => found !== el));
      const kind = kinds.find(({ like }) => isOnly(like.filter(has), group));
      if (kind) return { css: kind.css, text, exact, within: stepWithin(elementOf(id), group) };
    }
  }
  return {};
};
