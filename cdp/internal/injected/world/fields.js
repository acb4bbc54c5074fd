// Prepares form fields for input and reads them back.

import { centreOf, isConcealed, isDisabled, isTextField, isToggle, surfaceOf } from './actionability.js';
import { isBoxed } from './boxes.js';
import { deepActive, deepHit, deepQuery, encloses, flatChildren, lineage, nearest, referenced, shownText, squash } from './dom.js';
import { evidence } from './evidence.js';
import { takesPassword } from './query.js';
import { Detached, api, elementOf, idOf, nodeOf } from './registry.js';
import { isRendered } from './visibility.js';
import { LIVE } from './watch.js';

export const FIELD = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';
const ARIA_TOGGLE = '[role=checkbox],[role=radio],[role=switch],[role=menuitemcheckbox],[role=menuitemradio],:is([role=option],[role=treeitem])[aria-checked]';
const PICKED_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;

/** The field that an element is, labels or wraps. @param {Element} el */
export function fieldOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  if (el.matches(`${FIELD},${ARIA_TOGGLE},[role=slider],[role=listbox]`) || isTextField(el) || (el instanceof HTMLElement && el.isContentEditable)) return el;
  const inner = deepQuery(el, `${FIELD},[role=textbox]`).filter((f) => f.checkVisibility() && f.ariaHidden !== 'true');
  return inner.length === 1 && (el.role !== 'combobox' || isTextField(inner[0])) ? inner[0] : el;
}

/** @param {Element} el */
export function kindOf(el) {
  if (el instanceof HTMLSelectElement) return 'select';
  if (isToggle(el) || el.matches(ARIA_TOGGLE)) return 'toggle';
  if (el instanceof HTMLInputElement && PICKED_TYPES.test(el.type)) return 'picked';
  if (isTextField(el)) return !(el instanceof HTMLInputElement) && (isConcealed(el) || !(el instanceof HTMLTextAreaElement)) ? 'proxy' : 'text';
  if (el instanceof HTMLElement && el.isContentEditable) return 'rich';
  if (el.role === 'slider' || el.role === 'listbox') return el.role;
  return el.role === 'combobox' || el.ariaHasPopup ? 'combobox' : '';
}

/** @param {Element} el @param {string} kind */
export function valueOf(el, kind) {
  switch (kind) {
    case 'toggle': {
      // A widget that cancels the click on its hidden input keeps the state in ARIA.
      const native = isToggle(el) && !(el.ariaChecked && isConcealed(el));
      if (native ? /** @type {HTMLInputElement} */ (el).indeterminate : el.ariaChecked === 'mixed') return 'mixed';
      return `${native ? /** @type {HTMLInputElement} */ (el).checked : el.ariaChecked === 'true'}`;
    }
    case 'text': case 'picked': return /** @type {HTMLInputElement} */ (el).value;
    case 'slider': return el.ariaValueNow ?? '';
    case 'proxy': return shownText(surfaceOf(el));
    case 'rich': return editorText(el);
    default: return '';
  }
}

/** An editor's text without its placeholder and other widgets. @param {Element} el */
function editorText(el) {
  const text = /** @type {HTMLElement} */ (el).innerText;
  const widgets = [...el.querySelectorAll('[contenteditable=false]')].map((w) => w.textContent).join('');
  return squash(text) === squash(widgets) ? '' : text.trim();
}

/** @param {number} id */
api.field = (id) => {
  const el = fieldOf(elementOf(id));
  const kind = kindOf(el);
  const input = /** @type {HTMLInputElement} */ (el);
  return {
    node: idOf(el),
    kind,
    type: el instanceof HTMLInputElement ? el.type : el.role ?? '',
    value: valueOf(el, kind),
    readonly: !!input.readOnly || el.ariaReadOnly === 'true',
    secret: takesPassword(el),
    focused: holdsFocus(el),
    popup: !input.list && !!(el.role === 'combobox' || el.ariaHasPopup || el.closest('[role=combobox]')),
    list: !!input.list,
    expanded: (el.closest('[aria-expanded]')?.ariaExpanded ?? '') === 'true',
    selected: el instanceof HTMLSelectElement ? [...el.selectedOptions].map(describeOption) : [],
    maxLength: kind === 'text' && input.type !== 'number' ? Math.max(input.maxLength, 0) : 0,
    ...limitsOf(el),
    concealed: isTextField(el) && isConcealed(el),
    drawn: kind === 'proxy' && (el instanceof HTMLCanvasElement || !!surfaceOf(el).querySelector('canvas')),
    oneLine: el.ariaMultiLine === 'false',
    silent: kind === 'toggle' && !isToggle(el) && !el.ariaChecked,
    custom: el.localName.includes('-') && (!kind || (kind === 'toggle' && !el.ariaChecked)),
    completes: /^(inline|both)$/.test(el.ariaAutoComplete ?? ''),
    completion: kind === 'text' && !takesPassword(el) && input.selectionStart && input.selectionEnd === input.value.length ? input.value.slice(input.selectionStart) : '',
  };
};

/** The ends of a slider. @param {Element} el */
const limitsOf = (el) => (el instanceof HTMLInputElement && el.type === 'range'
  ? { min: el.min || '0', max: el.max || '100' }
  : { min: el.ariaValueMin ?? '', max: el.ariaValueMax ?? '' });

/** About half a native thumb, which keeps that far from the ends of its track. */
const THUMB_INSET = 8;

/** Estimates how a slider lies on the page. See track in Go. @param {number} id */
api.track = (id) => {
  const el = elementOf(id);
  const surface = surfaceOf(el);
  const { writingMode, direction } = getComputedStyle(el);
  const own = surface.getBoundingClientRect();
  const upright = el.ariaOrientation === 'vertical' || own.height > 4 * own.width && el instanceof HTMLInputElement;
  const boxes = [...lineage(surface)].map((up) => up.getBoundingClientRect());
  const depth = boxes.findIndex((r) => (upright ? r.height > 3 * own.width : r.width > 3 * own.height));
  const { width, height } = boxes[Math.max(depth, 0)];
  const limits = limitsOf(el);
  const min = +limits.min || 0, span = +(limits.max || 100) - min || 1;
  const size = ((upright ? height : width) - (depth > 0 ? 0 : 2 * THUMB_INSET)) / span;
  const down = writingMode.startsWith('vertical') && direction === 'ltr';
  return {
    native: el instanceof HTMLInputElement && deepHit(...centreOf(el)) === el,
    unit: upright ? { x: 0, y: down ? size : -size } : { x: direction === 'rtl' ? -size : size, y: 0 },
    middle: depth === 0 ? min + span / 2 : null,
  };
};

api.answered = () => evidence.answeredAt > 0;

api.blur = () => /** @type {HTMLElement | null} */ (deepActive())?.blur();

api.focused = () => {
  const el = deepActive();
  return el && (el !== document.body || document.body.isContentEditable) ? idOf(el) : 0;
};

/** What a field's own widget shows beside it. @param {number} id */
api.besideField = (id) => {
  const around = [...lineage(elementOf(id))].slice(1, 4).filter((up) => up !== document.body && up !== document.documentElement);
  const widget = around.findLast((up) => up.querySelectorAll(FIELD).length <= 1);
  return widget ? shownText(widget, (part) => part.matches(`[role=listbox],${LIVE}`)).slice(0, 5000) : '';
};

/** @param {Element} el */
export function holdsFocus(el) {
  const active = deepActive();
  return active === el || (active instanceof HTMLElement && active.isContentEditable && encloses(active, el));
}

/**
 * Focuses a field, and selects its content or leaves the caret in place.
 * @param {number} id @param {boolean} select
 */
api.focusField = (id, select) => {
  const el = /** @type {HTMLElement} */ (elementOf(id));
  const kind = kindOf(el);
  // A body counts as active even while the focus is in another frame.
  const elsewhere = document.activeElement === document.body && !document.hasFocus();
  const had = holdsFocus(el) && !elsewhere;
  if (elsewhere && kind === 'rich') window.focus();
  const host = kind === 'rich' ? nearest(el, (up) => !up.parentElement?.isContentEditable) : el;
  if (!had && (host instanceof HTMLElement || host instanceof SVGElement)) host.focus({ preventScroll: true });
  if (kind === 'text') {
    const input = /** @type {HTMLInputElement} */ (el);
    if (select) input.select();
    else if (!had && !input.selectionStart && input.selectionStart !== null) input.setSelectionRange(input.value.length, input.value.length);
  } else if (kind === 'rich' && (select || (!had && !getSelection()?.anchorOffset))) {
    getSelection()?.selectAllChildren(el);
    if (!select) getSelection()?.collapseToEnd();
  }
  // Email and number inputs hide their caret from scripts.
  const { selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (el);
  const unknown = kind === 'text' && !select && !had && selectionStart === null;
  const selected = !unknown && (selectionStart !== selectionEnd || getSelection()?.type === 'Range');
  const block = el.matches('p,h1,h2,h3,h4,h5,h6,li');
  // A list may hand the focus to one of its items.
  const focused = holdsFocus(el) || (!/text|rich|proxy/.test(kind) && encloses(el, deepActive()));
  return { focused, whole: host === el && !block, block, unknown, selected, boxed: !select && isBoxed(el) };
};

api.caretToEnd = () => getSelection()?.modify('move', 'forward', 'documentboundary');

/** The events that this world has made in place of the browser's. @type {WeakSet<Event>} */
export const ownEvents = new WeakSet();

/** @param {Element} el @param {Event} event */
function dispatchOwn(el, event) {
  ownEvents.add(event);
  return el.dispatchEvent(event);
}

/** @param {Element} el */
export function announceEdit(el) {
  dispatchOwn(el, new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Whether an input with a picker would take a value, and how it spells it. @param {number} id @param {string} value */
api.tryValue = (id, value) => {
  const el = /** @type {HTMLInputElement} */ (elementOf(id));
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  const taken = el.type === 'range' ? value !== '' && +trial.value === +value : el.type === 'color' ? trial.value === value.toLowerCase() : !!trial.value || !value;
  return { taken, value: trial.value, step: el.step || '1' };
};

/** @param {number} id */
api.options = (id) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  return { multiple: select.multiple, options: [...select.options].map(describeOption) };
};

/** @param {HTMLOptionElement} o */
function describeOption(o) {
  const drawn = o.firstElementChild && !o.hasAttribute('label') ? spokenText(o) : '';
  return { label: squash(o.ariaLabel || drawn || o.label), text: squash(o.label), value: o.value, disabled: o.matches(':disabled') };
}

/** What the content of a customizable option adds to its name. @param {Node} node @returns {string} */
function spokenText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  const { display } = getComputedStyle(node);
  if (node.ariaHidden === 'true' || display === 'none') return '';
  const own = node.ariaLabel || node.getAttribute('alt');
  const text = own ?? [...node.childNodes].map(spokenText).join('');
  return display === 'inline' && !own ? text : ` ${text} `;
}

/** The last of the options, if the select draws it as a row that can be clicked. @param {number} id @param {number[]} indexes */
api.optionRow = (id, indexes) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  const option = select.options[indexes.at(-1) ?? -1];
  return option && (select.multiple || select.size > 1) && isRendered(option) ? idOf(option) : 0;
};

/** What an option of a widget says of itself. See optionState in Go. @param {number} id */
api.optionState = (id) => {
  const el = elementOf(id);
  const box = isToggle(el) ? el : el.querySelector('input[type=checkbox]');
  const checked = el.ariaChecked ?? (box instanceof HTMLInputElement ? `${box.checked}` : null);
  const toggles = (checked !== null && !el.matches('[role$=radio],[type=radio]')) || !!el.closest('[aria-multiselectable=true]');
  return { shown: isRendered(el), chosen: checked ?? el.ariaSelected ?? '', toggles, disabled: isDisabled(el) };
};

/** The pieces of text that a combobox and the widget around it show, apart from its list. @param {number} id */
api.choiceText = (id) => {
  const el = elementOf(id);
  const lists = listsOf(el);
  /** @param {Node} node @returns {string[]} */
  const pieces = (node) => {
    if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) return takesPassword(node) ? [] : [node.value];
    if (!(node instanceof Element)) return node instanceof Text ? [node.data] : [];
    const apart = lists.some((list) => list === node) || node.matches(`[role=listbox],[role=menu],[role=option],select,${LIVE}`) || getComputedStyle(node).display === 'none';
    return apart ? [] : [...flatChildren(node)].flatMap(pieces);
  };
  const widget = [...lineage(el)].slice(0, 4).findLast((up) => up !== document.body && up !== document.documentElement &&
    [...up.querySelectorAll('[role=combobox]')].every((other) => encloses(other, el) || encloses(el, other)));
  return pieces(widget ?? el).map(squash).filter(Boolean).slice(0, 200);
};

/** The lists that a combobox says it controls. @param {Element} el */
const listsOf = (el) => [...referenced(el, 'aria-controls'), ...referenced(el, 'aria-owns')].filter((list) => isRendered(list) && !encloses(list, el));

/** @param {number} id */
api.popups = (id) => listsOf(elementOf(id)).map(idOf);

/** @param {number} id */
api.fileInput = (id) => {
  const input = /** @type {HTMLInputElement | undefined} */ (nodeOf(id));
  if (!input) throw new Detached();
  return { multiple: input.multiple, folder: input.webkitdirectory };
};

/** Tells the page that its file chooser was closed with no choice. @param {number} id */
api.cancelChooser = (id) => void nodeOf(id)?.dispatchEvent(new Event('cancel', { bubbles: true }));

/** Offers text as a paste, and reports whether the page took it. An empty one only asks. @param {number} id @param {string} text */
api.paste = (id, text) => {
  const clipboardData = new DataTransfer();
  if (text) clipboardData.setData('text/plain', text);
  return !dispatchOwn(elementOf(id), new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
};

api.passwordHasFocus = () => takesPassword(deepActive());
