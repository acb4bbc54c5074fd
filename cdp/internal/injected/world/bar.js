// The bar through which a person at the window is spoken to, and the picker with
// which they point. The page can hide or cover both, but cannot answer for the
// person: only trusted input counts, and only this world has the binding.
//
// Nothing of the bar takes the focus but its note, which keeps it out of the
// accessibility tree. Presses are matched to buttons by position, because a
// modal dialog of the page's makes all else inert.

import { CONTROL, deepHit, nearest } from './dom.js';
import { api, idOf } from './registry.js';

/** See BarState in Go. @typedef {{message: string, buttons: string[] | null, picking: boolean, note: string}} BarState */

const STYLE = `
  * { box-sizing: border-box }
  .bar, dialog { all: initial; position: fixed; left: 0; right: 0; bottom: 12px; margin: 0 auto; width: fit-content; max-width: min(760px, 100vw - 24px);
    box-sizing: border-box; display: flex; flex-wrap: wrap; align-items: center; justify-content: flex-end; gap: 8px; padding: 10px 12px; border-radius: 10px;
    background: #161a23; color: #fff; box-shadow: 0 0 0 1px #fff6, 0 6px 24px #0007; font: 14px/20px system-ui, sans-serif; cursor: default; user-select: none }
  .up { bottom: auto; top: 12px }
  .text { flex: 1 1 auto; max-height: 30vh; overflow: auto; overflow-wrap: anywhere; white-space: pre-line; margin-right: 8px }
  .text::before { content: 'axwright'; margin-right: 8px; color: #9db7ff; font-weight: 700 }
  .button { padding: 6px 12px; border-radius: 6px; background: #343b4d; white-space: nowrap; cursor: pointer }
  .text + .button, input + .button { background: #2f5fe0; font-weight: 600 }
  dialog { width: 560px } dialog .text { flex-basis: 100% } dialog::backdrop { background: none }
  input { flex: 1 1 200px; padding: 6px 8px; border: 0; border-radius: 6px; background: #fff; color: #111; font: inherit }
  .box { all: initial; position: fixed; left: -9px; top: -9px; outline: 2px solid #e5007d; background: #e5007d26; pointer-events: none }`;

/** @type {BarState | null} */
let state = null;
/** @type {{host: HTMLElement, box: HTMLElement, panel: HTMLElement | null, field: HTMLInputElement | null, buttons: Map<Element, () => void>} | null} */
let drawn = null;
/** The page's modal dialogs, when the bar was last put above them. */
let modals = 0;
let keeper = 0;
let atTop = false;
/** The note as the person has typed it. A page can edit the focused field with execCommand, which fires no beforeinput. */
const note = { text: '', editing: 'none' };

/** @param {{button: string} | {picked: number} | {note: string}} news */
const tell = (news) => Reflect.get(globalThis, 'axwrightBar')?.(JSON.stringify(news));

/** @template {keyof HTMLElementTagNameMap} T @param {Node} parent @param {T} tag @param {string} className @param {string} [textContent] */
const add = (parent, tag, className, textContent = '') => parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));

function erase() {
  drawn?.host.remove();
  drawn = null;
}

/** @param {BarState} shown */
function draw({ message, buttons, note: label }) {
  erase();
  const host = document.createElement('axwright-bar');
  host.style.cssText = 'all: initial !important; position: fixed !important';
  const root = host.attachShadow({ mode: 'closed' });
  const sheet = new CSSStyleSheet(); // no content policy applies to it
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  document.documentElement.append(host);
  const box = Object.assign(add(root, 'div', 'box'), { popover: 'manual' });
  box.showPopover();
  drawn = { host, box, panel: null, field: null, buttons: new Map() };
  modals = document.querySelectorAll(':modal').length;
  if (window !== top || !(message || label)) return void (host.ariaHidden = 'true');

  const panel = (drawn.panel = label ? add(root, 'dialog', '') : add(root, 'div', 'bar'));
  panel.classList.toggle('up', atTop);
  add(panel, 'div', 'text', label || message);
  /** @param {string} text @param {() => void} press */
  const button = (text, press) => drawn?.buttons.set(add(panel, 'div', 'button', text), press);
  if (panel instanceof HTMLDialogElement) {
    drawn.field = Object.assign(add(panel, 'input', ''), { ariaLabel: label, maxLength: 1000, value: note.text });
    button('Add', () => tell({ note: note.text }));
    button('Cancel', () => tell({ button: 'Escape' }));
    panel.showModal();
  } else {
    host.ariaHidden = 'true';
    for (const text of buttons ?? []) button(text, () => tell({ button: text }));
    button('⇅', () => panel.classList.toggle('up', (atTop = !atTop)));
    panel.popover = 'manual';
    panel.showPopover();
  }
}

/** Draws the bar again if the page has dropped it, or opened a dialog over it. */
function keep() {
  if (!state || !document.documentElement) return;
  const closed = drawn?.panel && !drawn.panel.matches(':popover-open, :modal');
  if (drawn?.host.isConnected && !closed && modals === document.querySelectorAll(':modal').length) return;
  listenForBar();
  draw(state);
}

/** @param {Element | null | undefined} el @param {{clientX: number, clientY: number}} at */
function covers(el, { clientX: x, clientY: y }) {
  const r = el?.getBoundingClientRect();
  return !!r && x >= r.left && x < r.right && y >= r.top && y < r.bottom;
}

/** Whether an event is for the bar or the picker, and not for the page. @param {Event} event */
export function isBarEvent(event) {
  if (!state || !event.isTrusted) return false;
  if (event instanceof KeyboardEvent) return !!state.note || (state.picking && event.key === 'Escape') || (event.key === 'Enter' && event.altKey && event.shiftKey);
  if (event instanceof MouseEvent) return state.picking || !!state.note || covers(drawn?.panel, event);
  return event instanceof TouchEvent ? state.picking || event.target === drawn?.host : !!state.note;
}

/** What a person means by a point: the control there, or else the element. @param {number} x @param {number} y */
function meantAt(x, y) {
  const hit = deepHit(x, y);
  return nearest(hit, (el) => el.matches(CONTROL)) ?? (hit instanceof SVGElement ? hit.ownerSVGElement ?? hit : hit);
}

/** @param {MouseEvent} event */
function outline(event) {
  if (!drawn || !event.isTrusted || state?.note) return;
  const el = state?.picking && event.type === 'pointermove' && !covers(drawn.panel, event) ? meantAt(event.clientX, event.clientY) : null;
  const { x, y, width, height } = el?.getBoundingClientRect() ?? new DOMRect(-9, -9);
  drawn.box.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
}

/** @param {MouseEvent} event */
function onMouse(event) {
  if (!covers(drawn?.field, event)) event.preventDefault();
  // A disabled control gets no click, but it does get this.
  if (event.type !== 'pointerup' || event.button) return;
  const { clientX, clientY } = event;
  const [, press] = [...drawn?.buttons ?? []].find(([el]) => covers(el, event)) ?? [];
  const el = state?.picking && !state.note && !covers(drawn?.panel, event) && meantAt(clientX, clientY);
  answered = event.timeStamp;
  if (el) tell({ picked: idOf(el) });
  else press?.();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.type !== 'keydown' || event.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
  event.preventDefault();
  if (event.key === 'Escape') tell({ button: 'Escape' });
  else if (state?.note) tell({ note: note.text });
  else if (state?.buttons?.length) tell({ button: state.buttons[0] });
}

/** @param {Event} event */
function onEdit(event) {
  const { type, inputType } = /** @type {InputEvent} */ (event);
  if (type === 'input' && drawn?.field) {
    if (note.editing === inputType) note.text = drawn.field.value;
    else drawn.field.value = note.text;
  }
  note.editing = type === 'beforeinput' ? inputType : 'none';
}

/** When the pointer last answered. The rest of that press is not the page's, even if the bar has gone by then. */
let answered = -1;

/** @param {Event} event */
function intercept(event) {
  if (!isBarEvent(event) && !(event.isTrusted && event.timeStamp === answered)) return;
  event.stopImmediatePropagation();
  if (event instanceof MouseEvent) onMouse(event);
  else if (event instanceof KeyboardEvent) onKey(event);
  else onEdit(event);
}

/** Safe to repeat, which document.open() makes necessary. */
function listenForBar() {
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input']) addEventListener(type, intercept, true);
  for (const type of ['touchstart', 'touchend']) addEventListener(type, intercept, { capture: true, passive: true });
}
listenForBar();

// A page in the back/forward cache would come back with a bar that has since closed.
const hide = (/** @type {Event} */ event) => event.isTrusted && /** @type {PageTransitionEvent} */ (event).persisted && api.showBar(null);

/** @param {BarState | null} next */
api.showBar = (next) => {
  const box = next?.note && drawn?.box.style.cssText;
  if (next?.note !== state?.note) note.text = '';
  state = next;
  erase();
  clearInterval(keeper);
  const listen = next ? addEventListener : removeEventListener;
  for (const type of ['pointermove', 'pointerout']) listen(type, /** @type {EventListener} */ (outline), true);
  listen('pagehide', hide);
  if (!next) return;
  keeper = setInterval(keep, 200);
  keep();
  if (box && drawn) drawn.box.style.cssText = box;
};

/** The element that a person means by a point, and that point within it if it is a frame. @param {number} x @param {number} y */
api.pickAt = (x, y) => {
  const el = meantAt(x, y);
  if (!el || el === drawn?.host) return { id: 0 };
  const r = el.getBoundingClientRect(), { paddingLeft, paddingTop } = getComputedStyle(el);
  return { id: idOf(el), within: { x: x - r.x - el.clientLeft - parseFloat(paddingLeft), y: y - r.y - el.clientTop - parseFloat(paddingTop) } };
};
