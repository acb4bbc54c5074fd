// Says which element a person means, and finds its locator at once: the page may
// remove it as soon as it hears the event. There is no time to read a snapshot,
// so the words of rows and cards, which an agent's steps take from that, come from the DOM.

import { centreOf } from '../world/actionability.js';
import { roleOf } from '../world/ariaroles.js';
import { CONTROL, deepHit, flatParent, hasWords, lineage, members, nearest, shownText, squash } from '../world/dom.js';
import { FIELD, fieldOf, kindOf, valueOf } from '../world/fields.js';
import { locatorOf, stepsInGroup } from '../world/locate.js';
import { takesPassword } from '../world/query.js';
import { api, elementOf } from '../world/registry.js';
import { parseSelectors, unnest } from '../world/selectors.js';
import { possibleHosts } from '../world/watch.js';

const LONGEST_TEXT = 100;
const GROUP_TEXTS = 6;
const GROUP_DEPTH = 8;

/** The lines of text that an element shows. @param {Element} el @param {string} [without] @param {Element} [beside] */
const linesOf = (el, without = FIELD, beside) => shownText(el, (part) => part !== el && (part === beside || members(part).matches(without))).split('\n').map(squash).filter(hasWords);

/** @param {Element} el */
function hasTwin(el) {
  const own = members(el), kind = (/** @type {Element} */ other) => `${members(other).localName} ${members(other).classList[0]}`;
  return [own.previousElementSibling, own.nextElementSibling].some((other) => other && kind(other) === kind(el));
}

/** @param {Element} el */
function locatorNow(el) {
  const row = nearest(flatParent(el), (up) => /^(row|listitem|article)$/.test(roleOf(up)));
  const lead = row && (linesOf(row, `${FIELD},button,[role=button]`)[0] ?? linesOf(row)[0]);
  const found = locatorOf(el, row && lead && lead.length <= LONGEST_TEXT ? { role: roleOf(row), lead } : null);
  for (const group of found.path ? [...lineage(el)].slice(0, GROUP_DEPTH).filter(hasTwin) : []) {
    const steps = stepsInGroup(el, group, linesOf(group, FIELD, el).filter((text) => text.length <= LONGEST_TEXT).slice(0, GROUP_TEXTS));
    if (steps.length) return { steps };
  }
  return found;
}

/** @param {Element} el */
export const stepsNow = (el) => locatorNow(el).steps;

/** The editor that an element is part of. @param {Element} el */
export const editorOf = (el) => (el instanceof HTMLElement && el.isContentEditable && nearest(el, (up) => !members(up).parentElement?.isContentEditable)) || el;

/** What a press on hit is for: the control around it, or the whole of an icon. @param {Element} hit */
export function pressedBy(hit) {
  const control = nearest(hit, (up) => members(up).matches(`${CONTROL},label`));
  if (control) return control;
  let el = hit;
  for (let up; (up = flatParent(el)) && getComputedStyle(up).cursor === 'pointer' && members(up).childElementCount === 1;) el = up;
  return el;
}

/** Where in el the pointer is, if a click on its middle would be another thing. @param {Element} el @param {MouseEvent} event */
export function positionIn(el, { clientX, clientY }) {
  const own = members(el);
  if (own.matches(`${CONTROL},label`) || getComputedStyle(el).cursor === 'pointer' && !(el instanceof HTMLCanvasElement)) return undefined;
  const drawn = el instanceof HTMLCanvasElement || possibleHosts.has(el);
  if (!drawn && deepHit(...centreOf(own)) === el) return undefined;
  const { x, y } = own.getBoundingClientRect();
  return { x: Math.round(clientX - x - own.clientLeft), y: Math.round(clientY - y - own.clientTop) };
}

/** The selectors of the rules that show something under the pointer. @param {CSSRuleList} rules @returns {Generator<string>} */
function* revealing(rules, outer = '') {
  for (const rule of rules) {
    const { style, selectorText, cssRules } = /** @type {CSSStyleRule} */ (rule);
    const selector = selectorText ? unnest(selectorText, outer) : outer;
    if (selector.includes(':hover') && style && (style.display && style.display !== 'none' || style.visibility === 'visible')) {
      yield* parseSelectors(selector).filter(({ text, subject }) => text === subject).map(({ text }) => text);
    }
    if (cssRules?.length) yield* revealing(cssRules, selector);
  }
}

/** What the pointer must be on for a style sheet to show el, outermost first. @param {Element} el */
export function hoveredFor(el) {
  /** @type {Set<Element | null>} */
  const hosts = new Set();
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) {
    try {
      for (const text of revealing(sheet.cssRules)) {
        const host = /^(.*:hover[^\s>+~()]*)[\s>]/.exec(text)?.[1], shown = host && nearest(el, (up) => members(up).matches(text));
        if (shown) hosts.add(nearest(flatParent(shown), (up) => members(up).matches(host)));
      }
    } catch {
      // Another origin's sheet cannot be read.
    }
  }
  return [...lineage(el)].filter((up) => hosts.has(up)).reverse();
}

/** See Verification in Go. @param {number} id */
api.verification = (id) => {
  const picked = editorOf(elementOf(id)), el = picked instanceof HTMLLabelElement ? fieldOf(picked) : picked, kind = kindOf(el);
  const { steps, path } = locatorNow(el), value = valueOf(el, kind);
  if (kind === 'toggle' && value !== 'mixed') return { kind: 'verifyChecked', steps, checked: value === 'true' };
  if (kind === 'text' || kind === 'picked') return { kind: 'verifyValue', steps, text: value, secret: takesPassword(el) };
  if (el instanceof HTMLSelectElement && el.selectedOptions.length === 1) return { kind: 'verifyValue', steps, text: el.value, values: [squash(el.selectedOptions[0].label)] };
  const line = linesOf(el)[0] ?? '', text = line.length > LONGEST_TEXT ? [...line].slice(0, LONGEST_TEXT).join('').replace(/ \S*$/, '') : line;
  if (!text || steps.at(-1)?.text?.value === text) return { kind: 'verifyVisible', steps };
  // A path would break with the layout, and the text alone will do.
  return { kind: 'verifyText', steps: path ? undefined : steps, text };
};
