// What the rules of an audit share: the elements to judge, and how to tell of one.

import { ARIA_STATES, isAriaHidden, roleOf, styleFor, wordSet } from '../world/ariaroles.js';
import { deepQuery, encloses, flatParent, members, nearest, renderedChildren } from '../world/dom.js';
import { perQuery } from '../world/queryscope.js';
import { elementOf, idOf } from '../world/registry.js';
import { isPerceivable, isRendered } from '../world/visibility.js';

/** @typedef {{root: number, exceptions: {rule: string, within: number[]}[]}} Scope */
/** @typedef {(rule: string, el: Element, detail?: string) => void} Report */

export const WIDGETS = wordSet('button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio scrollbar searchbox ' +
  'slider spinbutton switch tab textbox treeitem');

export const role = perQuery((/** @type {Element} */ el) => roleOf(el));

/** @param {Element} el @param {string} css */
export const is = (el, css) => members(el).matches(css);

/** @param {Element} el @param {string} name */
export const attribute = (el, name) => members(el).getAttribute(name)?.trim() ?? '';

export const isInert = perQuery(/** @returns {boolean} */ (/** @type {Element} */ el) => {
  const up = flatParent(el);
  return is(el, '[inert]') || (!!up && !is(el, ':modal') && isInert(up));
});

/** Whether assistive technology is told of the element. */
export const isExposed = perQuery((/** @type {Element} */ el) => !isAriaHidden(el) && !isInert(el));

/** @param {Element} el */
export const isDisabledPart = (el) => !!nearest(el, (up) => ARIA_STATES.disabled(up, role(up)) || is(up, 'fieldset:disabled,[aria-disabled=true]'));

const NATIVELY_FOCUSABLE = 'a[href],area[href],button,input:not([type=hidden]),select,textarea,details>summary,iframe,:is(audio,video)[controls],' +
  '[contenteditable]:not([contenteditable=false])';

/** @param {Element} el */
export const tabIndexOf = (el) => parseInt(attribute(el, 'tabindex'), 10);

/** @param {Element} el */
export const isFocusable = (el) => (is(el, NATIVELY_FOCUSABLE) || !Number.isNaN(tabIndexOf(el))) && !is(el, ':disabled') && !isInert(el) &&
  members(el).checkVisibility({ visibilityProperty: true });

/** @param {Element} el */
export const isTabbable = (el) => isFocusable(el) && !(tabIndexOf(el) < 0);

/** Whether a person can see the box, if need be by scrolling. @param {Element} el @param {DOMRect} box */
export function isOnShow(el, box = members(el).getBoundingClientRect()) {
  if (!isRendered(el) || !isPerceivable(el) || box.width <= 1 || box.height <= 1) return false;
  let position = 'static';
  for (let up = /** @type {Element | null} */ (el); up && up !== document.body && position !== 'fixed'; up = flatParent(up)) {
    const style = styleFor(up), { overflowX, overflowY } = style;
    if (style.opacity === '0' || /^rect\([01]px,? [01]px,? [01]px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)) return false;
    if (position === 'absolute' && style.position === 'static') continue;
    position = style.position;
    if (/auto|scroll/.test(overflowX + overflowY)) box = members(up).getBoundingClientRect();
    if (style.display === 'inline' || style.display === 'contents' || (overflowX === 'visible' && overflowY === 'visible')) continue;
    const clip = members(up).getBoundingClientRect();
    if (overflowX !== 'visible' && Math.min(box.right, clip.right) - Math.max(box.left, clip.left) <= 1) return false;
    if (overflowY !== 'visible' && Math.min(box.bottom, clip.bottom) - Math.max(box.top, clip.top) <= 1) return false;
  }
  return box.bottom + scrollY > 0 && (box.right + scrollX > 0 || styleFor(document.documentElement).direction === 'rtl');
}

/** The element and those in it that are rendered, in reading order. @param {Element} el @param {Element[]} found */
export function subtree(el, found = []) {
  if (styleFor(el).display === 'none') return found;
  found.push(el);
  for (const child of renderedChildren(el)) if (child instanceof Element) subtree(child, found);
  return found;
}

/** A modal dialog leaves nothing else to use. @param {Scope} scope */
export const rootOf = (scope) => (scope.root ? elementOf(scope.root) : deepQuery(document, 'dialog:modal').at(-1) ?? document.documentElement);

/** Enough of an element's markup to find it in the source. @param {Element} el */
export function markup(el) {
  const shown = ['id', 'name', 'class', 'src', 'href'].filter((name) => attribute(el, name)).slice(0, 2);
  return `<${[members(el).localName, ...shown.map((name) => `${name}="${attribute(el, name).slice(0, 40)}"`)].join(' ')}>`;
}

/** Gathers findings, but for those that are accepted. @param {Scope} scope */
export function reporter({ exceptions }) {
  const accepted = exceptions.map(({ rule, within }) => ({ rule, within: within.map(elementOf) }));
  /** @type {{rule: string, id: number, detail: string}[]} */
  const findings = [];
  /** @param {string} rule @param {Element} el */
  const accepts = (rule, el) => accepted.some((a) => (!a.rule || a.rule === rule) && a.within.some((outer) => encloses(outer, el)));
  /** @type {Report} */
  const report = (rule, el, detail = '') => void (accepts(rule, el) || findings.push({ rule, id: idOf(el), detail }));
  return { findings, report, accepts };
}
