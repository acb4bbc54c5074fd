// Follows the focus while Go presses Tab, to find traps and focus that cannot be seen.

import { afterRender, deepActive, deepQuery, encloses, lineage, members, nearest } from '../world/dom.js';
import { parseColour } from '../world/colours.js';
import { asQuery } from '../world/queryscope.js';
import { api } from '../world/registry.js';
import { is, isOnShow, isTabbable, reporter, rootOf, subtree } from './subject.js';
/** @import { Scope } from './subject.js' */

const LOOKS = ('outline box-shadow border-top border-bottom border-left border-right background color text-decoration font-weight opacity ' +
  'transform filter fill stroke content visibility display').split(' ');
const MAX_PARTS = 20;
const EDITOR = 'textarea,:read-write:not(input)';
const HAS_CARET = ':read-write:not([type=date],[type=time],[type=month],[type=week],[type=datetime-local])';

/** The elements on which a page may draw an element's focus. @param {Element} el @param {boolean} shown */
function partsOf(el, shown) {
  const { nextElementSibling, previousElementSibling } = members(el);
  const beside = [nextElementSibling, previousElementSibling, ...(el instanceof HTMLInputElement && el.labels) || []];
  return [...[...lineage(el)].slice(1, 4), ...[shown ? el : null, ...beside].flatMap((part) => (part ? subtree(part).slice(0, MAX_PARTS) : []))];
}

/** @param {Element[]} parts */
const looksOf = (parts) => parts.flatMap((part) => ['', '::before', '::after'].map((pseudo) => {
  const style = getComputedStyle(part, pseudo);
  if (pseudo && style.content === 'none') return '';
  return LOOKS.map((name) => (name === 'outline' && !hasOutline(style) ? '' : style.getPropertyValue(name))).join();
})).join();

/** @param {CSSStyleDeclaration} style */
const hasOutline = (style) => style.outlineStyle === 'auto' || (style.outlineStyle !== 'none' && parseFloat(style.outlineWidth) > 0 && parseColour(style.outlineColor)[3] > 0);

/** Makes the next Tab go on from an element, which need not take the focus. @param {Element} el */
function startAt(el) {
  const own = members(/** @type {HTMLElement} */ (el)), lacks = !own.hasAttribute('tabindex') && !isTabbable(el);
  if (lacks) own.setAttribute('tabindex', '-1');
  own.focus({ preventScroll: true });
  if (lacks) own.removeAttribute('tabindex');
}

/** Notes the focus, the selection and the scroll positions, and returns what restores them. */
function keepPlace() {
  const active = /** @type {HTMLInputElement | null} */ (deepActive()), selection = getSelection();
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = selection ?? {};
  const caret = typeof active?.selectionStart === 'number' && /** @type {const} */ ([active.selectionStart, active.selectionEnd]);
  const scrolled = new Map(deepQuery(document, '*').filter((el) => el.scrollTop || el.scrollLeft).map((el) => [el, { top: el.scrollTop, left: el.scrollLeft }]));
  return () => {
    if (active && active !== document.body) members(active).focus({ preventScroll: true });
    else if (active === document.body && window === window.top) startAt(document.body);
    if (caret) active.setSelectionRange(...caret);
    else if (anchorNode?.isConnected && focusNode?.isConnected && (active?.isContentEditable || anchorNode !== focusNode || anchorOffset !== focusOffset)) {
      selection?.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    }
    for (const el of deepQuery(document, '*')) {
      if (scrolled.has(el) || el.scrollTop || el.scrollLeft) members(el).scrollTo({ top: 0, left: 0, ...scrolled.get(el), behavior: 'instant' });
    }
  };
}

class TabWalk {
  /** Null stands for a stop outside this document's controls. @type {(Element | null)[]} */
  stops = [];
  /** The stops that may look no different without the focus. @type {{el: Element, parts: Element[], looks: string}[]} */
  suspects = [];
  /** The last press, and whether the focus has left an element since. @type {KeyboardEvent | undefined} */
  key;
  moved = false;
  listeners = new AbortController();
  restore = keepPlace();

  /** @param {Scope} scope */
  constructor(scope) {
    this.root = rootOf(scope);
    this.partial = !!scope.root;
    this.found = reporter(scope);
    const options = { capture: true, signal: this.listeners.signal };
    addEventListener('keydown', (event) => {
      this.key = event;
      // An editor would take the key for text.
      if (deepActive()?.matches(EDITOR)) event.stopImmediatePropagation();
    }, options);
    addEventListener('focusout', () => { this.moved = true; }, options);
    if (!this.partial) return;
    startAt(this.root);
    if (isTabbable(this.root)) this.stops.push(this.root);
  }

  /** @returns {Promise<boolean>} whether the walk is over */
  async stop() {
    const { key, moved, stops } = this;
    this.key = undefined;
    this.moved = false;
    // A page may yet move the focus on, or back.
    if (key && (key.defaultPrevented || deepActive() === document.body)) await afterRender();
    if (!this.passFrame()) return true;
    const active = deepActive(), el = !active || is(active, 'html,body,iframe,frame') ? null : active;
    if (this.partial && !encloses(this.root, active)) return true;
    // A date or a video has several stops of its own.
    if (el === stops.at(-1) && !moved && !key?.defaultPrevented) return !!key && active === document.body && window === window.top;
    if (el && stops.includes(el)) {
      this.judgeCycle(stops.slice(stops.indexOf(el)));
      return true;
    }
    stops.push(el);
    if (el) await this.noteLooks(el);
    return false;
  }

  /** Nobody follows the focus in a frame that is not audited, so it moves on at once. Returns false if there is nowhere to go. */
  passFrame() {
    const frame = deepActive();
    if (!frame || !is(frame, 'iframe,frame') || (isOnShow(frame) && !this.found.accepts('', frame))) return true;
    const others = asQuery(() => subtree(document.documentElement).filter((el) => el === frame || (isTabbable(el) && !is(el, 'iframe,frame'))));
    this.stops.push(null);
    startAt(others[(others.indexOf(frame) + 1) % others.length] ?? frame);
    return deepActive() !== frame;
  }

  /** @param {Element} el */
  async noteLooks(el) {
    if (isOnShow(el) && (is(el, HAS_CARET) || is(el, 'audio,video') || hasOutline(getComputedStyle(el)))) return;
    await afterRender();
    if (deepActive() !== el) return;
    const shown = isOnShow(el), parts = partsOf(el, shown);
    const changing = [el, ...parts].some((part) => members(part).getAnimations().length);
    // The field of an editor that draws its own caret is hidden.
    if (!changing && !is(el, 'textarea') && !(shown && hasOutline(getComputedStyle(el)))) this.suspects.push({ el, parts, looks: looksOf(parts) });
  }

  /** A dialog is meant to keep the focus. @param {(Element | null)[]} cycle */
  judgeCycle(cycle) {
    const [first] = cycle;
    if (!first || cycle.includes(null) || nearest(first, (up) => is(up, 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]'))) return;
    // Of a group of radio buttons, Tab stops at one.
    const beyond = asQuery(() => subtree(document.documentElement).some((el) => isTabbable(el) && !cycle.includes(el) && !is(el, '[type=radio]') && isOnShow(el)));
    if (beyond || window !== window.top) this.found.report('keyboard-trap', first, cycle.length > 1 ? `Tab goes round ${cycle.length} controls` : 'Tab stays on it');
  }

  async end() {
    this.listeners.abort();
    if (this.suspects.length) {
      /** @type {HTMLElement | null} */ (deepActive())?.blur();
      await afterRender();
    }
    for (const { el, parts, looks } of this.suspects) {
      if (el.isConnected && el !== deepActive() && looksOf(parts) === looks) this.found.report('focus-visible', el);
    }
    this.restore();
    return this.found.findings;
  }
}

/** @type {TabWalk | undefined} */
let walk;

/** @param {Scope} scope */
api.beginTabWalk = (scope) => {
  walk = new TabWalk(scope);
};

api.tabStop = () => walk?.stop();

api.endTabWalk = () => walk?.end().finally(() => { walk = undefined; });
