// The Web Vitals, from what the browser has buffered and what it reports from now on.

import { afterRender, encloses, flatParent } from '../world/dom.js';
import { api, elementOf, idOf } from '../world/registry.js';

/** @typedef {{node: Node | null, previousRect: DOMRect, currentRect: DOMRect}} Source */
/** @typedef {PerformanceEntry & {value: number, hadRecentInput: boolean, sources: Source[]}} Shift */
/** @typedef {PerformanceEventTiming & {interactionId: number}} Timing */

/** The browser buffers no event that is quicker, in milliseconds. */
const BUFFERED_FROM = 104;
const SHORTEST_EVENT = 16;
const MAX_ENTRIES = 5000;
const MAX_MOVED = 3;
/** How long a page that has loaded may take to report its first paint. */
const PAINT_MS = 1000;

/** @type {Record<string, any[]>} */
const entries = {};
let dropped = false;
/** Whether there were interactions before the observers began. */
let late = false;

/** @returns {number} */
const interactionCount = () => Reflect.get(performance, 'interactionCount') ?? 0;

function observe() {
  late = performance.getEntriesByType('first-input').length > 0;
  for (const type of ['largest-contentful-paint', 'layout-shift', 'event', 'first-input']) {
    const kept = (entries[type] = /** @type {PerformanceEntry[]} */ ([]));
    new PerformanceObserver((list, _, /** @type {any} */ options = {}) => {
      dropped ||= options.droppedEntriesCount > 0 || kept.length > MAX_ENTRIES;
      if (kept.length <= MAX_ENTRIES) kept.push(...list.getEntries());
    }).observe(/** @type {PerformanceObserverInit} */ ({ type, buffered: true, durationThreshold: SHORTEST_EVENT }));
  }
}

/** @param {Node | null | undefined} node @param {string} detail */
function cause(node, detail) {
  const el = node instanceof Text ? flatParent(node) : node;
  return { id: el?.isConnected ? idOf(el) : 0, detail };
}

/** @param {number} start @param {Record<string, number>} ends of each phase */
function phases(start, ends) {
  return Object.entries(ends).map(([name, end]) => {
    const time = Math.max(end - start, 0);
    start += time;
    return { name, time };
  });
}

/** @param {number} firstByte */
function largestPaint(firstByte) {
  const paint = entries['largest-contentful-paint'].at(-1);
  if (!paint) return undefined;
  const { startTime: value, url, element } = paint;
  const load = /** @type {PerformanceResourceTiming | undefined} */ (performance.getEntriesByName(url, 'resource')[0]);
  const loading = load && { 'load delay': load.requestStart || load.startTime, load: Math.min(load.responseEnd, value) };
  return { name: 'LCP', value, causes: [cause(element, url)], phases: phases(0, { 'first byte': firstByte, ...loading, 'render delay': value }) };
}

/** The worst burst of shifts: they are under a second apart, within five. @param {Element[]} mayShift */
function layoutShift(mayShift) {
  let burst = { value: 0, shifts: /** @type {Shift[]} */ ([]) }, worst = burst;
  for (const shift of /** @type {Shift[]} */ (entries['layout-shift'])) {
    const { hadRecentInput, sources, startTime } = shift, last = burst.shifts.at(-1);
    if (hadRecentInput || (sources.length && sources.every(({ node }) => mayShift.some((el) => encloses(el, node))))) continue;
    if (!last || startTime - last.startTime >= 1000 || startTime - burst.shifts[0].startTime >= 5000) burst = { value: 0, shifts: [] };
    burst.shifts.push(shift);
    burst.value += shift.value;
    if (burst.value > worst.value) worst = burst;
  }
  const moves = worst.shifts.toSorted((a, b) => b.value - a.value).flatMap(({ sources, startTime }) => sources.map((source) => ({ source, startTime })));
  const causes = moves.filter(({ source }, i) => moves.findIndex((other) => other.source.node === source.node) === i).slice(0, MAX_MOVED)
    .map(({ source, startTime }) => cause(source.node, `${movement(source)} at ${Math.round(startTime)} ms`));
  return { name: 'CLS', value: worst.value, causes };
}

/** @param {Source} source */
function movement({ previousRect: from, currentRect: to }) {
  if (!from.width || !to.width) return from.width ? 'moved out of view' : 'moved into view';
  const x = Math.round(to.x - from.x), y = Math.round(to.y - from.y);
  return Math.abs(x) > Math.abs(y) ? `moved ${Math.abs(x)} px ${x > 0 ? 'right' : 'left'}` : `moved ${Math.abs(y)} px ${y > 0 ? 'down' : 'up'}`;
}

/** The slowest interaction, leaving out one in every fifty. */
function nextPaint() {
  const events = /** @type {Timing[]} */ ([...entries.event.filter((event) => event.interactionId), ...entries['first-input']]).sort((a, b) => b.duration - a.duration);
  if (!events.length) return undefined;
  const interactions = [...Map.groupBy(events, (event) => event.interactionId).values()];
  const all = interactions[Math.floor(interactionCount() / 50)], floor = late ? BUFFERED_FROM : SHORTEST_EVENT;
  if (!all || all[0].duration < floor) return { name: 'INP', value: floor, below: true };
  const { duration, startTime } = all[0], painted = startTime + duration;
  // Times are rounded to 8 ms, so these ended in the same frame.
  const frame = /** @type {Timing[]} */ ([...all, ...entries.event]).filter((event) => Math.abs(event.startTime + event.duration - painted) <= 8);
  const busiest = all.reduce((a, b) => (b.processingEnd - b.processingStart > a.processingEnd - a.processingStart ? b : a));
  return {
    name: 'INP', value: duration, causes: [cause(all.find((event) => event.target)?.target, busiest.name)],
    phases: phases(startTime, {
      'input delay': Math.min(...frame.map((event) => event.processingStart)),
      handlers: Math.min(Math.max(...frame.map((event) => event.processingEnd)), painted),
      presentation: painted,
    }),
  };
}

/** @param {number} ms @param {() => unknown} holds */
async function until(ms, holds) {
  for (const end = performance.now() + ms; !holds() && performance.now() < end;) await afterRender();
}

/** @param {number} limit @param {number[] | null} mayShift */
api.vitals = async (limit, mayShift) => {
  if (!entries.event) observe();
  await until(limit, () => document.readyState === 'complete');
  await until(PAINT_MS, () => entries['largest-contentful-paint'].length);
  // An entry comes only once its frame is on the screen.
  for (let frames = 0; frames < 5; frames++) await afterRender();
  const firstByte = /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType('navigation')[0])?.responseStart ?? 0;
  const firstPaint = performance.getEntriesByName('first-contentful-paint')[0];
  const metrics = [
    largestPaint(firstByte), firstPaint && layoutShift((mayShift ?? []).map(elementOf)), nextPaint(),
    firstPaint && { name: 'FCP', value: firstPaint.startTime }, firstByte && { name: 'TTFB', value: firstByte },
  ];
  return { metrics: metrics.filter(Boolean), loading: document.readyState !== 'complete', dropped };
};
