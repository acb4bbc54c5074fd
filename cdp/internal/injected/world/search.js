// Says which parts of a large page a search has to read, from all that a line
// of a snapshot can take its words from: text, attributes, values and generated
// content. It looks for a word that every match must have. With no such word, too
// many places or no match, Go reads the whole tree.

import { flatChildren, flatParent, lineage, members } from './dom.js';
import { mayBeOmitted } from './facts.js';
import { beside } from './gaps.js';
import { api, idOf, nodeOf, parentLinks } from './registry.js';
import { lastScan, relations } from './scan.js';
import { liveScopes } from './survey.js';
import { seen } from './walk.js';
/** @import { Fact } from './facts.js' */
/** @import { Side } from './gaps.js' */

/** With more places than this, reading the whole page is cheaper. */
const MAX_HITS = 150;
/** In elements: what is read around a place, so that it shows with its row or its neighbours. */
const CONTEXT_SIZE = 40;
const CONTEXT_SIBLINGS = 4;
/** The elements to which the browser gives words of its own, or that hold a document. */
const WORDED_BY_BROWSER = 'iframe,frame,object,embed,video,audio,details:not(:has(>summary)),' +
  'input:is([type=file],[type^=date],[type=time],[type=month],[type=week],[type=color],[type=image],:is([type=submit],[type=reset]):not([value]))';
const UNSPOKEN_ATTRIBUTE = /^(class|style|id|d|data-.*)$/;

/** What elements say other than by their text. @param {(Document | ShadowRoot)[]} scopes @returns {[Node, string][]} */
function labelsIn(scopes) {
  /** @type {[Node, string][]} */
  const found = [];
  for (const root of scopes) {
    for (const element of root.querySelectorAll('*')) {
      const el = members(element);
      let words = seen.get(element)?.generated ?? '';
      if (el.hasAttributes()) for (const name of el.getAttributeNames()) if (!UNSPOKEN_ATTRIBUTE.test(name)) words += ` ${el.getAttribute(name)}`;
      if (words && (el instanceof HTMLAnchorElement || el instanceof HTMLAreaElement)) words += ` ${el.href}`;
      if (words) found.push([element, words]);
    }
  }
  for (const el of lastScan.controls) found.push([el, /** @type {HTMLInputElement} */ (el).value]);
  for (const { node, ...fact } of /** @type {Fact[]} */ (JSON.parse(lastScan.facts || '[]'))) {
    const holder = nodeOf(node);
    if (holder) found.push([holder, JSON.stringify(fact, (_, value) => (value?.constructor === Object ? Object.values(value) : value))]);
  }
  return found;
}

/**
 * The innermost nodes whose text matches. A word may run through several.
 * @param {Node} node @param {(text: string) => boolean} test @param {Set<Node>} hits
 */
function findText(node, test, hits) {
  let rest = '';
  for (let child = members(node).firstChild; child && hits.size <= MAX_HITS; child = members(child).nextSibling) {
    if (child instanceof Comment || child instanceof HTMLScriptElement || child instanceof HTMLStyleElement) continue;
    const text = members(child).textContent ?? '';
    if (child instanceof Element && test(text)) findText(child, test, hits);
    else if (test(text)) hits.add(child);
    // A match that neither the text before nor this child has alone.
    const before = rest.slice(-100), start = text.slice(0, 100);
    if (before && test(before + start) && !test(before) && !test(start)) hits.add(child);
    rest = before + text.slice(-100);
  }
}

/** @param {string[]} words letters and digits only @param {(Document | ShadowRoot)[]} scopes @param {[Node, string][]} labels */
function placesOf(words, scopes, labels) {
  const pattern = new RegExp(words.map((word) => [...word].join('[\\u200b\\u00ad\\ufeff]*')).join('|'), 'iu');
  const hits = new Set(labels.filter(([, text]) => pattern.test(text) || text.includes('counter(')).map(([node]) => node));
  for (const root of scopes) findText(root, (text) => pattern.test(text), hits);
  if (hits.size > MAX_HITS) return null;
  // Labels and other references lend their words to elements elsewhere.
  const around = new Set([...hits].flatMap((node) => [...lineage(node)]));
  for (const [el, others] of relations) {
    if (around.has(el) || others.some((other) => around.has(other))) for (const one of [el, ...others]) hits.add(one);
  }
  return hits;
}

/** @param {Node} node */
const isCompact = (node) => !(node instanceof Element) || (seen.get(node)?.size ?? 0) <= CONTEXT_SIZE;

/** @param {Node} hit @returns {Node[]} */
function contextOf(hit) {
  let part = hit;
  for (let up = flatParent(part); up && isCompact(up); up = flatParent(up)) part = up;
  const nodes = [part];
  if (part instanceof Element && members(part).matches('tr,li,[role=row]')) return nodes;
  for (const side of /** @type {Side[]} */ (['previousSibling', 'nextSibling'])) {
    for (let next = beside(part, side), left = CONTEXT_SIBLINGS; next && left--; next = beside(next, side)) nodes.push(next);
  }
  return nodes;
}

/** The node, and what stands for it if Chrome leaves it out. @param {Node} node @returns {Node[]} */
const withStandIns = (node) => (node instanceof Element && mayBeOmitted(node) ? [node, ...[...flatChildren(node)].flatMap(withStandIns)] : [node]);

/** @param {string[][]} clues as axtree.Clues gives them @returns {object | null} null if no clue narrows the page down */
api.search = (clues) => {
  const scopes = liveScopes(), labels = labelsIn(scopes);
  for (const words of clues) {
    const hits = placesOf(words, scopes, labels);
    if (!hits) continue;
    const paths = [...hits, ...scopes.flatMap((root) => [...root.querySelectorAll(WORDED_BY_BROWSER)])];
    if (paths.length > 2 * MAX_HITS) return null;
    const whole = [...new Set(paths.flatMap(contextOf))].filter(isCompact).flatMap(withStandIns).filter((node) => node instanceof Element);
    return { whole: whole.map(idOf), paths: paths.map(idOf), parents: parentLinks([...whole, ...paths]) };
  }
  return null;
};
