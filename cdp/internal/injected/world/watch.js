// Records mutations between calls: for repairing the tree, for telling a still
// element from a moving one, and for messages that come and go.

import { CONTROL, nearest, shadowOf, shownText, squash } from './dom.js';
import { noteAnswer } from './evidence.js';
import { seen } from './walk.js';

/** How much of a changed element's part of the tree is in doubt. */
export const SELF = 1;
export const CHILDREN = 2;
export const SUBTREE = 3;
/** With more changed elements than this, reading afresh is cheaper. */
const MAX_DIRTY = 400;
/** With more elements whose attributes changed, every style is checked. */
export const MAX_RESTYLED = 2000;

export const changes = {
  any: false,
  overflow: false,
  dirty: /** @type {Map<Element, number>} */ (new Map()),
  inserted: /** @type {WeakSet<Node>} */ (new WeakSet()),
  restyled: /** @type {Set<Element>} */ (new Set()),
};

/** @param {Element | null | undefined} el @param {number} extent */
export function markDirty(el, extent) {
  if (!el || changes.overflow) return;
  if ((changes.dirty.get(el) ?? 0) < extent) changes.dirty.set(el, extent);
  if (changes.dirty.size > MAX_DIRTY) {
    changes.overflow = true;
    changes.dirty.clear();
  }
}

/** When scripts last restyled an element, anything, or scrolled anything. */
export const motion = { byElement: /** @type {WeakMap<Node, number>} */ (new WeakMap()), latest: -Infinity };

/** Whether each element was changed by the current action or only by background work. @type {WeakMap<Node, boolean>} */
export let changedByAction = new WeakMap();
export const forgetCauses = () => void (changedByAction = new WeakMap());

/** A page that builds itself anew in place leaves tens of thousands, and looking at each costs more than reading afresh. */
const MAX_RECORDS = 3000;

/** @param {MutationRecord[]} records */
export function noteMutations(records) {
  if (!records.length) return;
  changes.any = true;
  if (records.length > MAX_RECORDS) {
    changes.overflow = true;
    changes.inserted.add(document.documentElement);
    records = [...records.slice(0, MAX_RECORDS / 10), ...records.slice(-MAX_RECORDS / 10)];
  }
  const caused = tellHook('-caused');
  noteAnswer(records, caused);
  for (const record of records) {
    const { target, attributeName } = record;
    if (attributeName) {
      if (caused || !changedByAction.has(target)) changedByAction.set(target, caused);
      noteAttribute(/** @type {Element} */ (target), attributeName);
      continue;
    }
    record.addedNodes.forEach((node) => {
      changes.inserted.add(node);
      changedByAction.set(node, caused);
    });
    const holder = record.type === 'childList' ? target : target.parentNode;
    if (holder instanceof ShadowRoot) markDirty(holder.host, SUBTREE);
    else if (holder instanceof Element) markDirty(holder, shadowOf(holder) ? SUBTREE : CHILDREN);
    else if (holder === document) changes.overflow = true;
  }
  noteMessages(records);
}

/** @param {Element} el @param {string} attribute */
function noteAttribute(el, attribute) {
  if (changes.restyled.size <= MAX_RESTYLED) changes.restyled.add(el);
  if (/^(style|transform|c?[xy])$/.test(attribute)) {
    motion.latest = performance.now();
    motion.byElement.set(el, motion.latest);
  } else if (attribute !== 'class' && !attribute.startsWith('data-')) {
    // The rest matter only through computed style, which the scan compares.
    const own = /^aria-(busy|label|labelledby|describedby|activedescendant|expanded|checked|pressed|selected|current|sort|value\w+)$/;
    // A dialog that came and went may have been modal, and then Chrome has built its tree anew.
    if (attribute === 'open' && el instanceof HTMLDialogElement && !el.open && changes.dirty.has(el)) changes.overflow = true;
    markDirty(el, own.test(attribute) && el.matches(CONTROL) ? CHILDREN : SUBTREE);
    if (attribute === 'aria-owns') changes.overflow = true;
  }
}

export const observer = new MutationObserver(noteMutations);
/** @type {WeakSet<Node>} */
const watched = new WeakSet();
/** @type {Set<WeakRef<ShadowRoot>>} */
export const watchedShadows = new Set();

/** @param {Document | ShadowRoot} root */
export function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  if (root instanceof ShadowRoot) watchedShadows.add(new WeakRef(root));
}

export function allAnimations() {
  const found = document.getAnimations();
  for (const ref of watchedShadows) {
    const root = ref.deref();
    if (root) found.push(...root.getAnimations());
    else watchedShadows.delete(ref);
  }
  return found;
}

export const LIVE = ':is([role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output):not([aria-live=off])';
const MAX_MESSAGES = 20;

/** What live regions have said since the last reply. @type {{el: Element, text: string}[]} */
let announcements = [];

/** @param {MutationRecord[]} records */
function noteMessages(records) {
  /** @type {Set<Element>} */
  const regions = new Set();
  // A message that only changes its style, as it does on its way out, is no news.
  const note = (/** @type {Element} */ region, /** @type {string} */ type) => (type !== 'attributes' || !wasOnShow(region)) && regions.add(region);
  for (const { target, addedNodes, type } of records.slice(0, 500)) {
    const region = (target instanceof Element ? target : target.parentElement)?.closest(`${LIVE},[aria-live=off]`);
    // A ticking status line is no message; an alert is, whoever raised it.
    if (region && region.ariaLive !== 'off' && (region.role === 'alert' || tellHook('-caused'))) note(region, type);
    for (const node of type === 'attributes' && changedByAction.get(target) ? [target] : addedNodes) {
      if (!(node instanceof Element)) continue;
      if (node.matches(LIVE)) note(node, type);
      if (type !== 'attributes' || node.childElementCount < 10) for (const inner of node.querySelectorAll(LIVE)) note(inner, type);
    }
  }
  for (const el of [...regions].slice(0, MAX_MESSAGES)) {
    const text = announced(el);
    if (text && !announcements.some((m) => m.el === el && m.text === text)) announcements.push({ el, text });
  }
  announcements = announcements.slice(-MAX_MESSAGES);
}

/** Whether the last scan found the element rendered and opaque. @param {Element} el */
const wasOnShow = (el) => seen.has(el) && !nearest(el, (up) => seen.get(up)?.concealed) && ![...el.children].some((child) => seen.get(child)?.concealed);

/** @param {Element} el */
const announced = (el) => (el.isConnected && el.checkVisibility({ visibilityProperty: true }) ? squash(shownText(el)).slice(0, 300) : '');

/** The messages that are no longer on the page. */
export function takePassedMessages() {
  const passed = announcements.filter(({ el, text }) => !announced(el).includes(text) || (getComputedStyle(el).opacity === '0' && !el.getAnimations().length));
  announcements = [];
  return passed.map(({ el, text }) => ({ role: el.role === 'alert' || el.ariaLive === 'assertive' ? 'alert' : 'status', text }));
}

/**
 * The event that the page is handling goes along, as ours hides it from the hook.
 * @param {string} suffix @returns {boolean} false when the hook objected
 */
export const tellHook = (suffix) => performance.dispatchEvent(new MouseEvent(CHANNEL + suffix, { cancelable: true, relatedTarget: window.event?.target }));

/** Elements that may have a closed shadow root. @type {Set<Element>} */
export const possibleHosts = new Set();
performance.addEventListener(CHANNEL + '-host', (e) => {
  const host = /** @type {MouseEvent} */ (e).relatedTarget;
  if (!(host instanceof Element)) return;
  if (host.shadowRoot && watched.has(document)) watch(host.shadowRoot);
  if (!host.shadowRoot && possibleHosts.size < 10000) possibleHosts.add(host);
  if (host.isConnected && changes.restyled.size <= MAX_RESTYLED) changes.restyled.add(host);
  changes.any = true;
});
