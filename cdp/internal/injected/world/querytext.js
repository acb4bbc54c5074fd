// Text as selectors see it: shadow roots in, scripts out, hidden or not.

import { members, referenced, shadowOf, squash } from './dom.js';
import { below, perQuery, treesOf } from './queryscope.js';
/** @import { Scope } from './queryscope.js' */

/**
 * selector.Text in Go. With forgiving, it also matches text as a snapshot shows it.
 * @typedef {{value: string, exact?: boolean, regex?: boolean, flags?: string, own?: boolean, forgiving?: boolean}} TextSpec
 */

const TEXTLESS = 'script,style,noscript,head';
const WORDED_INPUT = 'input[type=submit i],input[type=button i],input[type=reset i]';

export const textMatcher = perQuery(/** @returns {(text: string) => boolean} */ (/** @type {TextSpec} */ spec) => {
  if (spec.regex) {
    const pattern = new RegExp(spec.value, spec.flags);
    return (text) => pattern.test(text) || !!spec.forgiving && pattern.test(squash(text));
  }
  const wanted = squash(spec.value), lower = wanted.toLowerCase(), mayHold = wordFinder(spec);
  return (text) => mayHold(text) && (spec.exact ? squash(text) === wanted : squash(text).toLowerCase().includes(lower));
});

/** Squashing every row of a long page takes longer than looking for a few words. */
export const wordFinder = perQuery((/** @type {TextSpec} */ spec) => {
  const words = (spec.value.match(/\w+/g) ?? []).slice(-3).reverse().map((word) => new RegExp([...word.slice(0, 12)].join('[\\u200b\\u00ad\\ufeff]*'), 'i'));
  return (/** @type {string} */ text) => words.every((word) => word.test(text));
});

/** The nodes whose text may not be their textContent. */
const oddlyWorded = perQuery((/** @type {Document} */ page) => {
  /** @type {Set<Node>} */
  const odd = new Set();
  for (const node of [...treesOf(page), ...below(page, `${TEXTLESS},head *,${WORDED_INPUT}`)]) {
    for (let up = /** @type {Node | null} */ (node); up && !odd.has(up); up = up instanceof ShadowRoot ? up.host : members(up).parentNode) odd.add(up);
  }
  return odd;
});

/** @param {Element} el */
const isTextless = (el) => oddlyWorded(document).has(el) && !!members(el).closest(TEXTLESS);

/** @param {Element | ShadowRoot} el @returns {string} */
export const selectorText = (el) => (oddlyWorded(document).has(el) ? assembledText(el) : members(el).textContent ?? '');

const assembledText = perQuery((/** @type {Element | ShadowRoot} */ el) => {
  if (el instanceof HTMLInputElement && el.matches(WORDED_INPUT)) return el.value;
  if (el instanceof Element && isTextless(el)) return '';
  let text = '';
  for (let node = members(el).firstChild; node; node = members(node).nextSibling) {
    text += node instanceof Text ? node.data : node instanceof Element ? selectorText(node) : '';
  }
  const root = el instanceof Element && shadowOf(el);
  return root ? text + selectorText(root) : text;
});

/** The runs of text between an element's children. @param {Element} el */
function ownRuns(el) {
  if (el instanceof HTMLInputElement && el.matches(WORDED_INPUT)) return [el.value];
  const runs = [''];
  for (const node of members(el).childNodes) {
    if (node instanceof Text) runs[runs.length - 1] += node.data;
    else if (node instanceof Element) runs.push('');
  }
  const own = runs.filter(Boolean);
  return own.length ? own : [''];
}

/** Whether the text is in an element or its descendants. @param {Element} el @param {TextSpec} spec */
export function holdsText(el, spec) {
  const matches = textMatcher(spec);
  return (spec.own ? ownRuns(el).some(matches) : matches(selectorText(el))) && !isTextless(el);
}

/** Whether an element has the text, and no child has. @param {Element} el @param {TextSpec} spec */
export function isTextOf(el, spec) {
  if (!holdsText(el, spec)) return false;
  if (spec.own) return true;
  for (let child = members(el).firstElementChild; child; child = members(child).nextElementSibling) if (holdsText(child, spec)) return false;
  const root = shadowOf(el);
  return !root || !textMatcher(spec)(selectorText(root));
}

/** The innermost elements with the text, the scope among them. @param {Scope} scope @param {TextSpec} spec */
export function byText(scope, spec) {
  // An element without the words has no descendant with them.
  const mayHold = spec.regex ? () => true : wordFinder(spec);
  /** @type {Element[]} */
  const found = [];
  /** @param {Scope | ShadowRoot} parent */
  const visit = (parent) => {
    for (let el = members(parent).firstElementChild; el; el = members(el).nextElementSibling) {
      if (!mayHold(selectorText(el))) continue;
      if (isTextOf(el, spec)) found.push(el);
      visit(el);
    }
  };
  if (scope instanceof Element && isTextOf(scope, spec)) found.push(scope);
  treesOf(scope).forEach(visit);
  return found;
}

/** Asking each control for its labels would search the page each time. */
const labelIndex = perQuery((/** @type {Document} */ page) =>
  Map.groupBy(/** @type {HTMLLabelElement[]} */ (below(page, 'label')), (label) => /** @type {Element | null} */ (label.control)));

/** @param {Element} el */
export const labelsOf = (el) => labelIndex(document).get(el) ?? [];

/** @param {Scope} scope @param {TextSpec} spec */
export function byLabel(scope, spec) {
  const matches = textMatcher(spec);
  /** @param {HTMLLabelElement} label */
  const withoutControl = (label) => [...label.childNodes].map((node) => (node === label.control ? '' : node.textContent)).join('');
  return below(scope, 'input,select,textarea,button,meter,output,progress,[aria-label],[aria-labelledby]').filter((el) => {
    const sources = members(el).hasAttribute('aria-labelledby') ? referenced(members(el), 'aria-labelledby') : [];
    const own = members(el).getAttribute('aria-label');
    if (sources.length) return sources.some((source) => matches(selectorText(source)));
    if (own?.trim() && (matches(own) || !spec.forgiving)) return matches(own);
    return labelsOf(el).some((label) => matches(selectorText(label)) || spec.forgiving && matches(withoutControl(label)));
  });
}

/** @param {Scope} scope @param {string} name @param {TextSpec} spec */
export function byAttribute(scope, name, spec) {
  const lower = spec.value.toLowerCase();
  /** @type {(value: string) => boolean} */
  const matches = spec.regex || spec.forgiving ? textMatcher(spec) : (value) => (spec.exact ? value === spec.value : value.toLowerCase().includes(lower));
  return below(scope, `[${CSS.escape(name)}]`).filter((el) => matches(members(el).getAttribute(name) ?? ''));
}
