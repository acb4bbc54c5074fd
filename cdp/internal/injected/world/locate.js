// Finds the most durable steps that match one element and no other.

import { accessibleName } from './arianames.js';
import { isAriaHidden, isPresentational, mayHaveRole, roleOf, wordSet } from './ariaroles.js';
import { members, squash } from './dom.js';
import { hasRoleAndName, runStep, runSteps } from './query.js';
import { asQuery, below, outerOf } from './queryscope.js';
import { holdsText, labelsOf, selectorText, wordFinder } from './querytext.js';
import { api, elementOf } from './registry.js';
/** @import { Step } from './query.js' */
/** @import { Scope } from './queryscope.js' */

const LONGEST_NAME = 100;
/** From this many elements of a role, only those whose markup could give the name are asked for theirs. */
const MANY_OF_A_ROLE = 200;
/** Markup whose name may have words that are not in it. */
const BORROWS_WORDS = /aria-labelledby|aria-owns|.<(input|select|textarea|slot|\w+-)/s;
/** The parts of a page by which people tell twins apart. */
const REGIONS = wordSet('dialog alertdialog form search navigation banner contentinfo complementary main region group tabpanel toolbar menu table');

/** Whether an id was written by hand, and so will be there on the next visit. @param {string} id */
const durableID = (id) => /^[a-z][\w-]*$/i.test(id) && !/\d{4}|[0-9a-f]{8}|^(mui|radix|react|ember|headlessui|el-id|_r_)/i.test(id);

/** Whether a class was written by hand, and says what the element is and not its state. @param {string} name */
const durableClass = (name) => /^[a-z][a-z_-]*$/i.test(name) && !/^(css|sc|jsx|svelte|is|has|ng)-|active|selected|hover|focus|open|odd|even|first|last/i.test(name);

/** @param {Element | null} el */
const classesOf = (el) => [...el ? members(el).classList : []].filter(durableClass).slice(0, 4).map((name) => `.${name}`);

/** @param {Element} el */
const tagOf = (el) => CSS.escape(members(el).localName);

/** @param {Element[]} found @param {Element} el */
const isOnly = (found, el) => found.length === 1 && found[0] === el;

/** Compounds, each the child of the one before. @param {string[]} parts @returns {Step} */
const cssStep = (...parts) => ({ kind: 'css', value: parts.join(' > '), tree: [parts.map((css) => ({ combinator: '>', css }))] });

/** @param {string} kind @param {string | null | undefined} value @returns {Step[]} */
const exactly = (kind, value) => (value && value.length <= 80 ? [{ kind, text: { value, exact: true } }] : []);

/** @param {Element} el */
const testIDStep = (el) => exactly('testid', members(el).getAttribute(TEST_ID));

/** @param {Element} el */
const textStep = (el) => (members(el).matches('input,textarea,select,[contenteditable]') ? [] : exactly('text', squash(selectorText(el))));

/** @param {Step[]} steps @param {Element} el @param {Scope} scope */
const firstOnly = (steps, el, scope = document) => steps.find((step) => isOnly(runStep(scope, step), el));

/** How many siblings with a tag lie on one side. @param {Element} el @param {'previous' | 'next'} side @param {string} tag */
function countSiblings(el, side, tag) {
  let count = 0;
  for (let at = /** @type {Element | null} */ (el); (at = at && members(at)[`${side}ElementSibling`]);) count += +(members(at).localName === tag);
  return count;
}

/** @param {Element} el */
function pathTo(el, counted = true) {
  const parts = [];
  for (let at = /** @type {Element | null} */ (el); at; at = outerOf(at)) {
    const own = members(at), id = own.getAttribute('id') ?? '', root = /** @type {ParentNode} */ (own.getRootNode());
    const named = durableID(id) && root.querySelectorAll(`#${id}`).length === 1;
    const before = counted && !named ? countSiblings(at, 'previous', own.localName) : 0;
    parts.unshift(named ? `#${id}` : tagOf(at) + (before || counted && countSiblings(at, 'next', own.localName) ? `:nth-of-type(${before + 1})` : ''));
    if (named && root === document || at === document.body) break;
  }
  return parts;
}

/** A quick test that every element with the name passes, unless a style sheet gives it. @param {string} name */
function markupTest(name) {
  const hasWords = wordFinder({ value: name });
  return (/** @type {Element} */ element) => {
    const el = members(element);
    if (hasWords(selectorText(element)) || labelsOf(element).length) return true;
    const markup = el.outerHTML;
    return hasWords(markup) || BORROWS_WORDS.test(markup);
  };
}

/** The step that finds el alone in a scope by its role and name. @param {Element} el @param {Scope} scope @returns {Step | undefined} */
function roleStep(el, scope, { mayBeUnnamed = false, exactOnly = false } = {}) {
  const role = roleOf(el);
  if (!role || role === 'generic' || isPresentational(role) || isAriaHidden(el)) return undefined;
  const name = accessibleName(el);
  // An icon font's letters mean nothing to a reader.
  const legible = name.split(/\p{Co}/u).map(squash).reduce((a, b) => (b.length > a.length ? b : a));
  if (name.length > LONGEST_NAME || !legible && !mayBeUnnamed) return undefined;
  const others = below(scope, mayHaveRole(role));
  const mayBeTwin = others.length > MANY_OF_A_ROLE && legible ? markupTest(legible) : undefined;
  const quick = mayBeTwin?.(el) ? mayBeTwin : () => true;
  const texts = !legible ? [undefined] : [...(exactOnly ? [] : [{ value: legible }]), { value: name, exact: true }];
  return texts.map((text) => ({ kind: 'role', value: role, text }))
    .find((step) => !others.some((other) => other !== el && quick(other) && hasRoleAndName(other, step)));
}

/** @param {Element} el @param {(ancestor: Element) => boolean} test */
function enclosing(el, test) {
  let at = outerOf(el);
  while (at && !test(at)) at = outerOf(at);
  return at;
}

/** @param {Element} el @param {{role: string, lead: string} | null} hint the row that the snapshot shows el in @returns {Step[] | undefined} */
function stepsByRow(el, hint) {
  const row = hint && enclosing(el, (ancestor) => roleOf(ancestor) === hint.role);
  const inner = row && roleStep(el, row, { mayBeUnnamed: true });
  if (!inner) return undefined;
  const step = { kind: 'role', value: hint.role }, hasText = { value: hint.lead };
  const rows = below(document, mayHaveRole(hint.role)).filter((other) => holdsText(other, hasText) && hasRoleAndName(other, step));
  return isOnly(rows, row) ? [step, { kind: 'filter', hasText }, inner] : undefined;
}

/** @param {Element} el @returns {Step[] | undefined} */
function stepsByRegion(el) {
  for (let region = /** @type {Element | null} */ (el); (region = region && enclosing(region, (ancestor) => REGIONS.has(roleOf(ancestor))));) {
    const inner = roleStep(el, region, { exactOnly: true });
    if (!inner) break;
    const outer = roleStep(region, document, { exactOnly: true, mayBeUnnamed: !/^(region|group|table)$/.test(roleOf(region)) });
    if (outer) return [outer, inner];
  }
  return undefined;
}

/** @param {Element} el @returns {Step | undefined} */
function stepByWords(el) {
  const own = members(el), id = own.getAttribute('id') ?? '', [label] = labelsOf(el);
  return firstOnly([
    ...exactly('label', squash(own.getAttribute('aria-label')) || label && squash(selectorText(label))),
    ...exactly('placeholder', own.getAttribute('placeholder')),
    ...(durableID(id) ? [cssStep(`#${id}`)] : []),
    ...textStep(el),
  ], el);
}

/** @param {Element} el @returns {Step[]} */
function stepsByPath(el) {
  const path = pathTo(el), step = cssStep(...path), found = runStep(document, step);
  if (isOnly(found, el)) return [step];
  // A path alone cannot tell a host's own children from its shadow root's.
  return found.includes(el) ? [step, { kind: 'nth', index: found.indexOf(el) }] : [];
}

/** @param {Step | undefined} step */
const alone = (step) => step && [step];

/** See Locator in Go. @param {Element} el @param {{role: string, lead: string} | null} row @returns {{steps: Step[], path?: boolean}} */
export const locatorOf = (el, row) => asQuery(() => {
  const steps = alone(firstOnly(testIDStep(el), el) ?? roleStep(el, document)) ?? stepsByRow(el, row) ?? alone(stepByWords(el)) ?? stepsByRegion(el);
  return steps ? { steps } : { steps: stepsByPath(el), path: true };
});

/** @param {number} id @param {{role: string, lead: string} | null} row */
api.locate = (id, row) => locatorOf(elementOf(id), row);

/** Selectors for an element and its like that count no positions, the most telling first. @param {Element} el */
function kindsOf(el) {
  const testID = members(el).getAttribute(TEST_ID);
  return [
    ...(testID ? [cssStep(`[${TEST_ID}="${CSS.escape(testID)}"]`)] : []), ...classesOf(el).map((name) => cssStep(name)),
    ...classesOf(members(el).parentElement).map((name) => cssStep(name, tagOf(el))), cssStep(...pathTo(el, false)),
  ];
}

/** @param {Element} el @param {Element} group @returns {Step[] | undefined} */
function stepsWithin(el, group) {
  if (el === group) return [];
  if (enclosing(el, (ancestor) => ancestor === group) === null) return undefined;
  const plain = [...testIDStep(el), ...textStep(el), ...[...classesOf(el), tagOf(el)].map((css) => cssStep(css))];
  return alone(roleStep(el, group, { mayBeUnnamed: true }) ?? firstOnly(plain, el, group));
}

/** @param {Element} el @param {Element} group a card or row around it @param {string[]} texts that the group shows @returns {Step[]} */
export const stepsInGroup = (el, group, texts) => asQuery(() => {
  const within = stepsWithin(el, group);
  const kinds = within ? kindsOf(group).map((step) => ({ step, like: runStep(document, step) })) : [];
  for (const value of texts) {
    const loose = { kind: 'filter', hasText: { value } }, exact = { kind: 'filter', has: exactly('text', value) };
    for (const filters of exact.has.length ? [[loose], [loose, exact]] : [[loose]]) {
      const kind = kinds.find(({ like }) => isOnly(runSteps(filters, like), group));
      if (kind) return [kind.step, filters[filters.length - 1], ...within ?? []];
    }
  }
  return [];
});

/** @param {number} id @param {number} groupID @param {string[]} texts */
api.locateInGroup = (id, groupID, texts) => stepsInGroup(elementOf(id), elementOf(groupID), texts);
