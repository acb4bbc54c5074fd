// Keeps the list of what an action has started and that has not ended.

import { BACKGROUND, cause, direct } from './causes.js';
import { now, onSignal, signal } from './natives.js';
import { sequel, watchOutcomes } from './outcomes.js';
/** @import { Cause } from './causes.js' */

const { stringify } = JSON;

/** @typedef {Omit<PendingWork, 'via'> & {keys: unknown[], cause: Cause}} Work */
/** @type {Set<Work>} */
const pending = new Set();
let started = 0;

// A loop looks like any chain until it comes round. Work that repeats is
// followed for long enough to see a scripted animation out, and no longer.
export const LOOP_ALLOWANCE = SETTLE_LIMIT * 0.65;
const FREE_REQUEST_REPEATS = 4;
/** From this many frames asked for by one call site, it is an animation. */
const ANIMATION_FRAMES = 4;
/** @type {Map<unknown, {since: number, count: number, delay: number}>} */
const finished = new Map();
/** New input, or the end of a page's start, gives loops another round. */
let round = 0;
/** @param {Cause} by */
const looping = (by) => by.loopedIn === round;

/** @param {Work} work */
const repeats = ({ keys, kind, delay }) => keys.some((key) => {
  const past = finished.get(key);
  if (!past || now() + delay - past.since <= LOOP_ALLOWANCE) return false;
  // A debouncer sets its timer again for the time that is left.
  return kind === 'request' ? past.count >= FREE_REQUEST_REPEATS : past.count > 1 || delay >= past.delay;
});

/**
 * @param {Work['kind']} kind
 * @param {string} label
 * @param {() => unknown[]} identify what is the same each time round a loop
 * @param {number} [delay] the time for which it is known to last
 * @returns {Work | undefined} nothing when the work is of no interest
 */
export function begin(kind, label, identify, delay = 0) {
  const by = cause();
  const current = by.action === direct.action;
  if (delay > SETTLE_LIMIT || (!current && !(now() < (by.expires ?? 0)))) return undefined;
  /** @type {Work} */
  const work = { kind, label, delay, began: now(), keys: current && !looping(by) ? identify() : [], cause: by, sites: [] };
  if (!current) return work; // it is followed only to learn what it does
  if (repeats(work)) work.cause = { ...by, loopedIn: round };
  // A debouncer that sets its timer again for the time that is left is not yet coming round.
  work.again = work.keys.some((key) => {
    const past = finished.get(key);
    return !!past && (kind === 'frame' ? past.count >= ANIMATION_FRAMES : kind === 'timer' && delay >= past.delay);
  });
  if (!looping(work.cause) && !work.again) started++;
  pending.add(work);
  return work;
}

export let lastFired = { by: BACKGROUND, at: 0 };

/** @param {Work | undefined} work @returns {Cause} the cause of what follows from it */
export function finish(work) {
  if (!work) return BACKGROUND;
  if (finished.size > 5000) finished.clear();
  for (const key of pending.has(work) ? work.keys : []) {
    const past = finished.get(key);
    if (past) past.count++;
    else finished.set(key, { since: now(), count: 1, delay: work.delay });
  }
  cancel(work);
  const by = sequel(work);
  if (work.sites.length) lastFired = { by, at: now() };
  return by;
}

let awaited = false;
/** @param {Work | undefined} work */
export function cancel(work) {
  if (!work || !pending.delete(work) || !awaited || looping(work.cause)) return;
  awaited = false;
  signal('-progress');
}

/** Makes background work of it, and of what follows from it. @param {Work} work */
export function abandon(work) {
  cancel(work);
  work.cause = { ...work.cause, action: BACKGROUND.action };
}

/** @param {boolean} newAction false for more input within the same one */
export function restart(newAction) {
  if (newAction) pending.clear();
  else round++;
  finished.clear();
}

// Written out by hand, since a page's toJSON on Object or Array would be obeyed.
onSignal('-ask', () => {
  awaited = true;
  watchOutcomes();
  let list = '';
  pending.forEach(({ keys, cause: by, sites, label, ...work }) => {
    if (list.length > 50000) return;
    const fields = stringify({ __proto__: null, ...work, typed: by.typed, hover: by.hover, answering: by.answering, looping: looping(by), label: label.slice(0, 300) });
    list += `${list && ','}{"sites":[${sites}],"via":[${by.sites}],${fields.slice(1)}`;
  });
  signal('-answer', `{"started":${started},"pending":[${list}]}`);
});
