// An element's role and states by WAI-ARIA and HTML-AAM, as selectors mean them.
// The snapshot has Chrome's, which are pruned and merged.

import { flatParent, members, rectsOfContents, referenced, shadowOf } from './dom.js';
import { outerOf, perQuery } from './queryscope.js';

/** @param {string} words */
export const wordSet = (words) => new Set(words.split(' '));

export const ROLES = wordSet('alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox complementary ' +
  'contentinfo definition deletion dialog directory document emphasis feed figure form generic grid gridcell group heading img insertion link list ' +
  'listbox listitem log main mark marquee math meter menu menubar menuitem menuitemcheckbox menuitemradio navigation none note option paragraph ' +
  'presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong ' +
  'subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem');

/** The elements that may have each role without saying so. @type {Record<string, string>} */
const TAGS_BY_ROLE = {
  article: 'article', banner: 'header', blockquote: 'blockquote', button: 'button,input', caption: 'caption', cell: 'td,th', checkbox: 'input',
  code: 'code', columnheader: 'th', combobox: 'input,select', complementary: 'aside', contentinfo: 'footer', definition: 'dd', deletion: 'del',
  dialog: 'dialog', document: 'html', emphasis: 'em', figure: 'figure', form: 'form', gridcell: 'td,th', group: 'details,fieldset,optgroup',
  heading: 'h1,h2,h3,h4,h5,h6', img: 'img,svg', insertion: 'ins', link: 'a,area', list: 'menu,ol,ul', listbox: 'datalist,select', listitem: 'li',
  main: 'main', mark: 'mark', math: 'math', meter: 'meter', navigation: 'nav', option: 'option', paragraph: 'p', presentation: 'img',
  progressbar: 'progress', radio: 'input', region: 'section', row: 'tr', rowgroup: 'tbody,tfoot,thead', rowheader: 'th', search: 'search',
  searchbox: 'input', separator: 'hr', slider: 'input', spinbutton: 'input', status: 'output', strong: 'strong', subscript: 'sub',
  superscript: 'sup', table: 'table', term: 'dfn,dt', textbox: 'input,textarea', time: 'time',
};
const ROLE_BY_TAG = new Map(Object.entries(TAGS_BY_ROLE).flatMap(([role, tags]) => tags.split(',').map((tag) => [tag, role])));

/** @type {Record<string, string>} */
const ROLE_BY_TYPE = {
  button: 'button', checkbox: 'checkbox', file: 'button', hidden: '', image: 'button', number: 'spinbutton', radio: 'radio', range: 'slider',
  reset: 'button', search: 'searchbox', submit: 'button',
};

const SECTIONING = ':is(article,aside,main,nav,section):not([role]),[role=article],[role=complementary],[role=main],[role=navigation],[role=region]';
const GLOBAL_ATTRIBUTE = 'atomic busy controls current describedby details dropeffect flowto grabbed hidden keyshortcuts live owns relevant'
  .split(' ').map((name) => `[aria-${name}]`).join();
const NAMING_ATTRIBUTE = '[aria-label],[aria-labelledby]';
/** The parents whose role=none passes to a child that they require. @type {Record<string, string>} */
const REQUIRED_BY = { dd: 'dl,div', div: 'dl', dt: 'dl,div', li: 'ol,ul', tbody: 'table', td: 'tr', tfoot: 'table', th: 'tr', thead: 'table', tr: 'thead,tbody,tfoot,table' };

export const UNNAMED_ROLES = wordSet('caption code definition deletion emphasis generic insertion mark paragraph presentation strong subscript superscript term time');

/** CSS for every element that may have the role. @param {string} role */
export const mayHaveRole = (role) => `${Object.hasOwn(TAGS_BY_ROLE, role) ? `${TAGS_BY_ROLE[role]},` : ''}[role]`;

/** @param {string} role */
export const isPresentational = (role) => role === 'none' || role === 'presentation';

/** @param {Element} el */
const statedRole = (el) => el.getAttribute('role')?.split(' ').find((role) => ROLES.has(role.trim()))?.trim() ?? '';

/** @param {Element} el @param {string} css @returns {Element | null} */
function closestAcross(el, css) {
  const root = el.getRootNode();
  return el.closest(css) ?? (root instanceof ShadowRoot ? closestAcross(members(root.host), css) : null);
}

/** Whether role=none has to be ignored. @param {Element} el @param {string} role the one that it would hide */
function mustBeExposed(el, role) {
  const focusable = el.matches('button,details,select,textarea,a[href],area[href],input:not([hidden])') || !Number.isNaN(Number(el.getAttribute('tabindex') ?? NaN));
  return el.matches(GLOBAL_ATTRIBUTE) || !UNNAMED_ROLES.has(role) && el.matches(NAMING_ATTRIBUTE) ||
    role !== 'generic' && el.hasAttribute('aria-roledescription') || focusable && !isNativelyDisabled(el);
}

/** @param {Element} el */
function cellRole(el) {
  const table = closestAcross(el, 'table');
  return table && /^(tree)?grid$/.test(statedRole(table)) ? 'gridcell' : 'cell';
}

/** @param {Element} el */
function headerRole(el) {
  const scope = el.getAttribute('scope') ?? '';
  if (/^(col|row)(group)?$/.test(scope)) return scope.startsWith('col') ? 'columnheader' : 'rowheader';
  const neighbours = [el.previousElementSibling, el.nextElementSibling].filter((cell) => !!cell);
  if (!neighbours.length) return el.parentElement?.localName === 'tr' && /** @type {HTMLTableElement | null} */ (closestAcross(el, 'table'))?.rows.length === 1 ? '' : 'columnheader';
  return neighbours.some((cell) => cell.localName === 'td' && (cell.textContent?.trim() || cell.childElementCount)) ? 'rowheader' : 'columnheader';
}

/** @param {Element} el */
function nativeRole(el) {
  switch (el.localName) {
    case 'a': case 'area': return el.hasAttribute('href') ? 'link' : '';
    case 'header': return closestAcross(el, SECTIONING) ? '' : 'banner';
    case 'footer': return closestAcross(el, SECTIONING) ? '' : 'contentinfo';
    case 'form': return el.matches(NAMING_ATTRIBUTE) ? 'form' : '';
    case 'section': return el.matches(NAMING_ATTRIBUTE) ? 'region' : '';
    case 'img': return el.getAttribute('alt') === '' && !el.getAttribute('title') && !mustBeExposed(el, 'img') ? 'presentation' : 'img';
    case 'select': return el.hasAttribute('multiple') || /** @type {HTMLSelectElement} */ (el).size > 1 ? 'listbox' : 'combobox';
    case 'td': return cellRole(el);
    case 'th': return headerRole(el);
    case 'input': {
      const { type, list } = /** @type {HTMLInputElement} */ (el);
      return list && /^(email|search|tel|text|url)$/.test(type) ? 'combobox' : ROLE_BY_TYPE[type] ?? 'textbox';
    }
    default: return ROLE_BY_TAG.get(el.localName) ?? '';
  }
}

/** @param {Element} el */
function implicitRole(el) {
  const role = nativeRole(el);
  for (let at = el, up; role && Object.hasOwn(REQUIRED_BY, at.localName) && (up = outerOf(at)) && members(up).matches(REQUIRED_BY[at.localName]); at = up) {
    const stated = statedRole(up);
    if (isPresentational(stated) && !mustBeExposed(up, stated)) return stated;
  }
  return role;
}

/** The role, or "" for none. @param {Element} element */
export function roleOf(element) {
  const el = members(element), stated = statedRole(el);
  if (stated && !isPresentational(stated)) return stated;
  const implicit = implicitRole(el);
  return !stated || mustBeExposed(el, implicit) ? implicit : stated;
}

export const styleFor = perQuery((/** @type {Element} */ el) => getComputedStyle(el));

const inHiddenSubtree = perQuery(/** @returns {boolean} */ (/** @type {Element} */ el) => {
  const { parentElement } = members(el), up = outerOf(el);
  if (parentElement && shadowOf(parentElement) && flatParent(el) === parentElement) return true; // no slot takes it
  return members(el).getAttribute('aria-hidden')?.toLowerCase() === 'true' || styleFor(el).display === 'none' || !!up && inHiddenSubtree(up);
});

/** @param {Element} el */
export const isNeverExposed = (el) => /^(style|script|noscript|template)$/.test(members(el).localName);

/** Whether an element is left out of the accessibility tree. @param {Element} el @returns {boolean} */
export function isAriaHidden(el) {
  if (isNeverExposed(el)) return true;
  const slot = el instanceof HTMLSlotElement;
  if (!slot && styleFor(el).display === 'contents') {
    return ![...members(el).childNodes].some((child) => (child instanceof Element ? !isAriaHidden(child) : child instanceof Text && rectsOfContents(child).some((r) => r.width > 0)));
  }
  const boxless = slot || el instanceof HTMLOptionElement && !!el.closest('select');
  return !boxless && !members(el).checkVisibility({ visibilityProperty: true }) || inHiddenSubtree(el);
}

/** @param {Element} el */
const isNativelyDisabled = (el) => el.matches(':is(button,input,select,textarea,option,optgroup):disabled');

const CHECKABLE = wordSet('checkbox menuitemcheckbox menuitemradio option radio switch treeitem');
const DISABLEABLE = wordSet('application button checkbox columnheader combobox grid gridcell group link listbox menu menubar menuitem menuitemcheckbox ' +
  'menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator slider spinbutton switch tab tablist textbox toolbar tree treegrid treeitem');

/** @param {string | null} value */
const tristate = (value) => (value === 'true' || value === 'mixed' ? value : 'false');

/** Each state as a selector spells it, or undefined where an element has none. @type {Record<string, (el: Element, role: string) => unknown>} */
export const ARIA_STATES = {
  checked(el, role) {
    if (el instanceof HTMLInputElement && el.indeterminate) return 'mixed';
    if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) return el.checked;
    return CHECKABLE.has(role) ? tristate(el.getAttribute('aria-checked')) : undefined;
  },
  disabled(el, role) {
    const stated = DISABLEABLE.has(role) && closestAcross(el, '[aria-disabled=true i],[aria-disabled=false i]');
    return isNativelyDisabled(el) || !!stated && members(stated).matches('[aria-disabled=true i]');
  },
  expanded: (el) => (el instanceof HTMLDetailsElement ? el.open : el.hasAttribute('aria-expanded') ? el.getAttribute('aria-expanded') === 'true' : undefined),
  level: (el) => /^h([1-6])$/.exec(el.localName)?.[1] ?? Number(el.getAttribute('aria-level')),
  pressed: (el) => tristate(el.getAttribute('aria-pressed')),
  selected: (el) => (el instanceof HTMLOptionElement ? el.selected : el.getAttribute('aria-selected')?.toLowerCase() === 'true'),
};

/** The elements that an ID list attribute names, once each. @param {Element} el @param {string} attribute @returns {Element[]} */
export const idRefs = (el, attribute) => (el.hasAttribute(attribute) ? [...new Set(referenced(el, attribute))] : []);
