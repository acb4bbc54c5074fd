// Prepares form fields for input and reads them back.

const FIELD = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';
const ARIA_TOGGLE = '[role=checkbox],[role=radio],[role=switch],[role=menuitemcheckbox],[role=menuitemradio]';
const PICKED_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;

/** The field that an element is, labels or wraps. @param {Element} el */
function fieldOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  if (el.matches(`${FIELD},${ARIA_TOGGLE},[role=slider],[role=listbox]`) || isTextField(el) || (el instanceof HTMLElement && el.isContentEditable)) return el;
  const inner = deepQuery(el, `${FIELD},[role=textbox]`).filter((f) => f.checkVisibility() && f.ariaHidden !== 'true');
  return inner.length === 1 && (el.role !== 'combobox' || isTextField(inner[0])) ? inner[0] : el;
}

/** @param {Element} el */
function kindOf(el) {
  if (el instanceof HTMLSelectElement) return 'select';
  if (isToggle(el) || el.matches(ARIA_TOGGLE)) return 'toggle';
  if (el instanceof HTMLInputElement && PICKED_TYPES.test(el.type)) return 'picked';
  if (isTextField(el)) return !(el instanceof HTMLInputElement) && (isConcealed(el) || !(el instanceof HTMLTextAreaElement)) ? 'proxy' : 'text';
  if (el instanceof HTMLElement && el.isContentEditable) return 'rich';
  if (el.role === 'slider' || el.role === 'listbox') return el.role;
  return el.role === 'combobox' || el.ariaHasPopup ? 'combobox' : '';
}

/** @param {Element} el @param {string} kind */
function valueOf(el, kind) {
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
  };
};

/** @param {Element} el */
function holdsFocus(el) {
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
  if (!had && host instanceof HTMLElement) host.focus({ preventScroll: true });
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
  return { focused: holdsFocus(el), whole: host === el, unknown, selected };
};

api.caretToEnd = () => getSelection()?.modify('move', 'forward', 'documentboundary');

/** @param {Element} el */
function announceEdit(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Sets an input whose picker takes no text. Returns false, and changes
 * nothing, when the input would not take the value.
 * @param {number} id @param {string} value
 */
api.pick = (id, value) => {
  const el = /** @type {HTMLInputElement} */ (elementOf(id));
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  const taken = el.type === 'range' ? value !== '' && +trial.value === +value : el.type === 'color' ? trial.value === value.toLowerCase() : !!trial.value || !value;
  if (!taken) return { taken, min: el.min || '0', max: el.max || '100', step: el.step || '1' };
  el.focus({ preventScroll: true });
  el.value = value;
  const kept = el.value;
  announceEdit(el);
  return { taken, value: kept };
};

/** @param {number} id */
api.options = (id) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  return { multiple: select.multiple, options: [...select.options].map(describeOption) };
};

/** @param {HTMLOptionElement} o */
const describeOption = (o) => ({ label: squash(o.label), value: o.value, disabled: o.matches(':disabled') });

/** @param {number} id @param {number[]} indexes */
api.choose = (id, indexes) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  // An open list has a choice of its own, which the next key would bring back.
  if (CSS.supports('selector(:open)') && select.matches(':open')) select.blur();
  select.focus({ preventScroll: true });
  select.selectedIndex = -1;
  for (const i of indexes) select.options[i].selected = true;
  announceEdit(select);
};

/** The pieces of text that a combobox and the widget around it show, apart from its list. @param {number} id */
api.choiceText = (id) => {
  const el = elementOf(id);
  /** @param {Node} node @returns {string[]} */
  const pieces = (node) => {
    if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) return takesPassword(node) ? [] : [node.value];
    if (!(node instanceof Element)) return node instanceof Text ? [node.data] : [];
    const apart = node.matches(`[role=listbox],[role=option],select,${LIVE}`) || getComputedStyle(node).display === 'none';
    return apart ? [] : [...flatChildren(node)].flatMap(pieces);
  };
  const widget = [...lineage(el)].slice(0, 4).findLast((up) => up !== document.body && up !== document.documentElement &&
    [...up.querySelectorAll('[role=combobox]')].every((other) => encloses(other, el) || encloses(el, other)));
  return pieces(widget ?? el).map(squash).filter(Boolean).slice(0, 200);
};

/** The lists that a combobox says it controls. @param {number} id */
api.popups = (id) => {
  const el = elementOf(id);
  return [...referenced(el, 'aria-controls'), ...referenced(el, 'aria-owns')].filter(isShown).map(idOf);
};

/** @param {number} id */
api.fileInput = (id) => {
  const input = /** @type {HTMLInputElement | undefined} */ (nodeOf(id));
  if (!input) throw new Detached();
  return { multiple: input.multiple, folder: input.webkitdirectory };
};

/** Tells the page that its file chooser was closed with no choice. @param {number} id */
api.cancelChooser = (id) => void nodeOf(id)?.dispatchEvent(new Event('cancel', { bubbles: true }));

/** Offers text as a paste, and reports whether the page took it. @param {number} id @param {string} text */
api.paste = (id, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !elementOf(id).dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
};

api.passwordHasFocus = () => takesPassword(deepActive());
