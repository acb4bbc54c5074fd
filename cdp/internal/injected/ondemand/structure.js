// Checks the page's title, language, headings, landmarks and lists.

import { accessibleName } from '../world/arianames.js';
import { isPresentational, wordSet } from '../world/ariaroles.js';
import { flatParent, nearest, renderedChildren } from '../world/dom.js';
import { attribute, is, isExposed, markup, role } from './subject.js';
/** @import { Report } from './subject.js' */

const LANDMARKS = wordSet('banner complementary contentinfo form main navigation region search');
const SINGLE_LANDMARKS = wordSet('banner contentinfo main');

/** @param {Element} el */
const levelOf = (el) => parseInt(attribute(el, 'aria-level'), 10) || Number(/^h([1-6])$/.exec(el.localName)?.[1] ?? 2);

/** The browser has names for all languages with two letters, but not for all with three. @param {string} tag */
function isLanguage(tag) {
  const [primary] = tag.split('-');
  return /^[a-z]{3}$/i.test(primary) || (/^[a-z]{2}$/i.test(primary) && !!new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(primary));
}

/** @param {Element[] | null} exposed null while a modal dialog hides the page @param {Report} report */
export function checkDocument(exposed, report) {
  const html = document.documentElement;
  if (!document.title.trim()) report('document-title', html);
  if (!attribute(html, 'lang') && !attribute(html, 'xml:lang')) report('html-has-lang', html);
  for (const meta of document.querySelectorAll('meta[name=viewport]')) {
    const content = attribute(meta, 'content'), most = parseFloat(/maximum-scale\s*=\s*([\d.]+)/i.exec(content)?.[1] ?? '');
    if (most < 2 || /user-scalable\s*=\s*(no|0)\b/i.test(content)) report('meta-viewport', meta, content);
  }
  if (!exposed || exposed.some((el) => is(el, '[aria-modal=true]'))) return;
  if (!exposed.some((el) => role(el) === 'main')) report('landmark-one-main', html);
  if (!exposed.some((el) => role(el) === 'heading' && levelOf(el) === 1)) report('page-has-heading-one', html);
}

/** @param {Element[]} headings @param {Report} report */
function checkHeadings(headings, report) {
  headings.forEach((el, i) => {
    if (i && levelOf(el) > levelOf(headings[i - 1]) + 1) report('heading-order', el, `level ${levelOf(el)} after ${levelOf(headings[i - 1])}`);
  });
}

/** Each set of alike landmarks is reported by its first. @param {Element[]} landmarks @param {Report} report */
function checkLandmarks(landmarks, report) {
  for (const [kind, all] of Map.groupBy(landmarks, role)) {
    if (all.length > 1 && SINGLE_LANDMARKS.has(kind)) report(`landmark-no-duplicate-${kind}`, all[0], `one of ${all.length}`);
    for (const [name, alike] of Map.groupBy(all, (el) => accessibleName(el).toLowerCase())) {
      if (alike.length > 1 && (name || !/^(form|region)$/.test(kind))) report('landmark-unique', alike[0], `one of ${alike.length}`);
    }
  }
}

/** @param {Element} el @returns {Node[]} */
const itemsOf = (el) => [...renderedChildren(el)].flatMap((child) => (child instanceof HTMLSlotElement ? itemsOf(child) : [child]));

/** @param {Element} el @param {Report} report */
function checkList(el, report) {
  if (is(el, ':is(ul,ol):not([role])')) {
    const stray = itemsOf(el).find((child) => (child instanceof Element
      ? isExposed(child) && (attribute(child, 'role') ? role(child) !== 'listitem' : !is(child, 'li'))
      : child instanceof Text && child.data.trim()));
    if (stray) report('list', el, `holds ${stray instanceof Element ? markup(stray) : 'text'}`);
  } else if (is(el, 'li:not([role])')) {
    const list = nearest(flatParent(el), (up) => !is(up, 'slot'));
    if (list && role(list) !== 'list' && !isPresentational(role(list))) report('listitem', el, `in ${markup(list)}`);
  }
}

/** @param {Element[]} exposed @param {Report} report */
export function checkStructure(exposed, report) {
  checkHeadings(exposed.filter((el) => role(el) === 'heading'), report);
  // An aside within a section is a landmark only by its name.
  const isMinor = (/** @type {Element} */ el) => is(el, ':is(article,aside,nav,section) aside:not([role])') && !accessibleName(el);
  checkLandmarks(exposed.filter((el) => LANDMARKS.has(role(el)) && !isMinor(el)), report);
  for (const el of exposed) {
    checkList(el, report);
    const lang = attribute(el, 'lang');
    if (lang && !isLanguage(lang)) report(el === document.documentElement ? 'html-lang-valid' : 'valid-lang', el, `lang="${lang}"`);
  }
}
