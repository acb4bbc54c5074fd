// The session's window: its tabs, its toolbar and the picture.

import { steer } from './api.js';
import { $, button, make, syncList, touchScreen, write } from './dom.js';
import { focusPage, LEAVE_KEYS } from './keyboard.js';
import { onChange, pointing, state, steering } from './state.js';

export const picture = $('picture', HTMLImageElement);

/** @param {{clientX: number, clientY: number}} e @returns {Point} */
export function pointOf(e) {
  const box = picture.getBoundingClientRect();
  const scale = (state.frame?.width ?? 0) / box.width;
  return { x: (e.clientX - box.x) * scale, y: (e.clientY - box.y) * scale };
}

/** @param {Input} input */
function command(input) {
  steer(input);
  focusPage();
}

/** @param {Tab} tab */
const createTab = ({ id }) => make('li', {},
  make('button', { onclick: () => command({ kind: 'tab', text: id }) }),
  make('button', { className: 'icon', onclick: () => command({ kind: 'close', text: id }) }, '×'));

/** @param {HTMLLIElement} item @param {Tab} tab */
function fillTab(item, tab) {
  const [name, close] = item.querySelectorAll('button');
  const title = tab.title || tab.url.replace(/^https?:\/\//, '') || 'New tab';
  write(name, title);
  item.classList.toggle('current', tab.current);
  Object.assign(name, { ariaCurrent: String(tab.current), disabled: !state.status.driving });
  Object.assign(close, { ariaLabel: `Close ${title}`, hidden: !state.status.driving || state.scene?.tabs?.length === 1 });
}

function hint() {
  if (pointing()) return touchScreen.matches ? 'Tap an element.' : 'Click an element, or move the mark with the arrow keys and press Enter.';
  if (!steering()) return '';
  return touchScreen.matches ? 'Tap to click, swipe to scroll, hold to drag.' : `Click and type in the picture. ${LEAVE_KEYS} leaves it.`;
}

/** @type {Frame | null} */
let drawn = null;

onChange(() => {
  const { scene, frame, status, viewer } = state;
  const shown = !!frame && !scene?.crashed;
  $('browser').classList.toggle('steering', steering());
  document.body.classList.toggle('driving', !!status.driving);
  $('browser').classList.toggle('stale', !viewer);
  $('browser').classList.toggle('loading', !!viewer && !!scene?.loading);
  syncList($('tabs'), scene?.tabs ?? [], (tab) => tab.id, createTab, fillTab);
  write($('address'), scene?.url ?? '');
  button('back').disabled = !status.driving || !scene?.back;
  button('forward').disabled = !status.driving || !scene?.forward;
  button('reload').disabled = !status.driving;
  write($('hint'), hint());
  write($('empty'), scene?.crashed ? 'The page crashed.' : viewer && scene?.tabs ? 'Waiting for the picture…' : 'No page to show.');
  $('empty').hidden = shown;
  picture.hidden = !shown;
  // It stays between two tabs' pictures, as it holds the keyboard's focus.
  $('screen').hidden = !shown && !status.driving;
  if (frame === drawn) return;
  drawn = frame;
  if (!frame) return picture.removeAttribute('src');
  picture.src = `data:image/jpeg;base64,${frame.jpeg}`;
  $('screen').style.setProperty('--width', `${frame.width}px`);
  $('screen').style.setProperty('--ratio', `${frame.width / frame.height}`);
});

$('zoom').onclick = () => {
  const pan = $('pan');
  $('zoom').ariaPressed = String(pan.classList.toggle('zoomed'));
  pan.scrollLeft = (pan.scrollWidth - pan.clientWidth) / 2;
};

for (const kind of ['back', 'forward', 'reload']) $(kind).onclick = () => command({ kind });
