// What the page shows of its own progress: whether it has answered the action,
// and whether it says that it is still at work.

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
  /** Where it changed anything at all, latest last. */
  touched: /** @type {Set<Element>} */ (new Set()),
  /** Animations that were running before it. */
  earlier: new WeakSet(loading ? [] : allAnimations()),
});
let evidence = newEvidence(true);

const MAX_TOUCHED = 200;
/** How long an element that changes by itself, as a ticker does, is no answer to anything. */
const RESTLESS_MS = 2000;
/** When background work last changed each element's content. @type {WeakMap<Node, number>} */
const restless = new WeakMap();

/** @param {Event} event */
function noteInput(event) {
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
function noteAnswer(records, caused) {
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
  const traced = tellHook('-traced');
  if (!caused && !traced) return;
  /** @param {MutationRecord} record */
  const calm = (record) => !caused || !(now - (restless.get(holderOf(record) ?? document) ?? -Infinity) < RESTLESS_MS);
  const answered = sample.some((record) => calm(record) && changesText(record)) ||
    // Asking for styles is not free, and once is enough unless a call site is being judged.
    ((traced || !evidence.answeredAt) && sample.slice(-20).some(changesDisplay));
  if (answered && caused) evidence.answeredAt = now;
  if (traced && (answered || sample.some(({ attributeName }) => STATE_ATTRIBUTE.test(attributeName ?? '')))) tellHook('-changed');
}

/** A change of these shows in a snapshot, but as a rule only acknowledges the input. */
const STATE_ATTRIBUTE = /^(aria-(?!hidden|describedby)|disabled|readonly|href|value|alt)/;

Reflect.get(window, 'navigation')?.addEventListener('navigate', () => tellHook('-changed'));

/** @param {MutationRecord} record */
function changesText({ type, target, addedNodes, removedNodes }) {
  if (type === 'attributes' || !target.isConnected || document.head?.contains(target)) return false;
  /** @param {Node} node */
  const readable = (node) => (node instanceof Text || node instanceof Element) && !/^(SCRIPT|STYLE)$/.test(node.nodeName) && hasContent(node);
  return type === 'characterData' || [...addedNodes].some(readable) || [...removedNodes].some(readable);
}

/** @param {Element | Text} node */
const hasContent = (node) => /\S/.test(members(node).textContent ?? '') ||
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
const PLACEHOLDER = 'progress,[role=progressbar],' + ['loading', 'loader', 'spinner', 'skeleton', 'busy', 'pending'].map((word) => `[class*=${word} i]`).join();
/** "Saving", "Please wait", or in any language a few words that trail off. */
const WAITING_WORDS = /^(\p{L}{2,}ing\b.{0,30}|.{0,30}\b(please wait|one moment|in progress|loading|busy)\b.{0,30}|.{0,40}(…|\.\.\.))$/iu;

/** @param {Element} el */
const onShow = (el) => el.isConnected && members(el).checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
  boxesOf(el).some((r) => r.width > 2 && r.height > 1 && r.bottom > 0 && r.top < innerHeight);

/** The shown text nodes of a subtree, the first few hundred of them. @param {Element} root */
function* shownTexts(root) {
  /** @type {Node[]} */
  const stack = [root];
  for (let node, budget = 2000; budget-- && (node = stack.pop());) {
    if (node instanceof Text && /\S/.test(node.data)) yield node;
    if (!(node instanceof Element) || (!members(node).checkVisibility() && getComputedStyle(node).display !== 'contents')) continue;
    stack.push(...[...renderedChildren(node)].slice(0, 200).reverse());
  }
}

/**
 * How the page says that it is at work: a spinner is sure, and a placeholder is
 * only a hint, since a wrong guess costs no more than a wait for real timers.
 * @returns {'' | 'placeholder' | 'spinner'}
 */
function busySign() {
  const touched = evidence.loading ? [document.body ?? document.documentElement] : [...evidence.touched];
  const places = touched.filter((el) => el?.isConnected && !(evidence.field && encloses(evidence.field, el)));
  // Below a changed attribute, most is as it was before the action.
  const isNew = (/** @type {Element} */ el) => evidence.loading || !seen.get(el)?.open || !el.childElementCount;
  /** @param {string} css */
  const shows = (css) => places.some((el) => (members(el).matches(css) && el !== document.body && onShow(el)) ||
    [...members(el).querySelectorAll(css)].slice(0, 50).some((inner) => (evidence.loading || !seen.get(inner)?.open) && onShow(inner)));
  const endless = allAnimations().filter((a) => !evidence.earlier.has(a) && a.playState === 'running' && a.effect?.getComputedTiming().endTime === Infinity)
    .flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target && onShow(effect.target) ? [effect] : []));
  if (shows(SPINNER) || endless.some((effect) => effect.getKeyframes().some((frame) => frame.rotate || /rotate/.test(`${frame.transform}`)))) return 'spinner';

  /** @param {Text} text */
  const waits = (text) => {
    const el = flatParent(text), control = el?.closest(CONTROL);
    // A menu's "Save As…" is no sign, but a pressed button's "Saving…" is.
    return WAITING_WORDS.test(squash(text.data)) && !!el && (!control || !!seen.get(control)?.open) && onShow(el);
  };
  const disabled = places.some((el) => seen.has(el) && members(el).matches(':disabled:hover,[aria-disabled=true]:hover'));
  const waitCursor = [...document.querySelectorAll(':hover')].slice(-1).some((el) => /wait|progress/.test(getComputedStyle(el).cursor));
  return endless.length || disabled || waitCursor || shows(PLACEHOLDER) || places.filter(isNew).some((el) => [...shownTexts(el)].some(waits)) ? 'placeholder' : '';
}

/** A splash screen has no more text than this. */
const SPLASH_CHARACTERS = 200;

/** How much a new document shows: nothing, no more than a splash screen, or content. */
function amountShown() {
  const root = document.body ?? document.documentElement;
  let characters = 0;
  for (const text of root ? shownTexts(root) : []) if ((characters += text.length) > SPLASH_CHARACTERS) return 'content';
  return characters || (root && deepQuery(root, CONTROL + ',canvas,video,iframe,embed,object').some(isShown)) ? 'little' : 'nothing';
}

/**
 * @typedef {object} Progress
 * @property {boolean} answered
 * @property {ReturnType<typeof busySign>} busy
 * @property {boolean} starting a new document shows nothing yet, or only that it is loading
 */

/** @returns {Progress} */
function readProgress() {
  const busy = busySign();
  if (!evidence.loading) return { answered: evidence.answeredAt > 0, busy, starting: false };
  const amount = amountShown();
  return { answered: amount !== 'nothing', busy, starting: amount === 'nothing' || (amount === 'little' && !!busy) };
}
