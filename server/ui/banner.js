// Says in what situation the session is, and offers what the person can do about it.

import { act } from './api.js';
import { $, button, write } from './dom.js';
import { focusPage } from './keyboard.js';
import { onChange, state, update } from './state.js';

/** @returns {[tone: string, headline: string, detail: string]} */
function situation() {
  const { link, server, name, run, viewer, status, scene } = state;
  if (link === 'revoked') return ['bad', 'Your token was revoked.', 'Watching and control have ended.'];
  if (link === 'denied') return ['bad', 'The login failed.', 'The server does not accept your token.'];
  if (!viewer) {
    if (link === 'down') return ['bad', 'The server cannot be reached.', 'Trying again every second.'];
    if (state.refusal) return ['bad', 'This session cannot be shown.', state.refusal];
    if (!server || server.sessions.some((s) => s.name === name)) return ['', 'Connecting…', ''];
    if (name === null) return ['', 'No session has a page yet.', 'One shows here as soon as your agent navigates.'];
    if (run === null) return ['', `You have no session “${name}”.`, 'It shows here if your agent starts it.'];
    if (run !== server.run) return ['warn', 'The server restarted.', 'This session was lost. It shows here if your agent starts it again.'];
    return ['', 'This session has ended.', 'It shows here if your agent starts it again.'];
  }
  if (status.ask?.annotate) return ['ask', 'The agent asks you to point at something.', ''];
  if (status.driving) return ['warn', 'You are in control.', status.ask ? 'Press Done when you have finished.' : 'The agent is told to wait.'];
  if (status.takenOver) return ['warn', 'Someone else is in control.', ''];
  if (state.taking) return ['', 'Waiting for the running call to end…', ''];
  if (status.ask) return ['ask', 'The agent asks for your help.', ''];
  if (scene && !scene.tabs) return ['', 'The session’s browser is closed.', 'The picture returns when the agent opens a page.'];
  return ['good', 'The agent is in control.', ''];
}

const control = button('control');

onChange(() => {
  const [tone, headline, detail] = situation();
  const { driving, takenOver, ask, recording } = state.status;
  $('banner').className = tone;
  write($('headline'), headline);
  write($('detail'), detail);
  write(control, driving ? 'Hand back' : 'Take over');
  // Done hands back too.
  control.hidden = !state.viewer || (driving ? !!ask : !!takenOver || !state.scene?.tabs);
  control.ariaDisabled = String(state.taking);
  control.classList.toggle('plain', !!ask?.annotate);
  $('login').hidden = state.link !== 'denied' && state.link !== 'revoked';
  $('recording').hidden = !recording;
  write($('toast'), state.toast);
});

control.onclick = async () => {
  if (state.taking) return;
  const take = !state.status.driving;
  update({ taking: take, toast: '' });
  await act(take ? 'take' : 'return');
  update({ taking: false });
};

let drove = false;
onChange(() => {
  const driving = !!state.status.driving;
  if (driving && !drove) queueMicrotask(focusPage); // once all is drawn
  drove = driving;
});

// Only a page, not its requests, has the browser ask for a password.
$('login').onclick = () => location.reload();
