// The list of the agent's calls, newest first.

import { $, make } from './dom.js';

const MAX_CALLS = 200;
const STATES = { running: 'Running', ok: 'Succeeded', failed: 'Failed' };
const list = $('calls');

export function clearCalls() {
  list.replaceChildren();
}

/** @param {Call} call */
export function showCall({ id, label, state, ms, reply }) {
  const [tool, ...rest] = label.split(' ');
  const summary = make('summary', {},
    make('i', { role: 'img', ariaLabel: STATES[state] }),
    make('span', {}, make('b', {}, tool), ` ${rest.join(' ')}`),
    make('small', {}, state === 'running' ? '' : ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`));
  const item = make('li', { id: `call-${id}`, className: state }, make('details', {}, summary, make('pre', {}, reply || 'No reply yet.')));
  const earlier = document.getElementById(item.id);
  if (!earlier) list.prepend(item);
  else if (earlier.className === 'running') earlier.replaceWith(item);
  list.children[MAX_CALLS]?.remove();
}
