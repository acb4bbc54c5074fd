// Between the hit test and the press, the page may move or cover the target.
// The guard checks again as the press arrives, and swallows it if it would
// land on anything else. Its listeners are the window's first.

import { cornerOf, isDisabled, isTextField, reaches, surfaceOf } from './actionability.js';
import { noteCopy } from './clipboard.js';
import { closedRoots, deepHit, encloses, members, nearest } from './dom.js';
import { evidence, noteInput } from './evidence.js';
import { FIELD, fieldOf, holdsFocus, kindOf, valueOf } from './fields.js';
import { awaitTap, beginHearing, isTapPending, listenForInput } from './heard.js';
import { checkKey, forgetKeys } from './keys.js';
import { noteTyping } from './passwords.js';
import { api, elementOf, nodeOf } from './registry.js';
import { isRendered } from './visibility.js';
import { motion, noteMutations, observer } from './watch.js';

/**
 * @typedef {object} Guard
 * @property {Element | null} el null in a frame that the pointer must not land in
 * @property {Element | null} surface
 * @property {boolean} disabled whether it was before the pointer came
 * @property {string | null} expanded
 * @property {Element} [hit] what the first press hit
 * @property {string} look of that element
 * @property {'' | 'hit' | 'missed' | 'half'} press half is a double click whose second press missed
 * @property {boolean} clicked whether the release or the click reached it, or the press had made it go
 * @property {number} expires
 */
/** @type {Guard | null} */
let guard = null;
/** The latest trusted drag events, to ask afterwards what the page did with them. @type {Record<string, Event>} */
let dragEvents = {};
let pressedDraggable = false;
/** What a native drag carries, and its neighbours as it began. @type {{el: Element, place: (Element | null)[]} | null} */
let carried = null;

/** @param {Element} el */
const neighboursOf = (el) => [el.parentElement, el.previousElementSibling, el.nextElementSibling];

// Should Go never end a guard, a person at a headed browser gets the mouse back.
export const GUARD_MS = 30000;

/** @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Element | null} el */
const lookOf = (el) => `${el?.localName} ${el?.textContent?.slice(0, 200)}`;

/** Whether the widget that an element belongs to, or holds, is open. @param {Element | null | undefined} el */
const expandedOf = (el) => (el && (members(el).closest('[aria-expanded]') ?? members(el).querySelector('[aria-expanded]')))?.ariaExpanded ?? null;

/** @param {Event} event */
function checkPointer(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > guard.expires) return;
  const { el, surface } = guard;
  if (event.type === 'pointerdown') {
    const hit = deepHit(event.clientX, event.clientY);
    const reached = el && surface && reaches(el, surface, hit);
    const look = lookOf(hit);
    if (!guard.press) Object.assign(guard, { hit, look, press: reached && (guard.disabled || !isDisabled(el)) ? 'hit' : 'missed' });
    // The first click of two often has the element drawn anew.
    else if (guard.press === 'hit' && !reached && (el?.isConnected || look !== guard.look)) guard.press = 'half';
  }
  if (!guard.press) return;
  if (guard.press !== 'hit') {
    swallow(event);
  } else if (event.type === 'pointerup' && el && surface) {
    // Menus act on the press or the release, and are gone before any click.
    const hit = deepHit(event.clientX, event.clientY);
    // The browser may give a tap's click to a control nearby.
    guard.clicked ||= el.isConnected && isRendered(surface) ? !isTapPending() && reaches(el, surface, hit) : lookOf(hit) !== guard.look;
  } else if (/click|contextmenu/.test(event.type) && el && surface) {
    const [target] = event.composedPath();
    guard.clicked ||= target instanceof Element && (reaches(el, surface, target) || (closedRoots.has(target) && encloses(target, el)));
  }
}

/** A touch follows its pointerdown, which has been judged. @param {Event} event */
function checkTouch(event) {
  if (event.isTrusted && guard?.press === 'missed' && performance.now() < guard.expires) event.stopImmediatePropagation();
}

/** @param {Event} event */
function noteDrag(event) {
  if (!event.isTrusted) return;
  dragEvents[event.type] = event;
  const [target] = event.composedPath();
  if (event.type === 'dragstart' && target instanceof Element) carried = { el: target, place: neighboursOf(target) };
  if (event.type === 'mousedown') pressedDraggable = !!nearest(guard?.hit ?? null, (up) => up.matches(`[draggable=true],${FIELD}`))?.matches('[draggable=true]');
}

/** Safe to repeat, which document.open() makes necessary. */
function listen() {
  listenForInput();
  for (const type of ['touchstart', 'touchend']) addEventListener(type, checkTouch, { capture: true, passive: true });
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']) addEventListener(type, checkPointer, true);
  for (const type of ['keydown', 'input', 'pointerup']) addEventListener(type, noteInput, true);
  for (const type of ['keydown', 'keyup', 'beforeinput', 'input', 'change']) addEventListener(type, checkKey, true);
  for (const type of ['mousedown', 'dragstart', 'dragover', 'drop']) addEventListener(type, noteDrag, true);
  for (const type of ['copy', 'cut']) addEventListener(type, noteCopy, true);
  for (const type of ['input', 'keydown', 'change', 'pointerdown']) addEventListener(type, noteTyping, true);
}
listen();

/** @param {number} id 0 to let no press through */
api.guard = (id) => {
  listen();
  beginHearing();
  const node = id ? nodeOf(id) : null;
  const el = node instanceof Element ? node : null;
  guard = {
    el, surface: el && surfaceOf(el), disabled: !!el && isDisabled(el), expanded: expandedOf(el),
    look: '', press: '', clicked: false, expires: performance.now() + GUARD_MS,
  };
  dragEvents = {};
};

api.endGuard = () => (isTapPending() ? awaitTap().then(endGuard) : endGuard(false));

/** @param {boolean} touched whether the page took a tap's touches in place of a click */
function endGuard(touched) {
  const el = guard?.el;
  // Menus and pickers open on the press, often over their own trigger.
  const answered = () => !!el && ((el.isConnected && expandedOf(el) !== guard?.expanded) || (isTextField(el) && holdsFocus(el)));
  const report = { press: guard?.press, clicked: guard?.clicked || touched || answered() };
  guard = null;
  return report;
}

api.dragState = () => {
  const { mousedown, dragstart, dragover, drop } = dragEvents;
  const overdue = !dragstart && !!mousedown && !mousedown.defaultPrevented && pressedDraggable;
  const over = dragover instanceof MouseEvent && deepHit(dragover.clientX, dragover.clientY);
  const native = over instanceof HTMLElement && (over.isContentEditable || over.matches('input,textarea'));
  const moved = !!dragstart && !!carried && neighboursOf(carried.el).some((el, i) => el !== carried?.place[i]);
  return { overdue, moved, started: !!dragstart && !dragstart.defaultPrevented, accepted: !!dragover?.defaultPrevented || native, dropped: !!drop };
};

/** What a drag may change about an element. See Pose in Go. @param {number} id */
api.pose = (id) => {
  noteMutations(observer.takeRecords());
  const el = elementOf(id), field = fieldOf(el);
  const { x, y, width, height } = surfaceOf(el).getBoundingClientRect();
  return { box: { x, y, width, height }, corner: cornerOf(el), rest: JSON.stringify([valueOf(field, kindOf(field)), motion.latest, evidence.answeredAt]) };
};

api.beginInput = () => {
  listen();
  forgetKeys();
  dragEvents = {};
  return beginHearing();
};

/** @param {number} id */
api.activate = (id) => void elementOf(id).dispatchEvent(new PointerEvent('click', { bubbles: true, cancelable: true, composed: true, view: window }));
