// Matches CSS with Playwright's pseudo-classes. Combinators cross shadow roots,
// and every part of a selector lies inside the scope.

import { members, rectsOfContents } from './dom.js';
import { below, inOrder, outerOf, perQuery } from './queryscope.js';
import { holdsText, isTextOf } from './querytext.js';
/** @import { Scope } from './queryscope.js' */
/** @import { Step } from './query.js' */
/** @import { TextSpec } from './querytext.js' */

/** @typedef {{name: string, list: Compound[][], text: TextSpec, anchor: Step[], number?: number}} Pseudo */
/** @typedef {{combinator?: string, css?: string, pseudos?: Pseudo[]}} Compound */

/** Whether an element has a box that is not hidden, which is all that selectors mean by visible. @param {Node} node @returns {boolean} */
export function hasVisibleBox(node) {
  /** @param {DOMRect} box */
  const hasArea = (box) => box.width > 0 && box.height > 0;
  if (!(node instanceof Element)) return node instanceof Text && rectsOfContents(node).some(hasArea);
  const el = members(node);
  if (getComputedStyle(node).display === 'contents') return [...el.childNodes].some(hasVisibleBox);
  return el.checkVisibility({ visibilityProperty: true }) && hasArea(el.getBoundingClientRect());
}

/** How far a box lies from an anchor, or Infinity if not on that side. @param {Pseudo} relation @param {DOMRect} box @param {DOMRect} anchor */
function distance({ name, number }, box, anchor) {
  /** @type {Record<string, number>} */
  const gaps = { 'right-of': box.left - anchor.right, 'left-of': anchor.left - box.right, below: box.top - anchor.bottom, above: anchor.top - box.bottom };
  /** @param {number[]} lengths */
  const sum = (...lengths) => lengths.reduce((total, length) => total + Math.max(length, 0), 0);
  const gap = gaps[name] ?? sum(...Object.values(gaps));
  if (gap < 0 || gap > (number ?? (name === 'near' ? 50 : Infinity))) return Infinity;
  if (name === 'near') return gap;
  return gap + (name.endsWith('-of') ? sum(box.top - anchor.top, anchor.bottom - box.bottom) : sum(box.left - anchor.left, anchor.right - box.right));
}

/** Matching by position counts the siblings anew for each element; a search counts them once. */
const positionMatches = perQuery((/** @type {string} */ css) => new Set(below(document, css)));

/** @param {Compound[]} selector */
const namesScope = (selector) => selector.some((compound) => compound.pseudos?.some((pseudo) => pseudo.name === 'scope'));

export class CSSSearch {
  /** @type {Map<Compound, Map<Element, boolean>>} */
  #chains = new Map();
  /** @type {Map<Pseudo, any>} */
  #found = new Map();
  /** @type {Map<Element, number>} */
  distances = new Map();
  /** @type {CSSSearch | undefined} */
  #widened;

  /**
   * @param {Scope} scope
   * @param {(steps: Step[], scope: Scope) => Element[]} run finds anchors
   * @param {Scope} origin what :scope means
   */
  constructor(scope, run, pierce = true, origin = scope) {
    this.scope = scope;
    this.run = run;
    this.pierce = pierce;
    this.origin = origin;
  }

  /** A selector with :scope may reach the scope itself, and its siblings. @param {Compound[]} selector @returns {CSSSearch} */
  #searchFor(selector) {
    if (this.scope !== this.origin || !(this.scope instanceof Element) || !namesScope(selector)) return this;
    return this.#widened ??= new CSSSearch(outerOf(this.scope) ?? document, this.run, this.pierce, this.scope);
  }

  /** @param {Compound[][]} list @returns {Element[]} */
  all(list) {
    const found = list.map((selector) => this.#searchFor(selector).#each(selector, this.scope));
    return found.length > 1 ? inOrder(found.flat()) : found[0];
  }

  /** @param {Compound[]} selector @param {Scope} asked the scope before it was widened */
  #each(selector, asked) {
    const last = selector.length - 1, { css, pseudos } = selector[last];
    // Searching the parent of each of a thousand rows would search them all a thousand times.
    const inside = last > 0 && namesScope(selector.slice(0, 1)) && !/[+~]/.test(selector[1].combinator ?? '');
    const leading = css ? undefined : pseudos?.[0];
    const candidates = leading?.name === 'scope' ? [this.origin instanceof Element ? this.origin : document.documentElement]
      : leading?.name === 'is' || leading?.name === 'where' ? this.all(leading.list)
        : below(inside ? asked : this.scope, css || '*', this.pierce);
    const found = candidates.filter((el) => (!pseudos || this.#passes(el, pseudos)) && this.#follows(el, selector, last));
    return this.distances.size ? found.sort((a, b) => (this.distances.get(a) ?? Number.MAX_VALUE) - (this.distances.get(b) ?? Number.MAX_VALUE)) : found;
  }

  /** @param {Element} el @param {Compound[][]} list @returns {boolean} */
  #matchesAny(el, list) {
    return list.some((selector) => this.#searchFor(selector).#matches(el, selector, selector.length - 1));
  }

  /** Whether el matches the selector up to a compound. @param {Element} el @param {Compound[]} selector @param {number} i @returns {boolean} */
  #matches(el, selector, i) {
    const { css, pseudos } = selector[i];
    if (el === this.scope || css && !(css.includes(':nth-') ? positionMatches(css).has(el) : members(el).matches(css))) return false;
    let known = this.#chains.get(selector[i]);
    if (!known) this.#chains.set(selector[i], known = new Map());
    if (!known.has(el)) known.set(el, (!pseudos || this.#passes(el, pseudos)) && this.#follows(el, selector, i));
    return !!known.get(el);
  }

  /** Whether what comes before a compound is where its combinator says. @param {Element} el @param {Compound[]} selector @param {number} i */
  #follows(el, selector, i) {
    if (i === 0) return true;
    const { combinator } = selector[i];
    for (let at = /** @type {Element | null} */ (el); at && at !== this.scope;) {
      at = combinator === '+' || combinator === '~' ? members(at).previousElementSibling : this.pierce ? outerOf(at) : members(at).parentElement;
      if (at && this.#matches(at, selector, i - 1)) return true;
      if (combinator === '>' || combinator === '+') break;
    }
    return false;
  }

  /** @template T @param {Pseudo} pseudo @param {() => T} find @returns {T} */
  #once(pseudo, find) {
    if (!this.#found.has(pseudo)) this.#found.set(pseudo, find());
    return this.#found.get(pseudo);
  }

  /** @param {Element} el @param {Pseudo[]} pseudos @returns {boolean} */
  #passes(el, pseudos) {
    return pseudos.every((pseudo) => {
      switch (pseudo.name) {
        case 'scope': return el === (this.origin instanceof Element ? this.origin : document.documentElement);
        case 'visible': return hasVisibleBox(el);
        case 'is': case 'where': return this.#matchesAny(el, pseudo.list);
        case 'not': return !this.#matchesAny(el, pseudo.list);
        case 'has': return new CSSSearch(el, this.run, this.pierce).all(pseudo.list).length > 0;
        case 'light': return this.#once(pseudo, () => new Set(new CSSSearch(this.scope, this.run, false, this.origin).all(pseudo.list))).has(el);
        case 'nth-match': return el === this.#once(pseudo, () => this.all(pseudo.list)[Number(pseudo.number) - 1]);
        case 'has-text': return holdsText(el, pseudo.text);
        case 'text': case 'text-is': case 'text-matches': return isTextOf(el, pseudo.text);
        default: return this.#liesBeside(el, pseudo);
      }
    });
  }

  /** @param {Element} el @param {Pseudo} relation */
  #liesBeside(el, relation) {
    const anchors = this.#once(relation, () => this.run(relation.anchor, this.scope).map((anchor) => ({ anchor, box: members(anchor).getBoundingClientRect() })));
    const own = members(el).getBoundingClientRect();
    const least = anchors.reduce((least, { anchor, box }) => (anchor === el ? least : Math.min(least, distance(relation, own, box))), Infinity);
    if (least < Infinity) this.distances.set(el, least);
    return least < Infinity;
  }
}
