// Reads a style sheet into a summary of what it can do to a scan. Summaries
// are kept, because a real application's sheets take longer to read than a step.

import { api } from './registry.js';
import { LATE } from './scan.js';
import { parseSelectors, unnest } from './selectors.js';
import { SURVEY_FROM, pageSize } from './survey.js';
/** @import { Selector } from './selectors.js' */

/** The properties that a scan reads, and those that can change them. */
const TRACKED = /(?:^|; )(display|float|content|visibility|text-transform|interactivity|content-visibility|cursor|position|opacity|overflow|all|color|-webkit-text-fill|fill|background|font|text-decoration|text-indent|transform|scale|clip)(?:-x|-y|-block|-inline|-color|-image|-size|-line|-path)?: ([^;]*)/g;
const DEFINITION = /(?:^|; )(--[^\s:]+):([^;]*)/g;

/**
 * @typedef {object} Declarations
 * @property {boolean} tracked they set a tracked property
 * @property {boolean} shapes one that is more than a colour
 * @property {boolean} generates they may generate text or a box
 * @property {string[]} defines the custom properties that they set
 * @property {boolean} contained they apply by a container query
 *
 * @typedef {Selector & Declarations} Rule one selector of a rule
 *
 * @typedef {object} Summary
 * @property {Rule[] | null} rules null if they cannot be understood
 * @property {Set<string>} sets the tracked properties that they set
 * @property {MediaQueryList[]} media
 * @property {string} signature differs whenever the rules do
 */

/** @type {Summary} */
export const UNREADABLE = { rules: null, sets: new Set(), media: [], signature: '?' };

/** The custom properties on which a tracked property depends, in any sheet so far. @type {Set<string>} */
export const usedVariables = new Set();
/** The custom properties that each one is defined from. @type {Map<string, Set<string>>} */
const variableSources = new Map();

/** @param {string} value */
const variablesIn = (value) => (value.includes('var(') ? [...value.matchAll(/var\(\s*(--[^\s,)]+)/g)].map((match) => match[1]) : []);

/** @param {string} name */
function useVariable(name) {
  if (usedVariables.has(name)) return;
  usedVariables.add(name);
  variableSources.get(name)?.forEach(useVariable);
}

/** @param {string} text @param {Set<string>} sets gains the tracked properties */
function readDeclarations(text, sets) {
  const found = { tracked: false, shapes: false, generates: false, defines: /** @type {string[]} */ ([]) };
  for (const [, property, value] of text.matchAll(TRACKED)) {
    sets.add(property);
    variablesIn(value).forEach(useVariable);
    found.tracked = true;
    found.shapes ||= !/color|fill|background/.test(property);
    found.generates ||= property === 'content' && !/^(none|normal|"[\ue000-\uf8ff]+")$/.test(value);
  }
  for (const [, name, value] of text.includes('--') ? text.matchAll(DEFINITION) : []) {
    found.defines.push(name);
    for (const source of variablesIn(value)) {
      variableSources.set(name, (variableSources.get(name) ?? new Set()).add(source));
      if (usedVariables.has(name)) useVariable(source);
    }
  }
  return found;
}

/** @param {CSSRuleList} list @returns {Summary} */
function summarize(list) {
  /** @type {Rule[]} */
  const rules = [];
  const sets = new Set(), queries = new Set();
  let signature = '', understood = true;
  /** @param {CSSRuleList} group @param {string} outer the selector of the enclosing rule @param {string} conditions @param {boolean} contained */
  const read = (group, outer, conditions, contained) => {
    for (const rule of group) {
      const { style, selectorText, cssRules } = /** @type {CSSStyleRule} */ (rule);
      if (rule instanceof CSSPageRule) continue;
      if (rule.constructor.name === 'CSSScopeRule') understood = false; // its selectors are relative
      if (rule instanceof CSSMediaRule) queries.add(rule.conditionText);
      const selector = selectorText ? unnest(selectorText, outer) : outer;
      const text = style && selector ? style.cssText : '';
      const declarations = readDeclarations(text, sets);
      if (declarations.tracked || declarations.defines.length) {
        signature += conditions + selector + text;
        for (const one of parseSelectors(selector)) rules.push({ ...one, ...declarations, contained });
      }
      if (cssRules?.length) read(cssRules, selector, conditions + (Reflect.get(rule, 'conditionText') ?? ''), contained || rule instanceof CSSContainerRule);
    }
  };
  read(list, '', '', false);
  return understood ? { rules, sets, signature, media: [...queries].map((query) => matchMedia(query)) } : UNREADABLE;
}

/** Summaries by their sheet's text, which the instances of a component share. */
const sharedSummaries = { byText: /** @type {Map<string, Summary>} */ (new Map()), characters: 0 };
const MAX_SHARED_CHARACTERS = 4e6;

/** @param {string} text @param {() => CSSRuleList} rules */
function summaryOf(text, rules) {
  let summary = sharedSummaries.byText.get(text);
  if (summary) return summary;
  if (sharedSummaries.characters > MAX_SHARED_CHARACTERS) Object.assign(sharedSummaries, { byText: new Map(), characters: 0 });
  summary = summarize(rules());
  sharedSummaries.byText.set(text, summary);
  sharedSummaries.characters += text.length;
  return summary;
}

/**
 * How often the page has edited the sheets of each element, as the hook tells.
 * The document stands for the constructed ones. It is NaN, which equals no
 * count, once the page holds a rule and can edit it without a trace.
 * @type {WeakMap<EventTarget, number>}
 */
const sheetEdits = new WeakMap();
/** @param {EventTarget} owner */
const editsOf = (owner) => (LATE ? NaN : sheetEdits.get(owner) ?? 0);
performance.addEventListener(CHANNEL + '-rules', (event) => {
  const { relatedTarget, detail: held } = /** @type {MouseEvent} */ (event);
  const owner = relatedTarget ?? document;
  sheetEdits.set(owner, held ? NaN : editsOf(owner) + 1);
});

/** The sheets of other origins, which only the protocol can read. A null text is not to be had. */
export const foreign = { wanted: /** @type {Set<string>} */ (new Set()), texts: /** @type {Map<string, string | null>} */ (new Map()) };

const IMPORT = /\/\*[^]*?\*\/|@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)"']+))\s*\)?([^;]*);?/gi;

/**
 * A foreign sheet's text, followed by what it imports.
 * @param {string} url @param {string[]} importers @returns {string | null | undefined} undefined while a part is wanted
 */
function foreignText(url, importers) {
  if (url.startsWith('data:')) return null;
  const own = importers.includes(url) ? '' : foreign.texts.get(url);
  if (own === undefined) foreign.wanted.add(url);
  if (!own?.includes('@import')) return own;
  /** @type {(string | null | undefined)[]} */
  const parts = [];
  const rest = own.replace(IMPORT, (match, double, single, bare, conditions) => {
    if (match.startsWith('/*')) return match;
    const address = URL.parse(double ?? single ?? bare, url)?.href;
    parts.push(address ? foreignText(address, [...importers, url]) : '');
    return `@media ${conditions.replace(/\blayer(\([^)]*\))?|\bsupports\((?:[^()]|\([^)]*\))*\)/g, '')} {}`;
  });
  return parts.includes(undefined) ? undefined : parts.includes(null) ? null : [rest, ...parts].join('\n');
}

/** @typedef {{summary: Summary, imports: CSSImportRule[], edits?: number}} Reading without edits, it never changes */

/** @param {CSSStyleSheet} sheet @param {number} edits @returns {Reading | undefined} */
function readSheet(sheet, edits) {
  let rules;
  try {
    rules = [...sheet.cssRules];
  } catch {
    const text = foreignText(sheet.href ?? '', []);
    if (text === undefined) return undefined;
    return { imports: [], summary: text === null ? UNREADABLE : summaryOf(text, () => parseSheet(text).cssRules) };
  }
  const summary = summaryOf(rules.map((rule) => rule.cssText).join('\n'), () => sheet.cssRules);
  return { summary, edits, imports: rules.filter((rule) => rule instanceof CSSImportRule) };
}

/** @param {string} text */
function parseSheet(text) {
  const copy = new CSSStyleSheet();
  copy.replaceSync(text);
  return copy;
}

/** @type {WeakMap<CSSStyleSheet, Reading>} */
const readings = new WeakMap();

/** The summaries of the sheets that are in force. @param {Document | ShadowRoot} root */
export function summariesOf(root) {
  /** @type {Summary[]} */
  const found = [];
  /** @param {CSSStyleSheet | null} sheet @param {number} edits @param {string} query */
  const add = (sheet, edits, query) => {
    if (!sheet || sheet.disabled || (query && !matchMedia(query).matches)) return;
    let reading = readings.get(sheet);
    if (!reading || (reading.edits !== undefined && reading.edits !== edits)) reading = readSheet(sheet, edits);
    if (reading) readings.set(sheet, reading);
    for (const rule of reading?.imports ?? []) add(rule.styleSheet, edits, rule.media.mediaText);
    found.push(reading?.summary ?? UNREADABLE);
  };
  // These lists' iterators are slow, and a page may have thousands of roots.
  for (const list of [root.styleSheets, root.adoptedStyleSheets]) {
    for (let i = 0, { length } = list; i < length; i++) {
      const sheet = list[i];
      add(sheet, editsOf(sheet.ownerNode ?? document), sheet.media.mediaText);
    }
  }
  return found;
}

/** @param {Record<string, string | null>} texts by address @returns {string[]} the sheets that are still wanted */
api.learnSheets = (texts) => {
  for (const [url, text] of Object.entries(texts)) foreign.texts.set(url, text);
  if (pageSize() >= SURVEY_FROM) summariesOf(document);
  const wanted = [...foreign.wanted].filter((url) => !foreign.texts.has(url));
  foreign.wanted.clear();
  return wanted;
};
