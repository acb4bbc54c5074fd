// Finds roles, states and properties that WAI-ARIA 1.2 does not allow as they are used.

import { ROLES, UNNAMED_ROLES, idRefs, isPresentational, wordSet } from '../world/ariaroles.js';
import { flatParent, members, nearest, renderedChildren, shownText } from '../world/dom.js';
import { below, perQuery } from '../world/queryscope.js';
import { WIDGETS, attribute, is, isExposed, isFocusable, isTabbable, markup, role, subtree, tabIndexOf } from './subject.js';
/** @import { Report } from './subject.js' */

const BOOLEAN = /^(true|false)$/i, OPTIONAL = /^(true|false|undefined)$/i, TRISTATE = /^(true|false|mixed|undefined)$/i;
const INTEGER = /^[-+]?\d+$/, NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i, TEXT = /^/;
const RANGES = 'meter progressbar scrollbar separator slider spinbutton', CELLS = 'cell columnheader gridcell rowheader';
const FIELDS = 'checkbox columnheader combobox grid gridcell listbox radiogroup rowheader searchbox spinbutton switch textbox treegrid';
const MENU_ITEMS = 'menuitem menuitemcheckbox menuitemradio';
/** WAI-ARIA 1.1 let these have aria-expanded, and screen readers still tell of it. */
const ONCE_EXPANDABLE = 'alertdialog dialog grid group list listitem menu menubar navigation region tablist tabpanel toolbar tooltip tree treegrid';
const SET_ITEMS = `article comment listitem ${MENU_ITEMS} option radio row tab treeitem`;

/** Each attribute's values, and unless it is global the roles that take it. @type {Record<string, [RegExp, string?]>} */
const ATTRIBUTES = {
  activedescendant: [TEXT, 'application combobox grid group listbox menu menubar radiogroup row searchbox spinbutton tablist textbox toolbar tree treegrid'],
  atomic: [BOOLEAN], autocomplete: [/^(inline|list|both|none)$/i, 'combobox searchbox textbox'], braillelabel: [TEXT], brailleroledescription: [TEXT],
  busy: [BOOLEAN], checked: [TRISTATE, 'checkbox menuitemcheckbox menuitemradio option radio switch treeitem'], colcount: [INTEGER, 'grid table treegrid'],
  colindex: [INTEGER, `${CELLS} row`], colindextext: [TEXT], colspan: [INTEGER, CELLS], controls: [TEXT], current: [TEXT], describedby: [TEXT],
  description: [TEXT], details: [TEXT], disabled: [BOOLEAN], dropeffect: [TEXT], errormessage: [TEXT],
  expanded: [OPTIONAL, `application button checkbox columnheader combobox gridcell link listbox ${MENU_ITEMS} row rowheader switch tab treeitem ${ONCE_EXPANDABLE}`],
  flowto: [TEXT], grabbed: [OPTIONAL], haspopup: [/^(true|false|menu|listbox|tree|grid|dialog)$/i], hidden: [OPTIONAL],
  invalid: [/^(true|false|grammar|spelling)$/i], keyshortcuts: [TEXT], label: [TEXT], labelledby: [TEXT],
  level: [INTEGER, 'comment grid heading listitem row tablist treegrid treeitem'], live: [/^(off|polite|assertive)$/i], modal: [BOOLEAN, 'alertdialog dialog'],
  multiline: [BOOLEAN, 'searchbox textbox'], multiselectable: [BOOLEAN, 'grid listbox tablist tree treegrid'],
  orientation: [/^(horizontal|vertical|undefined)$/i, 'listbox menu menubar radiogroup scrollbar separator slider tablist toolbar tree treegrid'],
  owns: [TEXT], placeholder: [TEXT, 'searchbox textbox'], posinset: [INTEGER, SET_ITEMS], pressed: [TRISTATE, 'button'],
  readonly: [BOOLEAN, `${FIELDS} menuitemcheckbox menuitemradio slider`], relevant: [TEXT], required: [BOOLEAN, `${FIELDS} radio slider tree`],
  roledescription: [TEXT], rowcount: [INTEGER, 'grid table treegrid'], rowindex: [INTEGER, `${CELLS} row`], rowindextext: [TEXT], rowspan: [INTEGER, CELLS],
  selected: [OPTIONAL, 'columnheader gridcell option row rowheader tab treeitem'], setsize: [INTEGER, SET_ITEMS],
  sort: [/^(ascending|descending|none|other)$/i, 'columnheader rowheader'], valuemax: [NUMBER, RANGES], valuemin: [NUMBER, RANGES],
  valuenow: [NUMBER, RANGES], valuetext: [TEXT, RANGES],
};

/** @type {Record<string, string>} */
const REQUIRED_STATE = {
  checkbox: 'checked', combobox: 'expanded', heading: 'level', menuitemcheckbox: 'checked', menuitemradio: 'checked', meter: 'valuenow',
  radio: 'checked', scrollbar: 'valuenow', slider: 'valuenow', switch: 'checked',
};

/** The roles that each container may hold. @type {Record<string, string>} */
const CHILDREN = {
  grid: 'row rowgroup', list: 'listitem', listbox: 'option group', menu: `${MENU_ITEMS} group menu separator`, menubar: `${MENU_ITEMS} group menu separator`,
  row: CELLS, rowgroup: 'row', table: 'row rowgroup', tablist: 'tab', tree: 'treeitem group', treegrid: 'row rowgroup',
};
const MAX_DEPTH = 500;
const NEEDS_PARENT = wordSet(`${CELLS} listitem ${MENU_ITEMS} option row rowgroup tab treeitem`);
/** Assistive technology is told nothing of what is in these. */
const LEAVES = wordSet('button checkbox img menuitemcheckbox menuitemradio meter option progressbar radio scrollbar separator slider switch tab');

/** @param {string | undefined} list @param {string} word */
const lists = (list, word) => !!list?.split(' ').includes(word);

/** @param {Element} el */
const ariaOf = (el) => members(el).getAttributeNames().filter((name) => name.startsWith('aria-'));

/** The element that claims each by aria-owns. */
const owners = perQuery((/** @type {Document} */ scope) =>
  new Map(below(scope, '[aria-owns]').flatMap((owner) => idRefs(owner, 'aria-owns').map((owned) => /** @type {[Element, Element]} */ ([owned, owner])))));

/** @param {Element} el */
const hasRole = (el) => !!role(el) && role(el) !== 'generic' && !isPresentational(role(el));

/** @param {Element} el @param {Report} report */
function checkAttributes(el, report) {
  for (const name of ariaOf(el)) {
    const short = name.slice('aria-'.length), value = attribute(el, name), stated = `${name}="${value.slice(0, 40)}"`;
    if (!Object.hasOwn(ATTRIBUTES, short)) return report('aria-valid-attr', el, name);
    const [values, roles] = ATTRIBUTES[short];
    if (!value) continue;
    if (!values.test(value) || isDangling(el, name)) report('aria-valid-attr-value', el, stated);
    if (roles && !lists(roles, role(el)) && !(short === 'required' && value === 'false')) report('aria-allowed-attr', el, `${name} on ${role(el) || markup(el)}`);
  }
  const nameless = UNNAMED_ROLES.has(role(el)) || isPresentational(role(el)) || (!role(el) && is(el, 'div,span,a,i,b,u,small,pre'));
  // With text of its own, or inside a control, the name is not needed or is used.
  if (nameless && attribute(el, 'aria-label') && !shownText(el).trim() && !nearest(el, (up) => WIDGETS.has(role(up)))) report('aria-prohibited-attr', el, markup(el));
}

/** What a closed widget controls need not exist yet. @param {Element} el @param {string} name */
const isDangling = (el, name) => /^aria-(controls|owns|activedescendant)$/.test(name) && !idRefs(members(el), name).length &&
  !is(el, '[aria-expanded=false],[aria-selected=false],[aria-haspopup]:not([aria-haspopup=false])');

/** @param {Element} el */
function hasRequiredParent(el) {
  const parentOf = (/** @type {Element} */ child) => owners(document).get(child) ?? flatParent(child);
  // Elements may own each other.
  for (let up = parentOf(el), left = MAX_DEPTH; up && left--; up = parentOf(up)) {
    if (role(up) === 'treeitem' && role(el) === 'treeitem') return true;
    if (hasRole(up) && (role(up) !== 'group' || !/^(menuitem|option|treeitem)/.test(role(el)))) return lists(CHILDREN[role(up)], role(el));
  }
  return false;
}

/** The nearest elements within that assistive technology is told of. @param {Element} el @returns {Element[]} */
function ownedBy(el, owned = idRefs(members(el), 'aria-owns')) {
  return [...renderedChildren(el), ...owned].flatMap((child) => {
    if (!(child instanceof Element) || !isExposed(child)) return [];
    return hasRole(child) || isFocusable(child) || is(child, '[aria-label],[aria-labelledby]') ? [child] : ownedBy(child, []);
  });
}

/** @param {Element} el one with a role attribute @param {Report} report */
function checkRole(el, report) {
  const stated = attribute(el, 'role').toLowerCase(), own = role(el);
  if (!stated.split(/\s+/).some((word) => ROLES.has(word) || /^(doc-|graphics-|(image|text|comment|suggestion)$)/.test(word))) return report('aria-roles', el, `role="${stated}"`);
  const state = REQUIRED_STATE[own], native = is(el, 'input:is([type=checkbox],[type=radio],[type=range]),select,meter,h1,h2,h3,h4,h5,h6');
  if (state && !native && !attribute(el, `aria-${state}`) && !(state === 'valuenow' && attribute(el, 'aria-valuetext'))) report('aria-required-attr', el, `aria-${state}`);
  if (NEEDS_PARENT.has(own) && !hasRequiredParent(el)) report('aria-required-parent', el, `role="${own}"`);
  if (!Object.hasOwn(CHILDREN, own) || is(el, '[aria-busy=true]')) return;
  const owned = ownedBy(el), stray = owned.find((child) => !lists(CHILDREN[own], role(child)) && role(child) !== 'caption');
  if (stray) report('aria-required-children', el, `${own} holds ${role(stray) || markup(stray)}`);
  else if (!owned.length && shownText(el).trim()) report('aria-required-children', el, `${own} holds no ${CHILDREN[own].split(' ')[0]}`);
}

/** @param {Element} el @param {Report} report */
export function checkAria(el, report) {
  if (is(el, '[aria-hidden=true]') && !nearest(flatParent(el), (up) => is(up, '[aria-hidden=true]'))) {
    // A guard of no size passes the focus on, and a modal dialog keeps it away.
    const reached = subtree(el).find((part) => isTabbable(part) && (WIDGETS.has(role(part)) || members(part).getBoundingClientRect().height > 1));
    const isModal = (/** @type {Element} */ dialog) => isExposed(dialog) && is(dialog, '[aria-modal=true],:focus-within');
    if (reached && !below(document, 'dialog,[role=dialog],[role=alertdialog]').some(isModal)) report('aria-hidden-focus', el, `holds ${markup(reached)}`);
  }
  if (!isExposed(el)) return;
  checkAttributes(el, report);
  if (attribute(el, 'role')) checkRole(el, report);
  if (tabIndexOf(el) > 0) report('tabindex', el, `tabindex="${tabIndexOf(el)}"`);
  const nested = LEAVES.has(role(el)) && !is(el, 'svg:not([role])') && subtree(el).slice(1).find((part) => WIDGETS.has(role(part)) && isFocusable(part));
  if (nested) report('nested-interactive', el, `holds ${markup(nested)}`);
}
