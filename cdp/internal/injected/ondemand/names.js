// Finds what needs an accessible name and has none.

import { accessibleName } from '../world/arianames.js';
import { isPresentational, wordSet } from '../world/ariaroles.js';
import { attribute, is, markup, role, tabIndexOf } from './subject.js';
/** @import { Report } from './subject.js' */

/** The rule for each kind of element; the first that matches holds. */
const BY_ELEMENT = Object.entries({
  'button-name': 'button',
  'link-name': 'a[href]',
  'image-alt': 'img',
  'input-image-alt': 'input[type=image]',
  'input-button-name': 'input:is([type=button],[type=submit],[type=reset])',
  'select-name': 'select',
  label: 'input,textarea',
  'frame-title': 'iframe,frame',
  'summary-name': 'details>summary',
  'svg-img-alt': 'svg[role=img]',
  'empty-table-header': 'th:not([role]),[role=columnheader],[role=rowheader]',
});

const BY_ROLE = Object.entries({
  'aria-command-name': wordSet('button link menuitem'),
  'aria-input-field-name': wordSet('combobox listbox searchbox slider spinbutton textbox'),
  'aria-toggle-field-name': wordSet('checkbox menuitemcheckbox menuitemradio option radio switch'),
  'aria-progressbar-name': wordSet('progressbar'),
  'aria-dialog-name': wordSet('dialog alertdialog'),
  'role-img-alt': wordSet('img'),
});

/** @param {Element} el */
function ruleFor(el) {
  if (role(el) === 'heading') return 'empty-heading';
  return (BY_ELEMENT.find(([, css]) => is(el, css)) ?? (attribute(el, 'role') ? BY_ROLE.find(([, roles]) => roles.has(role(el))) : undefined))?.[0];
}

/** @param {Element} el @param {string} rule */
function isNamed(el, rule) {
  if (rule === 'image-alt' && is(el, '[alt=""]')) return true;
  if (rule === 'frame-title' && tabIndexOf(el) < 0) return true;
  // A combo box's list goes by the box's name.
  if (role(el) === 'listbox' && el.id && document.querySelector(`[role=combobox]:is([aria-controls~="${CSS.escape(el.id)}"],[aria-owns~="${CSS.escape(el.id)}"])`)) return true;
  // In WAI-ARIA 1.1, the field inside a combo box has the name.
  if (rule === 'aria-input-field-name' && role(el) === 'combobox' && el.querySelector('input')) return true;
  if (rule === 'label' && attribute(el, 'placeholder')) return true;
  // The words that the browser supplies say nothing of the purpose.
  if (is(el, 'input:is([type=file],[type=image])') && !is(el, '[aria-label],[aria-labelledby],[title],[alt]')) return !!(/** @type {HTMLInputElement} */ (el).labels?.length);
  // An icon font's glyph is read out as nothing.
  return /[^\s\p{Co}]/u.test(accessibleName(el));
}

/** @param {Element} el @param {Report} report */
export function checkName(el, report) {
  const rule = !isPresentational(role(el)) && ruleFor(el);
  if (rule && !isNamed(el, rule)) report(rule, el, markup(el));
}
