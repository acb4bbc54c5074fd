// What icons say: a word for a control that has no name, and the state of one
// that has.

import { members, shadowOf, squash } from './dom.js';
import { remembered } from './walk.js';

const ICON_CLASS = /^(?:fa|bi|mdi|ti|ri|pi|ph|bx|lucide|feather|ico|(?:\w+-)*[a-z]*icons?)[-_]+(.+)$/i;
const ICON_SUFFIX = /^(.+?)[-_]+icon$/i;
const BUTTON_CLASS = /^(.+?)[-_]+(?:btn|button)$/i;
const STYLE_WORD = /^(solid|regular|light|fw|xs|sm|md|lg|xl|\dx|small|medium|large|primary|secondary|default|only|btn|button|icon|root|wrapper|container|svg)$/i;
const GENERATED_CLASS = /^(css|sc|jsx|svelte|emotion)-|\d[a-z]+\d|[a-z]\d+[a-z]/i;
const NAMING_ATTRIBUTES = ['title', 'aria-label', 'alt', 'data-tooltip', TEST_ID, 'data-icon', 'data-action'];

/** The word that a pattern finds in one of an element's classes. @param {Element} el @param {RegExp} pattern */
function classWord(el, pattern) {
  for (const name of el.getAttribute('class')?.split(/\s+/) ?? []) {
    const match = pattern.exec(name);
    const word = match?.[1];
    if (word && (word.length > 2 || word === 'x') && !STYLE_WORD.test(word)) return word;
  }
  return '';
}

/** What an element depicts, by its file or its class. @param {Element} el */
function pictured(el) {
  const source = el.localName === 'img' || el.localName === 'use' ? el.getAttribute('src') ?? el.getAttribute('href') ?? el.getAttribute('xlink:href') : null;
  if (source && !source.startsWith('data:')) return source.replace(/\?.*/, '').replace(/^.*[/#]/, '').replace(/\.\w+$/, '').replace(/^[\da-f-]{20,}$/, ''); // a digest names nothing
  return classWord(el, ICON_CLASS);
}

/** The first word that any of the elements gives. @param {Element[]} parts @param {(el: Element) => string | null | undefined} word */
const firstWord = (parts, word) => parts.map(word).find(Boolean) ?? '';

/** The best word for a control that has no name. @param {Element} element */
export function hintFor(element) {
  const el = members(element);
  const id = el.getAttribute('name') || el.getAttribute('id') || '';
  if (el.matches('input,select,textarea')) return el.getAttribute(TEST_ID) || id;
  const inner = [...(shadowOf(element) ?? el).querySelectorAll('*')].slice(0, 6).map(members);
  const parts = [el, ...inner];
  // A control's own classes are mostly its kit's, and an id with digits is mostly generated.
  return firstWord(parts, (part) => NAMING_ATTRIBUTES.map((a) => part.getAttribute(a)).find(Boolean)) ||
    firstWord([...inner, el], pictured) || firstWord([...inner, el], (part) => classWord(part, ICON_SUFFIX)) ||
    (/\d/.test(id) ? '' : id) || firstWord(parts, (part) => classWord(part, BUTTON_CLASS)) || id ||
    parts.flatMap((part) => [...part.classList]).filter((name) => !STYLE_WORD.test(name) && !GENERATED_CLASS.test(name)).slice(0, 2).join(' ');
}

const MAX_ICONS = 3;
const TICK = /(^|[-_:\s])(check|checkmark|checked|tick|done)($|[-_\s\d]|icon)|[✓✔☑]/i;

/** The first pictures and empty elements in a control, each with its name. @param {Element} control */
function iconsIn(control) {
  /** @type {{icon: Element, name: string}[]} */
  const found = [];
  let left = 4 * MAX_ICONS;
  /** @param {Element} parent */
  const search = (parent) => {
    for (let el = members(parent).firstElementChild; el && found.length < MAX_ICONS && left-- > 0; el = members(el).nextElementSibling) {
      if (el.localName !== 'svg' && el.firstElementChild) search(el);
      else if (el.localName === 'svg' || !el.firstChild || el.ariaHidden === 'true') {
        const name = iconName(el);
        if (name !== null) found.push({ icon: el, name });
      }
    }
  };
  search(control);
  return found;
}

/** @param {Element} el @returns {string | null} null if it is no icon, or is in the control's name */
function iconName(el) {
  if (!el.hasAttributes()) return el.localName === 'svg' ? '' : null;
  const drawn = el.localName === 'svg';
  const text = drawn ? '' : squash(el.textContent);
  const part = drawn && el.firstElementChild?.localName === 'use' ? el.firstElementChild : el;
  const name = text || el.getAttribute('data-icon') || pictured(part) || classWord(el, ICON_SUFFIX) || el.getAttribute(TEST_ID) || '';
  if (!/^(svg|img|i|span)$/.test(el.localName) && el.ariaHidden !== 'true') return null;
  if (TICK.test(name || (el.getAttribute('class') ?? ''))) return 'check';
  return text || el.getAttribute('alt') || (!name && !drawn && el.localName !== 'i') ? null : name;
}

/** @param {Element} el */
export const isPainted = (el) => members(el).checkVisibility({ opacityProperty: true, visibilityProperty: true });

/**
 * Most icons are decoration. One that an item of a list has been seen to hide
 * is a state, in all the items of that list.
 * @type {Map<Element, Set<string>>}
 */
const switchedIcons = new Map();

/** Notes the icons that a named control hides, and returns how it looks if it shows a tick. @param {Element} control */
export function readIcons(control) {
  let looks = '';
  for (const { icon, name } of remembered(control, iconsIn)) {
    if (isPainted(icon)) {
      if (name === 'check') looks = 'check icon';
    } else if (name !== 'check' && isPainted(control)) {
      const parent = control.parentElement;
      const list = parent?.childElementCount === 1 ? parent.parentElement : parent;
      if (list) switchedIcons.set(list, (switchedIcons.get(list) ?? new Set()).add(name));
    }
  }
  return looks;
}

/**
 * The items that show an icon which can be hidden, and how each looks.
 * @param {(el: Element) => boolean} pressable @returns {Generator<[Element, string]>}
 */
export function* switchedOn(pressable) {
  for (const [list, names] of switchedIcons) {
    if (!list.isConnected) switchedIcons.delete(list);
    for (const item of members(list).children) {
      const control = [item, item.childElementCount === 1 ? item.firstElementChild : null].find((el) => el && pressable(el));
      const shown = control && remembered(control, iconsIn).find(({ icon, name }) => names.has(name) && isPainted(icon));
      if (shown) yield [control, `${shown.name} icon`.trim()];
    }
  }
}
