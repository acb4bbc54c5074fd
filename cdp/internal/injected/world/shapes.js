// Words for what is drawn without text: dots, swatches, bars, switches and the
// shapes of a drawing.

import { isToggle } from './actionability.js';
import { CLEAR, blend, colourDistance, colourName, everydayName, isNeutral } from './colours.js';
import { flatParent, hasWords, members, nearest, shadowOf } from './dom.js';
import { MIN_CONTRAST, computedOf } from './legibility.js';
import { inlinePaint, isPointedAt, isPressable, markupOf, ownMarkup } from './standout.js';
/** @import { Colour } from './colours.js' */
/** @import { Sight } from './legibility.js' */

/** The pseudo-elements of each element that are boxes without text. @type {WeakMap<Element, string[]>} */
export const drawnParts = new WeakMap();

export const DOT_GLYPH = /^"?\s*[●⬤■]\s*"?$/;
const MIN_DOT = 5, MAX_DOT = 24, MAX_SWATCH = 100;
/** A drawing with more is a chart or an illustration, and a smaller one is an icon. */
const MAX_SHAPES = 24, MIN_DRAWING = 48;
/** A smaller shape among others is a tick or part of a legend. */
const MIN_SHAPE = 14;
/** @type {Record<string, string>} */
const SHAPE_NAMES = { circle: 'circle', ellipse: 'ellipse', rect: 'rectangle', polygon: 'polygon', path: 'shape', line: 'line', polyline: 'line' };

/** @param {Element} el */
const isBlank = (el) => !members(el).firstElementChild && !shadowOf(el) && !members(el).textContent?.trim();

/** @param {CSSStyleDeclaration} style */
const isPlainBox = (style) => style.backgroundImage === 'none' && style.maskImage === 'none' && style.visibility === 'visible' && style.opacity !== '0';

/** @param {number} width @param {number} height @param {CSSStyleDeclaration} style */
function boxKind(width, height, style) {
  const long = Math.max(width, height), short = Math.min(width, height);
  if (!(short >= MIN_DOT && long <= MAX_SWATCH && long <= 2.5 * short)) return '';
  const radius = style.borderTopLeftRadius;
  return long <= MAX_DOT && long < 1.3 * short && parseFloat(radius) >= (radius.endsWith('%') ? 40 : 0.4 * short) ? 'dot' : 'swatch';
}

/** @param {Colour} colour @param {string} kind */
const boxWords = (colour, kind) => (kind === 'dot' ? `${colourName(colour)} dot` : colourName(colour));

/** The colour that each swatch had when it was last not under the pointer. @type {WeakMap<Element, {markup: string, fill: Colour}>} */
const restingFills = new WeakMap();

/** @param {Element} el one that is blank @param {Sight} sight */
function swatchLooks(el, sight) {
  const style = computedOf(el);
  let fill = sight.colour(el, style, 'backgroundColor');
  const markup = ownMarkup(el), rest = restingFills.get(el), pointed = isPointedAt(el);
  if (!pointed) restingFills.set(el, { markup, fill });
  else if (rest?.markup === markup) fill = rest.fill;
  if (fill[3] < 0.3 || !(el instanceof HTMLElement) || !isPlainBox(style)) return '';
  const kind = boxKind(el.offsetWidth, el.offsetHeight, style);
  if (!kind || ['::before', '::after'].some((pseudo) => !/^(none|"")$/.test(getComputedStyle(el, pseudo).content))) return ''; // an icon
  const colour = blend(fill, sight.layer(flatParent(el)).backdrop);
  if (!isNeutral(everydayName(colour))) return boxWords(colour, kind);
  // Knobs, handles and placeholders are grey too.
  const sibling = el.previousElementSibling ?? el.nextElementSibling;
  const oneOfSet = sibling?.localName === el.localName && sibling.classList[0] === el.classList[0] && isBlank(sibling) && markupOf(sibling) !== markup &&
    computedOf(sibling).backgroundColor !== style.backgroundColor;
  return oneOfSet || (isPressable(el) ? !el.matches('button,a') || !!inlinePaint(el) : kind === 'dot' && style.position !== 'absolute') ? boxWords(colour, kind) : '';
}

/** A dot that a pseudo-element or a lone glyph draws. @param {Element} el @param {Sight} sight */
function dotLooks(el, sight) {
  const { backdrop } = sight.layer(el);
  for (const pseudo of drawnParts.get(el) ?? ['']) {
    const style = getComputedStyle(el, pseudo), glyph = !pseudo || DOT_GLYPH.test(style.content);
    const fill = sight.colour(el, style, glyph ? 'color' : 'backgroundColor', pseudo);
    if (fill[3] < 0.3 || style.display === 'none' || !isPlainBox(style)) continue;
    const width = parseFloat(style.width), kind = glyph ? 'dot' : boxKind(width, parseFloat(style.height), style);
    const colour = blend(fill, backdrop), name = everydayName(colour);
    if (!kind || (!glyph && width > MAX_DOT) || /black|white/.test(name) || (kind !== 'dot' && name === 'grey') || /^matrix\(0, 0/.test(style.transform)) continue;
    // A bullet is the same on every item, and no markup of the item asks for it.
    const markup = ownMarkup(el), others = [el.previousElementSibling, el.nextElementSibling].filter((other) => other?.localName === el.localName);
    const bullet = others.length > 0 && others.every((other) => other && ownMarkup(other) === markup) && !/red|orange|yellow|green/.test(name);
    if (markup && !bullet) return boxWords(colour, kind);
  }
  return '';
}

/** A bar or a switch, which is a track with one blank box in it. @param {Element} track @param {Element} inner @param {Sight} sight */
function trackLooks(track, inner, sight) {
  const style = computedOf(inner);
  if (!sight.colour(inner, style, 'backgroundColor')[3] && style.backgroundImage === 'none') return '';
  const outer = members(track).getBoundingClientRect(), box = members(inner).getBoundingClientRect(), trackStyle = computedOf(track);
  if (sight.value(track, trackStyle, 'opacity') === '0' || outer.height < 2 || outer.height > 48 || box.height < outer.height / 2) return '';
  if (!sight.colour(track, trackStyle, 'backgroundColor')[3] && trackStyle.borderTopWidth === '0px' && trackStyle.boxShadow === 'none') return '';
  if (inner.getAnimations().some((animation) => animation.effect?.getTiming().iterations === Infinity)) return '';
  if (outer.width < 3 * outer.height) {
    const knob = outer.width > 1.4 * outer.height && Math.abs(box.width - box.height) < 3;
    return knob ? `switch ${(box.left + box.right > outer.left + outer.right) === (trackStyle.direction === 'ltr') ? 'on' : 'off'}` : '';
  }
  const left = outer.left + track.clientLeft + parseFloat(trackStyle.paddingLeft);
  const right = outer.right - parseFloat(trackStyle.borderRightWidth) - parseFloat(trackStyle.paddingRight);
  if (outer.width < 30 || (trackStyle.direction === 'ltr' ? box.left > left + 1 : box.right < right - 1)) return '';
  return `${Math.round((100 * Math.max(Math.min(box.right, right) - Math.max(box.left, left), 0)) / (right - left))}% full`;
}

/** @param {SVGGeometryElement} shape @param {Sight} sight */
function shapeLooks(shape, sight) {
  const svg = shape.ownerSVGElement;
  if (!svg) return '';
  const basic = !/path|line/.test(shape.localName), alone = svg.childElementCount === 1 && shape.parentNode === svg;
  const pressable = isPressable(shape);
  if (!pressable && !(basic && (alone || isDiagram(svg)))) return '';
  const style = computedOf(shape), { backdrop } = sight.layer(svg), box = shape.getBoundingClientRect();
  const paint = [shape.localName.endsWith('line') ? CLEAR : sight.colour(shape, style, 'fill'), sight.colour(shape, style, 'stroke')].find((colour) => colour[3] > 0.3);
  if (!paint || Math.max(box.width, box.height) < (pressable || alone ? MIN_DOT : MIN_SHAPE) || shape.closest('defs,clipPath,mask,pattern,marker,symbol') || +style.fillOpacity < 0.1) return '';
  const colour = blend(paint, backdrop);
  if (!pressable && (alone ? isNeutral(everydayName(colour)) : colourDistance(colour, backdrop) <= MIN_CONTRAST || shape.parentElement?.matches('g:has(> text)'))) return '';
  const corners = shape instanceof SVGPolygonElement ? shape.points.length : 0;
  const name = corners === 3 ? 'triangle' : shape.localName === 'rect' && Math.abs(box.width - box.height) < 1 ? 'square' : SHAPE_NAMES[shape.localName];
  return `${colourName(colour)} ${name}`;
}

/** Whether a drawing is a few shapes, and not an icon or a picture with a name. @param {SVGSVGElement} svg */
function isDiagram(svg) {
  const parts = svg.getElementsByTagName('*');
  if (parts[3 * MAX_SHAPES] || Math.max(svg.clientWidth, svg.clientHeight) < MIN_DRAWING || svg.matches('[aria-hidden=true],[role=img],a *,button *')) return false;
  const basic = svg.querySelectorAll('circle,ellipse,rect,polygon').length;
  return basic <= MAX_SHAPES && basic > svg.querySelectorAll('path').length;
}

/** The parts of a control whose state the tree has. */
const DRAWN_CONTROL = '[role=checkbox],[role=radio],[role=switch],[role=slider],[role=scrollbar],[role=separator],[aria-valuenow],[contenteditable=true]';

/** @param {Element} el @param {string} tag @param {Sight} sight */
export function pictureLooks(el, tag, sight) {
  let words = '';
  if (el instanceof SVGElement) {
    if (el instanceof SVGGeometryElement) words = shapeLooks(el, sight);
  } else if (/^(div|span|i|b|em|a|button|li|td|label|.*-.*)$/.test(tag)) {
    const { firstChild, firstElementChild: inner } = el;
    if (inner) {
      if (!members(inner).nextElementSibling && !members(inner).firstElementChild && inner instanceof HTMLElement && /^(div|span|i|b)$/.test(inner.localName) && isBlank(inner) && !el.textContent?.trim()) {
        words = trackLooks(el, inner, sight);
      }
    } else if (!firstChild || isBlank(el)) {
      words = swatchLooks(el, sight);
      const up = words && el.parentElement;
      if (up && up.childElementCount === 1 && !up.textContent?.trim() && trackLooks(up, el, sight)) return '';
    } else if (DOT_GLYPH.test(firstChild.nodeValue ?? '') && !firstChild.nextSibling) {
      words = dotLooks(el, sight);
    }
  }
  if (!words && drawnParts.has(el)) words = dotLooks(el, sight);
  if (!words || nearest(el, (up) => members(up).matches(DRAWN_CONTROL))) return '';
  // A label may draw its own checkbox, but a swatch in it says what is chosen.
  const label = members(el).closest('label');
  return label?.control && isToggle(label.control) && (drawnParts.has(el) || words.startsWith('switch') || (hasWords(label.textContent) && !inlinePaint(el))) ? '' : words;
}
