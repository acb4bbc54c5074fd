// Keeps the state true: polls the server, and follows one session's stream.

import { events, Refusal, request } from './api.js';
import { clearCalls, showCall } from './calls.js';
import { keepCopy } from './clipboard.js';
import { state, tell, update } from './state.js';

const POLL_MS = 1000;
const IDLE_POLL_MS = 5000;

/** @type {AbortController | null} */
let stream = null;
/** The stream broke while the person was in control. */
let droppedControl = false;
let lastViewer = '';

function disconnect() {
  stream?.abort();
  stream = null;
  update({ viewer: '', status: {}, taking: false, aiming: false, mark: null, toast: '' });
}

function forgetSession() {
  disconnect();
  clearCalls();
  droppedControl = false;
  update({ run: null, refusal: '', scene: null, frame: null });
}

/** Nothing of the caller's stays on the screen. @param {'denied' | 'revoked'} link */
function lockOut(link) {
  forgetSession();
  update({ link, server: null });
}

/** @param {StreamEvent} e */
function receive({ event, data }) {
  switch (event) {
    case 'viewer': {
      const restarted = state.run !== null && state.run !== state.server?.run;
      lastViewer = data;
      clearCalls(); // the recent ones follow
      update({ viewer: data, run: state.server?.run, refusal: '', scene: null });
      if (restarted) tell('The server restarted. This is a new session of the same name.');
      else if (droppedControl) tell('The connection broke, which gave the session back to the agent.');
      droppedControl = false;
      break;
    }
    case 'status':
      return update({ status: data, aiming: state.aiming && !!data.driving && !!(data.recording || data.ask?.annotate), mark: data.ask?.id === state.status.ask?.id ? state.mark : null });
    case 'scene': {
      const current = (/** @type {Scene | null} */ scene) => scene?.tabs?.find((tab) => tab.current)?.id;
      if (data.copied) keepCopy(data.copied);
      return update({ scene: data, frame: current(data) === current(state.scene) ? state.frame : null });
    }
    case 'frame':
      return update({ frame: data });
    case 'call':
      return showCall(data);
    case 'ended':
      droppedControl = false;
      return update({ status: {}, server: state.server && { ...state.server, sessions: state.server.sessions.filter((s) => s.name !== state.name) } });
    case 'revoked':
      return lockOut('revoked');
  }
}

async function follow() {
  const mine = (stream = new AbortController());
  let refusal = '';
  try {
    for await (const e of events(mine, lastViewer)) {
      if (stream === mine) receive(e);
    }
  } catch (error) {
    if (error instanceof Refusal && error.status === 429) refusal = error.message; // the next poll names any other cause
  }
  if (stream !== mine) return;
  droppedControl ||= !!state.status.driving;
  disconnect();
  update({ refusal });
}

/** @param {string} name */
export function choose(name) {
  if (name === state.name && stream) return;
  forgetSession();
  update({ name });
  history.replaceState(null, '', `${location.pathname}#${encodeURIComponent(name)}`);
  follow();
}

async function refresh() {
  try {
    /** @type {ServerState} */
    const server = await (await request('state', { signal: AbortSignal.timeout(10_000) })).json();
    update({ link: 'up', server });
    const { sessions } = server;
    if (state.name !== null) {
      if (!stream && !document.hidden && sessions.some((s) => s.name === state.name)) follow();
    } else if (sessions.length) {
      choose((sessions.find((s) => `#${encodeURIComponent(s.name)}` === location.hash) ?? sessions.find((s) => s.asking) ?? sessions[0]).name);
    }
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) lockOut(state.link === 'revoked' || state.viewer ? 'revoked' : 'denied');
    else update({ link: 'down' });
  }
}

export async function connect() {
  update({ name: new URLSearchParams(location.search).get('session') });
  // A hidden view draws nothing, unless its person is away fetching a code.
  document.addEventListener('visibilitychange', () => (document.hidden ? state.status.driving || state.taking || disconnect() : refresh()));
  for (;;) {
    await refresh();
    const idle = document.hidden || state.link === 'denied' || state.link === 'revoked';
    await new Promise((resume) => setTimeout(resume, idle ? IDLE_POLL_MS : POLL_MS));
  }
}
