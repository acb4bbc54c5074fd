// Reading computed style is most of a scan's cost, so it is read only where a
// style sheet, an inline style or the browser's own could have set it.

/** Elements on which the browser's own sheet sets none of the optional properties. */
const PLAIN_TAGS = new Set('div span p td th tr tbody thead li ul ol dl dt dd h1 h2 h3 h4 h5 h6 code pre em strong b i section'.split(' '));

/** The properties that a scan reads, and those that can change them. */
const TRACKED = /(?:^|; )(display|float|content|visibility|text-transform|interactivity|content-visibility|cursor|position|opacity|overflow|all)(?:-x|-y|-block|-inline)?: ([^;]*)/g;

const NO_TEXT = /^(none|normal|"[\s\ue000-\uf8ff]*")$/;

/** Below this many elements, reading every style costs less than reading the sheets. */
const SURVEY_FROM = 1000;
/** Each selector is tried on every element, so many cost as much as a full walk. */
const MAX_SELECTORS = 150;

/**
 * What the document's style sheets can do. A null stands for "anything".
 * @typedef {object} Survey
 * @property {Set<string> | null} sets the tracked properties that some rule sets
 * @property {Set<Element> | null} pseudo the elements that may have generated text
 * @property {Set<Element> | null} unstable those whose style can change with no mutation of them or an ancestor
 * @property {Set<Element>} animated
 * @property {((el: Element, tag: string) => boolean) | null} mayMatch false when no rule sets a tracked property on it
 * @property {boolean} variables whether a tracked property depends on a custom one
 * @property {string} signature differs whenever the rules in force do
 */

/** Not cached: a script can edit a rule and leave no trace. @param {number} elements @returns {Survey} */
function surveySheets(elements) {
  /** @type {Survey} */
  const survey = { sets: null, pseudo: null, unstable: null, mayMatch: null, animated: new Set(), variables: false, signature: '' };
  if (elements < SURVEY_FROM) return survey;
  for (const { effect } of document.getAnimations()) if (effect instanceof KeyframeEffect && effect.target) survey.animated.add(effect.target);
  const sets = new Set();
  const pseudo = ['q'], unstable = ['[popover]', '[style*="var("]'];
  /** @type {{selector: string, text: string, dynamic: boolean}[]} */
  const defining = [];
  const keys = new Set();
  /** The rules that apply whatever the tag and classes. @type {string[]} */
  const keyless = ['[style]', '[hidden]', '[inert]', '[popover]'];
  /** @param {string} query */
  const media = (query) => (survey.signature += query ? +matchMedia(query).matches : '');

  /** @param {CSSRuleList} rules @param {string} outer the selector of the enclosing rule @param {boolean} contained by a container query */
  const read = (rules, outer, contained) => {
    for (const rule of rules) {
      const { style, selectorText, cssRules } = /** @type {CSSStyleRule} */ (rule);
      const selector = selectorText ? selectorText.replaceAll('&', `:is(${outer})`) : outer;
      if (rule instanceof CSSMediaRule || rule instanceof CSSImportRule) media(rule.media.mediaText);
      if (rule instanceof CSSImportRule && rule.styleSheet) read(rule.styleSheet.cssRules, outer, contained);
      if (rule.constructor.name === 'CSSScopeRule') throw new Error('its selectors are relative');
      if (style && selector) note(selector, style.cssText, contained);
      if (cssRules?.length) read(cssRules, selector, contained || rule instanceof CSSContainerRule);
    }
  };
  /** @param {string} selector @param {string} text @param {boolean} contained */
  const note = (selector, text, contained) => {
    let tracked = false, generates = false;
    for (const [, property, value] of text.matchAll(TRACKED)) {
      tracked = true;
      sets.add(property);
      survey.variables ||= value.includes('var(');
      generates ||= property === 'content' && !NO_TEXT.test(value);
    }
    if (!tracked && !text.includes('--')) return;
    const subject = selector.replace(/(^|[\s>+~,])::/g, '$1*::').replace(/::[\w-]+(\([^)]*\))?/g, '');
    const dynamic = contained || /[+~]|:(?!not\(|is\(|where\(|root\b)/.test(subject.replace(/\\.|\[[^\]]*\]/g, ''));
    if (generates) pseudo.push(subject);
    if (!tracked) return void defining.push({ selector: subject, text, dynamic });
    survey.signature += selector + text;
    if (dynamic) unstable.push(subject);
    const needed = subjectKeys(subject);
    if (needed) for (const key of needed) keys.add(key);
    else keyless.push(subject);
  };
  /** @param {string[]} selectors */
  const matching = (selectors) => (selectors.length > MAX_SELECTORS ? null : new Set(document.querySelectorAll(selectors.join())));

  try {
    for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) {
      media(sheet.media.mediaText);
      if (!sheet.disabled) read(sheet.cssRules, '', false);
    }
    for (const { selector, text, dynamic } of survey.variables ? defining : []) {
      survey.signature += selector + text;
      if (dynamic) unstable.push(selector);
    }
    const others = matching(keyless);
    return { ...survey, mayMatch: others && keyMatcher(keys, others), sets: sets.has('all') ? null : sets, pseudo: matching(pseudo), unstable: matching(unstable) };
  } catch {
    return survey; // another origin's sheet, or a selector that needs its context
  }
}

/**
 * For each selector in a list, a tag or ".class" that its subject must have.
 * @param {string} list @returns {string[] | null} null if one has neither
 */
function subjectKeys(list) {
  if (/\\[\da-f]|\|/i.test(list)) return null;
  let plain = list.replace(/\\./g, '_').replace(/"[^"]*"/g, '').toLowerCase();
  for (let inner; (inner = plain.replace(/\([^()]*\)|\[[^\]]*\]/g, ':')) !== plain;) plain = inner;
  const keys = [];
  for (const selector of plain.split(',')) {
    const compound = /[^\s>+~]*$/.exec(selector.trim())?.[0] ?? '';
    const key = /[.#][^.#:]+/.exec(compound) ?? /^[a-z][^.#:]*/.exec(compound);
    // A rule for every span would rule out most of a page, so it is matched exactly.
    if (!key || PLAIN_TAGS.has(key[0])) return null;
    keys.push(key[0][0] + classKey(key[0].slice(1))); // an element with an id is never passed over
  }
  return keys;
}

/** @param {string} name */
const classKey = (name) => name.toLowerCase().replace(/[^\w-]/g, '_');

/** @param {Set<string>} keys @param {Set<Element>} others */
function keyMatcher(keys, others) {
  /** @type {Map<string, boolean>} */
  const byClasses = new Map();
  return (/** @type {Element} */ el, /** @type {string} */ tag) => {
    const { className } = el;
    if (keys.has(tag) || others.has(el) || typeof className !== 'string') return true;
    let match = byClasses.get(className);
    if (match === undefined) byClasses.set(className, (match = className.split(/\s+/).some((name) => keys.has(`.${classKey(name)}`))));
    return match;
  };
}

/**
 * The part of an element's computed style that a scan uses.
 * @param {CSSStyleDeclaration} style @param {Survey['sets']} sets @param {string} cursor the one it inherits
 */
function readStyle(style, sets, cursor) {
  const { display } = style;
  const read = { display, signature: '', visibility: 'visible', contentVisibility: 'visible', cursor, position: 'static', opacity: '1', overflowX: 'visible', overflowY: 'visible' };
  if (display === 'none') return read;
  // Only departures from the usual count, so that it does not matter what was read.
  if (!sets || sets.has('visibility')) read.visibility = style.visibility;
  if (read.visibility !== 'visible') read.signature += read.visibility;
  if ((!sets || sets.has('text-transform')) && style.textTransform !== 'none') read.signature += style.textTransform;
  if ((!sets || sets.has('interactivity')) && style.getPropertyValue('interactivity') === 'inert') read.signature += 'inert';
  if (!sets || sets.has('cursor')) read.cursor = style.cursor;
  if (!sets || sets.has('opacity')) read.opacity = style.opacity;
  if (display === 'inline') return read;
  if (!sets || sets.has('content-visibility')) read.contentVisibility = style.contentVisibility;
  if (read.contentVisibility !== 'visible') read.signature += read.contentVisibility;
  if (!sets || sets.has('position')) read.position = style.position;
  if (!sets || sets.has('overflow')) {
    read.overflowX = style.overflowX;
    read.overflowY = style.overflowY;
  }
  return read;
}

/** @param {Element} el @param {string} which */
function pseudoLook(el, which) {
  const style = getComputedStyle(el, which);
  const { content } = style;
  if (NO_TEXT.test(content)) return '';
  // A counter's value depends on other elements, and cannot be read.
  return content + style.display + style.visibility + (content.includes('counter') && changes.any ? lastScan.number : '');
}
