// Chooses what the wheel is to scroll, and observes what it does. A pane is a
// box that scrolls, or the document's scrolling element.

import { cornerOf, surfaceOf } from './actionability.js';
import { afterRender, deepHit, deepQuery, encloses, flatParent, lineage, nearest } from './dom.js';
import { Detached, api, elementOf, idOf, nodeOf } from './registry.js';
import { firstLetter, letterEdge, spanHolder, spansOf } from './textrange.js';
import { isPerceivable } from './visibility.js';
/** @import { Point } from './actionability.js' */
/** @import { Span } from './textrange.js' */

const rootPane = () => document.scrollingElement ?? document.documentElement;

/** How far a person can scroll an element along each axis. @param {Element} el @returns {Point} */
function scrollExtent(el) {
  const x = el.scrollWidth - el.clientWidth, y = el.scrollHeight - el.clientHeight;
  if (x <= 1 && y <= 1) return { x: 0, y: 0 };
  const html = document.documentElement;
  // The viewport takes its overflow from the root, or else from the body.
  const giver = getComputedStyle(html).overflow === 'visible' ? document.body ?? html : html;
  const isRoot = el === rootPane();
  if (!isRoot && (el === html || el === giver)) return { x: 0, y: 0 };
  const { overflowX, overflowY } = getComputedStyle(isRoot ? giver : el);
  const scrolls = isRoot ? /auto|scroll|visible/ : /auto|scroll/;
  return { x: x > 1 && scrolls.test(overflowX) ? x : 0, y: y > 1 && scrolls.test(overflowY) ? y : 0 };
}

/** @param {Element} el @param {Point} heading */
function extentAlong(el, heading) {
  const { x, y } = scrollExtent(el);
  return Math.max(heading.x && x, heading.y && y);
}

/** How far a pane is from its left and top. Reversed ones count from the other end. @param {Element} pane @returns {Point} */
function scrollPlace(pane) {
  const { x, y } = scrollExtent(pane);
  const { direction, display, flexDirection, writingMode } = getComputedStyle(pane === rootPane() ? document.body ?? pane : pane);
  const flow = display.endsWith('flex') && pane !== rootPane() ? flexDirection : '';
  const leftwards = pane.scrollLeft < 0 || writingMode === 'vertical-rl' || (direction === 'rtl') !== (flow === 'row-reverse');
  return { x: pane.scrollLeft + (leftwards ? x : 0), y: pane.scrollTop + (pane.scrollTop < 0 || flow === 'column-reverse' ? y : 0) };
}

/** The part of an element's box that is on the screen. @param {Element} el */
function portOf(el) {
  const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  const screen = new DOMRect(offsetLeft, offsetTop, width, height);
  const r = el === rootPane() ? screen : el.getBoundingClientRect();
  const x = Math.max(r.x, screen.x), y = Math.max(r.y, screen.y);
  return new DOMRect(x, y, Math.max(Math.min(r.right, screen.right) - x, 0), Math.max(Math.min(r.bottom, screen.bottom) - y, 0));
}

/** @param {Element} el */
const portArea = (el) => portOf(el).width * portOf(el).height;

/** Scrolls the boxes around a point until none hides it. @param {Element} el what the point is in @param {() => Point} where */
export function scrollToPoint(el, where) {
  for (const up of new Set([...lineage(el), rootPane()])) {
    const isRoot = up === rootPane();
    if (!isRoot && !extentAlong(up, { x: 1, y: 1 })) continue;
    const corner = isRoot ? { x: 0, y: 0 } : cornerOf(up), at = where();
    const off = (/** @type {number} */ offset, /** @type {number} */ size) => (offset < 0 || offset >= size ? offset - size / 2 : 0);
    up.scrollBy({ left: off(at.x - corner.x, up.clientWidth), top: off(at.y - corner.y, up.clientHeight), behavior: 'instant' });
  }
}

const GRID = [0.5, 0.25, 0.75, 0.03, 0.97];

/** The points of an element from which the wheel would scroll the pane and nothing inside it. @param {Element} over @param {Element} pane @param {Point} heading */
function wheelPoints(over, pane, heading) {
  const r = portOf(over);
  // Over its border, the wheel scrolls what is behind a box.
  const { clientLeft: left, clientTop: top } = over;
  return GRID.flatMap((fy) => GRID.flatMap((fx) => {
    const point = { x: r.x + left + (r.width - 2 * left) * fx, y: r.y + top + (r.height - 2 * top) * fy };
    const chain = [...lineage(r.width && r.height ? deepHit(point.x, point.y) : null)];
    const depth = pane === rootPane() ? chain.length : chain.indexOf(pane);
    const diverted = chain.slice(0, depth).some((el) => el !== pane && extentAlong(el, heading) ||
      el instanceof HTMLIFrameElement || (pane !== rootPane() && getComputedStyle(el).position === 'fixed'));
    return chain.length && depth >= 0 && !diverted && (over === pane || chain.includes(over)) ? { point, depth, height: chain[0].scrollHeight } : [];
  }));
}

/** A pane that scrolls less than this does so by a slip of the layout. */
const SLIGHT_EXTENT = 50;

/**
 * What a person would scroll, the likeliest first: for an element, what fills it or holds it. Frames are among them.
 * @param {number} id 0 for the document @param {Point} heading @param {boolean} outward whether to skip the element and what is in it
 */
api.panes = (id, heading, outward) => {
  const el = id ? elementOf(id) : null;
  const target = el === document.body || el === document.documentElement ? null : el && surfaceOf(el);
  const isFrame = (/** @type {Element} */ e) => e instanceof HTMLIFrameElement;
  const scrolls = (/** @type {Element} */ e) => extentAlong(e, heading) > 0;
  const within = outward ? [] : [...(target ? [target] : []), ...deepQuery(target ?? document, '*')].filter((e) =>
    (isFrame(e) || scrolls(e)) && (!target || 3 * portArea(e) >= portArea(target)) && (e === target || wheelPoints(e, e, heading).length > 0));
  const front = nearest(deepHit(innerWidth / 2, innerHeight / 2), (up) => getComputedStyle(up).position === 'fixed');
  const rank = (/** @type {Element} */ e) => [+(!target && !!front && encloses(front, e)), +(isFrame(e) || extentAlong(e, heading) > SLIGHT_EXTENT), portArea(e)];
  const ranked = within.map((e) => ({ e, by: rank(e) })).sort((a, b) => b.by.map((n, i) => n - a.by[i]).find(Boolean) ?? 0).map(({ e }) => e);
  const around = target ? [...lineage(flatParent(target))].filter(scrolls) : [];
  return [...ranked, ...around].slice(0, 10).map((e) => ({ node: idOf(e), frame: isFrame(e), root: e === rootPane() }));
};

/**
 * Where to turn the wheel: over the element if possible, and otherwise on the pane's barest part, clear of maps and the like.
 * @param {number} paneID 0 if there is none @param {number} overID @param {Point} heading
 */
api.wheelPoint = (paneID, overID, heading) => {
  const pane = paneID ? elementOf(paneID) : rootPane(), over = overID && nodeOf(overID);
  const on = over instanceof Element && over.isConnected && !encloses(over, pane) ? wheelPoints(surfaceOf(over), pane, heading) : [];
  const around = on.length ? on : wheelPoints(pane, pane, heading);
  return (on.length || !paneID ? around : around.sort((a, b) => a.depth - b.depth || b.height - a.height))[0]?.point ?? null;
};

/** @type {{pane: Element | null, moved: Point, event: Event | null, held: boolean, stirs: number, stop: () => void} | null} */
let wheeling = null;

/** @param {number} id the pane, or 0 @param {Point} heading */
api.beginWheel = async (id, heading) => {
  wheeling?.stop();
  const pane = id ? elementOf(id) : null;
  const listening = new AbortController(), { signal } = listening;
  const mutations = new MutationObserver(() => state.stirs++);
  const stop = () => {
    listening.abort();
    mutations.disconnect();
  };
  /** @type {NonNullable<typeof wheeling>} */
  const state = (wheeling = { pane, moved: { x: 0, y: 0 }, event: null, held: false, stirs: 0, stop });
  let last = pane && scrollPlace(pane);
  // Summed as it happens: a feed that loads at its top moves the position back.
  const noteScroll = () => {
    state.stirs++;
    if (!pane || !last) return;
    const now = scrollPlace(pane);
    for (const axis of /** @type {const} */ (['x', 'y'])) state.moved[axis] += Math.max((now[axis] - last[axis]) * heading[axis], 0);
    last = now;
  };
  for (const root of new Set([document, pane?.getRootNode() ?? document])) {
    root.addEventListener('scroll', noteScroll, { capture: true, signal });
    mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  addEventListener('wheel', (event) => Object.assign(state, { event, held: false }), { capture: true, passive: false, signal });
  // At the pane's end the page still hears the wheel, but what is behind must stay.
  addEventListener('wheel', (event) => {
    if (!pane || event.defaultPrevented || roomAhead(pane, heading) >= 1) return;
    state.held = true;
    event.preventDefault();
  }, { passive: false, signal });
  await afterRender();
};

api.endWheel = () => {
  wheeling?.stop();
  wheeling = null;
};

/** @param {Element} pane @param {Point} heading */
function roomAhead(pane, heading) {
  const extent = scrollExtent(pane), place = scrollPlace(pane);
  const room = (/** @type {'x' | 'y'} */ axis) => (!extent[axis] || !heading[axis] ? 0 : heading[axis] > 0 ? extent[axis] - place[axis] : place[axis]);
  return Math.max(room('x'), room('y'));
}

const MAX_GLIDE_MS = 2000, RESTING_FRAMES = 3;
/** On a busy machine the compositor's news of a scroll can come this many frames late. */
const LATE_FRAMES = 45;

/** See WheelState in Go. @param {Point} heading @param {number} due the total distance at which a turn is complete; 0 not to wait for one */
api.wheelState = async (heading, due) => {
  if (!wheeling) throw new Detached();
  const state = wheeling, { pane, moved } = state;
  const taken = () => !!state.event?.defaultPrevented && !state.held;
  // The compositor scrolls, and the page hears of it later. Snapping and scripts go on from there.
  const complete = () => !!pane && !taken() && Math.abs(moved.x + moved.y - due) < 1 && getComputedStyle(pane).scrollSnapType === 'none';
  const progress = () => (moved.x + moved.y || !taken() ? moved.x + moved.y : state.stirs);
  const patience = () => (pane && !taken() && !(moved.x + moved.y) && roomAhead(pane, heading) >= 1 ? LATE_FRAMES : RESTING_FRAMES);
  for (let still = 0, end = performance.now() + MAX_GLIDE_MS; due && still < patience() && !complete() && performance.now() < end;) {
    const before = progress();
    await afterRender();
    still = progress() === before ? still + 1 : 0;
  }
  if (pane && !pane.isConnected) throw new Detached();
  const { width, height } = portOf(pane ?? rootPane());
  const [target] = state.event instanceof MouseEvent ? [deepHit(state.event.clientX, state.event.clientY)] : [];
  return {
    moved, taken: taken(), stirs: state.stirs, drawn: target instanceof HTMLCanvasElement, view: { x: width, y: height },
    ...(pane && { room: roomAhead(pane, heading), place: scrollPlace(pane), extent: scrollExtent(pane) }),
  };
};

/** Brings text into view if it is rendered, and reports whether it is. @param {number} id where to look; 0 for the document @param {string} text */
api.showText = async (id, text) => {
  const spans = spansOf(id ? elementOf(id) : document.documentElement, text).filter((span) => isPerceivable(spanHolder(span)));
  /** @param {Span} span */
  const inView = (span) => [letterEdge(span.first, span.start, false), letterEdge(span.last, span.end - 1, true)].map(({ x, y }) =>
    x >= 0 && y >= 0 && x < innerWidth && y < innerHeight && [...lineage(span.first)].every((up) => {
      const r = up.getBoundingClientRect();
      const clips = up !== document.documentElement && up !== document.body && !/^(inline|contents)$/.test(getComputedStyle(up).display) && getComputedStyle(up).overflow !== 'visible';
      return !clips || (x >= r.left && x <= r.right && y >= r.top && y <= r.bottom);
    }));
  if (spans.some((span) => inView(span).every(Boolean))) return { shown: true };
  for (const span of spans.slice(0, 3)) {
    const before = JSON.stringify(firstLetter(span));
    scrollToPoint(spanHolder(span), () => letterEdge(span.last, span.end - 1, true));
    scrollToPoint(spanHolder(span), () => letterEdge(span.first, span.start, false));
    if (!inView(span)[0]) continue;
    const scrolled = JSON.stringify(firstLetter(span)) !== before;
    await afterRender();
    return { shown: true, scrolled };
  }
  return {};
};
