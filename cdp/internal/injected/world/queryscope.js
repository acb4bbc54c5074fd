// What one query may remember, and the order in which it meets elements.

import { members, scopesIn } from './dom.js';

/** @typedef {Document | Element} Scope */

/** @type {Map<Function, Map<unknown, any>> | null} */
let tables = null;

/** Runs work, during which the page cannot change. @template T @param {() => T} work */
export function asQuery(work) {
  tables = new Map();
  try {
    return work();
  } finally {
    tables = null;
  }
}

/** Remembers a function's results until the query ends. @template K, V @param {(key: K) => V} compute @returns {(key: K) => V} */
export const perQuery = (compute) => (key) => {
  let table = tables?.get(compute);
  if (!table) tables?.set(compute, table = new Map());
  let value = table?.get(key);
  if (value === undefined) {
    value = compute(key);
    table?.set(key, value);
  }
  return value;
};

/** The scope and the shadow roots in it. */
export const treesOf = perQuery(/** @returns {(Scope | ShadowRoot)[]} */ (/** @type {Scope} */ scope) =>
  (scope !== document && treesOf(document).length === 1 ? [scope] : [...scopesIn(scope)]));

/** The matches in the scope's own tree, and then those in its shadow roots. @param {Scope} scope @param {string} css */
export function below(scope, css, pierce = true) {
  /** @type {Element[]} */
  const found = [];
  for (const tree of pierce ? treesOf(scope) : [scope]) {
    const all = members(tree).querySelectorAll(css);
    for (let i = 0, { length } = all; i < length; i++) found.push(all[i]);
  }
  return found;
}

/** The parent, or the host of the shadow root. @param {Element} el */
export function outerOf(el) {
  const up = members(el).parentNode;
  return up instanceof ShadowRoot ? up.host : up instanceof Element ? up : null;
}

/** The elements once each, in document order, with a host's shadow root after its own children. @param {Element[]} elements */
export function inOrder(elements) {
  /** @param {Element} el @returns {Element[]} */
  const hosts = (el) => {
    const root = members(el).getRootNode();
    return root instanceof ShadowRoot ? [...hosts(root.host), el] : [el];
  };
  return [...new Set(elements)].map(hosts).sort((a, b) => {
    const i = a.findIndex((el, level) => el !== b[level]);
    if (!a[i] || !b[i]) return a.length - b.length;
    const position = members(b[i]).compareDocumentPosition(a[i]);
    if (position & Node.DOCUMENT_POSITION_CONTAINS && a[i + 1]) return 1;
    if (position & Node.DOCUMENT_POSITION_CONTAINED_BY && b[i + 1]) return -1;
    return position & Node.DOCUMENT_POSITION_PRECEDING ? -1 : 1;
  }).map((path) => path[path.length - 1]);
}
