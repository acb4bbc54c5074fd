// Waits for what an action caused. The hook knows about timers and requests;
// this side adds animations and rendering.

/** Animations that were running before the action, or have been judged since. @type {WeakSet<Animation>} */
let knownAnimations = new WeakSet();
/** How often an element has started an animation during the action. @type {WeakMap<Element, number>} */
let animationRounds = new WeakMap();

api.arm = () => {
  watch(document);
  noteMutations(observer.takeRecords());
  tellHook('-arm');
  changedByAction = new WeakMap();
  knownAnimations = new WeakSet(allAnimations());
  animationRounds = new WeakMap();
};

/** @returns {{started: number, pending: string[]}} */
function askHook() {
  let answer = '{"started":0,"pending":[]}';
  /** @param {Event} event */
  const receive = (event) => (answer = /** @type {CustomEvent} */ (event).detail);
  performance.addEventListener(CHANNEL + '-answer', receive);
  tellHook('-ask');
  performance.removeEventListener(CHANNEL + '-answer', receive);
  return JSON.parse(answer);
}

// An element that keeps starting animations from their end events is a loop.
const MAX_ANIMATION_ROUNDS = 4;

function causedAnimations() {
  const caused = allAnimations().filter((animation) => {
    if (knownAnimations.has(animation) || animation.playState !== 'running' || !(animation.timeline instanceof DocumentTimeline)) return false;
    knownAnimations.add(animation);
    const { effect } = animation;
    const target = effect instanceof KeyframeEffect && effect.target;
    if (!target || (animationRounds.get(target) ?? 0) >= MAX_ANIMATION_ROUNDS) return false;
    const left = (Number(effect.getComputedTiming().endTime) - Number(animation.currentTime)) / Math.abs(animation.playbackRate);
    const changed = nearest(target, (el) => changedByAction.has(el));
    return left <= SETTLE_LIMIT + 50 && (!changed || changedByAction.get(changed));
  });
  for (const target of new Set(caused.map((a) => /** @type {KeyframeEffect} */ (a.effect).target))) {
    if (target) animationRounds.set(target, (animationRounds.get(target) ?? 0) + 1);
  }
  return caused;
}

/**
 * @param {number} ms the time that is left
 * @param {boolean} render whether to wait for a frame even when nothing is pending
 * @returns {Promise<{waited: boolean, pending: string[]}>}
 */
api.settle = async (ms, render) => {
  watch(document);
  const deadline = performance.now() + ms;
  /** @param {Promise<unknown>} promise @param {number} [most] */
  const bounded = (promise, most = Infinity) => new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.min(deadline - performance.now(), most));
    promise.then(resolve).finally(() => clearTimeout(timer));
  });
  let waited = false;
  for (;;) {
    const before = askHook();
    if (before.pending.length) {
      if (performance.now() >= deadline) return { waited, pending: before.pending };
      waited = true;
      await bounded(new Promise((resolve) => performance.addEventListener(CHANNEL + '-idle', resolve, { once: true })));
      continue;
    }
    if (render || waited) await afterRender();
    const animations = causedAnimations();
    if (animations.length) {
      waited = true;
      await bounded(Promise.allSettled(animations.map((a) => a.finished)), SETTLE_LIMIT + 100);
      if (performance.now() >= deadline) return { waited, pending: animations.some((a) => a.playState === 'running') ? ['an animation'] : [] };
    } else if (askHook().started === before.started || performance.now() >= deadline) {
      return { waited, pending: askHook().pending };
    }
  }
};
