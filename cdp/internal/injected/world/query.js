// Evaluates the steps of a selector, as parsed by package selector.

import { accessibleDescription, accessibleName } from './arianames.js';
import { ARIA_STATES, isAriaHidden, mayHaveRole, roleOf } from './ariaroles.js';
import { deepQuery, encloses, members, shownText, squash } from './dom.js';
import { CSSSearch, hasVisibleBox } from './querycss.js';
import { asQuery, below, inOrder, treesOf } from './queryscope.js';
import { byAttribute, byLabel, byText, holdsText, textMatcher } from './querytext.js';
import { api, elementOf, idOf, nodeOf } from './registry.js';
import { isRendered } from './visibility.js';
/** @import { Compound } from './querycss.js' */
/** @import { Scope } from './queryscope.js' */
/** @import { TextSpec } from './querytext.js' */

/**
 * selector.Step in Go.
 * @typedef {{kind: string, value?: string, text?: TextSpec, description?: TextSpec, index?: number, states?: Record<string, string>,
 *   tree?: Compound[][], hasText?: TextSpec, hasNotText?: TextSpec, has?: Step[], hasNot?: Step[], visible?: boolean, inner?: Step[],
 *   nodes?: number[], reading?: string}} Step
 */

/** @param {Element} el @param {Step} step */
export function hasRoleAndName(el, { value, text, description, states }) {
  const includeHidden = states?.includeHidden === 'true';
  return roleOf(el) === value && (includeHidden || !isAriaHidden(el)) && (!text || textMatcher(text)(accessibleName(el, includeHidden))) &&
    (!description || textMatcher(description)(accessibleDescription(el, includeHidden)));
}

/** @param {Step} step */
const lentTo = (step) => (step.nodes ?? []).map(nodeOf).filter((node) => node instanceof Element).filter((el) => members(el).isConnected);

/** @param {Scope} scope @param {Step} step */
function byRole(scope, step) {
  const role = step.value ?? '', states = Object.entries(step.states ?? {}).filter(([name]) => name in ARIA_STATES);
  /** @param {Element} el */
  const inState = (el) => states.every(([name, value]) => `${ARIA_STATES[name](members(el), role)}` === value);
  // Where ARIA knows an element by this role and name, it has the last word on the states.
  const lent = lentTo(step).filter((el) => el !== scope && encloses(scope, el) && (inState(el) || !hasRoleAndName(el, step)));
  if (step.reading === 'snapshot') return lent;
  const found = below(scope, mayHaveRole(role)).filter((el) => inState(el) && hasRoleAndName(el, step));
  return lent.length ? inOrder([...found, ...lent]) : found;
}

/** @param {Scope} scope @param {Step} step */
function byCSS(scope, { value = '', tree = [[{ css: value }]] }) {
  const plain = scope === document && treesOf(document).length === 1 && tree.flat().every((compound) => !compound.pseudos);
  return plain ? below(scope, value) : new CSSSearch(scope, (steps, from) => runSteps(steps, [from])).all(tree);
}

/** @param {Scope} scope @param {string} path */
function byXPath(scope, path) {
  const result = document.evaluate(scope instanceof Element && path.startsWith('/') ? `.${path}` : path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter((node) => node instanceof Element);
}

/** @param {Element} el @param {Step} step @returns {boolean} */
function passes(el, { hasText, hasNotText, has, hasNot, visible }) {
  return (!hasText || holdsText(el, hasText)) && !(hasNotText && holdsText(el, hasNotText)) && (visible === undefined || visible === hasVisibleBox(el)) &&
    (!has || runSteps(has, [el]).length > 0) && !(hasNot && runSteps(hasNot, [el]).length > 0);
}

/** @param {Scope} scope @param {Step} step @returns {Element[]} */
export function runStep(scope, step) {
  const text = step.text ?? { value: step.value ?? '', exact: true };
  switch (step.kind) {
    case 'css': return byCSS(scope, step);
    case 'xpath': return byXPath(scope, step.value ?? '');
    case 'text': return byText(scope, text);
    case 'role': return byRole(scope, step);
    case 'label': return byLabel(scope, text);
    case 'testid': return byAttribute(scope, TEST_ID, text);
    case 'filter': return scope instanceof Element && passes(scope, step) ? [scope] : [];
    case 'chain': return runSteps(step.inner ?? [], [scope]);
    case 'ref': return lentTo(step);
    default: return byAttribute(scope, step.kind, text);
  }
}

/** @param {Step[]} steps @param {Scope[]} start @returns {Element[]} */
export function runSteps(steps, start) {
  let found = /** @type {Element[]} */ (start);
  for (const step of steps) {
    if (step.kind === 'nth') {
      found = [found.at(step.index ?? 0) ?? []].flat();
    } else if (step.kind === 'or') {
      found = inOrder([...found, ...runSteps(step.inner ?? [], start)]);
    } else if (step.kind === 'and') {
      const first = new Set(found);
      found = runSteps(step.inner ?? [], start).filter((el) => first.has(el));
    } else {
      found = found.length === 1 ? runStep(found[0], step) : [...new Set(found.flatMap((scope) => runStep(scope, step)))];
    }
  }
  return found;
}

/**
 * Marks the steps and texts with a reading, and throws for bad CSS or a bad pattern even where no element would reach it.
 * @param {any} part @param {string} reading
 */
function prepare(part, reading) {
  if (part.css) document.createDocumentFragment().querySelector(part.css);
  if (part.kind === 'text' && reading === 'forgiving') part.text.own = false;
  if (part.kind) part.reading = reading;
  else if (typeof part.value === 'string') textMatcher(Object.assign(part, { forgiving: reading === 'forgiving' }));
  for (const inner of Object.values(part)) if (inner && typeof inner === 'object') prepare(inner, reading);
}

/** @param {Step[]} steps @param {number[] | null} scopes null for the document @param {string} reading Reading in Go */
api.query = (steps, scopes, reading) => asQuery(() => {
  prepare(steps, reading);
  return runSteps(steps, scopes?.map(elementOf) ?? [document]).map(idOf);
});

/** @param {number[]} ids */
api.union = (ids) => inOrder(ids.map(elementOf)).map(idOf);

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
