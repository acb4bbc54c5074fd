// Between the hit test and the press, the page may move or cover the target.
// The guard checks again as the press arrives, and swallows it if it would
// land on anything else. Its listeners are the window's first.

/**
 * @typedef {object} Guard
 * @property {Element | null} el null in a frame that the pointer must not land in
 * @property {Element | null} surface
 * @property {'' | 'hit' | 'missed'} press
 * @property {boolean} clicked
 * @property {number} expires
 */
/** @type {Guard | null} */
let guard = null;
/** The latest trusted drag events, to ask afterwards what the page did with them. @type {Record<string, Event>} */
let dragEvents = {};

// Should Go never end a guard, a person at a headed browser gets the mouse back.
const GUARD_MS = 30000;

/** @param {Event} event */
function checkPointer(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > guard.expires) return;
  const { el, surface } = guard;
  if (!guard.press) {
    if (event.type !== 'pointerdown') return;
    guard.press = el && surface && reaches(el, surface, deepHit(event.clientX, event.clientY)) ? 'hit' : 'missed';
  }
  if (guard.press === 'missed') {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (/click|contextmenu/.test(event.type) && el && surface) {
    const [target] = event.composedPath();
    guard.clicked ||= target instanceof Element && (reaches(el, surface, target) || (closedRoots.has(target) && encloses(target, el)));
  }
}

/** @param {Event} event */
function noteInput(event) {
  if (event.isTrusted) tellHook('-input');
}

/** @param {Event} event */
function noteDrag(event) {
  if (event.isTrusted) dragEvents[event.type] = event;
}

/** Safe to repeat, which document.open() makes necessary. */
function listen() {
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']) addEventListener(type, checkPointer, true);
  for (const type of ['keydown', 'input', 'pointerup']) addEventListener(type, noteInput, true);
  for (const type of ['dragstart', 'dragover']) addEventListener(type, noteDrag, true);
}
listen();

/** @param {number} id 0 to let no press through */
api.guard = (id) => {
  listen();
  const node = id ? nodeOf(id) : null;
  const el = node instanceof Element ? node : null;
  guard = { el, surface: el && surfaceOf(el), press: '', clicked: false, expires: performance.now() + GUARD_MS };
  dragEvents = {};
};

api.endGuard = () => {
  const verdict = { press: guard?.press, clicked: guard?.clicked };
  guard = null;
  return verdict;
};

api.dragState = () => {
  const { dragstart, dragover } = dragEvents;
  const over = dragover instanceof MouseEvent && deepHit(dragover.clientX, dragover.clientY);
  const native = over instanceof HTMLElement && (over.isContentEditable || over.matches('input,textarea'));
  return { started: !!dragstart && !dragstart.defaultPrevented, accepted: !!dragover?.defaultPrevented || native };
};

api.beginInput = () => {
  listen();
  dragEvents = {};
};
