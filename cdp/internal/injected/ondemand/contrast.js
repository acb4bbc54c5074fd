// Measures the contrast of text that lies on a plain colour.

import { styleFor } from '../world/ariaroles.js';
import { CLEAR, blend } from '../world/colours.js';
import { hasWords, lineage, members, nearest, rectsOfContents, renderedChildren } from '../world/dom.js';
import { Sight, isFieldText } from '../world/legibility.js';
import { is, isDisabledPart, isInert, isOnShow } from './subject.js';
/** @import { Colour } from '../world/colours.js' */
/** @import { Report } from './subject.js' */

/** @param {Colour} colour */
function luminance(colour) {
  const [red, green, blue] = colour.map((part) => (part / 255 <= 0.04045 ? part / 255 / 12.92 : ((part / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @param {Colour} colour */
const hex = (colour) => `#${colour.slice(0, 3).map((part) => Math.round(part).toString(16).padStart(2, '0')).join('')}`;

/** What a colour drawn in an element comes to on the screen. Opacity fades an element with all in it. @param {Sight} sight @param {Element} el @param {Colour} ink */
function onScreen(sight, el, ink) {
  let under = sight.layer(null).backdrop;
  /** @type {[Colour, number][]} */
  const faded = [];
  for (const up of [...lineage(el)].reverse()) {
    const style = styleFor(up), opacity = +sight.value(up, style, 'opacity');
    if (style.display === 'contents') continue;
    if (opacity < 1) faded.unshift([under, opacity]);
    under = blend(sight.colour(up, style, 'backgroundColor'), under);
  }
  return faded.reduce((top, [behind, opacity]) => blend(top, behind, opacity), blend(ink, under));
}

const TEXT_FIELD = 'textarea,select,input:not([type=checkbox],[type=radio],[type=range],[type=color],[type=image],[type=file])';

/** The box of the first words that are directly in an element. @param {Element} el */
function wordsIn(el) {
  if (is(el, TEXT_FIELD)) return /** @type {HTMLInputElement} */ (el).value ? el.getBoundingClientRect() : undefined;
  if (isFieldText(el) || !(el instanceof HTMLElement)) return undefined;
  const text = [...renderedChildren(el)].find((node) => node instanceof Text && hasWords(node.data));
  return text && rectsOfContents(text).find((box) => box.width);
}

/** WCAG exempts what is disabled, with its label. @param {Element} el */
function isExempt(el) {
  const control = /** @type {HTMLLabelElement | null} */ (nearest(el, (up) => members(up).localName === 'label'))?.control;
  return isInert(el) || isDisabledPart(control ?? el);
}

/** @param {Element[]} all @param {Report} report */
export function checkContrast(all, report) {
  const sight = new Sight();
  for (const el of all) {
    const box = wordsIn(el);
    if (!box) continue;
    const style = styleFor(el), size = parseFloat(style.fontSize);
    const ink = onScreen(sight, el, sight.colour(el, style, 'color')), paper = onScreen(sight, el, CLEAR);
    const [dark, light] = [luminance(ink), luminance(paper)].sort((a, b) => a - b), ratio = (light + 0.05) / (dark + 0.05);
    // Large text is 18 points, or 14 in bold.
    const needed = size >= 24 || (size >= 18.66 && +style.fontWeight >= 700) ? 3 : 4.5;
    if (ratio >= needed || ratio < 1.01 || style.textShadow !== 'none' || style.webkitTextFillColor !== style.color) continue;
    if (size < 1 || isExempt(el) || !isOnShow(el, box) || nearest(el, (up) => styleFor(up).filter !== 'none')) continue;
    if (is(el, TEXT_FIELD) ? style.backgroundImage !== 'none' : !sight.liesOnBackdrop(el, sight.layer(el))) continue;
    report('color-contrast', el, `${hex(ink)} on ${hex(paper)} is ${Math.floor(ratio * 100) / 100}:1, needs ${needed}`);
  }
}
