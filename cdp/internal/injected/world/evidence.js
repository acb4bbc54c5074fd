// What the page shows of its own progress: whether it has answered the action,
// and whether it says that it is still at work.

import { CONTROL, boxesOf, deepActive, deepHit, deepQuery, encloses, flatParent, members, nearest, renderedChildren, shadowOf, squash } from './dom.js';
import { isRendered } from './visibility.js';
import { seen } from './walk.js';
import { allAnimations, tellHook } from './watch.js';

/** @param {boolean} loading */
const newEvidence = (loading) => ({
  /** The action is the document's own load. */
  loading,
  /** A key or a button was pressed, so the pointer's way there was not the action. */
  pressed: false,
  /** The element that took text, if any did. */
  field: /** @type {Element | null} */ (null),
  /** When the action last changed what can be read, or 0. */
  answeredAt: 0,
  /** When it last changed anything at all, and a few of those elements. */
  movedAt: 0,
  moved: /** @type {Element[]} */ ([]),
  /** Where it changed anything at all, latest last. */
  touched: /** @type {Set<Element>} */ (new Set()),
  /** Animations that were running before it. */
  earlier: new WeakSet(loading ? [] : allAnimations()),
});
export let evidence = newEvidence(true);
export const forgetEvidence = () => void (evidence = newEvidence(false));

const MAX_TOUCHED = 200;
/** How long an element that changes by itself, as a ticker does, is no answer to anything. */
const RESTLESS_MS = 2000;
/** When background work last changed each element's content. @type {WeakMap<Node, number>} */
const restless = new WeakMap();

/** @param {Event} event */
export function noteInput(event) {
  if (!event.isTrusted) return;
  const field = event.type === 'input' && event instanceof InputEvent ? deepActive() : null;
  const character = event instanceof KeyboardEvent && event.key.length === 1 && !event.ctrlKey && !event.metaKey;
  evidence.pressed = true;
  evidence.field = field ?? evidence.field;
  tellHook(field || character ? '-text' : '-input');
}

/** @param {MutationRecord} record */
const holderOf = ({ target }) => (target instanceof Element ? target : target instanceof ShadowRoot ? target.host : flatParent(target));

/** @param {MutationRecord[]} records @param {boolean} caused */
export function noteAnswer(records, caused) {
  const now = performance.now();
  const sample = records.slice(-MAX_TOUCHED);
  const { touched } = evidence;
  for (const record of sample) {
    const holder = holderOf(record);
    if (!holder) continue;
    if (!caused && !record.attributeName) restless.set(holder, now);
    if (!caused) continue;
    for (const node of record.addedNodes.length ? record.addedNodes : [holder]) touched.add(node instanceof Element ? node : holder);
    for (const el of touched) if (touched.size <= MAX_TOUCHED || !touched.delete(el)) break;
  }
  if (caused) Object.assign(evidence, { movedAt: now, moved: sample.slice(-5).flatMap((record) => holderOf(record) ?? []) });
  const traced = tellHook('-traced');
  if (!caused && !traced) return;
  /** @param {MutationRecord} record */
  const calm = (record) => !caused || !(now - (restless.get(holderOf(record) ?? document) ?? -Infinity) < RESTLESS_MS);
  const answered = sample.some((record) => calm(record) && changesText(record) && inView(record)) ||
    // Asking for styles is not free, and once is enough unless a call site is being judged.
    ((traced || !evidence.answeredAt) && sample.slice(-20).some(changesDisplay));
  if (answered && caused) evidence.answeredAt = now;
  if (traced && (answered || sample.some((record) => STATE_ATTRIBUTE.test(record.attributeName ?? '') && inView(record)))) tellHook('-changed');
}

/** A change of these shows in a snapshot, but as a rule only acknowledges the input. */
const STATE_ATTRIBUTE = /^(aria-(checked|current|disabled|expanded|invalid|pressed|selected|sort|value)|disabled|readonly|href|value|alt)/;

Reflect.get(window, 'navigation')?.addEventListener('navigate', (/** @type {any} */ { destination }) => {
  if (!destination.sameDocument || destination.url !== location.href) tellHook('-changed');
});

/** @param {MutationRecord} record */
function inView(record) {
  const holder = holderOf(record);
  // An element without a box, such as a closed select's option, shows in the one around it.
  const box = nearest(holder, (el) => !/^(option|optgroup)$/.test(el.localName) && getComputedStyle(el).display !== 'contents');
  return !!box && members(box).checkVisibility();
}

/** @param {MutationRecord} record */
function changesText({ type, target, addedNodes, removedNodes }) {
  if (type === 'attributes' || !target.isConnected) return false;
  /** @param {Node} node */
  const readable = (node) => (node instanceof Text || node instanceof Element) && !/^(SCRIPT|STYLE)$/.test(node.nodeName) && hasContent(node);
  return type === 'characterData' || [...addedNodes].some(readable) || [...removedNodes].some(readable);
}

/** @param {Element | Text} node */
export const hasContent = (node) => /\S/.test(members(node).textContent ?? '') ||
  (node instanceof Element && (!!shadowOf(node) || members(node).matches(CONTROL) || !!members(node).querySelector(CONTROL + ',iframe')));

/** Whether an attribute has shown or hidden content, against the last scan. @param {MutationRecord} record */
function changesDisplay({ target, attributeName }) {
  if (!(target instanceof Element) || !/^(class|style|hidden|open|data-.*)$/.test(attributeName ?? '')) return false;
  if (attributeName === 'open') return true;
  const queue = [target];
  for (let i = 0; i < queue.length && i < 50; i++) {
    const el = queue[i], was = seen.get(el);
    const { display, visibility } = getComputedStyle(el);
    const shown = display !== 'none' && visibility === 'visible';
    if (was && shown !== (was.open && !was.look.includes('hidden')) && hasContent(el)) return true;
    if (shown) queue.push(...[...members(el).children].slice(0, 50));
  }
  return false;
}

const SPINNER = '[aria-busy=true],progress:indeterminate,[role=progressbar]:not([aria-valuenow])';
const BAR = 'progress,[role=progressbar]';
const PLACEHOLDER = ['loading', 'loader', 'spinner', 'skeleton'].map((word) => `[class*=${word} i]`).join();
/** "Loading", "Running…" or "Please wait". */
const BUSY_WORDS = /^(loading\b.{0,30}|\p{L}{2,}ing\b.{0,20}(…|\.\.\.)|.{0,30}\bplease wait\b.{0,30})$/iu;
/** In any language, a few words that trail off. */
const TRAILING_WORDS = /^\p{L}.{0,30}(…|\.\.\.)$/u;
/** In a page with more texts than this, those are as a rule labels or clipped titles. */
const FEW_WORDS = 10;
const STATUS_WORDS = /^.{0,30}\b(busy|in progress|moment)\b.{0,30}$/iu;
/** "Saving", but also "Billing": it counts only when it is all that an action brought. */
const VERB = /^\p{L}{2,}ing\b(?!.*(ed|complete|done|successful)\W*$).{0,30}$/u;

/** @param {Element} el */
export const onShow = (el) => el.isConnected && members(el).checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
  boxesOf(el).some((r) => r.width > 2 && r.height > 1 && r.bottom > 0 && r.top < innerHeight && r.right > 0 && r.left < innerWidth);

/** The texts and picture labels near the start of a subtree. @param {Element} root @returns {Generator<{el: Element, text: string}>} */
function* wordsIn(root) {
  const stack = [root];
  for (let el, budget = 1000; budget-- && (el = stack.pop());) {
    const own = members(el);
    if (!own.checkVisibility() && getComputedStyle(el).display !== 'contents') continue;
    const picture = /^(img|svg)$/.test(own.localName) || own.role === 'img';
    const children = picture ? [] : [...renderedChildren(el)].slice(0, 200);
    const text = squash(picture ? own.ariaLabel ?? own.getAttribute('alt') : children.map((node) => (node instanceof Text ? node.data : '')).join(''));
    if (text) yield { el, text };
    stack.push(...children.filter((node) => node instanceof Element).reverse());
  }
}

/** As a caret does. @param {KeyframeEffect} effect */
const blinks = (effect) => effect.getKeyframes().every(({ easing, transform }) => /^step/.test(`${easing}${effect.getTiming().easing}`) && !transform);

/** A menu's "Save As…" or a toolbar's turning arrows say nothing of the action; the pressed button's "Saving…" does. @param {Element} el */
function speaksForPage(el) {
  const control = members(el).closest(CONTROL + ',label');
  return (!control || control.matches(':hover,:focus,[type=submit]')) && !(control && isRevealed(control)) && onShow(el);
}

/** Whether the action brought the element into view. @param {Element} el */
export const isRevealed = (el) => evidence.loading || !seen.get(el)?.open;

/**
 * How the page says that it is at work. A hint is often wrong, which costs no
 * more than a wait for the timers that are running.
 * @returns {'' | 'hint' | 'sure'}
 */
function busySign() {
  const { loading, field, earlier } = evidence;
  const touched = loading ? [document.body ?? document.documentElement] : [...evidence.touched];
  const connected = touched.filter((el) => el?.isConnected && !(field && encloses(field, el)));
  /** @param {string} css @param {(el: Element) => boolean} [test] */
  const shows = (css, test = () => true) => connected.some((el) => (el !== document.body && members(el).matches(css) && onShow(el) && test(el)) ||
    [...members(el).querySelectorAll(css)].slice(0, 50).some((inner) => isRevealed(inner) && onShow(inner) && test(inner)));
  const endless = allAnimations().flatMap(({ effect, playState }, i, all) => (effect instanceof KeyframeEffect && effect.target && playState === 'running' &&
    !earlier.has(all[i]) && effect.getComputedTiming().endTime === Infinity && !blinks(effect) && speaksForPage(effect.target) ? [effect] : []));
  if (shows(SPINNER) || endless.some((effect) => effect.getKeyframes().some((frame) => frame.rotate || /rotate/.test(`${frame.transform}`)))) return 'sure';

  // Below a changed attribute, most is as it was before the action.
  const fresh = new Set(connected.filter((el) => isRevealed(el) || !el.childElementCount));
  const words = [...fresh].filter((el) => !nearest(flatParent(el), (up) => fresh.has(up))).flatMap((el) => [...wordsIn(el)]);
  /** @param {RegExp} pattern */
  const says = (pattern) => words.some(({ el, text }) => pattern.test(text) && speaksForPage(el));
  if (says(BUSY_WORDS)) return 'sure';
  if (endless.length || shows(PLACEHOLDER, (el) => !hasContent(el)) || shows(BAR, isRevealed)) return 'hint';
  if (loading) return words.length <= FEW_WORDS && says(TRAILING_WORDS) ? 'hint' : '';
  const pointed = [...document.querySelectorAll(':hover')].at(-1);
  const blocked = !!pointed && (/wait|progress/.test(getComputedStyle(pointed).cursor) || connected.some((el) => members(el).matches(':disabled:hover,[aria-disabled=true]:hover')));
  return blocked || says(TRAILING_WORDS) || says(STATUS_WORDS) || (words.length <= 2 && says(VERB)) ? 'hint' : '';
}

/** A splash screen has no more than this. */
const SPLASH = { characters: 150, controls: 3 };

/** How much a part of a new document shows: nothing, no more than a splash screen would, or content. @param {Element | null} root */
function amountIn(root) {
  let characters = 0;
  for (const { el, text } of root ? wordsIn(root) : []) {
    if (!/^(img|svg)$/.test(el.localName)) characters += text.length;
    if (characters > SPLASH.characters) return 'content';
  }
  const controls = root ? deepQuery(root, CONTROL + ',canvas,video,iframe,embed,object').slice(0, 200).filter(isRendered).length : 0;
  return controls > SPLASH.controls ? 'content' : characters || controls ? 'little' : 'nothing';
}

/** An application's frame is often drawn long before what it is for, or lies under a splash screen. @param {boolean} busy */
function amountShown(busy) {
  const cover = busy && nearest(deepHit(innerWidth / 2, innerHeight / 2), (el) => {
    const { width, height } = members(el).getBoundingClientRect();
    return width * height > 0.8 * innerWidth * innerHeight && /fixed|absolute/.test(getComputedStyle(el).position);
  });
  const main = [...document.querySelectorAll('main,[role=main]')].find((el) => el.checkVisibility());
  const amount = amountIn(cover || (document.body ?? document.documentElement));
  const inMain = main && amount !== 'nothing' ? amountIn(main) : 'content';
  return inMain === 'content' ? amount : inMain;
}

/**
 * @typedef {object} Progress
 * @property {boolean} answered
 * @property {ReturnType<typeof busySign>} busy
 * @property {boolean} sparse a new document shows little
 * @property {boolean} starting a new document shows nothing yet, or only that it is loading
 */

/** @returns {Progress} */
export function readProgress() {
  const busy = busySign();
  if (!evidence.loading) return { answered: evidence.answeredAt > 0, busy, sparse: false, starting: false };
  const amount = amountShown(!!busy);
  return { answered: amount !== 'nothing', busy, sparse: amount !== 'content', starting: amount === 'nothing' || (amount === 'little' && !!busy) };
}
