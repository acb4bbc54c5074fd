// Decides whether an element can take the pointer, and where.

import { CONTROL, afterRender, boxesOf, deepHit, encloses, flatParent, hasWords, imageOf, lineage, members, nearest, nextFrame, shownText } from './dom.js';
import { isOpen } from './hidden.js';
import { listening } from './listeners.js';
import { api, elementOf, idOf } from './registry.js';
import { scrollToPoint } from './scroll.js';
import { isRendered } from './visibility.js';
import { LIVE, allAnimations, motion, noteMutations, observer, watch } from './watch.js';

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{problem?: string, culprit?: number, holder?: number, lasting?: boolean, point?: Point, scrolled?: boolean, unseen?: boolean}} Aim */

/** @param {Element} el */
export const isToggle = (el) => el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio');

/** @param {Element} el */
export const isTextField = (el) => el instanceof HTMLTextAreaElement || !!Reflect.get(el, 'editContext') ||
  (el instanceof HTMLInputElement && !/^(checkbox|radio|button|submit|reset|image|file|hidden)$/.test(el.type));

/** @param {Element} el */
export function isSpeck(el) {
  const { width, height } = el.getBoundingClientRect();
  return width < 5 || height < 5;
}

/** Whether a field only catches input for something that is drawn elsewhere. @param {Element} el */
export function isConcealed(el) {
  const style = getComputedStyle(el);
  const up = flatParent(el);
  return isSpeck(el) || style.opacity === '0' || parseInt(style.zIndex, 10) < 0 || style.clip.startsWith('rect(0') ||
    el.getBoundingClientRect().right + scrollX < 0 || (!!up && isSpeck(up) && getComputedStyle(up).overflow === 'hidden');
}

/** What a person clicks to reach the element. @param {Element} el */
export function surfaceOf(el) {
  if (el instanceof HTMLInputElement && (isToggle(el) || el.type === 'file') && (!isRendered(el) || isConcealed(el))) {
    const label = [...(el.labels ?? [])].find((l) => isRendered(l) && !isSpeck(l));
    if (label) return label;
  }
  if (!el.checkVisibility({ visibilityProperty: true })) return el;
  if (!((isTextField(el) && isConcealed(el)) || (isToggle(el) && isSpeck(el)))) return el;
  if (el instanceof HTMLInputElement && !isSpeck(el) && deepHit(...centreOf(el)) === el) return el;
  const wrapper = [...lineage(el)].slice(1, 5).find((up) => !isSpeck(up) && up.getBoundingClientRect().width >= 12);
  return wrapper && wrapper !== document.body && wrapper !== document.documentElement ? wrapper : el;
}

/** @param {Element} el @returns {[number, number]} */
export function centreOf(el) {
  const r = el.getBoundingClientRect();
  return [r.x + r.width / 2, r.y + r.height / 2];
}

/** Whether the pointer on hit reaches el. @param {Element} el @param {Element} surface @param {Element | null} hit */
export function reaches(el, surface, hit) {
  if (!hit) return false;
  if (encloses(surface, hit)) return true;
  const label = nearest(hit, (up) => up instanceof HTMLLabelElement);
  if (label && /** @type {HTMLLabelElement} */ (label).control === el) return true;
  // Icons inside a button often let the pointer through to it.
  if (!el.matches(CONTROL) && hit.matches(CONTROL) && encloses(hit, el)) return true;
  if (!isTextField(el)) return labels(el, hit);
  // A placeholder or a syntax display, drawn over the field by its own widget.
  const widget = [...lineage(el)].slice(1, 4).find((up) => encloses(up, hit));
  if (!widget || widget === document.body || widget === document.documentElement) return false;
  const area = (/** @type {Element} */ e) => e.getBoundingClientRect().width * e.getBoundingClientRect().height;
  return area(widget) <= area(el) * 4 + 8000 && !nearest(hit, (up) => !encloses(up, el) && (up.matches(CONTROL) || getComputedStyle(up).position === 'fixed'));
}

/** Whether el is only the caption of hit, which takes the pointer for both. @param {Element} el @param {Element} hit */
function labels(el, hit) {
  const group = [...lineage(el)].slice(1, 4).find((up) => encloses(up, hit));
  if (!group || group === document.body || group === document.documentElement) return false;
  // Pages style a file input or a select by laying it, transparent, over a button.
  if (hit.matches('input[type=file],select') && getComputedStyle(hit).opacity === '0') return true;
  if (el.matches(CONTROL)) return false;
  const passes = getComputedStyle(el).pointerEvents === 'none';
  if (group === hit) return passes && getComputedStyle(hit).cursor === 'pointer';
  const shape = nearest(hit, (up) => flatParent(up) === group) ?? hit;
  if (hasWords(shownText(shape))) return false;
  if (group instanceof SVGGElement && el instanceof SVGTextContentElement) return true;
  const { position, zIndex } = getComputedStyle(shape);
  const beneath = !!(shape.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING) && position !== 'fixed' && !(parseInt(zIndex, 10) > 0);
  return passes && beneath;
}

/** What a person points at to make an element show: the row around it, or the trigger before it. @param {Element} el */
function revealerOf(el) {
  /** @param {Element} e */
  const takesPointer = (e) => isRendered(e) && !isSpeck(e) && e.getBoundingClientRect().right + scrollX > 0 && getComputedStyle(e).pointerEvents !== 'none';
  const chain = [...lineage(el)];
  const depth = chain.findIndex((up, i) => i > 0 && takesPointer(up));
  const holder = chain[depth];
  if (!holder || holder === document.body || holder === document.documentElement) return undefined;
  const { width, height } = holder.getBoundingClientRect();
  if (width * height > (innerWidth * innerHeight) / 2) return undefined;
  const before = chain[depth - 1].previousElementSibling;
  return idOf(before && takesPointer(before) ? before : holder);
}

/** @param {Element} el */
export function isDisabled(el) {
  const control = el instanceof HTMLLabelElement ? el.control ?? el : nearest(el, (up) => up.matches(CONTROL)) ?? el;
  return control.matches(':disabled') || nearest(el, (up) => up.hasAttribute('aria-disabled'))?.ariaDisabled === 'true';
}

const PAINT_ONLY = /^(offset|computedOffset|easing|composite|opacity|visibility|filter|color|fill|stroke.*|background.*|outline.*|.*Color|.*Shadow)$/;
const STILL_MS = 100;
const MIN_PROGRESS_MS = 10, MAX_STALL_MS = 2000;

/** Waits only when something suggests motion: most targets cost no frame. @param {Element} el */
async function isStill(el) {
  noteMutations(observer.takeRecords());
  const chain = [...lineage(el)];
  const now = performance.now();
  const scripted = chain.some((up) => now - (motion.byElement.get(up) ?? -Infinity) < STILL_MS);
  const animated = allAnimations().some(({ playState, effect }) => playState === 'running' && effect instanceof KeyframeEffect &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => !PAINT_ONLY.test(property) &&
      (!/^(transform|rotate|scale|translate)$/.test(property) || (!effect.pseudoElement && chain.includes(/** @type {Element} */ (effect.target)))))));
  if (!scripted && !animated && now - motion.latest >= STILL_MS) return true;
  const place = () => JSON.stringify(el.getBoundingClientRect());
  const start = place();
  // On a busy machine frames come late or not at all, and animations stand
  // still with them. That is no evidence, so their clock must move too.
  const clock = () => Number(document.timeline.currentTime);
  const began = clock();
  const stalled = () => animated && clock() - began < MIN_PROGRESS_MS && performance.now() - now < MAX_STALL_MS;
  for (let frames = scripted ? 4 : animated ? 2 : 1; frames > 0 || stalled(); frames--) {
    await nextFrame();
    if (place() !== start) return false;
  }
  return true;
}

/** Points of the element that are in the viewport, the best first. @param {Element} surface */
function* pointsOf(surface) {
  const boxes = boxesOf(surface).slice(0, 10);
  for (const [fx, fy] of [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.03, 0.5], [0.05, 0.1], [0.95, 0.9]]) {
    for (const r of boxes) {
      const left = Math.max(r.left, 0), right = Math.min(r.right, innerWidth);
      const upper = Math.max(r.top, 0), lower = Math.min(r.bottom, innerHeight);
      if (right - left >= Math.min(r.width, 2) && lower - upper >= Math.min(r.height, 2)) yield { x: left + (right - left) * fx, y: upper + (lower - upper) * fy };
    }
  }
  if (surface instanceof SVGElement || surface.firstElementChild instanceof SVGElement) yield* pointsOnStrokes(surface);
}

/** A curve or an outline may miss all the points of its box. @param {Element} surface @returns {Generator<Point>} */
function* pointsOnStrokes(surface) {
  const shapes = [surface, ...surface.querySelectorAll('*')].filter((part) => part instanceof SVGGeometryElement).filter(isRendered).slice(0, 10);
  // From the middle outwards, in ever smaller steps.
  for (let parts = 2; parts <= 32; parts *= 2) {
    for (const shape of shapes) {
      const length = shape.getTotalLength(), toViewport = shape.getScreenCTM();
      for (let i = 1; length && toViewport && i < parts; i += 2) {
        const { x, y } = shape.getPointAtLength((length * i) / parts).matrixTransform(toViewport);
        if (isInView({ x, y })) yield { x, y };
      }
    }
  }
}

/** @param {Point} point */
const isInView = ({ x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;

/** Whether a control has been shrunk to a pixel and put out of sight, as is done for screen readers. @param {Element} el */
function isForScreenReaders(el) {
  const { x, y, width, height } = el.getBoundingClientRect();
  const { clip, clipPath } = getComputedStyle(el);
  const outOfSight = x + width + scrollX <= 0 || y + height + scrollY <= 0 || clip !== 'auto' || clipPath !== 'none';
  const modal = [...document.querySelectorAll('dialog:modal,[aria-modal=true]')].some((d) => isOpen(d) && !encloses(d, el));
  return width <= 1 && height <= 1 && outOfSight && el.matches(CONTROL) && !modal && !nearest(el, (up) => up.matches('[inert],[aria-hidden=true]'));
}

/** What positions count from: the top left inside the border. @param {Element} el @returns {Point} */
export function cornerOf(el) {
  const { x, y } = el.getBoundingClientRect();
  return { x: x + el.clientLeft, y: y + el.clientTop };
}

/** @param {Element} el @param {Point} position @returns {Point} */
const pointAt = (el, position) => ({ x: cornerOf(el).x + position.x, y: cornerOf(el).y + position.y });

/** @param {Element} el @param {Element} surface @param {Point} position @returns {Aim} */
function checkPosition(el, surface, position) {
  const point = pointAt(surface, position), hit = deepHit(point.x, point.y);
  if (reaches(el, surface, hit)) return { point };
  const beside = !boxesOf(surface).some((r) => point.x >= r.left && point.x < r.right && point.y >= r.top && point.y < r.bottom);
  return beside ? { problem: 'beside' } : hit ? obstacle(surface, hit) : { problem: 'outside' };
}

/** @param {Element} el @param {Element} surface @param {Point | null} [position] the only point that will do @returns {Aim} */
function findPoint(el, surface, position) {
  if (position) return checkPosition(el, surface, position);
  // The middle of a clickable card may be a button that does something else.
  const picky = surface.matches(`label,${CONTROL}`) || listening.has(surface) || getComputedStyle(surface).cursor === 'pointer';
  /** @type {Aim} */
  let best = { problem: 'outside' };
  for (const point of pointsOf(surface)) {
    const hit = deepHit(point.x, point.y);
    if (reaches(el, surface, hit)) {
      const inner = nearest(hit, (up) => up === surface || up.matches(CONTROL));
      if (!picky || !inner || inner === surface || inner === el || !encloses(surface, inner) || (surface instanceof HTMLLabelElement && surface.control === inner)) return { point };
      if (!best.point) best = { point };
    } else if (hit && best.problem === 'outside') {
      best = obstacle(surface, hit);
    }
  }
  return best;
}

/** @param {Element} el @param {Element} hit @returns {Aim} */
function obstacle(el, hit) {
  const modal = [...document.querySelectorAll('dialog:modal')].findLast((d) => !encloses(d, el));
  if (modal && !el.closest('dialog:modal')) return coveredBy(modal, el);
  if (nearest(el, (up) => up.hasAttribute('inert'))) return { problem: 'inert' };
  const collapsed = (/** @type {Element} */ up) => !up.clientHeight && /hidden|clip/.test(getComputedStyle(up).overflowY) && getComputedStyle(up).display !== 'inline';
  if (nearest(flatParent(el), (up) => up !== document.body && up !== document.documentElement && collapsed(up))) return { problem: 'hidden' };
  if (encloses(hit, el) && getComputedStyle(el).pointerEvents === 'none') return { problem: 'untouchable' };
  const layers = [...lineage(hit)].filter((up) => !encloses(up, el));
  return coveredBy(layers.findLast((up) => /fixed|absolute|sticky/.test(getComputedStyle(up).position)) ?? hit, el);
}

/** A cover lasts if it waits for an answer, unlike a toast or a sign of progress. @param {Element} cover @param {Element} el @returns {Aim} */
function coveredBy(cover, el) {
  const dialog = [...document.querySelectorAll('dialog:modal,[aria-modal=true]')].findLast((d) => isOpen(d) && !encloses(d, el));
  const asker = members(dialog ?? cover);
  const passing = `${LIVE},progress,[role=progressbar],[aria-busy=true]`;
  const busy = asker.matches(passing) || [...asker.querySelectorAll(passing)].some((part) => isRendered(part) && !isSpeck(part)) ||
    asker.getAnimations({ subtree: true }).some((a) => a.playState === 'running');
  return { problem: 'covered', culprit: idOf(cover), lasting: !busy && asker.querySelectorAll(CONTROL).length >= (dialog ? 1 : 2) };
}

/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];

/**
 * @param {number} id
 * @param {{enabled: boolean, hit: boolean, align: number, arm: boolean, position: Point | null, force: boolean, unseen: boolean}} needs
 * align, when not negative, picks a scroll that the enclosing frames need; with arm, a scroll begins the action
 * @returns {Promise<Aim>}
 */
api.aim = async (id, { enabled, hit, align, arm, position, force, unseen }) => {
  watch(document);
  const el = elementOf(id);
  const surface = surfaceOf(el);
  if (!isRendered(surface)) return el instanceof HTMLOptionElement ? { problem: 'option' } : { problem: 'hidden', holder: revealerOf(surface) };
  if (enabled && isDisabled(el)) return { problem: 'disabled' };
  if (!force && !(await isStill(surface))) return { problem: 'moving' };
  elementOf(id);
  const origin = () => centreOf(surface).join();
  const start = origin();
  /** @param {ScrollLogicalPosition} block */
  const scroll = (block) => {
    if (arm) api.arm();
    const boxed = getComputedStyle(surface).display === 'contents' ? surface.firstElementChild ?? flatParent(surface) : imageOf(surface) ?? surface;
    boxed?.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
    if (position) scrollToPoint(surface, () => pointAt(surface, position));
  };
  if (align >= 0) scroll(ALIGNMENTS[align % ALIGNMENTS.length]);
  // A press would scroll the whole select into view, from under the pointer.
  if (el instanceof HTMLOptionElement) el.closest('select')?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const anyPoint = () => (position ? [pointAt(surface, position)].find(isInView) : pointsOf(surface).next().value ?? undefined);
  let aim = findPoint(el, surface, position);
  if (aim.problem === 'beside' && !force) return aim;
  if (!hit && /covered|untouchable|beside/.test(aim.problem ?? '') && !isClipped(surface)) aim = { point: anyPoint() };
  for (const block of ALIGNMENTS) {
    if (aim.point) break;
    scroll(block);
    aim = findPoint(el, surface, position);
    if (!hit && !aim.point) aim = { point: anyPoint(), problem: 'outside' };
  }
  if (aim.point) delete aim.problem;
  else {
    scroll('center');
    aim.holder = revealerOf(surface);
    aim.unseen = unseen && isForScreenReaders(surface);
  }
  aim.scrolled = align >= 0 || origin() !== start;
  // Virtual lists and sticky headers answer a scroll in the next frame.
  if (aim.scrolled) await afterRender();
  return aim;
};

/** Whether a scroll box hides the middle of the element. @param {Element} el */
function isClipped(el) {
  const [x, y] = centreOf(el);
  return !!nearest(flatParent(el), (up) => {
    const r = up.getBoundingClientRect();
    return up.scrollHeight > up.clientHeight && getComputedStyle(up).overflowY !== 'visible' && (x < r.left || x > r.right || y < r.top || y > r.bottom);
  });
}

/**
 * Maps a point in an iframe's viewport to this document's.
 * @param {number} id the iframe @param {Point} point @param {boolean} hit whether it must be uncovered there
 * @returns {Promise<Aim>}
 */
api.throughFrame = async (id, { x, y }, hit) => {
  const frame = /** @type {HTMLElement} */ (elementOf(id));
  if (!isRendered(frame)) return { problem: 'hidden' };
  if (hit && !(await isStill(frame))) return { problem: 'moving' };
  // An affine transform takes the box's centre to its bounding box's centre,
  // so only the linear part has to be collected.
  let linear = new DOMMatrix();
  for (const up of lineage(frame)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(up);
    if (rotate.includes(' ') || transform.startsWith('matrix3d')) return { problem: 'warped', point: fractionOf(frame, x, y) };
    const turned = /^[-\d.]+deg$/.test(rotate) ? `rotate(${rotate})` : '';
    const scaled = scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2).join()})`;
    const { a, b, c, d } = new DOMMatrix(`scale(${zoom || 1}) ${turned} ${scaled} ${transform === 'none' ? '' : transform}`);
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  const style = getComputedStyle(frame);
  const offset = linear.transformPoint({
    x: x + frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2,
    y: y + frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2,
  });
  const [cx, cy] = centreOf(frame);
  const point = { x: cx + offset.x, y: cy + offset.y };
  return hit ? /** @type {Aim} */ (api.hitFrame(id, point)) : { point };
};

/** A point of an iframe's viewport, as parts of its width and height. @param {Element} frame @param {number} x @param {number} y */
function fractionOf(frame, x, y) {
  const style = getComputedStyle(frame);
  return {
    x: x / (frame.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight)),
    y: y / (frame.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom)),
  };
}

/** @param {number} id @param {Point} point @returns {Aim} */
api.hitFrame = (id, point) => {
  const frame = elementOf(id);
  const found = deepHit(point.x, point.y);
  return found === frame ? { point } : found ? obstacle(frame, found) : { problem: 'outside' };
};
api.rendered = afterRender;
