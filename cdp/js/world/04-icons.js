// What icons say: a word for a control that has no name, and the state of one
// that has.

const ICON_CLASS = /^(?:fa|bi|mdi|ti|ri|pi|ph|bx|lucide|feather|ico|(?:\w+-)*[a-z]*icons?)[-_]+(.+)$/i;
const ICON_SUFFIX = /^(.+?)[-_]+icon$/i;
const BUTTON_CLASS = /^(.+?)[-_]+(?:btn|button)$/i;
const STYLE_WORD = /^(solid|regular|light|fw|xs|sm|md|lg|xl|\dx|small|medium|large|primary|secondary|default|only|btn|button|icon|root|wrapper|container|svg)$/i;
const GENERATED_CLASS = /^(css|sc|jsx|svelte|emotion)-|\d[a-z]+\d|[a-z]\d+[a-z]/i;
const NAMING_ATTRIBUTES = ['title', 'aria-label', 'alt', 'data-tooltip', TEST_ID, 'data-icon', 'data-action'];

/** The word that a pattern finds in one of an element's classes. @param {Element} el @param {RegExp} pattern */
function classWord(el, pattern) {
  for (const name of el.classList) {
    const match = pattern.exec(name);
    const word = match?.[1];
    if (word && (word.length > 2 || word === 'x') && !STYLE_WORD.test(word)) return word;
  }
  return '';
}

/** What an element depicts, by its file or its class. @param {Element} el */
function pictured(el) {
  const source = el.localName === 'img' || el.localName === 'use' ? el.getAttribute('src') ?? el.getAttribute('href') ?? el.getAttribute('xlink:href') : null;
  if (source && !source.startsWith('data:')) return source.replace(/\?.*/, '').replace(/^.*[/#]/, '').replace(/\.\w+$/, '');
  return classWord(el, ICON_CLASS);
}

/** The first word that any of the elements gives. @param {Element[]} parts @param {(el: Element) => string | null | undefined} word */
const firstWord = (parts, word) => parts.map(word).find(Boolean) ?? '';

/** The best word for a control that has no name. @param {Element} element */
function hintFor(element) {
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

const ICON = 'svg,img,i:empty,span:empty,[aria-hidden=true]:not(svg *,:has(*))';
const TICK = /(^|[-_:\s])(check|checkmark|checked|tick|done)($|[-_\s\d]|icon)|[✓✔☑]/i;

/** The first icons in a control, each with its name. @param {Element} control */
function iconsIn(control) {
  return [...members(control).querySelectorAll(ICON)].slice(0, 3).flatMap((icon) => {
    const text = icon instanceof SVGElement ? '' : squash(icon.textContent);
    const name = text || icon.getAttribute('data-icon') || pictured(icon.querySelector('use') ?? icon) || classWord(icon, ICON_SUFFIX) || icon.getAttribute(TEST_ID) || '';
    if (TICK.test(name || (icon.getAttribute('class') ?? ''))) return [{ icon, name: 'check' }];
    return text || icon.getAttribute('alt') || (!name && icon.localName === 'span') ? [] : [{ icon, name }];
  });
}

/** @param {Element} el */
const isPainted = (el) => members(el).checkVisibility({ opacityProperty: true, visibilityProperty: true });

/**
 * Most icons are decoration. One that an item of a list has been seen to hide
 * is a state, in all the items of that list.
 * @type {Map<Element, Set<string>>}
 */
const switchedIcons = new Map();

/** Notes the icons that a named control hides, and returns how it looks if it shows a tick. @param {Element} control */
function readIcons(control) {
  let looks = '';
  for (const { icon, name } of iconsIn(control)) {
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
function* switchedOn(pressable) {
  for (const [list, names] of switchedIcons) {
    if (!list.isConnected) switchedIcons.delete(list);
    for (const item of members(list).children) {
      const control = [item, item.childElementCount === 1 ? item.firstElementChild : null].find((el) => el && pressable(el));
      const shown = control && iconsIn(control).find(({ icon, name }) => names.has(name) && isPainted(icon));
      if (shown) yield [control, `${shown.name} icon`.trim()];
    }
  }
}
