// Notes long tasks and layout shifts while a call is profiled.

import { api, idOf } from './registry.js';

/** @type {{observer: PerformanceObserver, entries: PerformanceEntry[], since: number} | null} */
let jank = null;

/** @param {boolean} buffered whether to take those since the document began */
function observeJank(buffered) {
  jank?.observer.disconnect();
  /** @type {PerformanceEntry[]} */
  const entries = [];
  jank = { entries, since: buffered ? 0 : performance.now(), observer: new PerformanceObserver((list) => entries.push(...list.getEntries())) };
  for (const type of ['longtask', 'layout-shift']) jank.observer.observe({ type, buffered });
  return jank;
}

api.beginJank = () => void observeJank(false);

api.endJank = () => {
  const { observer: watcher, entries, since } = jank ?? observeJank(true);
  const all = /** @type {(PerformanceEntry & {value?: number, hadRecentInput?: boolean, sources?: {node: Node | null}[]})[]} */ ([...entries, ...watcher.takeRecords()]);
  watcher.disconnect();
  jank = null;
  return all.slice(0, 500).map((e) => ({
    at: Math.max(e.startTime - since, 0), duration: e.duration, score: e.value, afterInput: e.hadRecentInput,
    moved: e.sources?.flatMap(({ node }) => (node?.isConnected ? idOf(node instanceof Text ? node.parentElement ?? node : node) : [])),
  }));
};
