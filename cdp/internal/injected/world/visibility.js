// The two meanings of "visible". Rendered is Playwright's, for scripts, selectors
// and input. Perceivable is a person's, for snapshots, reading, verifying and waiting.

import { CONTROL, boxesOf, deepQuery, flatParent, lineage, members, nearest } from './dom.js';

/** Whether the element has a box and is not `visibility: hidden`. @param {Element} el */
export function isRendered(el) {
  const style = getComputedStyle(el);
  return (style.display === 'contents' || el instanceof HTMLAreaElement || el.checkVisibility()) && style.visibility === 'visible' && boxesOf(el).length > 0;
}

/** @typedef {Pick<CSSStyleDeclaration, 'display' | 'position' | 'opacity' | 'overflowX' | 'overflowY'>} Placement */

/**
 * Whether an element hides itself and all in it: by being transparent, off the canvas or collapsed.
 * A control never does, as pages draw their own over it, or show it on focus.
 * @param {Element} el @param {Placement} [style]
 */
export function hidesItself(el, style = getComputedStyle(el)) {
  const floating = style.position === 'absolute' || style.position === 'fixed';
  const hides = (style.opacity === '0' ? !awaitsReveal(el, floating) : floating && isOffCanvas(el, style.position)) || isCollapsed(el, style);
  return hides && !members(el).matches(CONTROL);
}

/** Whether neither the element nor anything around it hides itself. @param {Element} el */
export const isPerceivable = (el) => !nearest(el, (up) => hidesItself(up));

/** Content below the fold that fades in on scrolling is content all the same. @param {Element} el @param {boolean} floating */
const awaitsReveal = (el, floating) => el.getAnimations().some((a) => a.playState === 'running') ||
  (!floating && el.getBoundingClientRect().top >= innerHeight && el.getBoundingClientRect().height > 0);

/** @param {Element} el @param {string} position */
function isOffCanvas(el, position) {
  const r = el.getBoundingClientRect();
  if (!r.width || !r.height) return el instanceof HTMLElement && el.offsetWidth > 0 && el.offsetHeight > 0; // scaled to nothing
  const root = document.documentElement;
  /** @param {number} x @param {number} y how far scrolling a pane could bring it */
  const outside = (x, y) => (position === 'fixed'
    ? r.right + x <= 0 || r.bottom + y <= 0 || r.left - x >= Math.min(innerWidth, root.clientWidth) || r.top - y >= innerHeight
    : r.bottom + scrollY + y <= 0 || (r.right + scrollX + x <= 0 && getComputedStyle(root).direction === 'ltr'));
  if (!outside(0, 0)) return false;
  let x = 0, y = 0;
  for (const up of lineage(flatParent(el))) {
    if (up === root || getComputedStyle(up).overflow === 'visible') continue;
    x += up.scrollWidth - up.clientWidth;
    y += up.scrollHeight - up.clientHeight;
  }
  return outside(x, y);
}

/** A box of no height or width that clips, and that nothing in it escapes. @param {Element} el @param {Placement} style */
function isCollapsed(el, { display, position, overflowX, overflowY }) {
  if (display === 'inline' || display === 'contents' || (overflowX === 'visible' && overflowY === 'visible')) return false;
  if ((el.clientHeight && el.clientWidth) || (el.clientHeight ? overflowX : overflowY) === 'visible' || el === document.body) return false;
  /** @param {Element} inner */
  const escapes = (inner) => {
    const own = getComputedStyle(inner).position;
    return (own === 'fixed' || (own === 'absolute' && position === 'static')) && members(inner).checkVisibility();
  };
  return !deepQuery(el, '*').some(escapes);
}
