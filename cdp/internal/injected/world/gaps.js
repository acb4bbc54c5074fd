// Words that only layout keeps apart. The accessibility tree has no space
// between them.

import { members } from './dom.js';

/** The elements that a snapshot joins with the text around them, whatever their display. */
export const PHRASE_TAGS = new Set('abbr code em mark strong time'.split(' '));
const TEXT_TAGS = new Set('span code em strong b i'.split(' '));
/** In pixels. Anything less is kerning. */
const MIN_GAP = 3;

/** @typedef {'previousSibling' | 'nextSibling'} Side */

/** @param {Node} node @param {Side} side */
export function beside(node, side) {
  let next = members(node)[side];
  while (next instanceof Comment || (next instanceof Text && !next.data)) next = next[side];
  return next;
}

/** The text at one end of a node. @param {Node | null} node @param {'firstChild' | 'lastChild'} end */
function textAt(node, end) {
  let at = node;
  while (at instanceof Element) at = members(at)[end];
  return at instanceof Text ? at : null;
}

/** @typedef {{before: Text, next: Text, parent: Node | null}} Seam a place where the words of two siblings touch */

/** @param {Node | null} left @param {Node | null} right @returns {Seam | null} */
export function seamBetween(left, right) {
  const before = right && textAt(left, 'lastChild');
  if (!before || !/[\p{L}\p{N}:%!?]$/u.test(before.data.slice(-2))) return null;
  const next = textAt(right, 'firstChild');
  return next && /^[\p{L}\p{N}\p{Sc}#@]/u.test(next.data) ? { before, next, parent: members(right).parentNode } : null;
}

/** @type {Seam[]} */
const NO_SEAMS = [];

/** This runs for every inline element, and most stand alone or between spaces. @param {Element} el */
export function seamsOf(el) {
  const { previousSibling: left, nextSibling: right } = el;
  const clearLeft = !left || (left.nodeType === Node.TEXT_NODE && left.nodeValue?.endsWith(' '));
  const clearRight = !right || (right.nodeType === Node.TEXT_NODE && right.nodeValue?.startsWith(' '));
  if (clearLeft && clearRight) return NO_SEAMS;
  const seams = [clearLeft ? null : seamBetween(beside(el, 'previousSibling'), el), clearRight ? null : seamBetween(el, beside(el, 'nextSibling'))];
  return seams.filter((seam) => seam !== null);
}

/** Whether margins or padding open a seam. @param {Seam} seam */
export function isOpenSeam({ before, next, parent }) {
  /** @param {Text} text @param {string} side */
  const space = (text, side) => {
    let sum = 0;
    for (let el = text.parentElement; el && el !== parent; el = members(el).parentElement) {
      const style = getComputedStyle(el);
      sum += parseFloat(style.getPropertyValue(`margin-inline-${side}`)) || 0;
      // A search pads its matches, which are parts of words.
      if (el.localName !== 'mark') sum += parseFloat(style.getPropertyValue(`padding-inline-${side}`)) || 0;
    }
    return sum;
  };
  return space(before, 'end') + space(next, 'start') >= MIN_GAP;
}

/** Whether layout may part a plain element's text from the text around it. @param {Element} el @param {string} tag @param {string} parentDisplay */
export const mayStandApart = (el, tag, parentDisplay) => TEXT_TAGS.has(tag) && (/^(inline-)?(flex|grid)/.test(parentDisplay) || seamsOf(el).length > 0);
