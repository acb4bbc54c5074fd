// The header's figures, and the list of sessions.

import { choose } from './connection.js';
import { $, make, syncList, write } from './dom.js';
import { onChange, state } from './state.js';

/** @param {Session} s */
function activity(s) {
  if (s.takenOver) return 'a person is in control';
  if (s.asking) return 'waiting';
  const seconds = Math.round(s.idleMs / 1000);
  return s.busy ? 'working' : `idle for ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`}`;
}

/** @param {Session} s */
const createSession = ({ name }) => make('li', {}, make('button', { onclick: () => choose(name) },
  make('b', {}, name || 'Shared session'), make('em', { className: 'pill' }, 'Needs you'), make('span', {}), make('small', {})));

/** @param {HTMLLIElement} item @param {Session} s */
function fillSession(item, s) {
  const entry = item.children[0];
  const [, mark, title, details] = entry.children;
  if (s.name === state.name && entry.ariaCurrent !== 'true') requestAnimationFrame(() => item.scrollIntoView({ block: 'nearest' }));
  entry.ariaCurrent = String(s.name === state.name);
  mark.toggleAttribute('hidden', !s.asking);
  write(title, s.title || s.url);
  write(details, `${s.tabs} ${s.tabs === 1 ? 'tab' : 'tabs'} · ${activity(s)}`);
}

/** @param {ServerState['pool']} pool */
const figuresOf = (pool) => Object.entries({
  Sessions: `${pool.Sessions} of ${pool.MaxSessions}`,
  Waiting: `${pool.Queued}`,
  Browsers: `${pool.Browsers} of ${pool.MaxBrowsers}`,
  Memory: pool.BrowserMemory ? `${Math.round(pool.BrowserMemory / 2 ** 20)} MB` : '–',
  Crashes: `${pool.Crashes}`,
});

const LINKS = { connecting: 'Connecting', down: 'Unreachable', denied: 'Logged out', revoked: 'Logged out' };

/** @type {ServerState | null} */
let drawn = null;

onChange(() => {
  const server = state.link === 'up' ? state.server : null;
  const sessions = server?.sessions ?? [];
  write($('health'), state.link !== 'up' ? LINKS[state.link] : server?.healthy ? 'Healthy' : 'Unhealthy');
  $('health').className = `pill ${server?.healthy ? 'good' : state.link === 'connecting' ? '' : 'bad'}`;
  document.body.classList.toggle('linked', !!server);
  syncList($('sessions'), sessions, (s) => s.name, createSession, fillSession);
  if (server === drawn) return;
  drawn = server;
  document.title = `${sessions.some((s) => s.asking) ? 'Needs you · ' : ''}axwright live view`;
  const figures = server ? figuresOf(server.pool) : [];
  $('pool').replaceChildren(...figures.map(([name, value]) => make('div', {}, make('dt', {}, name), make('dd', {}, value))));
});
