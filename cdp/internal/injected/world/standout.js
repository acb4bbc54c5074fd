// State that only style shows. An element has one when its markup and its
// paint both differ from those of its like, or from its own before a click.
// Hover, focus and zebra stripes change only the paint.

import { CLEAR, blend, colourDistance, everydayName, isNeutral, parseColour } from './colours.js';
import { CONTROL, flatParent, hasWords, lineage, members, shadowOf, squash } from './dom.js';
import { Sight, computedOf } from './legibility.js';
import { listening } from './listeners.js';
import { POINTED } from './selectors.js';
import { drawnParts } from './shapes.js';
import { isRendered } from './visibility.js';
import { seen } from './walk.js';
/** @import { Colour } from './colours.js' */

const anyWord = (/** @type {string} */ words) => new RegExp(`(^|[^a-z])(${words})($|[^a-z])`, 'i');
const CHOSEN_WORD = anyWord('active|selected|current|checked|chosen|picked|pressed|on|filled|sel');
const PASSING_WORD = anyWord('hover(ed)?|focus(ed|visible)?|ripple|odd|even|alt|stripe[ds]?|zebra|first|last');
const VARIANT_WORD = anyWord('primary|secondary|danger|destructive|cta|submit|default|brand|accent|head(er|ing)?|title|divider|separator');
const ERROR_WORD = anyWord('error|invalid|danger|bad|wrong|red');
/** The states that the tree has. */
const DECLARED = '[aria-selected=true],[aria-checked=true],[aria-pressed=true],[aria-expanded=true],button[aria-expanded],[aria-current]:not([aria-current=false]),:disabled,[aria-disabled=true]';
const MAX_KINDS = 40;

/** @param {Element} el */
export const inlinePaint = (el) => el.getAttribute('style')?.match(/(?<![\w-])(color|background|border|opacity|font-weight|fill|box-shadow|outline)[^;]*/g)?.join().replaceAll(' ', '') ?? '';

/** The inline paint of the elements under the pointer, before and after scripts answered its coming. @type {Map<Element, {rest: string, hover?: string}>} */
let entered = new Map();

/** The classes, state attributes and inline paint of an element, with spaces between. @param {Element} element */
export function ownMarkup(element) {
  const el = members(element);
  if (!el.hasAttributes()) return '';
  let markup = '';
  for (const name of el.getAttributeNames()) {
    if (name === 'class' || name === 'fill') {
      markup += ` ${el.getAttribute(name)}`;
    } else if (name === 'style') {
      const now = inlinePaint(el), before = entered.get(element);
      markup += ` ${before && (before.hover ?? now) === now ? before.rest : now}`;
    } else if (/^(data-)?(is-)?(state|status|active|selected|current|checked|on)$/.test(name)) {
      const value = el.getAttribute(name);
      if (value !== 'false') markup += ` ${value && value !== 'true' ? `=${value}` : name}`;
    }
  }
  return markup;
}

/** An item and what it wraps, any of which may carry its state. @param {Element} item */
function partsOf(item) {
  const parts = [item];
  for (let el = members(item); parts.length < 3;) {
    const first = el.firstElementChild;
    if (!first || (members(first).nextElementSibling && !(el.localName === 'li' && first.localName === 'a'))) break;
    parts.push(first);
    el = members(first);
  }
  return parts;
}

/** @param {Element} item */
export const markupOf = (item) => partsOf(item).map(ownMarkup).join('') + (isPageNumber(item) ? ' current' : '');

/** Utility classes with a colon are for other states. @param {string} markup */
const tokensOf = (markup) => [...new Set(markup.replace(/([a-z])([A-Z])/g, '$1-$2').split(/\s+/))].filter((token) => token && !PASSING_WORD.test(token) && !/^(active|group-\w+|data-\[.*\]):/.test(token)).sort();

/** @param {string[]} tokens */
const saysChosen = (tokens) => tokens.some((token) => CHOSEN_WORD.test(token) && !/(not?|un|non)-|-on-/i.test(token));

/** @param {Element} el */
export function isPressable(el) {
  if (/^(a|button|summary|label)$/.test(el.localName) || listening.has(el) || (members(el).hasAttribute('role') && members(el).matches(CONTROL))) return true;
  const record = seen.get(el);
  return record?.style.cursor === 'pointer' && !!record.up && seen.get(record.up)?.style.cursor !== 'pointer';
}

/** @param {Element} el */
export const isPointedAt = (el) => members(el).matches(POINTED);

/** @param {Element} item */
export const declaresState = (item) => partsOf(item).some((el) => members(el).matches(DECLARED) || (el instanceof HTMLLabelElement && el.control?.matches(':checked,:disabled'))) ||
  !!members(item).querySelector(':scope > input:checked,:scope > * > input:checked,[aria-current]:not([aria-current=false])');

/**
 * @typedef {object} Paint
 * @property {Colour} fill
 * @property {Colour} ink
 * @property {Colour | undefined} edge a border, ring or bar that is more than a hairline
 * @property {number} opacity
 * @property {string} type its weight and underline
 * @property {number} filled how far the fill is from what is around it
 * @property {number} contrast
 */

/** @param {Element} item @param {Sight} sight @returns {Paint} */
function paintOf(item, sight) {
  const parts = partsOf(item), words = squash(item.textContent);
  // A part that has only some of the words is no measure of the rest.
  const inner = parts.findLast((part) => part.localName === 'a' || squash(part.textContent) === words) ?? item;
  const last = (inner.localName === 'tr' || inner.localName === 'svg' ? inner.firstElementChild : null) ?? inner;
  const around = sight.layer(flatParent(item)), { backdrop: fill, opacity } = sight.layer(last), style = computedOf(last);
  const inks = last instanceof SVGElement ? [sight.colour(last, style, 'fill'), sight.colour(last, style, 'stroke')] : [sight.colour(last, style, 'color')];
  const ink = blend(inks.find((colour) => colour[3]) ?? CLEAR, fill);
  const edge = parts.flatMap((part) => edgesOf(part, sight)).map((colour) => blend(colour, around.backdrop))
    .find((colour) => colourDistance(colour, around.backdrop) > (isNeutral(everydayName(colour)) ? 110 : 40));
  return {
    fill, ink, edge, opacity: opacity / around.opacity,
    type: `${+style.fontWeight > 500} ${style.textDecorationLine.includes('underline')} ${inks[0][3] > 0}`,
    filled: colourDistance(fill, around.backdrop), contrast: colourDistance(ink, fill),
  };
}

/** @param {Element} el @param {Sight} sight @returns {Colour[]} */
function edgesOf(el, sight) {
  const style = computedOf(el);
  const edges = /** @type {const} */ (['Bottom', 'Left', 'Top']).filter((side) => style[`border${side}Width`] !== '0px' && style[`border${side}Style`] !== 'outset')
    .map((side) => sight.colour(el, style, `border${side}Color`));
  if (!/none|auto/.test(style.outlineStyle)) edges.push(sight.colour(el, style, 'outlineColor'));
  for (const [shadow] of sight.value(el, style, 'boxShadow').matchAll(/\w+\([^)]*\)/g)) edges.push(parseColour(shadow));
  for (const pseudo of drawnParts.get(el) ?? []) {
    const drawn = getComputedStyle(el, pseudo);
    if (sight.value(el, drawn, 'opacity', pseudo) !== '0') edges.push(sight.colour(el, drawn, 'backgroundColor', pseudo));
  }
  return edges;
}

/** @param {Paint} a @param {Paint} b */
const samePaint = (a, b) => colourDistance(a.fill, b.fill) <= 6 && colourDistance(a.ink, b.ink) <= 24 && Math.abs(a.opacity - b.opacity) < 0.15 &&
  a.type === b.type && (a.edge && b.edge ? colourDistance(a.edge, b.edge) <= 24 : a.edge === b.edge);

/** @param {Paint} paint */
const prominence = ({ filled, edge, ink, contrast, opacity, type }) =>
  opacity * (4 * filled + (edge ? 100 : 0) + (isNeutral(everydayName(ink)) ? contrast : 200) + (type.startsWith('true') ? 60 : 0));

/** @param {Paint} paint @param {Paint} usual */
const isDimmer = (paint, usual) => paint.opacity < 0.8 * usual.opacity ||
  (paint.contrast < 0.7 * usual.contrast && paint.filled <= usual.filled + 30 && isNeutral(everydayName(paint.ink)) && isNeutral(everydayName(paint.fill)));

/** The colour that a paint has gained, if it is one that people take for a signal. @param {Paint} paint @param {Paint} usual */
function signalOf(paint, usual) {
  const name = (/** @type {Colour | undefined} */ colour) => (colour ? everydayName(colour).replace('pink', 'red') : '');
  return /** @type {const} */ (['fill', 'edge', 'ink']).map((part) => (name(paint[part]) === name(usual[part]) ? '' : name(paint[part])))
    .find((gained) => /red|orange|yellow|green/.test(gained)) ?? '';
}

/** @param {Paint} paint @param {Paint} usual @param {boolean} chosen its markup says so */
function stateWords(paint, usual, chosen) {
  if (chosen) return 'highlighted';
  return isDimmer(paint, usual) ? 'dimmed' : `highlighted ${signalOf(paint, usual)}`.trim();
}

/**
 * Siblings with the same markup, or several such that are painted alike.
 * @typedef {{keys: string[], tokens: string[], items: Element[], paints: Paint[]}} Kind
 *
 * What is known of a family, by their tokens.
 * @typedef {object} History
 * @property {Map<string, Paint[]>} paints with neither pointer nor focus on them
 * @property {Map<string, string>} words for when no sibling is left to differ
 * @property {Set<string>} switched those that a click has given or taken
 */
/** @type {WeakMap<Element, Map<string, History>>} */
const histories = new WeakMap();

/** The present page of a paginator is often no link. @param {Element} el */
const isPageNumber = (el) => /^(span|strong|b|em)$/.test(el.localName) && !el.firstElementChild && /^\s*\d+\s*$/.test(el.textContent ?? '') &&
  [el.previousElementSibling, el.nextElementSibling].some((link) => link?.localName === 'a' && /^\s*\d+\s*$/.test(link.textContent ?? ''));

/** What an element has in common with its like, or '' if it has none. @param {Element} el @param {string} tag */
function familyOf(el, tag) {
  if (/^(li|tr|svg)$/.test(tag)) return tag;
  if (isPageNumber(el)) return 'a a';
  const pressable = partsOf(el).find(isPressable);
  if (pressable) return `${tag} ${pressable.localName}`;
  if (tag === 'td') return '';
  return /^(span|i)$/.test(tag) && !el.firstElementChild && !hasWords(el.textContent) ? 'symbol' : `${tag}.${el.classList[0] ?? ''} ${el.role}`;
}

/** What was read of the items of long lists. @type {WeakMap<Element, {family: string, markup: string}>} */
let listItems = new WeakMap();

/** @param {Iterable<Element> | null} changed null for all */
export function forgetItems(changed) {
  if (!changed) listItems = new WeakMap();
  for (const el of changed ?? []) listItems.delete(el);
}

/** @param {Element} el @param {number} siblings */
function readItem(el, siblings) {
  const tag = el.localName;
  // Cells are alike only in a calendar.
  const item = seen.get(el)?.open !== false && /^(li|tr|a|button|label|div|span|i|svg|td|article|p|strong|b|em|.*-.*)$/.test(tag) && (tag !== 'td' || siblings === 7);
  const family = item ? familyOf(el, tag) : '';
  return { family, markup: family && markupOf(el) };
}

/** The children that could be each other's like, with their markup. @param {Element} parent */
function familiesIn(parent) {
  /** @type {Map<string, {items: Element[], markups: string[]}>} */
  const families = new Map();
  const holder = shadowOf(parent) ?? members(parent), count = holder.childElementCount;
  for (let el = holder.firstElementChild; el; el = members(el).nextElementSibling) {
    let item = count > MAX_KINDS ? listItems.get(el) : readItem(el, count);
    if (!item) listItems.set(el, (item = readItem(el, count)));
    if (!item.family) continue;
    const family = families.get(item.family) ?? { items: [], markups: [] };
    family.items.push(el);
    family.markups.push(item.markup);
    families.set(item.family, family);
  }
  return [...families].filter(([, { items }]) => items.length > 1);
}

/** @param {Element[]} items @param {string[]} markups @param {History} history @param {Sight} sight @returns {Kind[]} */
function kindsOf(items, markups, history, sight) {
  const byMarkup = Map.groupBy(items, (_, i) => markups[i]);
  if (byMarkup.size > MAX_KINDS) return [];
  /** @type {Kind[]} */
  const kinds = [];
  for (const [key, groups] of Map.groupBy(byMarkup, ([markup]) => tokensOf(markup).join(' '))) {
    const same = groups.flatMap(([, group]) => group), tokens = key ? key.split(' ') : [];
    // Several, for stripes.
    const resting = same.slice(0, 4).filter((item) => !isPointedAt(item) && !declaresState(item)).slice(0, 3);
    if (resting.length) history.paints.set(key, resting.map((item) => paintOf(item, sight)));
    const paints = history.paints.get(key) ?? [paintOf(same[0], sight)];
    const like = kinds.find((kind) => kind.paints.some((a) => paints.some((b) => samePaint(a, b))));
    if (like) Object.assign(like, { keys: [...like.keys, key], items: like.items.concat(same), tokens: like.tokens.filter((token) => tokens.includes(token)) });
    else kinds.push({ keys: [key], tokens, items: same, paints });
  }
  return kinds;
}

/** @param {Kind} kind @param {Kind} other */
const extraTokens = (kind, other) => kind.tokens.filter((token) => !other.tokens.includes(token));

/** The kind from which the others depart. @param {Kind[]} kinds */
function usualKind(kinds) {
  const plain = kinds.filter((kind) => !kinds.some((other) => saysChosen(extraTokens(kind, other))));
  const [a, b] = (plain.length ? plain : kinds).toSorted((x, y) => y.items.length - x.items.length);
  if (!b) return a;
  if (a.keys.length === 1 && b.keys.length === 1 && !extraTokens(a, b).length !== !extraTokens(b, a).length) return extraTokens(a, b).length ? b : a;
  const [louder, quieter] = prominence(a.paints[0]) > prominence(b.paints[0]) ? [a, b] : [b, a];
  // Most of a set of chips or stars may be on.
  const lit = louder.paints[0].filled > quieter.paints[0].filled + 30 || !hasWords(a.items[0].textContent);
  return a.items.length === b.items.length || (lit && louder.paints[0].opacity === quieter.paints[0].opacity) ? quieter : a;
}

/** Whether a kind departs from the usual by a state, and not by design. @param {Kind} kind @param {Kind} usual @param {Element[]} items @param {number} kinds @param {History} history */
function isState(kind, usual, items, kinds, history) {
  const extra = extraTokens(kind, usual), lacking = extraTokens(usual, kind);
  const pressable = partsOf(kind.items[0]).some(isPressable), listed = pressable || /^(li|tr)$/.test(items[0].localName);
  if (saysChosen(extra)) return listed || items.length > 2 || !lacking.length;
  if (kinds > 3 || (!extra.length && !lacking.length)) return false;
  if (kind.keys.some((key) => history.switched.has(key)) && usual.keys.some((key) => history.switched.has(key))) return true;
  const own = new Set(kind.items);
  if (items.length > 3 && !pressable && items.every((item, i) => !i || own.has(item) !== own.has(items[i - 1]))) return false; // stripes
  if ([...extra, ...lacking].some((token) => VARIANT_WORD.test(token)) && !lacking.some((token) => token.includes('outline'))) return false;
  const added = !lacking.length && extra.length === 1;
  // Of two, either may be in other type for emphasis.
  const [paint] = kind.paints, boxed = !samePaint({ ...paint, ink: usual.paints[0].ink, type: usual.paints[0].type }, usual.paints[0]);
  if (pressable && !boxed && signalOf(paint, usual.paints[0]) === 'red') return false; // an action that destroys
  if (listed) return items.length > 2 ? added || usual.items.length > 1 || kinds === 2 : added && (boxed || isDimmer(paint, usual.paints[0]));
  return items.length > 2 && kinds === 2 && (added || isRating(items)) && (usual.tokens.length > 0 || isDimmer(paint, usual.paints[0]) || isRating(items));
}

/** Whether the items are one symbol repeated. @param {Element[]} items */
const isRating = (items) => items.length >= 3 && items.length <= 10 && !hasWords(items[0].textContent) &&
  items.every((item) => item.textContent === items[0].textContent && symbolOf(item) === symbolOf(items[0])) && !!(symbolOf(items[0]) || squash(items[0].textContent));

/** @param {Element} item */
const symbolOf = (item) => item.querySelector('[d],[points],use')?.outerHTML.match(/ (d|points|(xlink:)?href)="[^"]*/)?.[0] ?? getComputedStyle(item, '::before').content.replace(/^(none|"")$/, '');

/** @param {Element} parent @param {string} name @param {Element[]} family @returns {History} */
function historyOf(parent, name, family) {
  const known = histories.get(parent) ?? new Map();
  const history = known.get(name) ?? { paints: new Map(), words: new Map(), switched: new Set() };
  histories.set(parent, known.set(name, history));
  for (const item of family.length > MAX_KINDS ? [] : family) {
    const clicked = partsOf(item).find(hasSwitched);
    if (!clicked) continue;
    const outer = partsOf(item).slice(0, partsOf(item).indexOf(clicked)).map(ownMarkup).join('');
    history.switched.add(keyOfMarkup(item)).add(tokensOf(`${outer} ${firstLooks.get(clicked)?.key}`).join(' '));
  }
  return history;
}

/** The looks of those children that stand out from their like. @param {Element} parent @param {Sight} sight @returns {[Element, string][]} */
export function standoutsIn(parent, sight) {
  /** @type {[Element, string][]} */
  const found = [];
  for (const [name, { items: family, markups }] of familiesIn(parent)) {
    if (!histories.get(parent)?.has(name) && markups.every((markup) => markup === markups[0])) continue;
    if (isProse(parent)) break;
    const history = historyOf(parent, name, family);
    const kinds = kindsOf(family, markups, history, sight), usual = usualKind(kinds), rating = isRating(family);
    // Swatches and icons differ by design, and are told by their own colours.
    if (!usual || (!rating && !family.some((item) => hasWords(item.textContent)) && !kinds.some((kind) => saysChosen(extraTokens(kind, usual))))) continue;
    for (const kind of kinds) {
      const state = kind !== usual && isState(kind, usual, family, kinds.length, history);
      const words = state ? stateWords(kind.paints[0], usual.paints[0], rating || saysChosen(extraTokens(kind, usual))) : kinds.length === 1 ? history.words.get(kind.keys[0]) : '';
      for (const key of kind.keys) history.words.set(key, words ?? '');
      if (!words || (words !== 'highlighted' && !family.some((item) => hasWords(item.textContent)))) continue;
      if (rating && !partsOf(family[0]).some(isPressable)) found.push([parent, `${kind.items.length} of ${family.length} highlighted`]);
      else for (const item of kind.items) if (!declaresState(item) && isRendered(item)) found.push([partsOf(item).findLast(isPressable) ?? item, words]);
    }
  }
  return found;
}

/** Styles within running text, code or a control are no states. @param {Element} parent */
const isProse = (parent) => parent instanceof SVGElement || !!members(parent).closest('pre,code,button,[contenteditable=true],[role=code]') ||
  [...members(parent).childNodes].some((node) => node instanceof Text && node.data.trim().length > 20);

/** How each element looked when the pointer first came, and its looks since a click, by markup. @type {WeakMap<Element, {key: string, paint: Paint, clicked: boolean, words: Map<string, string>}>} */
const firstLooks = new WeakMap();

/** @param {Element} el */
const keyOfMarkup = (el) => tokensOf(markupOf(el)).join(' ');

/** @param {Element} el */
const hasSwitched = (el) => !!firstLooks.get(el)?.clicked && firstLooks.get(el)?.key !== keyOfMarkup(el);

/** @param {Event} event */
function notePointer(event) {
  const path = event.composedPath().filter((node) => node instanceof Element).slice(0, 5);
  if (event.type === 'pointerover') entered = new Map(path.map((el) => [el, entered.get(el) ?? { rest: inlinePaint(members(el)) }]));
  else for (const [el, paint] of entered) paint.hover ??= inlinePaint(members(el));
  const el = path.find(isPressable);
  if (!el || el.childElementCount > 5 || (event instanceof KeyboardEvent && event.key !== 'Enter' && event.key !== ' ')) return;
  const first = firstLooks.get(el) ?? { key: keyOfMarkup(el), paint: paintOf(el, new Sight()), clicked: false, words: new Map() };
  first.clicked ||= event.type !== 'pointerover';
  firstLooks.set(el, first);
}
for (const type of ['pointerover', 'pointerdown', 'keydown']) addEventListener(type, notePointer, { capture: true, passive: true });

/** The looks of a toggle that has no like to differ from. @param {Element} el @param {Sight} sight */
export function switchedLooks(el, sight) {
  const first = firstLooks.get(el);
  if (!first || !hasSwitched(el) || declaresState(el) || members(el).matches('[aria-expanded],[aria-pressed],[aria-selected],[aria-checked],[aria-haspopup]')) return '';
  const key = keyOfMarkup(el);
  const told = (/** @type {History} */ { words }) => words.get(key) || words.get(first.key);
  if ([...lineage(el)].slice(1, 4).some((up) => [...histories.get(up)?.values() ?? []].some(told))) return ''; // by its family
  // The first paint was read under the pointer, and only another such can be compared with it.
  if (!first.words.has(key) && isPointedAt(el)) {
    const paint = paintOf(el, sight), chosen = saysChosen(key.split(' '));
    // The click has brought the focus, and perhaps its ring.
    const same = samePaint(chosen ? paint : { ...paint, edge: first.paint.edge }, first.paint);
    const lit = chosen || isDimmer(paint, first.paint) || (!saysChosen(first.key.split(' ')) && prominence(paint) >= prominence(first.paint) - 30);
    first.words.set(key, same ? '' : lit ? stateWords(paint, first.paint, chosen) : 'not highlighted');
  }
  return first.words.get(key) ?? '';
}

/** Each field's looks when it last had neither pointer nor focus. @type {WeakMap<Element, {key: string, words: string}>} */
const restingFields = new WeakMap();

/** Says when a field, or the box that is drawn around it, is red. @param {Element} field @param {Sight} sight */
export function fieldLooks(field, sight) {
  if (field.ariaInvalid === 'true') return '';
  const around = [...lineage(field)].slice(0, 3), tokens = tokensOf(around.map(ownMarkup).join('')), key = tokens.join(' ');
  const rest = restingFields.get(field), pointed = isPointedAt(field);
  if (pointed && (rest ? rest.key === key : !ERROR_WORD.test(key))) return rest?.words ?? '';
  const isRed = (/** @type {Colour} */ colour) => colour[3] > 0.2 && /red|pink/.test(everydayName(colour));
  const bare = computedOf(field).borderBottomWidth === '0px';
  const boxes = around.filter((el) => el === field || (bare && members(el).clientHeight < 2 * field.clientHeight + 16));
  // A colour that no markup asks for is the theme's.
  const words = !key ? '' : boxes.some((el) => edgesOf(el, sight).some(isRed)) ? 'red border' : isRed(sight.colour(field, computedOf(field), 'backgroundColor')) ? 'red' : '';
  if (!pointed) restingFields.set(field, { key, words });
  return words;
}
