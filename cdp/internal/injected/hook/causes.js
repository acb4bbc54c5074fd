// Knows which action, if any, led to the code that the page is running.

import { apply } from './natives.js';

const { queueMicrotask: microtask, MouseEvent: Pointer } = window;
const currentEvent = Object.getOwnPropertyDescriptor(window, 'event')?.get;

/**
 * What led to the running code. Loading the document is action 1, and what an
 * earlier action started is background work.
 * @typedef {object} Cause
 * @property {number} action
 * @property {boolean} [typed] it began with text entered in a field
 * @property {boolean} [hover] it began with a move of the pointer
 * @property {boolean} [answering] it has come by a message from a socket or a worker
 * @property {number} [loopedIn] the round in which it was found to be a loop
 * @property {number[]} sites the call sites of the timers and messages on the way
 * @property {number} [expires] when those stop answering for it
 */
/** @type {Cause} */
export const BACKGROUND = { action: 0, sites: [] };
/** @type {Cause} */
export let direct = { action: 1, sites: [] };
/** @type {Cause | undefined} */
let running;
let portCause = BACKGROUND;
/** @type {WeakMap<object, Cause>} */
export const causes = new WeakMap();

/** @param {Cause} by of all that follows from here without a trace */
export const setDirect = (by) => void (direct = by);
/** @param {Cause} by of the last message to a port */
export const setPortCause = (by) => void (portCause = by);

/** @param {unknown} target of the event that is being handled @param {string} [type] @returns {Cause} */
export function causeAt(target, type) {
  if (running) return running;
  if (!target) return direct;
  if (target instanceof MessagePort) return causes.get(target) ?? portCause;
  if (target instanceof EventSource || target instanceof BroadcastChannel) return BACKGROUND;
  return causes.get(target) ?? (type === 'message' && target instanceof WebSocket ? BACKGROUND : direct);
}

export function cause() {
  const event = running ? undefined : currentEvent && apply(currentEvent, window, []);
  const hovering = event instanceof Pointer && !event.buttons && /(over|enter|move|out|leave)$/.test(event.type);
  return hovering ? { ...direct, hover: true } : causeAt(event?.target, event?.type);
}

// Promise reactions inherit the cause: it stays set while a chain of our own
// microtasks, interleaved with the page's, runs out.
const REACTION_DEPTH = 24;
let hops = 0;
function hop() {
  if (--hops > 0) microtask(hop);
  else running = undefined;
}
/** @param {Cause} by */
export function linger(by) {
  running = by;
  if (hops === 0) microtask(hop);
  hops = REACTION_DEPTH;
}
