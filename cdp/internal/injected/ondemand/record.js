// Reports what a person does, as it happens, so that nothing is lost when the page
// goes. A press is reported at once, and again if it turns out to be more: see Gesture in Go.

import { isConcealed, isToggle } from '../world/actionability.js';
import { isBoxed } from '../world/boxes.js';
import { closedRoots, deepActive, deepHit, encloses, members, squash } from '../world/dom.js';
import { kindOf, ownEvents, valueOf } from '../world/fields.js';
import { takesPassword } from '../world/query.js';
import { api } from '../world/registry.js';
import { isRendered } from '../world/visibility.js';
import { editorOf, hoveredFor, positionIn, pressedBy, stepsNow } from './recordtarget.js';
/** @import { Step } from '../world/query.js' */

/** From this many pixels, a press is a drag. */
const DRAG_FROM = 12;
const LONGEST_VALUE = 100000;
const ACTIVATED = 'a[href],button,summary,input:is([type=submit],[type=button],[type=reset],[type=image],[type=file])';
const NO_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified|)$/;
/** Keys whose whole effect in a field is in its value. */
const EDITING = /^((Control|Meta|Alt|Shift)\+)*(Backspace|Delete|Insert|Arrow(Left|Right)|Home|End)$|^(Control|Meta)\+(Shift\+)?[acvxyz]$/i;
/** Keys that are the browser's, unless the page takes them. */
const BROWSERS = /^((Control|Shift)\+)?F(3|5|6|11|12)$|^Alt\+(Arrow(Left|Right)|Home|d)$|^(Control|Meta)\+(Shift\+)?[-+=[\]\dfijlnrtw]$/i;

/** The latest press of a button or key. @type {{number: number, el: Element | null, event: Event | null}} */
let press = { number: 0, el: null, event: null };
/** The pointer's press, until its release. @type {{gesture: {steps: Step[]}, x: number, y: number, within: {x: number, y: number}} | null} */
let held = null;
/** The toggle that a click is about to change. @type {{el: Element, steps: Step[], checked: boolean} | null} */
let toggling = null;
/** The field that is being edited, as it was found before its first change. @type {{el: Element, steps: Step[], kind: string, value: string} | null} */
let editing = null;
/** Looks at what a script has made of a key or a paste, as there may be no input event. @type {(() => void) | null} */
let look = null;
const LOOK_MS = 50;

/** @param {string} kind @param {object} [more] */
const tell = (kind, more) => Reflect.get(globalThis, 'axwrightRecord')?.(JSON.stringify({ kind, number: press.number, ...more }));

/** @param {string} text what cannot be recorded */
const miss = (text, replaces = false) => tell('missed', { text, replaces });

/** @param {Event} event */
function targetOf(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  if (!closedRoots.has(first)) return first;
  return (event instanceof MouseEvent && event.detail + event.buttons ? deepHit(event.clientX, event.clientY) : deepActive()) ?? first;
}

/** @param {() => void} then runs once the page has had its turn, and before the next press */
function lookSoon(then) {
  look = then;
  setTimeout(() => look === then && lookNow(), LOOK_MS);
}

function lookNow() {
  const then = look;
  look = null;
  then?.();
}

/** @param {Element} el @param {Event} event */
function begin(el, event) {
  lookNow();
  press = { number: press.number + 1, el, event };
}

/** @param {MouseEvent | KeyboardEvent} event */
const modifiersOf = (event) => ['Control', 'Meta', 'Alt', 'Shift'].filter((name) => event.getModifierState(name));

/** @param {Element} el */
const takesText = (el) => /^(text|rich|proxy|picked)$/.test(kindOf(el));

/** @param {Element} el */
const opensList = (el) => members(el).matches('[role=combobox],[aria-haspopup],[role=combobox] *');

/** @param {Element} el @param {MouseEvent} event */
function isOnScrollBar(el, { offsetX, offsetY }) {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = members(el);
  if (el === document.documentElement) return offsetX - scrollX >= clientWidth || offsetY - scrollY >= clientHeight;
  return clientWidth > 0 && (scrollHeight > clientHeight && offsetX >= clientWidth || scrollWidth > clientWidth && offsetY >= clientHeight);
}

/** @param {PointerEvent} event @param {Element} hit */
function onPointerDown(event, hit) {
  const el = pressedBy(hit), button = ['left', 'middle', 'right'][event.button];
  begin(el, event);
  held = null;
  // What a select or a slider is set to follows.
  if (!button || isOnScrollBar(hit, event) || members(el).matches('select,input:is([type=range],[type=color])')) return;
  for (const host of event.pointerType === 'mouse' ? hoveredFor(el) : []) tell('hover', { steps: stepsNow(host) });
  const gesture = { steps: stepsNow(el), button, modifiers: modifiersOf(event), position: positionIn(el, event), focuses: takesText(el) && !opensList(el) };
  const { clientX: x, clientY: y } = event, box = members(el).getBoundingClientRect();
  if (button === 'left') held = { gesture, x, y, within: { x: Math.round(x - box.x), y: Math.round(y - box.y) } };
  tell('click', gesture);
}

/** @param {PointerEvent} event */
function onPointerUp({ clientX, clientY, button }) {
  const from = held, { el } = press;
  held = null;
  if (!from || !el || button || takesText(el)) return;
  const by = { x: Math.round(clientX - from.x), y: Math.round(clientY - from.y) };
  if (Math.hypot(by.x, by.y) < DRAG_FROM || members(el).matches(`${ACTIVATED},label`) && encloses(el, deepHit(clientX, clientY))) return;
  if (getSelection()?.type === 'Range') miss('selecting text with the mouse', true);
  else if (el instanceof HTMLCanvasElement) miss('a drag on a canvas', true);
  else tell('drag', { steps: from.gesture.steps, from: from.within, by, replaces: true });
}

/** The browser has taken the press, to scroll or to carry something. */
function onPointerCancel() {
  if (held) tell('nothing', { replaces: true });
}

/** @param {DragEvent} event @param {Element} hit */
function onDrop(event, hit) {
  if (held) tell('drag', { steps: held.gesture.steps, end: stepsNow(pressedBy(hit)) });
  else miss('a drop from outside the page');
}

/** @param {MouseEvent} event @param {Element} hit */
function onDoubleClick(event, hit) {
  if (hit instanceof HTMLOptionElement) tell('doubleClick', { steps: stepsNow(hit), button: 'left' });
  else if (press.el && !members(press.el).matches('select,input,textarea,[contenteditable]') && toggling?.el !== hit) tell('doubleClick', { replaces: true });
}

/** A label and the keyboard click a toggle too. @param {MouseEvent} _ @param {Element} el */
function onClick(_, el) {
  if (!(el instanceof HTMLInputElement) || !isToggle(el)) return void (toggling = null);
  const label = (!isRendered(el) || isConcealed(el)) && [...el.labels ?? []].find(isRendered);
  toggling = { el, steps: stepsNow(label || el), checked: el.checked };
}

/** Whether a key does to el only what its later events will tell. @param {Element} el @param {string} chord @param {boolean} prints */
function isToldLater(el, chord, prints) {
  const kind = kindOf(el), last = /Enter$|Escape$/.test(chord), leaves = last || chord.endsWith('Tab');
  if (kind === 'select' || isToggle(el)) return !leaves || kind === 'select' && last;
  if (kind === 'picked') return !last;
  if (kind === 'proxy') return prints;
  if (kind !== 'text' && kind !== 'rich') return false;
  if (chord === 'Backspace' && !valueOf(el, kind) && !takesPassword(el)) return false; // it may remove a tag
  return prints || EDITING.test(chord) || takesPassword(el) && !leaves || /Arrow/.test(chord) && !(el instanceof HTMLInputElement) && !opensList(el);
}

/** @param {KeyboardEvent} event @param {Element} target */
function onKeyDown(event, target) {
  const { key = '' } = event, el = editorOf(target);
  if (NO_KEY.test(key) || event.isComposing) return;
  begin(el, event);
  const prints = [...key].length === 1 && (event.getModifierState('AltGraph') || !event.ctrlKey && !event.metaKey && (!event.altKey || takesText(el)));
  const chord = [...prints ? [] : modifiersOf(event), key === ' ' ? 'Space' : key].join('+');
  if (takesText(el) || el instanceof HTMLSelectElement) edit(el);
  if (takesText(el) && (prints || EDITING.test(chord))) awaitScript(edit(el), event, prints ? chord : '');
  if (isToldLater(el, chord, prints)) return;
  if (members(el).matches(ACTIVATED) && (chord === 'Enter' || chord === 'Space' && !(el instanceof HTMLAnchorElement))) tell('click', { steps: stepsNow(el), button: 'left' });
  else if (BROWSERS.test(chord)) setTimeout(() => event.defaultPrevented && tell('press', { text: chord }));
  else tell('press', { text: chord, steps: editing?.el === el ? editing.steps : undefined });
}

/** A Tab that only moves the focus is not needed before a step that names its target. @param {KeyboardEvent} event */
function onFocusIn(event) {
  const { el, event: key } = press;
  if (key instanceof KeyboardEvent && key.key === 'Tab' && key.eventPhase === Event.NONE && !key.defaultPrevented && el && !opensList(el) && kindOf(el) !== 'picked') {
    tell('press', { text: key.shiftKey ? 'Shift+Tab' : 'Tab', focuses: true, replaces: true });
    press.event = event;
  }
}

/** @param {Element} el */
function edit(el) {
  if (editing?.el !== el) editing = { el, steps: stepsNow(el), kind: kindOf(el), value: valueOf(el, kindOf(el)) };
  return editing;
}

/** @param {NonNullable<typeof editing>} field @param {boolean} replaces */
function tellValue(field, replaces) {
  field.value = valueOf(field.el, field.kind);
  if (field.value.length > LONGEST_VALUE) miss(`a text of over ${LONGEST_VALUE} characters`);
  else tell('fill', { steps: field.steps, text: field.value, secret: takesPassword(field.el), replaces });
}

/**
 * Editors and masks write the text themselves, and a list of tags takes the comma.
 * @param {NonNullable<typeof editing>} field @param {Event} event @param {string} [key] one that prints
 */
function awaitScript(field, event, key) {
  lookSoon(() => {
    const { el, kind, steps } = field, value = el.isConnected ? valueOf(el, kind) : field.value;
    if (kind !== 'rich' && (kind !== 'text' || !event.defaultPrevented)) return;
    if (value !== field.value && (value || !key)) tellValue(field, false);
    else if (key && kind === 'text' && !takesPassword(el)) tell('press', { text: key, steps });
  });
}

/** @param {ClipboardEvent} event @param {Element} target */
function onPaste(event, target) {
  const el = editorOf(target), text = event.clipboardData?.getData('text/plain') ?? '';
  if (press.el !== el) begin(el, event);
  if (!takesText(el)) return lookSoon(() => event.defaultPrevented && miss('a paste outside a field'));
  const field = edit(el);
  if (field.kind === 'proxy') lookSoon(() => event.defaultPrevented && tell('keys', { steps: field.steps, text, secret: takesPassword(el) }));
  else if (isBoxed(el)) lookSoon(() => event.defaultPrevented && tell('fill', { steps: field.steps, text, secret: takesPassword(el) }));
  else awaitScript(field, event);
}

/** @param {InputEvent} event @param {Element} target */
function onBeforeInput(event, target) {
  const el = editorOf(target);
  if (!takesText(el)) return;
  // Dictation and the live view's text come with no key.
  if (press.el !== el) begin(el, event);
  const { kind, steps } = edit(el), { inputType, data } = event;
  if (inputType.startsWith('format')) miss('the formatting of text', true);
  else if (kind === 'proxy' && takesPassword(el)) return;
  else if (kind === 'proxy' && data && inputType !== 'insertCompositionText') tell('keys', { steps, text: data });
  else if (kind === 'proxy' && data) miss('text that was composed in a code editor');
  else if (kind === 'rich') awaitScript(edit(el), event);
}

/** @param {InputEvent} event @param {Element} target */
function onInput(event, target) {
  const el = editorOf(target), byKey = press.el === el && press.event instanceof KeyboardEvent;
  if (toggling?.el === el) {
    const pressed = press.el === el || press.el instanceof HTMLLabelElement && press.el.control === el;
    tell('check', { steps: toggling.steps, checked: toggling.checked, replaces: pressed });
  } else if (el instanceof HTMLSelectElement) {
    const labels = [...el.options].map((option) => squash(option.label)), once = (/** @type {string} */ label) => label && labels.indexOf(label) === labels.lastIndexOf(label);
    tell('select', { steps: edit(el).steps, values: [...el.selectedOptions].map(({ index, value }) => (once(labels[index]) ? labels[index] : value)) });
  } else if (el instanceof HTMLInputElement && el.type === 'file') {
    tell('upload', { values: [...el.files ?? []].map((file) => file.name) });
  } else if (!takesText(el)) {
    // Its keys may be a password's, so none of them is kept.
    miss('input to a field in a closed shadow root', true);
  } else if (edit(el).kind === 'proxy' && takesPassword(el)) {
    tellValue({ ...edit(el), kind: 'text' }, false);
  } else if (edit(el).kind !== 'proxy' && !event.inputType?.startsWith('format') && (press.el === el || !event.inputType)) {
    // A key that has edited the field, as Enter does a text area, is in its value.
    tellValue(edit(el), byKey && press.event?.eventPhase === Event.NONE);
  }
}

function onFocusOut() {
  editing = null;
}

/** Only the browser's own event leaves no script running, so that microtasks run between its listeners. */
let byBrowser = false;
const beforeLeaving = [
  () => {
    byBrowser = false;
    queueMicrotask(() => (byBrowser = true));
  },
  () => tell('leave', { checked: byBrowser }),
];

/** @param {Event} event */
function onNavigate(event) {
  if (Reflect.get(event, 'navigationType') === 'traverse' && !Reflect.get(event, 'userInitiated')) tell('traverse');
}

/** @type {Record<string, (event: any, target: Element) => void>} */
const HANDLERS = {
  pointerdown: onPointerDown, pointerup: onPointerUp, pointercancel: onPointerCancel, drop: onDrop, dragend: () => (held = null), click: onClick, dblclick: onDoubleClick,
  keydown: onKeyDown, paste: onPaste, beforeinput: onBeforeInput, input: onInput, focusin: onFocusIn, focusout: onFocusOut,
};

/** @param {Event} event */
function hear(event) {
  const target = (event.isTrusted || ownEvents.has(event)) && targetOf(event);
  if (target) HANDLERS[event.type](event, target);
}

/** Go looks for the way to a frame before the press that may remove it. @param {Event} event */
function onNear(event) {
  if (event.isTrusted && !Reflect.get(event, 'relatedTarget')) tell('near');
}

// A page in the back/forward cache would come back recording.
const end = (/** @type {Event} */ event) => Reflect.get(event, 'persisted') && api.record(false);

/** @param {boolean} on */
api.record = (on) => {
  lookNow();
  const method = on ? 'addEventListener' : 'removeEventListener';
  for (const type of Object.keys(HANDLERS)) window[method](type, hear, true);
  for (const type of window === top ? [] : ['pointerover', 'focusin']) window[method](type, onNear, true);
  for (const listener of window === top ? beforeLeaving : []) window[method]('beforeunload', listener);
  window[method]('pagehide', end);
  Reflect.get(window, 'navigation')?.[method]('navigate', onNavigate);
};
