// Knows what input has reached this document.

import { deepActive } from './dom.js';
import { api } from './registry.js';

/** When each kind last came, by the clock that all frames share. @type {Record<string, number>} */
const heardAt = { key: 0, pointer: 0 };
/** The touches of a tap whose click has not come. @type {Event[]} */
let touches = [];
let probed = false;
const PROBE = CHANNEL + '-probe';

/** @param {Event} event */
function hear(event) {
  probed = true;
  if (!event.isTrusted) return;
  heardAt[event instanceof KeyboardEvent ? 'key' : 'pointer'] = Date.now();
  if (event.type === 'touchstart') touches = [event];
  else if (event.type === 'touchend') touches.push(event);
  else if (event.type === 'click') touches = [];
}

export function listenForInput() {
  for (const type of [PROBE, 'keydown', 'keyup', 'pointermove', 'pointerdown', 'pointerup', 'touchstart', 'touchend', 'click']) {
    addEventListener(type, hear, { capture: true, passive: true });
  }
}

/** document.open() drops listeners, and a sandbox may keep them from running. */
function isListening() {
  probed = false;
  dispatchEvent(new Event(PROBE));
  return probed;
}

/** A native picker takes input for itself, and so does full screen its Escape. */
const browserTakesInput = () => !!document.fullscreenElement || !!document.pointerLockElement ||
  (CSS.supports('selector(:open)') && !!deepActive()?.matches(':is(select,input):open'));

/** Returns the time from which input counts. */
export function beginHearing() {
  const now = Date.now();
  heardAt.key = heardAt.pointer = browserTakesInput() ? now : 0;
  touches = [];
  return now;
}

/** @param {string} kind @param {number} since @param {boolean} blind */
api.mayHaveHeard = (kind, since, blind) => {
  if (heardAt[kind] >= since || document.contentType === 'application/pdf' || browserTakesInput()) return true;
  const sealed = blind ? 'embed,object,iframe,frame' : 'embed,object';
  if (kind === 'key') return !!deepActive()?.matches(sealed) || (document.hasFocus() && !isListening());
  return !!document.querySelector(`:is(${sealed}):hover`) || (!!document.querySelector(':root:hover') && !isListening());
};

/** On a page that can be zoomed, the browser waits 300 ms for a second tap. */
const TAP_MS = 1000;

export const isTapPending = () => touches.length > 0;

/** Resolves to whether the page took the touches themselves, which leaves no click. */
export async function awaitTap() {
  // A touchend goes to where its touchstart went, and from a removed element does not reach the window.
  const taken = () => touches.some((touch) => touch.defaultPrevented) || (touches.length === 1 && !(/** @type {Node} */ (touches[0].target)).isConnected);
  for (const deadline = performance.now() + TAP_MS; touches.length && !taken() && performance.now() < deadline;) {
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
  const wasTaken = taken();
  touches = [];
  return wasTaken;
}
api.awaitTap = async () => void await awaitTap();
