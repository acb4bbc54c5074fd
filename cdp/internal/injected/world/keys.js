// Watches the keys that Go sends to a field: to learn what kind of field it is,
// and to let a native field's last step be a real one.

import { announceEdit, holdsFocus } from './fields.js';
import { swallow } from './hittarget.js';
import { forgetLines } from './lines.js';
import { api, elementOf } from './registry.js';

/** The key that brackets input which has none of its own. See keystroke in Go. */
const NO_KEY = 'Unidentified';

/** A key that is offered to a hidden field. @type {{withhold: boolean, reached: boolean} | null} */
let offered = null;

/**
 * A native field on its way to a value. The page hears nothing until it is there.
 * @type {{el: Element, arrived: () => boolean, set: () => void} | null}
 */
let staged = null;

export function forgetKeys() {
  offered = staged = null;
  forgetLines();
}

/** @param {Event} event */
export function checkKey(event) {
  if (!event.isTrusted) return;
  if (offered && event.type === 'beforeinput') {
    offered.reached = true;
    if (offered.withhold) swallow(event);
  }
  if (!staged) return;
  const { el, arrived, set } = staged;
  if (!(event instanceof KeyboardEvent)) {
    if (event.type === 'input' && arrived()) staged = null;
    else event.stopImmediatePropagation();
  } else if (event.key !== NO_KEY) {
    // To the page, an arrow may mean another cell or day.
    event.stopImmediatePropagation();
    if (!holdsFocus(el)) event.preventDefault();
  } else if (event.type === 'keyup') {
    staged = null;
    set();
    announceEdit(el);
  }
}

/** @param {boolean} withhold whether its character is kept from the field */
api.watchKey = (withhold) => void (offered = { withhold, reached: false });

/** Whether the page took the key before it became a character. */
api.keyWasTaken = () => {
  const taken = !offered?.reached;
  offered = null;
  return taken;
};

/** @param {HTMLSelectElement} select @param {number[]} indexes */
function selectOnly(select, indexes) {
  select.selectedIndex = -1;
  for (const i of indexes) select.options[i].selected = true;
}

/** @param {number} id @param {number[]} indexes */
api.selectOnly = (id, indexes) => selectOnly(/** @type {HTMLSelectElement} */ (elementOf(id)), indexes);

/**
 * Puts a field where the keys that it returns will bring it to a value. If they
 * do not, or there are none, the value is set and announced as the keystroke ends.
 * @param {number} id @param {any} value text, or the indexes of a select's options
 * @param {boolean} mac there, an arrow opens a select
 * @returns {string[]}
 */
api.stage = (id, value, mac) => {
  const el = /** @type {HTMLInputElement | HTMLSelectElement} */ (elementOf(id));
  // An open list has a choice of its own, which the next key would bring back.
  if (CSS.supports('selector(:open)') && el.matches(':open')) el.blur();
  el.focus({ preventScroll: true });
  if (el instanceof HTMLSelectElement && !holdsFocus(el)) { // it is hidden, and no key would reach it
    selectOnly(el, value);
    announceEdit(el);
    return [];
  }
  // A change event does not leave its shadow tree.
  el.getRootNode().addEventListener('change', checkKey, true);
  if (el instanceof HTMLSelectElement) {
    staged = { el, arrived: () => el.selectedIndex === value[0], set: () => selectOnly(el, value) };
    if (mac || el.multiple || el.size > 1 || !value.length || getComputedStyle(el).appearance === 'base-select') return [];
    el.selectedIndex = value[0] - 1;
    return ['ArrowDown'];
  }
  if (el.type === 'range' && el.value === value) return [];
  staged = { el, arrived: () => el.value === value, set: () => (el.value = value) };
  if (el.type === 'color' || !value) return [];
  el.value = value;
  return el.type === 'range' && +value === +el.min ? ['ArrowUp', 'ArrowDown'] : ['ArrowDown', 'ArrowUp'];
};
