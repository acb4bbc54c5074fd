// Walks the rendered elements, marks those that look different from last time,
// and gathers facts. On a large page it leaves out the subtrees that nothing
// can have restyled.

import { CONTROL, flatParent, members, renderedChildren, shadowOf } from './dom.js';
import { FactGatherer, NOTABLE, TELLING, TOP_LEVEL } from './facts.js';
import { mayStandApart } from './gaps.js';
import { listening } from './listeners.js';
import { controlState, lastScan, queryIn } from './scan.js';
import { drawnParts } from './shapes.js';
import { PLAIN_TAGS, pseudoLook, readStyle } from './styles.js';
import { liveScopes, surveySheets } from './survey.js';
import { CHILDREN, MAX_RESTYLED, SUBTREE, changes, markDirty, possibleHosts, watch } from './watch.js';
/** @import { Surroundings } from './facts.js' */
/** @import { Survey } from './survey.js' */

/**
 * @typedef {object} Seen
 * @property {CSSStyleDeclaration} computed
 * @property {ReturnType<typeof readStyle>} style
 * @property {string} look the styles on which its part of the tree depends
 * @property {string} generated the part of look that its pseudo-elements give
 * @property {string} paint the styles on which only facts depend
 * @property {Element | null} up
 * @property {boolean} open its children are rendered
 * @property {boolean} keep it, or something in it, must be visited every time
 * @property {number} size the rendered elements in its subtree
 * @property {boolean} [concealed] it is not rendered, or cannot be seen
 * @property {string} [state] a control's properties
 */
/** @type {WeakMap<Element, Seen>} */
export const seen = new WeakMap();

// What an element's ancestors pass down to it.
const MOVED = 1; // it is in a subtree that was inserted
const NEW = 2; // an ancestor has never been seen, and will be read whole
const REVEALED = 4; // an ancestor was not rendered, and will be read whole
const RESTYLED = 8; // its style may have changed
const INLINE_STYLE = 16; // an attribute or animation styles it or an ancestor
const OTHER_SHEETS = 32; // a shadow root's sheets apply

const RELATED = 'label,[aria-labelledby],[aria-owns],[aria-activedescendant],[role=tab][aria-controls]';

const BARE_TEXT = { size: 1, keep: false };

/** @param {Survey} sheets @returns {Set<Element> | null} the elements on the way to what may have changed; null for all */
function pathsToChanges({ unsure }) {
  if (!unsure || changes.restyled.size > MAX_RESTYLED) return null;
  /** @type {Set<Element>} */
  const paths = new Set();
  for (const group of [changes.dirty.keys(), changes.restyled, unsure]) {
    for (const el of group) {
      for (let up = /** @type {Element | null} */ (el); up && !paths.has(up); up = flatParent(up)) paths.add(up);
    }
  }
  return paths;
}

/** @type {WeakMap<Element, Map<unknown, any>>} */
let memos = new WeakMap();

/**
 * An answer that depends only on the element's own markup, kept until that changes.
 * @template T @param {Element} el @param {(el: Element) => T} ask @returns {T}
 */
export function remembered(el, ask) {
  let memo = memos.get(el);
  if (!memo) memos.set(el, (memo = new Map()));
  if (!memo.has(ask)) memo.set(ask, ask(el));
  return memo.get(ask);
}

/** @param {string} css */
function matcherFor(css) {
  const matches = (/** @type {Element} */ el) => members(el).matches(css);
  return /** @type {Set<Element>} */ ({ has: (el) => remembered(el, matches) });
}

/** For a few elements, asking each is cheaper than searching the document. @type {object | undefined} */
let matchers;

/** @param {boolean} everything */
export function walkPage(everything) {
  lastScan.number++;
  const sheets = surveySheets();
  const paths = everything ? null : pathsToChanges(sheets);
  const gather = new FactGatherer();
  lastScan.controls = [];
  if (paths) Object.assign(gather, (matchers ??= { notable: matcherFor(NOTABLE), controls: matcherFor(CONTROL) }));
  else memos = new WeakMap();
  for (const el of paths ?? []) memos.delete(el);

  /** @param {Document | ShadowRoot} root */
  const enter = (root) => {
    watch(root);
    if (!paths) gather.enter(root);
  };

  /** @param {Element} el @param {Element | null} up @param {Surroundings} around @param {number} flags @returns {{size: number, keep: boolean}} */
  function visit(el, up, around, flags) {
    let record = seen.get(el);
    const unchanged = paths && !(flags & RESTYLED) && !paths.has(el) && !changes.inserted.has(el) ? record : undefined;
    if (record && unchanged && !record.keep &&
      !(record.look.startsWith('inline') && up && changes.dirty.has(up))) return record; // the words beside it may be new
    const root = shadowOf(el);
    const { localName } = el; // a form's field can shadow it
    const own = localName === 'form' || typeof localName !== 'string' ? members(el) : el;
    const tag = own === el ? localName : 'form';
    // A plain element with only text, which no rule styles, changes only with
    // its parent or by a mutation. Most elements of a long page are such.
    if (!record && sheets.mayMatch && !root && !(flags & (MOVED | OTHER_SHEETS)) && PLAIN_TAGS.has(tag) && !el.childElementCount && el.hasChildNodes() &&
      !sheets.mayMatch(el, tag) && !changes.inserted.has(el) && !sheets.animated.has(el) && !listening.has(el) && !gather.notable.has(el) && !gather.controls.has(el) &&
      !mayStandApart(el, tag, (up && seen.get(up)?.look) ?? '')) return BARE_TEXT;
    if (root || tag === 'slot') flags |= OTHER_SHEETS;
    if (tag === 'svg' || sheets.animated.has(el) || (own.hasAttributes() && hasOwnStyle(own))) flags |= INLINE_STYLE;
    if (changes.inserted.has(el)) flags |= MOVED | RESTYLED;
    if (changes.restyled.has(el)) flags |= RESTYLED;
    if (paths && flags & MOVED) memos.delete(el);

    const computed = record?.computed ?? getComputedStyle(el);
    const sets = flags & (INLINE_STYLE | OTHER_SHEETS) ? null : sheets.sets;
    const style = unchanged?.style ?? readStyle(computed, PLAIN_TAGS.has(tag) ? sets : null, around.cursor);
    const assigned = tag === 'slot' && el instanceof HTMLSlotElement ? el.assignedNodes() : undefined;
    const open = style.display !== 'none' && style.contentVisibility !== 'hidden';
    let look = style.display + style.signature;
    if (root || assigned) look += assigned?.length;
    if (style.contentVisibility === 'auto') look += el.firstElementChild?.checkVisibility({ contentVisibilityAuto: true });
    let generated = unchanged?.generated;
    if (generated === undefined || generated.includes('counter')) {
      drawnParts.delete(el);
      generated = open && (flags & OTHER_SHEETS || !sheets.mayGenerate || sheets.mayGenerate(el)) ? pseudoLook(el, '::before') + pseudoLook(el, '::after') : '';
    }
    look += generated;
    const unusual = style.position !== 'static' || style.opacity !== '1' || style.overflowX !== 'visible' || style.overflowY !== 'visible';
    const paint = unusual ? style.cursor + style.position + style.opacity + style.overflowX + style.overflowY : style.cursor;

    if (!record) {
      if (!(flags & (NEW | REVEALED))) markDirty(el, SUBTREE);
      if (open && !root && mayHideShadow(el, tag)) possibleHosts.add(el);
      seen.set(el, (record = { computed, style, look, generated, paint, up, open, keep: false, size: 1 }));
      flags |= NEW | RESTYLED;
    } else if (!(flags & REVEALED) && (flags & MOVED || record.look !== look || record.up !== up)) {
      markDirty(el, SUBTREE);
      if (record.up !== up) markDirty(record.up, CHILDREN);
    }
    if (record.look !== look || record.paint !== paint) flags |= RESTYLED;
    if (!record.open) flags |= REVEALED | RESTYLED;
    record.style = style;
    record.look = look;
    record.generated = generated;
    record.paint = paint;
    record.up = up;
    record.open = open;
    record.concealed = !open || style.visibility !== 'visible' || style.opacity === '0';
    record.size = 1;
    record.keep = (tag === 'input' || tag === 'textarea' || tag === 'select') && el instanceof HTMLElement;
    if (record.keep) {
      lastScan.controls.push(el);
      record.state ??= controlState(el);
    }
    if (!unchanged) gather.looks.changed.set(el, sets);
    if (!open) return record;

    const inside = gather.visit(el, tag, style, style.display, around);
    // Facts are gathered anew each time, and many depend on layout.
    const measured = unusual && (/absolute|fixed/.test(style.position) || style.opacity === '0' || style.overflowX !== 'visible' || style.overflowY !== 'visible');
    record.keep ||= measured || (tag === 'svg' && !around.control) || style.contentVisibility === 'auto' || look.includes('counter') ||
      ((style.cursor !== around.cursor || listening.has(el)) && !gather.controls.has(el)) || gather.facts.has(el) ||
      (gather.notable.has(el) && remembered(el, isTelling));
    if (root) enter(root);
    const listed = assigned?.length || tag === 'details' ? [...renderedChildren(el)].filter((node) => node instanceof Element) : null;
    for (let i = 0, child = listed ? listed[0] : (root ?? own).firstElementChild; child; child = listed ? listed[++i] : members(child).nextElementSibling) {
      const { size, keep } = visit(child, el, inside, flags);
      record.size += size;
      record.keep ||= keep;
    }
    return record;
  }

  enter(document);
  const html = document.documentElement;
  lastScan.elements = html ? visit(html, null, TOP_LEVEL, paths ? 0 : RESTYLED).size : 0;
  const scopes = liveScopes();
  // The shadow roots that the walk has met need a state to compare the next one with.
  if (scopes.length !== sheets.scopes.length) surveySheets();
  lastScan.related = scopes.flatMap((root) => queryIn(root, RELATED));
  changes.inserted = new WeakSet();
  changes.restyled.clear();
  return gather.finish(!paths);
}

/** @param {Element} el */
const isTelling = (el) => members(el).matches(TELLING);

/** @param {Element} el */
const hasOwnStyle = (el) => el.hasAttribute('style') || el.hasAttribute('bgcolor') || el.hasAttribute('hidden') || el.hasAttribute('popover') || el.hasAttribute('inert');

/** Declarative closed roots pass the hook by. @param {Element} el @param {string} tag */
function mayHideShadow(el, tag) {
  if (tag.includes('-')) return tag !== 'axwright-bar';
  if (!/^(div|span|p|section|article|aside|header|footer|main|nav)$/.test(tag)) return false;
  if (el.firstElementChild) return !getComputedStyle(el.firstElementChild).display; // it is not slotted
  if (el.textContent?.trim()) return false;
  const { width, height } = el.getBoundingClientRect();
  return width > 0 && height > 0;
}
