// The mouse, and a finger that stands in for one.

import { steer } from './api.js';
import { picture, pointOf } from './browser.js';
import { focusPage, forgetTyping } from './keyboard.js';
import { steering } from './state.js';

/** @param {string} kind @param {MouseEvent} e @param {Partial<Input>} [more] */
function mouse(kind, e, more) {
  if (!steering()) return;
  e.preventDefault();
  const pressed = kind === 'down' || kind === 'up';
  steer({
    kind, ...pointOf(e), button: pressed ? ['left', 'middle', 'right'][e.button] ?? 'none' : e.buttons & 1 ? 'left' : 'none',
    buttons: e.buttons, clicks: pressed ? e.detail : 0,
    modifiers: +e.altKey | (+e.ctrlKey << 1) | (+e.metaKey << 2) | (+e.shiftKey << 3), ...more,
  });
}

picture.addEventListener('mousedown', (e) => (mouse('down', e), focusPage()));
picture.addEventListener('mouseup', (e) => mouse('up', e));
picture.addEventListener('mousemove', (e) => mouse('move', e));
picture.addEventListener('contextmenu', (e) => steering() && e.preventDefault());
picture.addEventListener('wheel', (e) => {
  const pixels = [1, 40, 800][e.deltaMode]; // in a pixel, a line and a page
  mouse('wheel', e, { deltaX: e.deltaX * pixels, deltaY: e.deltaY * pixels });
}, { passive: false });

/** A finger that moves less than this taps. One that rests for this long first drags. */
const SLOP_PX = 8;
const HOLD_MS = 500;

/** @type {{down: PointerEvent, last: Point, does: 'tap' | 'scroll' | 'drag'} | null} */
let finger = null;

/** @param {'move' | 'down' | 'up'} kind @param {Point} at */
const left = (kind, at) => steer({ kind, ...at, button: 'left', buttons: +(kind !== 'up'), clicks: +(kind !== 'move') });

/** @param {Point} at */
function press(at) {
  forgetTyping();
  steer({ kind: 'move', ...at });
  left('down', at);
}

/** @param {boolean} lifted rather than taken for a pinch */
function endTouch(lifted) {
  if (finger?.does === 'tap' && lifted) press(finger.last);
  if (finger?.does === 'drag' || (finger?.does === 'tap' && lifted)) left('up', finger.last);
  finger = null;
}

picture.addEventListener('pointerdown', (e) => {
  if (!steering()) return;
  picture.setPointerCapture(e.pointerId); // so that a drag that ends outside the picture still ends
  if (e.pointerType !== 'touch') return;
  endTouch(false);
  if (e.isPrimary) finger = { down: e, last: pointOf(e), does: 'tap' };
});

picture.addEventListener('pointermove', (e) => {
  if (e.pointerId !== finger?.down.pointerId) return;
  const { down, last } = finger;
  if (finger.does === 'tap') {
    if (Math.hypot(e.clientX - down.clientX, e.clientY - down.clientY) < SLOP_PX) return;
    finger.does = e.timeStamp - down.timeStamp < HOLD_MS ? 'scroll' : 'drag';
    if (finger.does === 'drag') press(last);
  }
  const at = (finger.last = pointOf(e));
  if (finger.does === 'drag') left('move', at);
  else steer({ kind: 'wheel', ...pointOf(down), deltaX: last.x - at.x, deltaY: last.y - at.y });
});

picture.addEventListener('pointerup', () => endTouch(true));
picture.addEventListener('pointercancel', () => endTouch(false));
// A drag must not pan an enlarged picture.
picture.addEventListener('touchmove', (e) => finger && e.timeStamp - finger.down.timeStamp >= HOLD_MS && e.cancelable && e.preventDefault(), { passive: false });
// Else the tap would come again as the mouse, and close the on-screen keyboard.
picture.addEventListener('touchend', (e) => steering() && e.cancelable && e.preventDefault());
