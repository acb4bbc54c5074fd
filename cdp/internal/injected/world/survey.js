// Finds the elements that the style sheets may have restyled since the last
// scan. A mutation shows most. For the rules that depend on more, such as hover
// and siblings, what they match now is compared with what they matched then.
//
// A rule is watched only if it sets a property that the scan reads, or a variable
// behind one, and the page has its tags and classes. All of a document or shadow
// root is read if its rules have changed, or if it has @scope, a sheet that cannot
// be had, or too many watched rules. The text of another origin's sheet comes from
// the network log. The hook reports edited rules, which leave no mutation record,
// and a sheet whose cssRules the page has taken is compared at every scan.

import { members, shadowOf } from './dom.js';
import { UNREADABLE, foreign, summariesOf, usedVariables } from './rules.js';
import { lastScan, queryIn } from './scan.js';
import { POINTED, keyOf } from './selectors.js';
import { PLAIN_TAGS } from './styles.js';
import { MAX_RESTYLED, allAnimations, changes, watchedShadows } from './watch.js';
/** @import { Rule, Summary } from './rules.js' */

/** Below this many elements, reading every style costs less than reading the sheets. */
export const SURVEY_FROM = 1000;
/** Each selector is tried on every element, so many cost as much as a full walk. */
const MAX_SELECTORS = 250;
const STRIPES = /:nth-(child|of-type)\(2n( ?\+ ?1)?\)/;

export const pageSize = () => lastScan.elements || document.getElementsByTagName('*').length;

/**
 * What the document's style sheets can do. A null stands for "anything".
 * @typedef {object} Survey
 * @property {Set<string> | null} sets the tracked properties that some rule sets
 * @property {((el: Element) => boolean) | null} mayGenerate false when it has no generated text
 * @property {((el: Element, tag: string) => boolean) | null} mayMatch false when no rule sets a tracked property on it
 * @property {Set<Element>} animated
 * @property {Set<Element> | null} unsure those to look at again, beside the subtrees of changes.restyled
 * @property {(Document | ShadowRoot)[]} scopes
 */

/** The keys of all the elements that the page has had. Most rules need one that is not among them. */
const pageKeys = { keys: /** @type {Set<string>} */ (new Set()), spellings: /** @type {Set<unknown>} */ (new Set()) };

/** @param {Element} element @param {typeof pageKeys} into */
function learnKeys(element, { keys, spellings }) {
  const el = members(element);
  const { localName } = el, classes = el.getAttribute('class');
  if (!spellings.has(localName)) keys.add(keyOf(localName));
  spellings.add(localName);
  if (!classes || spellings.has(` ${classes}`)) return;
  spellings.add(` ${classes}`);
  for (const name of el.classList) keys.add(keyOf(`.${name}`));
}

/** @param {Element | Document | ShadowRoot} root */
function learnKeysBelow(root) {
  const all = members(root).querySelectorAll('*');
  for (let i = 0; i < all.length; i++) learnKeys(all[i], pageKeys);
}

function learnChangedKeys() {
  for (const el of changes.restyled) learnKeys(el, pageKeys);
  for (const holder of changes.dirty.keys()) {
    for (const parent of [members(holder), shadowOf(holder)]) {
      for (let child = parent?.firstElementChild; child; child = members(child).nextElementSibling) {
        if (!changes.inserted.has(child)) continue;
        learnKeys(child, pageKeys);
        learnKeysBelow(child);
      }
    }
  }
}

/** @param {Rule} rule */
const definesUsed = ({ defines }) => defines.some((name) => usedVariables.has(name) || usedVariables.has('*'));

/**
 * The rules of a sheet that can match on this page.
 * @typedef {object} LiveRules
 * @property {number} known how many keys and variables were known
 * @property {Rule[]} watched the dynamic ones
 * @property {Set<string>} keys those of the subjects on which a tracked property is set
 * @property {string[]} keyless the subjects that no key narrows down
 * @property {string[]} generating
 */
/** @type {WeakMap<Summary, LiveRules>} */
const liveRules = new WeakMap();

/** @param {Summary} summary */
function liveRulesOf(summary) {
  const known = pageKeys.keys.size + usedVariables.size;
  const cached = liveRules.get(summary);
  if (cached?.known === known) return cached;
  /** @type {LiveRules} */
  const live = { known, watched: [], keys: new Set(), keyless: [], generating: [] };
  for (const rule of summary.rules ?? []) {
    if (!rule.needs.every((key) => pageKeys.keys.has(key))) continue;
    // Stripes say nothing, and one new row would restyle all that follow it.
    const stripes = !rule.shapes && STRIPES.test(rule.text) && !rule.defines.some((name) => !/color|bg|background/.test(name));
    if (!stripes && (rule.dynamic || rule.contained) && (rule.tracked || definesUsed(rule))) live.watched.push(rule);
    if (!rule.tracked || rule.crosses) continue;
    if (rule.generates) live.generating.push(rule.subject);
    // A rule for every span would rule out most of a page, so it is matched exactly.
    if (rule.key && !PLAIN_TAGS.has(rule.key)) live.keys.add(rule.key);
    else live.keyless.push(rule.subject);
  }
  liveRules.set(summary, live);
  return live;
}

/** @param {Document | ShadowRoot} root */
function pointedKeys(root) {
  const found = { keys: new Set(), spellings: new Set() };
  for (const el of root.querySelectorAll(POINTED)) learnKeys(el, found);
  return found.keys.add('*');
}

/** The elements that a rule styles, or else those around them. @param {Rule} rule @param {Document | ShadowRoot} root @returns {Element[]} */
function matchesOf({ crosses, subject, argument }, root) {
  if (crosses === 'host') return root instanceof ShadowRoot && (!argument || root.host.matches(argument)) ? [root.host] : [];
  const found = [...root.querySelectorAll(subject)];
  if (crosses !== 'slotted') return found;
  return found.flatMap((el) => (el instanceof HTMLSlotElement ? el.assignedElements({ flatten: true }) : [])).filter((el) => members(el).matches(argument));
}

/** @param {unknown[]} a @param {unknown[]} b */
const sameItems = (a, b) => a.length === b.length && a.every((item, i) => item === b[i]);

/**
 * @typedef {object} ScopeState
 * @property {unknown[]} signature differs when all of the scope is in doubt
 * @property {Map<string, Element[]>} matches by selector
 * @property {Element[]} unsure those whose style can change though the same rules match
 * @property {Element[]} unsureBelow the same, with all that is in them
 */
/** @type {WeakMap<Document | ShadowRoot, ScopeState>} */
let scopeStates = new WeakMap();

/**
 * @param {Document | ShadowRoot} root @param {Summary[]} summaries @param {(summary: Summary) => string} mediaState
 * @param {boolean} pointedAt the pointer or the focus is in it @returns {ScopeState}
 */
function readScope(root, summaries, mediaState, pointedAt) {
  /** @type {ScopeState} */
  const state = { signature: [], matches: new Map(), unsure: [], unsureBelow: [] };
  for (const summary of summaries) state.signature.push(summary.signature, mediaState(summary));
  for (const el of queryIn(root, 'slot,[popover],[style*="var("]')) {
    if (el instanceof HTMLSlotElement) state.signature = state.signature.concat(el, el.assignedNodes());
    else (/--[^;:]*:[^;]*var\(/.test(members(el).getAttribute('style') ?? '') ? state.unsureBelow : state.unsure).push(el);
  }
  /** @type {Set<string> | undefined} */
  let pointed;
  const watched = summaries.flatMap((summary) => liveRulesOf(summary).watched)
    .filter((rule) => rule.pointed.every((key) => pointedAt && (pointed ??= pointedKeys(root)).has(key)));
  let understood = watched.length <= MAX_SELECTORS && !summaries.includes(UNREADABLE);
  try {
    for (const rule of understood ? watched : []) {
      const found = state.matches.get(rule.text) ?? matchesOf(rule, root);
      state.matches.set(rule.text, found);
      const vague = rule.crosses === 'part' || (rule.crosses === 'host' && !rule.argument);
      if (vague || (rule.contained && definesUsed(rule))) state.unsureBelow = state.unsureBelow.concat(found);
      else if (rule.contained) state.unsure = state.unsure.concat(found);
    }
  } catch {
    understood = false; // a selector that needs its sheet's namespaces
  }
  if (!understood) state.signature.push(NaN); // which equals nothing, now or next time
  return state;
}

/** Notes what differs between two states of a scope. @param {ScopeState} was @param {ScopeState} now @param {Set<Element>} unsure */
function compareScope(was, now, unsure) {
  for (const state of [was, now]) {
    for (const el of state.unsure) unsure.add(el);
    for (const el of state.unsureBelow) changes.restyled.add(el);
  }
  for (const [selector, before] of was.matches) if (!now.matches.has(selector)) for (const el of before) changes.restyled.add(el);
  for (const [selector, after] of now.matches) {
    const before = was.matches.get(selector) ?? [];
    if (sameItems(before, after)) continue;
    const left = new Set(before);
    for (const el of [...after.filter((one) => !left.delete(one)), ...left]) changes.restyled.add(el);
  }
}

/** The document, and the shadow roots in it that are known. */
export const liveScopes = () => [document, ...[...watchedShadows].flatMap((ref) => ref.deref() ?? []).filter((root) => root.isConnected)];

/** @type {Set<Element>} */
let lastAnimated = new Set();

/** Adds to changes.restyled what the sheets have restyled. @returns {Survey} */
export function surveySheets() {
  const scopes = liveScopes();
  /** @type {Survey} */
  const survey = { sets: null, mayGenerate: null, mayMatch: null, animated: new Set(), unsure: null, scopes };
  const small = pageSize() < SURVEY_FROM;
  const previous = small || changes.overflow || changes.restyled.size > MAX_RESTYLED ? new WeakMap() : scopeStates;
  scopeStates = new WeakMap();
  if (small) return survey;

  learnChangedKeys();
  const sheets = scopes.map((root) => {
    if (!previous.has(root)) learnKeysBelow(root);
    return summariesOf(root);
  });
  if (!foreign.wanted.size) foreign.texts.clear(); // the same address may serve another sheet next time
  if (sheets.some((summaries) => summaries.includes(UNREADABLE))) usedVariables.add('*');

  /** @type {Map<Summary, string>} */
  const media = new Map();
  /** @param {Summary} summary */
  const mediaState = (summary) => {
    const state = media.get(summary) ?? summary.media.map((query) => +query.matches).join('');
    media.set(summary, state);
    return state;
  };
  const unsure = new Set();
  survey.unsure = unsure;
  scopes.forEach((root, i) => {
    const was = previous.get(root), now = readScope(root, sheets[i], mediaState, !(root instanceof ShadowRoot) || root.host.matches(POINTED));
    scopeStates.set(root, now);
    if (was && sameItems(was.signature, now.signature)) compareScope(was, now, unsure);
    else if (root instanceof ShadowRoot) changes.restyled.add(root.host);
    else survey.unsure = null;
  });

  for (const { effect } of allAnimations()) if (effect instanceof KeyframeEffect && effect.target) survey.animated.add(effect.target);
  for (const el of [...lastAnimated, ...survey.animated]) (usedVariables.size ? changes.restyled : unsure).add(el);
  lastAnimated = survey.animated;
  return sheets[0].includes(UNREADABLE) ? survey : Object.assign(survey, reachOf(sheets[0]));
}

/** A test for matching any of the selectors, or null if that would be slow or fail. @param {string[]} selectors */
function matcherOf(selectors) {
  const distinct = [...new Set(selectors)], css = distinct.join();
  try {
    document.createElement('div').matches(css);
  } catch {
    return null;
  }
  return distinct.length > MAX_SELECTORS ? null : (/** @type {Element} */ el) => members(el).matches(css);
}

/** Which styles are worth reading, and where. @param {Summary[]} summaries the document's */
function reachOf(summaries) {
  const live = summaries.map(liveRulesOf);
  const sets = new Set(summaries.flatMap((summary) => [...summary.sets]));
  const keyless = matcherOf(['[style]', '[bgcolor]', '[hidden]', '[inert]', '[popover]', ...live.flatMap((rules) => rules.keyless)]);
  /** @type {Map<string, boolean>} */
  const byClasses = new Map();
  /** @param {string} key */
  const styled = (key) => live.some((rules) => rules.keys.has(key));
  /** @param {Element} el @param {string} tag */
  const keyed = (el, tag) => {
    const { className } = el;
    if (typeof className !== 'string' || styled(tag)) return true;
    const match = byClasses.get(className) ?? [...el.classList].some((name) => styled(keyOf(`.${name}`)));
    byClasses.set(className, match);
    return match;
  };
  return {
    sets: sets.has('all') ? null : sets,
    mayGenerate: matcherOf(['q', ...live.flatMap((rules) => rules.generating)]),
    mayMatch: keyless && ((/** @type {Element} */ el, /** @type {string} */ tag) => keyed(el, tag) || keyless(el)),
  };
}
