// What a person sees and the accessibility tree does not say. The shape of a
// fact is axtree.Fact.

import { isConcealed, isSpeck, isTextField, isToggle } from './actionability.js';
import { CONTROL, NATIVE_CONTROL, boxesOf, flatChildren, flatParent, hasWords, members, nearest, shadowOf, shownText, squash } from './dom.js';
import { PHRASE_TAGS, isOpenSeam, seamsOf } from './gaps.js';
import { MAX_DEFERRED_NODES, MAX_HIDDEN_NODES, behindOverlay, describeDeferred, describeNode, dialogOver, worthDescribing } from './hidden.js';
import { hintFor, isPainted, readIcons, switchedOn } from './icons.js';
import { listening } from './listeners.js';
import { LooksReview } from './looks.js';
import { idOf } from './registry.js';
import { hidesItself } from './visibility.js';
import { remembered } from './walk.js';
/** @import { readStyle } from './styles.js' */

/** @typedef {Record<string, any>} Fact */
/**
 * What an element inherits from the walk.
 * @typedef {object} Surroundings
 * @property {string} cursor
 * @property {boolean} pressable inside a link or button, which takes every click
 * @property {Element} [control] the control that it is in
 * @property {boolean} hidden inside aria-hidden
 * @property {Fact} [delegate] an ancestor that is clickable only by its listener
 */
/** @type {Surroundings} */
export const TOP_LEVEL = { cursor: 'auto', pressable: false, hidden: false };

export const ICON_FONT = '[class^=material-icons],[class^=material-symbols],[class*=" material-icons"],[class*=" material-symbols"]';
export const TELLING = ICON_FONT + ',label,input,select,textarea,pre,canvas,iframe,a:not([href]),[contenteditable],[draggable=true],' +
  '[aria-hidden=true],[aria-current],[aria-sort],[aria-rowcount],[aria-setsize],[aria-required],[aria-readonly],[aria-placeholder]';
/** The rest have a fact only if they are inline. */
export const NOTABLE = TELLING + ',[id],[title],[lang],[tabindex]';
const SHOWN_INPUT_TYPES = /^(password|file|date|time|datetime-local|month|week|color)$/;
/** A smaller canvas is an icon or a ruler. */
const MIN_CANVAS = 16;
/** A smaller drawing or empty box is no place to put things. */
const MIN_SURFACE = 64;
const MAX_BOXES = 200;
const MAX_GRIP = 20;

export class FactGatherer {
  /** @type {Map<Element, Fact>} */
  facts = new Map();
  /** @type {Set<Element>} */
  notable = new Set();
  /** @type {Set<Element>} */
  controls = new Set();
  /** @type {Element[]} */
  ariaHidden = [];
  /** The children of elements that content-visibility keeps from being rendered yet. @type {Element[]} */
  deferred = [];
  looks = new LooksReview();

  /** @param {Document | ShadowRoot} root */
  enter(root) {
    for (const el of root.querySelectorAll(NOTABLE)) this.notable.add(el);
    // Every selector is tried on every element, so a short list comes first.
    for (const el of root.querySelectorAll(`${NATIVE_CONTROL},[contenteditable],[role]`)) if (members(el).matches(CONTROL)) this.controls.add(el);
  }

  /** @param {Element} el */
  of(el) {
    let fact = this.facts.get(el);
    if (!fact) this.facts.set(el, (fact = {}));
    return fact;
  }

  /**
   * @param {Element} el @param {string} tag @param {ReturnType<typeof readStyle>} style
   * @param {string} display @param {Surroundings} around
   * @returns {Surroundings} those of its children
   */
  visit(el, tag, style, display, around) {
    const { cursor } = style;
    let inside = cursor === around.cursor ? around : { ...around, cursor };
    if (tag === 'body' && /** @type {HTMLElement} */ (el).isContentEditable) this.of(el).editor = true;
    if (tag === 'html' || tag === 'body') return inside;
    if (style.contentVisibility === 'auto' && !around.hidden && el.firstElementChild?.checkVisibility({ contentVisibilityAuto: true }) === false) {
      for (const child of members(el).children) if (child.checkVisibility()) this.deferred.push(child);
      inside = { ...inside, hidden: true };
    }
    if (display.startsWith('inline')) this.gaps(el);
    else if (PHRASE_TAGS.has(tag) && display !== 'contents') this.of(el).apart = true;
    if (tag === 'svg' && !around.control && !around.hidden && el.ariaHidden !== 'true') this.drawing(el);
    const control = this.controls.has(el);
    if (control) {
      inside = { ...inside, control: el, pressable: around.pressable || tag === 'a' || tag === 'button' || tag === 'summary' };
      if (hasWords(el.textContent)) this.icons(el);
      else if (!members(el).ariaLabel) this.hint(el);
    } else if (!around.pressable && (cursor !== around.cursor || listening.has(el))) {
      inside = this.pointer(el, cursor, around, inside);
    }
    if (this.notable.has(el)) {
      this.attributes(el, display, around);
      if (!around.hidden && el.ariaHidden === 'true') {
        inside = { ...inside, hidden: true };
        if (!around.control) this.ariaHidden.push(el);
        // All of a control's words may be hidden from its name.
        else if (hasWords(el.textContent) && squash(el.textContent) === squash(around.control.textContent)) this.of(around.control).hint = squash(el.textContent);
      }
    }
    if (display === 'contents' && tag !== 'slot') this.of(el).boxless = true;
    if (display !== 'contents') this.layout(el, style, display);
    return inside;
  }

  /** @param {Element} el @param {string} cursor @param {Surroundings} around @param {Surroundings} inside */
  pointer(el, cursor, around, inside) {
    const own = cursor !== around.cursor && !around.control;
    if (own && /^(grab|move|all-scroll|-webkit-grab)$/.test(cursor)) {
      this.of(el).draggable = true;
      this.hint(el);
      return inside;
    }
    const hand = cursor === 'pointer';
    if ((!(own && hand) && !listening.has(el)) || cursor.endsWith('-resize')) return inside;
    if (el instanceof HTMLLabelElement && el.control) return { ...inside, control: el };
    // A wrapper that only repeats the one control in it.
    const only = el.childElementCount === 1 ? el.firstElementChild : null;
    if (only && this.controls.has(only) && squash(only.textContent) === squash(el.textContent)) return inside;
    const box = el.getBoundingClientRect();
    if (!boxesOf(el).length || (!hand && box.width * box.height > (innerWidth * innerHeight) / 2)) return inside;
    if (!hand && isGrip(el, box, around.hidden)) return { ...inside, pressable: true };
    if (hand && around.delegate) delete around.delegate.clickable;
    this.of(el).clickable = true;
    if (!hasWords(el.textContent)) this.hint(el);
    else if (hand) this.icons(el);
    return { ...inside, delegate: hand ? undefined : this.of(el) };
  }

  /** Marks the texts that a gap keeps from the word before them. @param {Element} el */
  gaps(el) {
    for (const seam of seamsOf(el)) {
      this.of(el); // so that it is measured again at every scan
      if (isOpenSeam(seam)) this.of(/** @type {any} */ (seam.next)).apart = true;
    }
  }

  /** @param {Element} svg */
  drawing(svg) {
    if (Math.min(svg.clientWidth, svg.clientHeight) < MIN_SURFACE) return;
    this.of(svg).canvas = true;
    this.surface(svg, '');
  }

  /** @param {Element} el @param {string} kind a hint for one that gives none */
  surface(el, kind) {
    this.of(el).surface = true;
    this.of(el).hint ??= el.getAttribute(TEST_ID) || el.id || el.classList[0] || kind;
  }

  /** @param {Element} control */
  icons(control) {
    const looks = control.firstElementChild && readIcons(control);
    if (looks) this.of(control).looks = looks;
  }

  /** @param {Element} el */
  hint(el) {
    const hint = remembered(el, hintFor);
    if (hint) this.of(el).hint = hint;
  }

  /** @param {Element} element @param {string} display @param {Surroundings} around */
  attributes(element, display, around) {
    const el = members(element);
    /** @type {Fact} */
    const fact = {};
    if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) {
      if (SHOWN_INPUT_TYPES.test(el.type)) fact.type = el.type;
      if (el.placeholder) fact.placeholder = el.placeholder;
      if (el.readOnly) fact.readonly = true;
      // A kit that cancels the click on its concealed input keeps the state here.
      if (/^(true|false)$/.test(el.ariaChecked ?? '') && isToggle(el) && isConcealed(el)) fact.checked = el.ariaChecked;
    } else if (el instanceof HTMLLabelElement) {
      Object.assign(fact, standIn(el));
    } else if (el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable) {
      fact.editor = true;
      fact.placeholder = el.dataset.placeholder ?? el.querySelector('[data-placeholder]')?.getAttribute('data-placeholder') ?? undefined;
    } else if (el instanceof HTMLPreElement) {
      fact.preformatted = true;
    } else if (el instanceof HTMLCanvasElement) {
      if (!around.control && !around.hidden && el.ariaHidden !== 'true' && Math.min(el.offsetWidth, el.offsetHeight) >= MIN_CANVAS) fact.canvas = true;
    } else if (el instanceof HTMLIFrameElement) {
      if (el.clientWidth <= 1 || el.clientHeight <= 1) fact.invisible = true;
    } else if (!el.firstElementChild && !el.ariaLabel && !around.control && !this.controls.has(element) && el.matches(ICON_FONT)) {
      Object.assign(fact, { glyph: true, hint: squash(el.textContent) });
    } else if (display === 'inline' && el.firstChild && !this.controls.has(element)) {
      fact.inline = true;
    }
    // A field that a widget has replaced, and keeps only for its form.
    if (el.getAttribute('tabindex') === '-1' && (el instanceof HTMLSelectElement || isTextField(el)) && isSpeck(el)) fact.invisible = true;
    if (el.getAttribute('draggable') === 'true') fact.draggable = true;
    if (el.ariaPlaceholder) fact.placeholder = el.ariaPlaceholder;
    if (el.ariaReadOnly === 'true') fact.readonly = true;
    if (el.ariaRequired === 'true' || el.matches(':required')) fact.required = true;
    if (el.ariaCurrent && el.ariaCurrent !== 'false') fact.current = el.ariaCurrent.toLowerCase();
    if (el.ariaSort && el.ariaSort !== 'none') fact.sorted = el.ariaSort.toLowerCase();
    if (rowCount(el.ariaRowCount)) fact.rows = rowCount(el.ariaRowCount);
    const list = el.ariaSetSize && el.parentElement?.closest('ul,ol,[role=list],[role=listbox],[role=tree],[role=feed]');
    if (list && rowCount(el.ariaSetSize) > (el.parentElement?.childElementCount ?? 0)) this.of(list).rows = rowCount(el.ariaSetSize);
    if (Object.keys(fact).length) Object.assign(this.of(element), fact);
  }

  /** @param {Element} el @param {ReturnType<typeof readStyle>} style @param {string} display */
  layout(el, style, display) {
    if (hidesItself(el, style)) this.of(el).invisible = true;
    const { overflowX, overflowY } = style;
    if (display === 'inline' || (overflowX === 'visible' && overflowY === 'visible') || !el.clientHeight || !el.clientWidth) return;
    if (!/auto|scroll/.test(overflowY)) this.looks.crop(el);
    const tall = el.scrollHeight > el.clientHeight + 1, wide = el.scrollWidth > el.clientWidth + 1;
    if ((tall && /auto|scroll/.test(overflowY)) || (wide && /auto|scroll/.test(overflowX))) this.of(el).scrollable = true;
  }

  /** @param {boolean} everything the walk has left nothing out */
  finish(everything) {
    const marks = this.looks.finish(everything);
    /** @type {Element[]} */
    const behind = [];
    for (const el of this.ariaHidden.filter(worthDescribing)) {
      if (behindOverlay(el)) behind.push(el);
      else this.of(el).hidden = describeNode(el, { left: MAX_HIDDEN_NODES, marks });
    }
    const budget = { left: MAX_DEFERRED_NODES };
    for (const el of this.deferred) this.of(el).hidden ??= describeDeferred(el, budget);
    for (const [el, looks] of switchedOn((item) => members(item).matches(CONTROL) || this.facts.get(item)?.clickable)) this.of(el).looks ??= looks;
    // An icon that tells a state says it better than a colour.
    for (const [node, mark] of marks) this.facts.set(/** @type {Element} */ (node), { ...mark, ...this.facts.get(/** @type {Element} */ (node)) });
    if ([...this.facts.values()].some((fact) => fact.draggable)) for (const el of emptyBoxes()) this.surface(el, 'empty box');
    const dialog = dialogOver(behind);
    if (dialog) this.of(dialog).modal = true;
    const usable = usableNow(behind);
    /** @type {Fact[]} */
    const facts = [];
    for (const [el, fact] of this.facts) {
      if (!Object.keys(fact).length) continue;
      const stands = fact.clickable || fact.draggable || fact.scrollable || fact.control || fact.hidden || fact.canvas || fact.surface || fact.looks;
      if (stands && !usable(el)) continue;
      if (fact.invisible && !stands && !el.firstChild && !shadowOf(el) && !/^(img|iframe|input|select|textarea)$/.test(el.localName)) continue;
      if (fact.hidden || ((stands || fact.invisible || fact.glyph || fact.current || (fact.boxless && holdsBlocks(el))) && mayBeOmitted(el))) Object.assign(fact, placeOf(el, !!fact.hidden, !!stands));
      facts.push({ node: idOf(el), ...fact });
    }
    return facts;
  }
}

/** Returns a test for being neither inert nor behind a modal dialog. @param {Element[]} behind */
function usableNow(behind) {
  const modals = [...document.querySelectorAll('dialog:modal')];
  if (!modals.length && !behind.length && !document.querySelector('[inert]')) return () => true;
  return (/** @type {Element} */ el) => {
    const border = nearest(el, (up) => modals.includes(up) || behind.includes(up) || members(up).hasAttribute('inert'));
    return border ? modals.includes(border) : !modals.length;
  };
}

/** A scroll bar or a resize grip that the page draws itself. @param {Element} el @param {DOMRect} box @param {boolean} hidden */
function isGrip(el, box, hidden) {
  const across = Math.min(box.width, box.height);
  if (across > MAX_GRIP || hasWords(el.textContent)) return false;
  if (/scroll-?bar/i.test(`${members(el).className} ${el.parentElement?.className}`)) return true;
  const decoration = hidden || el.ariaHidden === 'true' || /^(none|presentation)$/.test(el.role ?? '');
  return Math.max(box.width, box.height) >= 3 * across && (decoration || (!el.firstChild && across <= 8));
}

/** The empty boxes that are drawn on the page, into which something could be dragged. */
function emptyBoxes() {
  return [...document.querySelectorAll(':is(div,ul,ol,section):not(:has(*))')].filter((el) => !el.textContent?.trim() && !shadowOf(el)).slice(0, MAX_BOXES).filter((el) => {
    if (Math.min(el.clientWidth, el.clientHeight * 2) < MIN_SURFACE || !isPainted(el) || el.closest(`${CONTROL},[aria-hidden=true]`)) return false;
    const { position, backgroundColor, borderTopWidth } = getComputedStyle(el);
    return position !== 'absolute' && position !== 'fixed' && (backgroundColor !== 'rgba(0, 0, 0, 0)' || borderTopWidth !== '0px');
  });
}

/** @param {string | null} text */
export const rowCount = (text) => Math.min(Math.max(parseInt(text ?? '', 10) || 0, 0), 2 ** 31 - 1);

/** The fact for a label whose input is hidden. @param {HTMLLabelElement} label */
function standIn(label) {
  const input = label.control;
  if (!(input instanceof HTMLInputElement) || (input.checkVisibility({ visibilityProperty: true }) && input.ariaHidden !== 'true')) return {};
  if (input.type === 'file') return { clickable: true };
  if (input.type !== 'checkbox' && input.type !== 'radio') return {};
  // A kit that hides its input behind an ARIA control needs no second one.
  if (label.querySelector('[role=checkbox],[role=radio],[role=switch]') || label.closest('[role=checkbox],[role=radio],[role=switch]')) return {};
  const name = squash(shownText(label)) || input.ariaLabel || '';
  return { control: { role: input.type, name, checked: input.ariaChecked ? input.ariaChecked === 'true' : input.checked, disabled: input.matches(':disabled') }, hint: name ? undefined : hintFor(input) };
}

/** Whether a wrapper may be a group, as the row of a grid is. @param {Element} el */
const holdsBlocks = (el) => el.childElementCount > 1 && !getComputedStyle(/** @type {Element} */ (el.firstElementChild)).display.startsWith('inline');

/** Whether Chrome may leave the element out of its tree altogether. @param {Element} el */
export const mayBeOmitted = (el) => !el.firstChild || /^(inline|contents)/.test(getComputedStyle(el).display) || /^(none|presentation)$/.test(el.role ?? '');

/** Where an omitted element belongs. @param {Element} el @param {boolean} hidden @param {boolean} anchored */
function placeOf(el, hidden, anchored) {
  /** @type {number[]} */
  const covers = [];
  let text = false;
  /** @param {Element} holder */
  const collect = (holder) => {
    for (const node of flatChildren(holder)) {
      if (covers.length >= 40 || node instanceof Comment) continue;
      covers.push(idOf(node));
      text ||= node instanceof Text && hasWords(node.data);
      if (node instanceof Element && mayBeOmitted(node)) collect(node);
    }
  };
  if (!hidden && !(el instanceof SVGElement)) collect(el);
  if ((text && el.ariaHidden !== 'true') || !anchored) return { covers };

  // Backwards through the document, until something that the tree surely has.
  const anchors = [];
  /** @type {Node} */
  let node = el;
  for (let up = flatParent(el); up && anchors.length < 30; node = up, up = flatParent(up)) {
    const siblings = up.childElementCount > 100 ? precedingSiblings(node) : [...flatChildren(up)];
    for (const before of siblings.slice(0, siblings.indexOf(node)).slice(-6).reverse()) {
      if (before instanceof Comment || (before instanceof Text && !before.data.trim())) continue;
      for (let last = /** @type {Node | null} */ (before); last; last = last instanceof Element && mayBeOmitted(last) ? last.lastChild : null) anchors.push({ node: idOf(last) });
    }
    anchors.push({ node: idOf(up), inside: true });
    if (!mayBeOmitted(up) && anchors.length > 1) break;
  }
  return { covers, anchors };
}

/** The node, after the few before it. @param {Node} node */
function precedingSiblings(node) {
  const run = [node];
  while (run.length < 7 && run[0].previousSibling) run.unshift(run[0].previousSibling);
  return run;
}
