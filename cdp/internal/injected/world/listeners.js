// Knows which elements listen for a press themselves, as the hook reports.

import { members } from './dom.js';
import { api } from './registry.js';
import { seen } from './walk.js';
import { MAX_RESTYLED, SELF, changes, markDirty } from './watch.js';

/** @type {WeakSet<Node>} */
const pressListeners = new WeakSet();
const INLINE_PRESS = PRESS_EVENTS.map((type) => `[on${type}]`).join();

export const listening = { has: (/** @type {Element} */ el) => pressListeners.has(el) || (members(el).hasAttributes() && members(el).matches(INLINE_PRESS)) };

/** @param {Element} el @param {boolean} listens */
function noteListener(el, listens) {
  if (listens) pressListeners.add(el);
  else pressListeners.delete(el);
  if (!members(el).isConnected) return; // its insertion will be a mutation
  if (seen.has(el)) markDirty(el, SELF); // Chrome keeps a node for an element that listens
  if (changes.restyled.size <= MAX_RESTYLED) changes.restyled.add(el);
  changes.any = true;
}

performance.addEventListener(CHANNEL + '-listens', (event) => {
  const { relatedTarget, detail } = /** @type {MouseEvent} */ (event);
  if (relatedTarget instanceof Element) noteListener(relatedTarget, !!detail);
});

/** Takes what the protocol knows of a page that ran before this script. @param {Node[]} nodes */
api.adoptListeners = (...nodes) => {
  for (const node of nodes) if (node instanceof Element) noteListener(node, true);
};
