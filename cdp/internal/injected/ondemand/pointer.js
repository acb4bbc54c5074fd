// Finds targets that are too small for a pointer, and those that only a pointer can use.

import { styleFor, wordSet } from '../world/ariaroles.js';
import { deepHit, encloses, flatParent, hasWords, members, nearest, shownText } from '../world/dom.js';
import { listening } from '../world/listeners.js';
import { WIDGETS, is, isDisabledPart, isFocusable, isOnShow, isTabbable, role, subtree } from './subject.js';
/** @import { Report } from './subject.js' */

/** In CSS pixels, less what rounding takes. */
const MIN_SIZE = 23.95;

/** @typedef {{el: Element, box: DOMRect, x: number, y: number, small: boolean}} Target */

/** A link in a sentence is as large as its line allows. @param {Element} el */
function isInSentence(el) {
  const block = styleFor(el).display === 'inline' && nearest(el, (up) => !/^(inline|contents)$/.test(styleFor(up).display));
  return !!block && !!shownText(block, (part) => part !== block && (WIDGETS.has(role(part)) || !styleFor(part).display.startsWith('inline'))).trim();
}

/** Whether another target is within the circle around a small one. @param {Target} target @param {Target} other */
function crowds({ el, x, y }, other) {
  const { left, right, top, bottom } = other.box;
  const near = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)) < MIN_SIZE / 2 ||
    (other.small && Math.hypot(other.x - x, other.y - y) < MIN_SIZE);
  return near && other.el !== el && !encloses(el, other.el);
}

/** @param {Target} target */
function isCovered({ el, x, y }) {
  const hit = deepHit(x, y);
  return !!hit && !encloses(el, hit) && !encloses(hit, el);
}

/** @param {Element[]} exposed @param {Report} report */
export function checkTargetSizes(exposed, report) {
  const targets = exposed.filter((el) => WIDGETS.has(role(el)) && isTabbable(el) && isOnShow(el)).map((el) => {
    const box = members(el).getBoundingClientRect();
    return { el, box, x: box.x + box.width / 2, y: box.y + box.height / 2, small: Math.min(box.width, box.height) < MIN_SIZE };
  });
  for (const target of targets) {
    const { el, box, small } = target;
    if (!small || isInSentence(el) || !targets.some((other) => crowds(target, other) && !isCovered(other)) || isCovered(target)) continue;
    report('target-size', el, `${Math.floor(box.width)}×${Math.floor(box.height)} px`);
  }
}

/** Arrow keys move among the items of these. */
const COMPOSITES = wordSet('application combobox grid listbox menu menubar radiogroup tablist toolbar tree treegrid');

/** @param {Element} el */
function invitesClicks(el) {
  const up = flatParent(el);
  if (!up || el === document.body || is(el, 'label,option,optgroup,[role=option]')) return false;
  return WIDGETS.has(role(el)) || (styleFor(el).cursor === 'pointer' && styleFor(up).cursor !== 'pointer') ||
    (listening.has(el) && !members(el).childElementCount && hasWords(el.textContent));
}

/** @param {Element} el */
function hasKeyboardWay(el) {
  if (subtree(el).some(isTabbable)) return true;
  // One that is taken out of the order on purpose serves a neighbour, as a field's clear button does.
  if (isFocusable(el) && subtree(flatParent(el) ?? el).some(isTabbable)) return true;
  return !!nearest(el, (up) => (is(up, 'label,summary') || (isTabbable(up) && (WIDGETS.has(role(up)) || is(up, '[contenteditable]')))) ||
    (COMPOSITES.has(role(up)) && (/^(menu|listbox)$/.test(role(up)) || subtree(up).some(isTabbable))));
}

/** @param {Element[]} exposed @param {Report} report */
export function checkMouseOnly(exposed, report) {
  /** @type {Element | undefined} */
  let last;
  for (const el of exposed) {
    if (!invitesClicks(el) || (last && encloses(last, el)) || hasKeyboardWay(el) || isDisabledPart(el) || !isOnShow(el)) continue;
    report('mouse-only', (last = el));
  }
}
