// Evaluates the steps of a selector, as parsed by package selector.

import { deepQuery, flatParent, members, nearest, referenced, scopesIn, shadowOf, shownText, squash } from './dom.js';
import { api, elementOf, idOf, nodeOf } from './registry.js';
import { isRendered } from './visibility.js';

/** @typedef {{value: string, exact?: boolean, regex?: boolean, flags?: string}} TextSpec */
/** @typedef {{kind: string, value?: string, text?: TextSpec, hasText?: TextSpec, hasNotText?: TextSpec, visible?: boolean}} Step */

/** @param {TextSpec} spec @returns {(text: string | null) => boolean} */
export function textMatcher(spec) {
  if (spec.regex) {
    const pattern = new RegExp(spec.value, spec.flags?.replace(/[gy]/g, ''));
    return (text) => text !== null && pattern.test(squash(text));
  }
  const wanted = squash(spec.value);
  const lower = wanted.toLowerCase();
  return (text) => text !== null && (spec.exact ? squash(text) === wanted : squash(text).toLowerCase().includes(lower));
}

/** The nodes whose text, as selectors see it, may not be their textContent. @param {Document | Element} scope */
function oddlyWorded(scope) {
  /** @type {Set<Node>} */
  const odd = new Set();
  for (const root of scopesIn(scope)) {
    for (const node of [root, ...root.querySelectorAll('script,style,noscript,head,template,input')]) {
      for (let up = /** @type {Node | null} */ (node); up && !odd.has(up); up = up instanceof ShadowRoot ? up.host : members(up).parentNode) odd.add(up);
    }
  }
  return odd;
}

/**
 * An element's text as selectors see it: shadow roots in, scripts out.
 * @param {Element | ShadowRoot} el @param {Map<Node, string>} cache @param {Set<Node>} [odd] as oddlyWorded gives them
 */
export function selectorText(el, cache, odd) {
  if (odd && !odd.has(el)) return members(el).textContent ?? '';
  let text = cache.get(el);
  if (text !== undefined) return text;
  text = '';
  if (el instanceof HTMLInputElement && /^(submit|button|reset)$/.test(el.type)) {
    text = el.value;
  } else if (!(el instanceof Element && /^(script|style|noscript|head|template)$/.test(el.localName))) {
    for (let node = el.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) text += node.data;
      else if (node instanceof Element) text += selectorText(node, cache, odd);
    }
    const root = el instanceof Element && shadowOf(el);
    if (root) text += selectorText(root, cache, odd);
  }
  cache.set(el, text);
  return text;
}

/** The innermost elements whose text matches. @param {Document | Element} scope @param {TextSpec} spec */
function byText(scope, spec) {
  const matches = textMatcher(spec);
  // An element without the words has no descendant with them.
  const holds = spec.regex ? () => true : textMatcher({ value: spec.value });
  // Squashing every row of a long page takes longer than looking for one word.
  const word = spec.exact && !spec.regex && /\w+/.exec(spec.value)?.[0];
  const quick = word && new RegExp([...word].join('[\\u200b\\u00ad\\ufeff]*'));
  const mayHold = (/** @type {string} */ text) => (!quick || quick.test(text)) && holds(text);
  const cache = new Map(), odd = oddlyWorded(scope);
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} el */
  const visit = (el) => {
    const text = selectorText(el, cache, odd);
    if (!text || !mayHold(text)) return;
    const before = found.length;
    for (const parent of [members(el), shadowOf(el)]) {
      for (let child = parent?.firstElementChild; child; child = members(child).nextElementSibling) visit(child);
    }
    if (found.length === before && matches(text)) found.push(el);
  };
  const start = scope instanceof Element ? scope : scope.documentElement;
  if (start) visit(start);
  return found;
}

/** Splits a selector at its top-level separators. @param {string} css @param {RegExp} separator */
function splitCSS(css, separator) {
  const parts = [''];
  let depth = 0;
  for (const [token] of css.matchAll(/\\.|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\s*[>+~,]\s*|\s+|./gs)) {
    depth += +(token === '(' || token === '[') - +(token === ')' || token === ']');
    if (depth === 0 && separator.test(token)) parts.push(token.trim(), '');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** CSS whose descendant and child combinators also cross into shadow roots. @param {Document | Element} scope @param {string} css */
function byCSS(scope, css) {
  const scopes = [...scopesIn(scope)];
  const found = scopes.flatMap((s) => [...s.querySelectorAll(css)]);
  // The browser's own matching stays within one tree, and below the scope.
  const unreached = /^\s*:scope\s*[+~]/.test(css) && scope.parentElement ? [...scopesIn(scope.parentElement)] : scopes.slice(1);
  if (!unreached.length) return found;
  /** @param {Element} el */
  const outer = (el) => el.parentElement ?? (el.parentNode instanceof ShadowRoot ? el.parentNode.host : null);
  /** @param {Element | null} el @param {string[]} parts @param {number} i @returns {boolean} */
  const matches = (el, parts, i) => {
    if (!el || !(parts[i] === ':scope' ? el === scope : el.matches(parts[i]))) return false;
    if (i === 0) return true;
    const combinator = parts[i - 1];
    /** @param {Element} e */
    const step = (e) => (combinator === '+' || combinator === '~' ? e.previousElementSibling : outer(e));
    for (let next = step(el); next; next = combinator === '>' || combinator === '+' ? null : step(next)) {
      if (matches(next, parts, i - 2)) return true;
    }
    return false;
  };
  for (const alternative of splitCSS(css.trim(), /^\s*,\s*$/).filter((_, i) => i % 2 === 0)) {
    const parts = splitCSS(alternative, /^[\s>+~]+$/);
    if (parts.length === 1) continue;
    for (const s of unreached) {
      for (const el of s.querySelectorAll(parts[parts.length - 1])) if (matches(el, parts, parts.length - 1)) found.push(el);
    }
  }
  return found;
}

/** @param {Document | Element} scope @param {string} path */
function byXPath(scope, path) {
  const result = document.evaluate(scope instanceof Element && path.startsWith('/') ? `.${path}` : path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter((node) => node instanceof Element);
}

/** @param {Document | Element} scope @param {TextSpec} spec */
function byLabel(scope, spec) {
  const matches = textMatcher(spec);
  const cache = new Map();
  /** @param {HTMLLabelElement} label */
  const ownText = (label) => [...label.childNodes].map((n) => (n === label.control ? '' : n.textContent)).join('');
  const labelled = new Set(deepQuery(document, 'label').flatMap((label) =>
    (label instanceof HTMLLabelElement && (matches(selectorText(label, cache)) || matches(ownText(label))) && label.control) || []));
  return deepQuery(scope, 'input,select,textarea,button,meter,output,progress,[aria-label],[aria-labelledby]').filter((el) =>
    labelled.has(/** @type {HTMLElement} */ (el)) || matches(el.ariaLabel) || referenced(el, 'aria-labelledby').some((source) => matches(selectorText(source, cache))));
}

/** @param {Document | Element} scope @param {Step} step @returns {Element[]} */
export function runStep(scope, step) {
  const text = step.text ?? { value: step.value ?? '', exact: true };
  /** @param {string} attribute */
  const byAttribute = (attribute) => {
    const matches = textMatcher(text);
    return deepQuery(scope, `[${CSS.escape(attribute)}]`).filter((el) => matches(el.getAttribute(attribute)));
  };
  switch (step.kind) {
    case 'css': return byCSS(scope, step.value ?? '');
    case 'xpath': return byXPath(scope, step.value ?? '');
    case 'text': return byText(scope, text);
    case 'label': return byLabel(scope, text);
    case 'testid': return byAttribute(TEST_ID);
    case 'filter': return scope instanceof Element && passes(scope, step) ? [scope] : [];
    default: return byAttribute(step.kind);
  }
}

/** @param {Element} el @param {Step} step */
function passes(el, { hasText, hasNotText, visible }) {
  const text = hasText || hasNotText ? selectorText(el, new Map()) : '';
  return (!hasText || textMatcher(hasText)(text)) && !(hasNotText && textMatcher(hasNotText)(text)) && (visible === undefined || visible === isRendered(el));
}

/** The elements once each, in document order, with a shadow root's content right after its host. @param {Element[]} elements */
function inOrder(elements) {
  /** @param {Element} el @returns {Element[]} */
  const hosts = (el) => {
    const root = el.getRootNode();
    return root instanceof ShadowRoot ? [...hosts(root.host), el] : [el];
  };
  return [...new Set(elements)].map(hosts).sort((a, b) => {
    const i = a.findIndex((el, level) => el !== b[level]);
    if (!a[i] || !b[i]) return a.length - b.length;
    return b[i].compareDocumentPosition(a[i]) & Node.DOCUMENT_POSITION_PRECEDING ? -1 : 1;
  }).map((path) => path[path.length - 1]);
}

/** @param {Step} step @param {number[] | null} scopes null for the document */
api.query = (step, scopes) => inOrder((scopes?.map(elementOf) ?? [document]).flatMap((scope) => runStep(scope, step))).map(idOf);

/** @param {number[]} ids */
api.union = (ids) => inOrder([...new Set(ids)].map(elementOf)).map(idOf);

/** The candidates that are inside one of the scopes. @param {number[]} candidates @param {number[]} scopes */
api.within = (candidates, scopes) => {
  const outer = new Set(scopes.map(nodeOf));
  return candidates.filter((id) => {
    const node = nodeOf(id);
    return node && nearest(flatParent(node), (el) => outer.has(el));
  });
};

/**
 * The candidates that lie in a relation to one of the anchors, nearest first.
 * @param {number[]} candidates @param {number[]} anchors @param {string} relation @param {number} most pixels; -1 for no limit
 */
api.beside = (candidates, anchors, relation, most) => {
  /** @param {number[]} ids */
  const measure = (ids) => ids.filter((id) => isRendered(elementOf(id))).map((id) => ({ id, box: elementOf(id).getBoundingClientRect() }));
  const others = measure(anchors);
  /** @param {DOMRect} a @param {DOMRect} b */
  const distance = (a, b) => {
    /** @type {Record<string, number>} */
    const gaps = { 'right-of': a.left - b.right, 'left-of': b.left - a.right, below: a.top - b.bottom, above: b.top - a.bottom };
    const apart = Math.max(gaps['right-of'], gaps['left-of'], 0) + Math.max(gaps.below, gaps.above, 0);
    const gap = gaps[relation] ?? apart;
    // Of two that are as near, the one that is level comes first.
    return gap < 0 || (most >= 0 && gap > most) ? Infinity : apart + Math.abs(a.top + a.bottom - b.top - b.bottom) / 1000;
  };
  return measure(candidates)
    .map(({ id, box }) => ({ id, apart: others.reduce((least, other) => (other.id === id ? least : Math.min(least, distance(box, other.box))), Infinity) }))
    .filter(({ apart }) => apart < Infinity).sort((a, b) => a.apart - b.apart).map(({ id }) => id);
};

/** Whether an id was written by hand, and so will be there on the next visit. @param {string} id */
const durableID = (id) => /^[a-z][\w-]*$/i.test(id) && !/\d{4}|[0-9a-f]{8}|^(mui|radix|react|ember|headlessui|el-id|_r_)/i.test(id);

/** @param {Element} el */
export function cssPath(el) {
  let path = '';
  for (let at = /** @type {Element | null} */ (el); at;) {
    const id = at.getAttribute('id') ?? '';
    const { localName, parentNode } = at;
    const alike = [...(parentNode?.children ?? [])].filter((c) => c.localName === localName);
    const named = durableID(id) && /** @type {ParentNode} */ (at.getRootNode()).querySelectorAll(`#${id}`).length === 1;
    path = (named ? `#${id}` : CSS.escape(localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(at) + 1})` : '')) + (path && ` > ${path}`);
    if (named && at.getRootNode() === document || at === document.body) break;
    at = parentNode instanceof ShadowRoot ? parentNode.host : at.parentElement;
  }
  return path;
}

/**
 * The best steps that match this element and no other, if there are any.
 * @param {number} id @param {boolean} testIDOnly @returns {Step[]}
 */
api.locate = (id, testIDOnly) => {
  const el = elementOf(id);
  /** @param {string} kind @param {string | null | undefined} value @returns {Step[]} */
  const exactly = (kind, value) => (value && value.length <= 80 ? [{ kind, text: { value, exact: true } }] : []);
  const steps = exactly('testid', el.getAttribute(TEST_ID));
  if (!testIDOnly) {
    const own = el.getAttribute('id') ?? '';
    const path = cssPath(el), siblings = [...(el.parentNode?.children ?? [])];
    steps.push(
      ...exactly('label', squash(/** @type {HTMLInputElement} */ (el).labels?.[0]?.textContent ?? el.ariaLabel)),
      ...exactly('placeholder', el.getAttribute('placeholder')),
      ...(durableID(own) ? [{ kind: 'css', value: `#${own}` }] : []),
      ...(el.matches('input,textarea,select,[contenteditable]') ? [] : exactly('text', squash(el.textContent))),
      { kind: 'css', value: path },
      // A path alone cannot tell a host's own children from its shadow root's.
      { kind: 'css', value: `${path}:nth-child(${siblings.indexOf(el) + 1}):nth-last-child(${siblings.length - siblings.indexOf(el)})` });
  }
  const step = steps.find((step) => {
    const found = new Set(runStep(document, step));
    return found.size === 1 && found.has(el);
  });
  return step ? [step] : [];
};

/** Names an element that has no line in the snapshot. @param {number} id */
api.describe = (id) => {
  const el = elementOf(id);
  const own = el.getAttribute('id');
  const text = el.matches('input,textarea') ? '' : squash(isRendered(el) ? shownText(el) : el.textContent);
  return { tag: el.localName + (own ? `#${own}` : el.classList.length ? `.${el.classList[0]}` : ''), text: text.slice(0, 200), hidden: !isRendered(el) };
};

/** The fields that have been seen to take a password, and their names: a "show" button changes the type, or the element. */
const passwordFields = { elements: /** @type {WeakSet<Element>} */ (new WeakSet()), names: /** @type {Set<string>} */ (new Set()) };

/** @param {Element | null | undefined} el */
export function takesPassword(el) {
  if (!(el instanceof HTMLInputElement)) return false;
  if (el.type !== 'password') {
    return el.type === 'text' && (passwordFields.elements.has(el) || passwordFields.names.has(el.id || el.name) || el.autocomplete.endsWith('-password'));
  }
  passwordFields.elements.add(el);
  if (el.id || el.name) passwordFields.names.add(el.id || el.name);
  return true;
}

/** @param {Element[]} elements */
export const passwordsIn = (elements) => elements.flatMap((el) => (takesPassword(el) && /** @type {HTMLInputElement} */ (el).value) || []);

api.passwords = () => passwordsIn(deepQuery(document, 'input'));
