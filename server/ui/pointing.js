// Pointing at an element, for a note to the agent or a recording's verification.

import { act } from './api.js';
import { pointOf } from './browser.js';
import { $, write } from './dom.js';
import { focusPage } from './keyboard.js';
import { onChange, pointing, state, tell, update } from './state.js';

const target = $('target');
const aim = $('aim');
const mark = $('mark');

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

onChange(() => {
  const { frame, mark: at, status } = state;
  target.hidden = !pointing();
  mark.hidden = !pointing() || !at;
  if (frame && at) Object.assign(mark.style, { left: `${(100 * at.x) / frame.width}%`, top: `${(100 * at.y) / frame.height}%` });
  write(aim, status.ask?.annotate ? 'Point' : 'Verify');
  aim.hidden = !status.driving || !(status.recording || status.ask?.annotate);
  aim.ariaPressed = String(state.aiming);
});

const markOrMiddle = () => state.mark ?? { x: (state.frame?.width ?? 0) / 2, y: (state.frame?.height ?? 0) / 2 };

function stopAiming() {
  update({ aiming: false, mark: null });
  focusPage();
}

target.addEventListener('click', async (e) => {
  const at = e.detail ? pointOf(e) : markOrMiddle(); // a key counts no clicks
  update({ mark: at });
  if (state.status.ask?.annotate) return $('note').focus();
  const reply = await act('verify', () => at);
  stopAiming();
  if (reply) tell(`Added a verification: ${(await reply.json()).what}`);
});

target.addEventListener('keydown', (e) => {
  const arrow = ARROWS[e.key];
  if (e.key === 'Escape' && state.aiming) stopAiming();
  if (!arrow || !state.frame) return;
  e.preventDefault();
  const { x, y } = markOrMiddle();
  const step = e.shiftKey ? 60 : 10;
  const within = (/** @type {number} */ value, /** @type {number} */ size) => Math.max(0, Math.min(value, size - 1));
  update({ mark: { x: within(x + arrow[0] * step, state.frame.width), y: within(y + arrow[1] * step, state.frame.height) } });
});

aim.onclick = () => {
  if (state.aiming) return stopAiming();
  update({ aiming: true, mark: null });
  target.focus();
};
