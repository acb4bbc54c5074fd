// Waits for what an action caused. The hook knows about timers, requests and
// messages; this side adds animations and rendering, and judges what is worth the wait.

import { afterRender, nearest } from './dom.js';
import { evidence, forgetEvidence, hasContent, isRevealed, onShow, readProgress } from './evidence.js';
import { api } from './registry.js';
import { allAnimations, changedByAction, forgetCauses, noteMutations, observer, tellHook, watch } from './watch.js';
/** @import { Progress } from './evidence.js' */

/** How often an element has started an animation during the action. @type {WeakMap<Element, number>} */
let animationRounds = new WeakMap();
/** Whether the action caused each animation that has been met since. @type {WeakMap<Animation, boolean>} */
const judgedAnimations = new WeakMap();

api.arm = () => {
  watch(document);
  noteMutations(observer.takeRecords());
  tellHook('-arm');
  forgetCauses();
  forgetEvidence();
  starting = false;
  animationRounds = new WeakMap();
};

/** @param {string} question @param {unknown} silence the answer of a document that has no hook */
function askHook(question, silence) {
  let answer = silence;
  /** @param {Event} event */
  const receive = (event) => (answer = JSON.parse(/** @type {CustomEvent} */ (event).detail));
  performance.addEventListener(CHANNEL + '-answer', receive);
  tellHook(question);
  performance.removeEventListener(CHANNEL + '-answer', receive);
  return answer;
}

const askWork = () => /** @type {{started: number, pending: PendingWork[]}} */ (askHook('-ask', { started: 0, pending: [] }));

/** Most debounces and delayed renders are no longer than this, and most idle timers are. */
const BRIEF = SETTLE_LIMIT * 0.3;
/** The silence after which an answer in several messages is taken to be whole. */
const MESSAGE_GAP = SETTLE_LIMIT * 0.06;

/**
 * Whether the work's call sites have changed the page before; undefined if one is new.
 * @param {PendingWork} work @param {Record<number, boolean>} history
 */
const precedent = ({ sites }, history) => sites.some((site) => history[site]) || (sites.length && sites.every((site) => site in history) ? false : undefined);

/** So many new timers at once are a framework's housekeeping. */
const CROWD = 4;
let crowded = false;

/** @param {PendingWork} timer @param {Progress} page @param {boolean | undefined} changedBefore */
function timerMatters(timer, page, changedBefore) {
  if (page.starting || page.busy === 'sure') return true;
  // A tooltip, unless the target is a menu that opens under the pointer.
  if (timer.hover && evidence.pressed) return !page.answered && timer.delay <= BRIEF && changedBefore !== false;
  // A poll whose last round changed nothing.
  if (timer.again && page.answered && !page.busy && evidence.answeredAt < timer.began - MESSAGE_GAP) return false;
  // A search that ignored the last text may well take this one.
  if (timer.typed && (evidence.field instanceof HTMLInputElement || !page.answered)) return true;
  if (changedBefore !== undefined) return changedBefore;
  if (!page.answered || page.busy || timer.acts) return true;
  // One that a message sets often puts off a spinner, and is cleared as the server's work ends.
  const allowance = timer.answering ? SETTLE_LIMIT / 2 : crowded ? BRIEF / 3 : BRIEF;
  // Timers that only set each other share one allowance.
  return timer.delay <= allowance && (!timer.via.length || timer.began + timer.delay <= evidence.answeredAt + allowance + MESSAGE_GAP);
}

/**
 * The time until which a socket or a worker is listened to.
 * @param {PendingWork} exchange @param {Progress} page @param {Record<number, boolean>} history
 */
function exchangeEnd(exchange, page, history) {
  const { began, asked, firstHeard, lastHeard, typed, sites } = exchange;
  const changedBefore = precedent(exchange, history);
  if (asked && sites.every((site) => history[~site] === false)) return 0; // such as telemetry
  if (asked && page.busy === 'sure') return Infinity;
  const expected = !!page.busy || page.starting || (changedBefore ?? (!page.answered || (page.sparse && !!asked)));
  if (changedBefore === false && page.answered && !page.busy) return 0;
  // A page that has come with its content as a rule only subscribes to news.
  if (evidence.loading && !page.sparse && page.busy !== 'sure' && lastHeard) return Math.min(lastHeard + (page.busy ? BRIEF : MESSAGE_GAP), began + SETTLE_LIMIT);
  if (!firstHeard || !lastHeard) {
    if (!asked) return expected ? began + SETTLE_LIMIT : 0;
    return asked + (!expected ? BRIEF : typed ? SETTLE_LIMIT : 2 * SETTLE_LIMIT);
  }
  if (page.busy || page.starting) return Math.min(lastHeard + SETTLE_LIMIT, began + 3 * SETTLE_LIMIT);
  // The first messages often only acknowledge.
  const silence = evidence.answeredAt >= firstHeard ? MESSAGE_GAP : expected ? 2 * BRIEF : BRIEF / 2;
  return Math.min(lastHeard + silence, firstHeard + SETTLE_LIMIT, began + 3 * SETTLE_LIMIT);
}

/**
 * Whether the work belongs to a loop, or follows from a timer that was not worth the wait itself.
 * @param {PendingWork} work @param {Record<number, boolean>} history
 */
const isAside = ({ looping, via, typed, answering }, history) => looping || (!typed && !answering && via.length > 0 && history[via[0]] === false);

/** @param {PendingWork} work @param {() => Progress} progress @param {Record<number, boolean>} history */
function workMatters(work, progress, history) {
  if (isAside(work, history)) return /request|timer|exchange/.test(work.kind) && (progress().starting || progress().busy === 'sure');
  if (work.kind === 'frame' && work.again) return !progress().answered || progress().busy === 'sure' || (performance.now() < evidence.movedAt + MESSAGE_GAP && evidence.moved.some((el) => mayChangeReading(el)));
  if (work.kind === 'idle') return performance.now() < work.began + (progress().answered && !progress().busy ? MESSAGE_GAP : SETTLE_LIMIT);
  if (work.kind === 'timer') return timerMatters(work, progress(), precedent(work, history));
  return work.kind !== 'exchange' || performance.now() < exchangeEnd(work, progress(), history);
}

/** The opacity from which text that a script is fading in no longer counts as unseen. */
const LEGIBLE = 0.2;

/**
 * Whether an element's animation can change a snapshot. A ripple has nothing to read,
 * and what is on its way in can be read already.
 * @param {Element} el @param {boolean} [grows]
 */
const mayChangeReading = (el, grows) => hasContent(el) && !((grows || isRevealed(el)) && onShow(el) && (grows || +getComputedStyle(el).opacity > LEGIBLE));

// An element that keeps starting animations from their end events is a loop.
const MAX_ANIMATION_ROUNDS = 4;

/** @param {Animation} animation @param {Element} target */
function isCaused(animation, target) {
  let caused = judgedAnimations.get(animation);
  if (caused === undefined) {
    const left = (Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime)) / Math.abs(animation.playbackRate);
    const changed = nearest(target, (el) => changedByAction.has(el));
    // The properties of one transition are animations of their own, and count once.
    const round = (animationRounds.get(target) ?? 0) + (animation instanceof CSSTransition ? 1 / 8 : 1);
    animationRounds.set(target, round);
    caused = round <= MAX_ANIMATION_ROUNDS && left <= SETTLE_LIMIT + 50 && (!changed || !!changedByAction.get(changed));
    judgedAnimations.set(animation, caused);
  }
  return caused;
}

const COLOUR = /color|shadow|^(background|outline|fill|stroke|filter|backdrop-filter|text-decoration)|radius/;

/** @param {Animation} animation @param {() => Progress} progress */
function animationMatters(animation, progress) {
  const { effect } = animation;
  if (evidence.earlier.has(animation) || animation.playState !== 'running' || !(animation.timeline instanceof DocumentTimeline)) return false;
  if (!(effect instanceof KeyframeEffect) || !effect.target || (animation instanceof CSSTransition && COLOUR.test(animation.transitionProperty))) return false;
  if (!isCaused(animation, effect.target)) return false;
  if (!progress().answered || progress().busy === 'sure') return true;
  const frames = effect.getKeyframes();
  const grows = ['opacity', 'height', 'width', 'maxHeight'].some((key) => parseFloat(`${frames.at(-1)?.[key]}`) > parseFloat(`${frames[0]?.[key]}`));
  return !effect.pseudoElement && mayChangeReading(effect.target, grows);
}

/** How often the evidence is read again while something is waited for. */
const POLL_MS = 20;

/** @param {number} ms @param {Animation[]} animations @returns {Promise<unknown>} */
function nextProgress(ms, animations) {
  const listening = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    performance.addEventListener(CHANNEL + '-progress', resolve, listening);
    if (animations.length) Promise.allSettled(animations.map((a) => a.finished)).then(resolve);
  }).finally(() => listening.abort());
}

/** When this document was last seen to be starting. @type {number | undefined} */
let startingAt;
let starting = false;
/** When work that is no loop was last seen. A page that only polls is not getting anywhere. */
let novelAt = 0, lastStarted = -1;

/**
 * @param {number} ms the time that is left
 * @param {boolean} render whether to wait for a frame even when nothing is pending
 * @param {Record<number, boolean>} history whether each known call site has changed the page
 */
api.settle = async (ms, render, history) => {
  watch(document);
  const deadline = performance.now() + ms;
  let waited = false, lastWork = performance.now(), lookedAt = lastWork;
  /** Reading the evidence costs a layout, so it is done by need, and seldom on a page where that is slow. @type {Progress | undefined} */
  let known;
  let readAt = 0, readCost = 0;
  const progress = () => {
    if (known) return known;
    const before = performance.now();
    known = readProgress();
    readAt = performance.now();
    readCost = readAt - before;
    // Starting takes many rounds of the same timers and requests.
    if (starting && !known.starting) tellHook('-input');
    starting = known.starting;
    if (starting && readAt - novelAt < 2 * SETTLE_LIMIT) startingAt = readAt;
    return known;
  };
  /** @param {string[]} pending */
  const result = (pending) => ({
    waited, pending, outcomes: askHook('-outcomes', {}),
    startingAgo: evidence.loading && startingAt !== undefined ? performance.now() - startingAt : undefined,
  });
  /** The work that had been started when the last frame was waited for. */
  let renderedAfter = -1;
  /** @type {string[]} */
  let unanswered = [];
  for (;;) {
    const now = performance.now();
    const { started, pending } = askWork();
    const rendered = started === renderedAfter;
    if (started !== lastStarted || pending.some((work) => !work.looping)) novelAt = now;
    lastStarted = started;
    if (rendered || now - readAt > Math.max(POLL_MS, 10 * readCost)) known = undefined;
    crowded = new Set(pending.filter((work) => work.kind === 'timer' && precedent(work, history) === undefined).map((work) => work.delay)).size >= CROWD;
    // While something is sure to be waited for, the rest need not be judged.
    const sure = pending.filter((work) => !isAside(work, history) && !work.again && /request|task|frame/.test(work.kind));
    const exchanges = pending.filter((work) => work.kind === 'exchange');
    const judging = !sure.length || exchanges.length > 0 || now >= deadline;
    const awaited = judging ? pending.filter((work) => workMatters(work, progress, history)) : sure;
    // Messages may have queued up behind a long task. One that never rests is left even while its work goes on.
    const stalled = now - lookedAt > 3 * POLL_MS;
    lookedAt = now;
    const tired = exchanges.every((work) => now > work.began + SETTLE_LIMIT && now - (work.lastHeard ?? 0) < BRIEF);
    if (exchanges.length && !awaited.some((work) => work.kind === 'exchange')) {
      if (stalled && !tired) awaited.push(...exchanges);
      else if (tired || !awaited.length) {
        unanswered = exchanges.filter((work) => work.asked && !work.firstHeard && !work.typed).map((work) => work.label);
        tellHook('-heard');
      }
    }
    const animations = rendered && !awaited.length ? allAnimations().filter((a) => animationMatters(a, progress)) : [];
    if (awaited.length) lastWork = now;
    // A splash screen may stand for work that the hook cannot see.
    const splash = evidence.loading && (!sure.length || judging) && progress().starting && !!progress().busy && now < lastWork + SETTLE_LIMIT;
    if (awaited.length || animations.length || splash) {
      // Of a load, only what is owed from outside says anything.
      const named = awaited.filter((work) => !evidence.loading || work.kind === 'request');
      if (now >= deadline) return result([...named.slice(0, 20).map((work) => work.label), ...(animations.length ? ['an animation'] : [])]);
      waited = true;
      renderedAfter = animations.length ? renderedAfter : -1;
      await nextProgress(Math.min(deadline - now, POLL_MS), animations);
      // An animation's end events come with the next frame.
      if (animations.length) await afterRender();
    } else if (rendered || now >= deadline) {
      return result(evidence.touched.size || evidence.loading ? [] : unanswered);
    } else {
      renderedAfter = started;
      if (render || waited) await afterRender();
    }
  }
};
