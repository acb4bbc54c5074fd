// Keeps what only appearance tells. A walk names the elements that may have
// changed, and only those are looked at again.

import { isTextField } from './actionability.js';
import { CONTROL, flatChildren, flatParent, hasWords, lineage, members, shadowOf } from './dom.js';
import { isPainted } from './icons.js';
import { Sight, crops, isFieldText } from './legibility.js';
import { pictureLooks } from './shapes.js';
import { declaresState, fieldLooks, forgetItems, ownMarkup, standoutsIn, switchedLooks } from './standout.js';
import { isRendered } from './visibility.js';
import { seen } from './walk.js';

/** @typedef {{looks?: string, unseen?: boolean, struck?: boolean}} Mark */

/** The marks that each element gives: to itself, its texts and its children. @type {Map<Element, [Node, Mark][]>} */
const marksBy = new Map();
/** The elements whose marks depend on layout, and are found anew each time. @type {Set<Element>} */
let measuredLast = new Set();
/** The boxes that cut off their content at the last scan, with their measures. @type {Map<Element, string>} */
let cropsLast = new Map();

export class LooksReview {
  /** Those to look at, each with the properties that may be set on it. @type {Map<Element, Set<string> | null>} */
  changed = new Map();
  /** @type {Map<Element, string>} */
  crops = new Map();

  /** Notes a box that hides what overflows it. @param {Element} el */
  crop(el) {
    if (Math.min(el.clientWidth, el.clientHeight) <= 1) this.crops.set(el, 'all');
    else if (crops(el)) this.crops.set(el, `${el.clientHeight} ${el.scrollHeight} ${el.scrollTop}`);
  }

  /** @param {Element} el */
  addSubtree(el) {
    if (!seen.get(el)?.open) return;
    this.changed.set(el, null);
    for (const child of flatChildren(el)) if (child instanceof Element) this.addSubtree(child);
  }

  /** @param {boolean} everything the walk has left nothing out @returns {Map<Node, Mark>} in document order */
  finish(everything) {
    if (everything) {
      marksBy.clear();
    } else {
      for (const el of [...cropsLast.keys(), ...this.crops.keys()]) if (cropsLast.get(el) !== this.crops.get(el)) this.addSubtree(el);
      for (const el of measuredLast) if (!this.changed.has(el) && isReached(el)) this.changed.set(el, null);
    }
    const sight = new Sight();
    sight.known = (el) => seen.get(el)?.style;
    sight.parentOf = (el) => seen.get(el)?.up ?? flatParent(el);
    forgetItems(everything ? null : this.changed.keys());
    sight.setsOn = (el) => this.changed.get(el) ?? null;
    for (const el of this.changed.keys()) {
      const marks = marksOf(el, sight);
      if (marks.length) marksBy.set(el, marks);
      else if (!everything) marksBy.delete(el);
    }
    measuredLast = new Set([...sight.measured].map((el) => (seen.has(el) ? el : flatParent(el) ?? el)));
    cropsLast = this.crops;

    for (const el of marksBy.keys()) if (!isReached(el)) marksBy.delete(el);
    /** @type {Map<Node, Mark>} */
    const merged = new Map();
    for (const [, marks] of [...marksBy].sort(([a], [b]) => (members(a).compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1))) {
      for (const [node, mark] of marks) {
        const said = merged.get(node)?.looks;
        merged.set(node, said && mark.looks ? { looks: [...new Set([...said.split(', '), mark.looks])].sort().slice(0, 3).join(', ') } : mark);
      }
    }
    return merged;
  }
}

/** Whether the walk reaches an element, or would if it had changed. @param {Element} el */
function isReached(el) {
  if (!members(el).isConnected || !seen.get(el)?.open) return false;
  return seen.get(el)?.style.display === 'contents' ? isRendered(el) : members(el).checkVisibility();
}

/** @param {Element} el @param {Sight} sight @returns {[Node, Mark][]} */
function marksOf(el, sight) {
  /** @type {[Node, Mark][]} */
  const marks = [];
  const record = seen.get(el), tag = members(el).localName;
  if (!record?.open) return marks;
  const { style } = record;
  if (!isFieldText(el)) markTexts(el, sight, marks);
  if (style.visibility !== 'visible') return marks;

  const field = tag === 'select' || tag === 'textarea' || (tag === 'input' && isTextField(el));
  const picture = field ? fieldLooks(el, sight) : pictureLooks(el, tag, sight);
  if (picture.endsWith('full')) sight.measured.add(el);
  // A control's line stands for what is drawn in it.
  if (picture && isPainted(el)) marks.push([(!field && [...lineage(el)].slice(0, 4).find((up) => members(up).matches(CONTROL) || up.localName === 'label')) || el, { looks: picture }]);
  const state = picture ? '' : switchedLooks(el, sight) || (style.opacity !== '1' && isGreyedOut(el, style) ? 'dimmed' : '');
  if (state) marks.push([el, { looks: state }]);
  if ((shadowOf(el) ?? members(el)).childElementCount > 1) for (const [item, looks] of standoutsIn(el, sight)) marks.push([item, { looks }]);
  return marks;
}

/** Whether an element is faded to show that it is out of use. @param {Element} el @param {{opacity: string, cursor: string}} style */
const isGreyedOut = (el, { opacity, cursor }) => +opacity > 0.1 && +opacity < 0.7 && hasWords(el.textContent) && !declaresState(el) &&
  (cursor === 'not-allowed' || /disabled|inactive|unavailable|dim/i.test(ownMarkup(el))) && !members(el).querySelector(':disabled');

/** @param {Element} el @param {Sight} sight @param {[Node, Mark][]} marks */
function markTexts(el, sight, marks) {
  /** @type {Mark | null | undefined} */
  let mark;
  const verdict = () => (sight.isUnseen(el) ? { unseen: true } : sight.isStruck(el) ? { struck: true } : null);
  /** @param {Node} node */
  const visit = (node) => {
    // The walk passes over plain elements, which look as their parent does.
    const bare = node.nodeType === Node.ELEMENT_NODE && !seen.has(/** @type {Element} */ (node));
    if (!bare && (node.nodeType !== Node.TEXT_NODE || !node.nodeValue?.trim())) return;
    if (mark === undefined) mark = verdict();
    if (!bare && mark && (mark.struck || hasWords(node.nodeValue))) marks.push([node, mark]);
    if (bare && (mark || sight.layer(el).crop || sight.measured.has(el)) && isPainted(/** @type {Element} */ (node))) markTexts(/** @type {Element} */ (node), sight, marks);
  };
  if (el instanceof HTMLSlotElement) for (const node of flatChildren(el)) visit(node);
  else for (let node = (shadowOf(el) ?? members(el)).firstChild; node; node = members(node).nextSibling) visit(node);
}
