// Tells whether text that is rendered can be read.

import { blend, colourDistance, parseColour } from './colours.js';
import { CONTROL, deepQuery, flatChildren, flatParent, hasWords, lineage, members, nearest, rectsOfContents, shownText } from './dom.js';
import { PLAIN_TAGS } from './styles.js';
import { isRendered } from './visibility.js';
import { seen } from './walk.js';
import { allAnimations } from './watch.js';
/** @import { Colour } from './colours.js' */

/** In pixels. */
const MIN_FONT_SIZE = 4.5;
/** The least difference in a colour channel that sets text off from its background. */
export const MIN_CONTRAST = 20;
/** What a larger box cuts off is usually reached by a scroll bar that the page draws itself. */
const MAX_CROP = 100;
const MAX_UNDERLAYS = 300;

/** @typedef {'color' | 'fill' | 'stroke' | 'backgroundColor' | 'borderBottomColor' | 'borderLeftColor' | 'borderTopColor' | 'boxShadow' | 'outlineColor' | 'opacity' | 'fontSize' | 'transform' | 'scale' | 'clipPath'} Animatable */

/** Reads styles at one moment. No reply waits for a colour to fade, so what is animated counts with its last value. */
class FinalStyles {
  /** @type {Map<Element, Record<string, unknown>>} */
  ends = new Map();

  constructor() {
    for (const { effect, playState } of allAnimations()) {
      if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) continue;
      const ends = this.ends.get(effect.target) ?? {};
      for (const [property, value] of Object.entries(effect.getKeyframes().at(-1) ?? {})) ends[(effect.pseudoElement ?? '') + property] = value;
      this.ends.set(effect.target, ends);
    }
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style its own, or its pseudo-element's @param {Animatable} property */
  value(el, style, property, pseudo = '') {
    if (!this.ends.size) return style[property];
    const now = style[property], end = this.ends.get(el)?.[pseudo + property];
    if (end !== undefined || !/^(color|fill|stroke|fontSize)$/.test(property)) return `${end ?? now}`;
    const source = nearest(el, (up) => this.ends.get(up)?.[property] ?? this.ends.get(up)?.color);
    const inherited = source && (this.ends.get(source)?.[property] === undefined ? 'color' : property);
    return source && inherited && getComputedStyle(source)[inherited] === now ? `${this.ends.get(source)?.[inherited]}` : now;
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style @param {Animatable} property */
  colour(el, style, property, pseudo = '') {
    return parseColour(this.value(el, style, property, pseudo));
  }
}

/** @param {Element} el */
export const computedOf = (el) => seen.get(el)?.computed ?? getComputedStyle(el);

/**
 * What an element and its ancestors do to the text in it.
 * @typedef {object} Layer
 * @property {Colour} backdrop
 * @property {Element | null} ground the nearest element whose background is opaque
 * @property {number} opacity
 * @property {number} scale 0 if it is clipped to nothing
 * @property {boolean} shut it is in a box with no room, which only a fixed element escapes
 * @property {Element | null} crop the small box that cuts off what overflows it
 */

export class Sight extends FinalStyles {
  /** @type {Map<Element, Layer>} */
  layers = new Map();
  /** The elements whose verdict depends on where other elements are. @type {Set<Element>} */
  measured = new Set();
  /** Which properties some rule may set on an element; null for any. @type {(el: Element) => Set<string> | null} */
  setsOn = () => null;
  /** The styles that a scan has just read. @type {(el: Element) => Pick<CSSStyleDeclaration, 'display' | 'position' | 'opacity' | 'overflowX' | 'overflowY'> | undefined} */
  known = () => undefined;
  parentOf = (/** @type {Element} */ el) => flatParent(el);

  /** @param {Element | null} el @returns {Layer} */
  layer(el) {
    if (!el) return { backdrop: canvasColour(), ground: null, opacity: 1, scale: 1, shut: false, crop: null };
    let layer = this.layers.get(el);
    if (!layer) this.layers.set(el, (layer = this.stack(el, this.layer(this.parentOf(el)))));
    return layer;
  }

  /** @param {Element} el @param {Layer} under @returns {Layer} */
  stack(el, under) {
    const style = computedOf(el), sets = this.setsOn(el);
    const { display, position, opacity: fading, overflowX, overflowY } = this.known(el) ?? style;
    if (display === 'contents') return under;
    let { backdrop, ground, opacity, scale, shut, crop } = under;
    // What is wholly transparent is left out, or is about to fade in.
    if (fading !== '1' || this.ends.has(el)) opacity *= +this.value(el, style, 'opacity') || 1;
    if (!sets || sets.has('background') || !PLAIN_TAGS.has(el.localName)) {
      const fill = this.colour(el, style, 'backgroundColor');
      backdrop = blend(fill, backdrop);
      if (fill[3] === 1) ground = el;
    }
    const floating = position === 'absolute' || position === 'fixed';
    // Nobody hides text by way of a table's parts, and they are most of a long page.
    const box = display !== 'inline' && !display.startsWith('table-');
    if ((!sets || sets.has('clip')) && ((floating && isEmptyClip(style.clip)) || (!display.startsWith('table-') && isEmptyPath(this.value(el, style, 'clipPath'))))) scale = 0;
    if (floating) crop = null;
    if (position === 'fixed') shut = false;
    if (display !== 'inline') {
      if (box && (!sets || sets.has('transform') || sets.has('scale'))) scale *= this.shrinkage(el, style);
      if (/auto|scroll/.test(overflowX + overflowY)) crop = null;
      else if (overflowY !== 'visible' && el instanceof HTMLElement && el !== document.body && el !== document.documentElement) {
        if (Math.min(el.clientWidth, el.clientHeight) <= 1) shut = true;
        else if (crops(el)) crop = el;
      }
    }
    return { backdrop, ground, opacity, scale, shut, crop };
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style */
  shrinkage(el, style) {
    const ends = this.ends.get(el);
    if (ends?.transform || ends?.scale) return 1;
    const { transform, scale } = style;
    const factor = scale === 'none' ? 1 : Math.min(...scale.split(' ').slice(0, 2).map((part) => Math.abs(+part)));
    if (transform === 'none' || el instanceof SVGElement) return factor;
    const { a, b, c, d } = new DOMMatrix(transform);
    return factor * Math.min(Math.hypot(a, b), Math.hypot(c, d));
  }

  /** Whether nobody can read the text that is directly in an element. @param {Element} el */
  isUnseen(el) {
    const style = computedOf(el), layer = this.layer(el), sets = this.setsOn(el);
    const drawn = el instanceof SVGElement;
    const size = drawn || (sets && !sets.has('font')) ? 16 : parseFloat(this.value(el, style, 'fontSize'));
    if (layer.shut || size * layer.scale < MIN_FONT_SIZE || (layer.crop && isCutOff(el, layer.crop))) return true;
    if ((!sets || sets.has('text-indent')) && parseFloat(style.textIndent) <= -999) return true;
    const fill = drawn ? '' : style.webkitTextFillColor;
    const ink = drawn ? this.colour(el, style, 'fill') : this.ends.size && fill === style.color ? this.colour(el, style, 'color') : parseColour(fill);
    if (colourDistance(blend(ink, layer.backdrop, layer.opacity), layer.backdrop) > MIN_CONTRAST) return false;
    if (layer.opacity * 255 <= MIN_CONTRAST) return true;
    if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0 || (drawn && (style.stroke !== 'none' || style.fill.startsWith('url')))) return false;
    if (nearest(el, (up) => computedOf(up).backgroundClip.includes('text'))) return false;
    if (ink[3] * layer.opacity * 255 <= MIN_CONTRAST) return true;
    this.measured.add(el);
    return this.liesOnBackdrop(el, layer);
  }

  /** Whether the text is surely on its ancestors' plain colour, with no picture or other element between. @param {Element} el @param {Layer} layer */
  liesOnBackdrop(el, { backdrop, ground }) {
    const box = rectsOfContents(el).find((r) => r.width);
    if (!box || (!ground && !hasOwnCanvas())) return false;
    const x = box.x + box.width / 2, y = box.y + box.height / 2;
    /** @param {DOMRect} r */
    const beneath = (r) => r.left <= x && x <= r.right && r.top <= y && y <= r.bottom;
    /** @param {Element} other @param {string} [pseudo] */
    const paints = (other, pseudo) => {
      const style = getComputedStyle(other, pseudo);
      if (pseudo && (style.content === 'none' || (style.position === 'static' && style.display === 'inline'))) return false;
      return style.backgroundImage !== 'none' || style.boxShadow.includes('inset') || !/^(none)?$/.test(style.backdropFilter) ||
        colourDistance(blend(this.colour(other, style, 'backgroundColor', pseudo), backdrop), backdrop) > MIN_CONTRAST;
    };
    let left = MAX_UNDERLAYS;
    /** @param {Node} other @returns {boolean} */
    const underlies = (other) => {
      if (!(other instanceof Element) || computedOf(other).display === 'none') return false;
      const r = members(other).getBoundingClientRect(), here = beneath(r);
      if (here && (other instanceof SVGElement || members(other).matches('img,video,canvas,iframe,object,embed') || paints(other))) return true;
      if (!here && r.height && r.width) return false;
      return left-- < 0 || paints(other, '::before') || paints(other, '::after') || [...flatChildren(other)].some(underlies);
    };
    /** @type {Element | null} */
    let from = null;
    for (const up of lineage(el)) {
      const { backgroundImage, boxShadow, mixBlendMode } = computedOf(up);
      if (backgroundImage !== 'none' || boxShadow.includes('inset') || mixBlendMode !== 'normal' || paints(up, '::before') || paints(up, '::after')) return false;
      if (neighbours(up, from).some(underlies)) return false;
      // The body's background is the whole page's, and what a box scrolls is on that box.
      if (up === ground) return up === document.body || up === document.documentElement || computedOf(up).overflowY !== 'visible' || beneath(members(up).getBoundingClientRect());
      from = up;
    }
    return true;
  }

  /** @param {Element} el */
  isStruck(el) {
    const sets = this.setsOn(el);
    return (!sets || sets.has('text-decoration')) && computedOf(el).getPropertyValue('-webkit-text-decorations-in-effect').includes('line-through');
  }

  /** @param {Text} text */
  hides(text) {
    const holder = flatParent(text);
    return !!holder && hasWords(text.data) && !isFieldText(holder) && this.isUnseen(holder);
  }

  /** Whether an element has words, and nothing of it can be seen. @param {Element} el */
  hidesAll(el) {
    if (!hasWords(shownText(el)) || hasWords(shownText(el, undefined, (text) => this.hides(text)))) return false;
    const { scale, shut, opacity, backdrop } = this.layer(el);
    if (shut || scale * opacity < 0.1) return true;
    // A button may show an icon in place of its words.
    return ![el, ...deepQuery(el, '*')].some((part) => {
      const style = computedOf(part);
      return members(part).matches('img,svg,canvas,video,input,select,textarea,button') || style.backgroundImage !== 'none' ||
        getComputedStyle(part, '::before').content !== 'none' || (part !== el && !hasWords(part.textContent) && isRendered(part)) ||
        (members(el).matches(CONTROL) && colourDistance(backdrop, this.layer(flatParent(el)).backdrop) > MIN_CONTRAST);
    });
  }
}

/** Whether the browser draws the element's text in a way of its own. @param {Element} el */
export const isFieldText = (el) => /^(option|optgroup|textarea|title|desc|style|script|canvas|video|audio|iframe|noscript)$/.test(el.localName);

/** Whether a small box has more in it than it shows. @param {Element} el */
export const crops = (el) => el.clientHeight <= MAX_CROP && el.childElementCount > 0 && el.scrollHeight > el.clientHeight + MIN_FONT_SIZE;

/** @param {Element} el @param {Element} box */
function isCutOff(el, box) {
  const { top, bottom } = box.getBoundingClientRect(), lines = rectsOfContents(el);
  return lines.length > 0 && lines.every((r) => r.top >= bottom - 1 || r.bottom <= top + 1);
}

/** @param {string} clip */
function isEmptyClip(clip) {
  const [top, right, bottom, left] = clip.slice('rect('.length).split(',').map(parseFloat);
  return bottom - top <= 1 || right - left <= 1;
}

/** @param {string} path */
function isEmptyPath(path) {
  if (path === 'none') return false;
  const inset = /^inset\(([^()]*?)( round.*)?\)/.exec(path)?.[1].split(' ').map((side) => (side.endsWith('%') ? parseFloat(side) : 0));
  if (!inset) return /^(circle|ellipse)\(0(px|%)?[ )]|^polygon\((0(px|%)?[ ,]*)+\)/.test(path);
  const [top, right = top, bottom = top, left = right] = inset;
  return top + bottom >= 100 || left + right >= 100;
}

/** The children of an element that could lie under one of them. @param {Element} parent @param {Element | null} child */
function neighbours(parent, child) {
  if (members(parent).childElementCount <= 40) return [...flatChildren(parent)].filter((node) => node !== child);
  const { firstElementChild, lastElementChild } = members(parent);
  return [firstElementChild, lastElementChild, child?.previousElementSibling, child?.nextElementSibling].flatMap((el) => (el && el !== child ? [el] : []));
}

/** @returns {Colour} */
function canvasColour() {
  const own = getComputedStyle(document.documentElement).colorScheme;
  const scheme = own === 'normal' ? document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ?? '' : own;
  const dark = scheme.includes('dark') && (!scheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

/** A frame without a background shows its parent's, which is known only within one origin. */
function hasOwnCanvas() {
  for (let view = /** @type {Window} */ (window); view !== view.parent; view = view.parent) {
    if (!view.frameElement) return false;
    for (let el = /** @type {Element | null} */ (view.frameElement); el; el = el.parentElement) {
      const { backgroundColor, backgroundImage } = getComputedStyle(el), canvas = canvasColour();
      if (backgroundImage !== 'none' || colourDistance(blend(parseColour(backgroundColor), canvas), canvas) > 0) return false;
    }
  }
  return true;
}
