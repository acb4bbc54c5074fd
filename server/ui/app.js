// The live view. Whatever comes from a page or an agent is set as text, never as markup.

/** @typedef {{name: string, url: string, title: string, tabs: number, busy: boolean, takenOver: boolean, idleMs: number}} Session */
/** @typedef {{Sessions: number, MaxSessions: number, Queued: number, Browsers: number, MaxBrowsers: number, BrowserMemory: number, Crashes: number}} Pool */
/** @typedef {{url: string, jpeg?: string, width: number, height: number, dialog?: string, message?: string}} Scene */
/** @typedef {{kind: string} & Record<string, string | number>} Input */

const MAX_CALLS = 200;

/** @param {string} id */
const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const picture = /** @type {HTMLImageElement} */ ($('picture'));
const control = /** @type {HTMLButtonElement} */ ($('control'));
const keys = /** @type {HTMLTextAreaElement} */ ($('keys'));
const answer = /** @type {HTMLInputElement} */ ($('answer'));

/** @param {string} tag @param {...(Node | string)} children */
function make(tag, ...children) {
  const el = document.createElement(tag);
  el.append(...children);
  return el;
}

// An address that carries a password could not be fetched from.
const base = `${location.origin}/ui`;

const view = {
  name: /** @type {string | null} */ (null),
  stream: /** @type {EventSource | null} */ (null),
  viewer: '',
  driving: false,
  width: 0,
  height: 0,
};

/** @param {boolean} driving @param {string} notice */
function setDriving(driving, notice) {
  view.driving = driving;
  document.body.classList.toggle('driving', driving);
  control.textContent = driving ? 'Hand back' : 'Take over';
  control.disabled = !view.viewer;
  for (const el of [keys, answer, $('accept'), $('dismiss')]) el.toggleAttribute('disabled', !driving);
  $('notice').textContent = notice;
  if (driving) keys.focus();
}

/** @param {string} notice */
function disconnect(notice) {
  view.stream?.close();
  Object.assign(view, { stream: null, viewer: '' });
  setDriving(false, notice);
}

/** @param {string} name */
function watch(name) {
  if (name === view.name && view.stream) return;
  disconnect('');
  if (name !== view.name) {
    $('calls').replaceChildren();
    picture.hidden = true;
  }
  view.name = name;
  history.replaceState(null, '', `#${encodeURIComponent(name)}`);
  const stream = (view.stream = new EventSource(`${base}/watch?session=${encodeURIComponent(name)}`));
  /** @param {string} event @param {(data: any) => void} handle */
  const on = (event, handle) => stream.addEventListener(event, (e) => handle(JSON.parse(e.data)));
  on('viewer', (id) => {
    view.viewer = id;
    setDriving(false, 'The agent is in control.');
  });
  on('scene', showScene);
  on('call', showCall);
  on('ended', () => disconnect('This session has ended.'));
  stream.onerror = () => disconnect('The connection was lost.');
}

/** @param {Scene} scene */
function showScene({ url, jpeg, width, height, dialog, message }) {
  $('address').textContent = url;
  $('dialog').hidden = !dialog;
  $('message').textContent = message || `The page asks: ${dialog}`;
  answer.hidden = dialog !== 'prompt';
  if (!jpeg) return;
  Object.assign(view, { width, height });
  Object.assign(picture, { src: `data:image/jpeg;base64,${jpeg}`, hidden: false });
  $('empty').hidden = true;
}

/** @param {{label: string, state: string, ms: number, reply: string}} call */
function showCall({ label, state, ms, reply }) {
  const list = $('calls');
  list.querySelector('.running')?.remove();
  const summary = make('summary', make('b', label), make('small', state === 'running' ? '' : `${ms} ms`));
  list.prepend(Object.assign(make('li', make('details', summary, make('pre', reply))), { className: state }));
  list.children[MAX_CALLS]?.remove();
}

/** @param {Session} s */
function activity(s) {
  if (s.takenOver) return 'a person is in control';
  const seconds = Math.round(s.idleMs / 1000);
  return s.busy ? 'working' : `idle for ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`}`;
}

/** Keeps the buttons that are there, so that focus and clicks survive. @param {Session[]} sessions */
function showSessions(sessions) {
  const list = $('sessions');
  const old = new Map([...list.querySelectorAll('button')].map((button) => [button.value, button]));
  for (const s of sessions) {
    let button = old.get(s.name);
    if (!old.delete(s.name) || !button) {
      button = Object.assign(document.createElement('button'), { value: s.name, onclick: () => (watch(s.name), refresh()) });
      button.append(make('b', s.name || 'Shared session'), make('span'), make('small'));
      list.append(make('li', button));
    }
    button.ariaCurrent = String(s.name === view.name);
    button.children[1].textContent = s.title || s.url;
    button.children[2].textContent = `${s.tabs} ${s.tabs === 1 ? 'tab' : 'tabs'} · ${activity(s)}`;
  }
  for (const button of old.values()) button.parentElement?.remove();
}

/** @param {Pool} pool */
function showPool(pool) {
  const figures = {
    Sessions: `${pool.Sessions} of ${pool.MaxSessions}`,
    Waiting: pool.Queued,
    Browsers: `${pool.Browsers} of ${pool.MaxBrowsers}`,
    Memory: pool.BrowserMemory ? `${Math.round(pool.BrowserMemory / 2 ** 20)} MB` : '–',
    Crashes: pool.Crashes,
  };
  $('pool').replaceChildren(...Object.entries(figures).map(([name, value]) => make('div', make('dt', name), make('dd', String(value)))));
}

async function refresh() {
  if (document.hidden) return;
  try {
    /** @type {{pool: Pool, healthy: boolean, sessions: Session[]}} */
    const { pool, healthy, sessions } = await (await fetch(`${base}/state`)).json();
    Object.assign($('health'), { textContent: healthy ? 'Healthy' : 'Unhealthy', className: `pill ${healthy ? 'good' : 'bad'}` });
    showPool(pool);
    const named = (/** @type {string} */ hash) => sessions.find((s) => `#${encodeURIComponent(s.name)}` === hash);
    const wanted = named(location.hash) ?? (view.name === null ? sessions[0] : undefined);
    if (wanted && !view.stream) watch(wanted.name);
    showSessions(sessions);
  } catch {
    Object.assign($('health'), { textContent: 'Unreachable', className: 'pill bad' });
  }
}

/** @param {string} action @param {unknown} [body] */
async function post(action, body) {
  const session = encodeURIComponent(view.name ?? ''); // for a view of several processes
  const reply = await fetch(`${base}/viewers/${view.viewer}/${action}?session=${session}`, { method: 'POST', body: JSON.stringify(body) });
  if (!reply.ok) throw new Error((await reply.json()).error);
}

/** @param {unknown} error */
const complain = (error) => ($('notice').textContent = `That did not work: ${error instanceof Error ? error.message : error}`);

control.onclick = async () => {
  const take = !view.driving;
  control.disabled = true;
  if (take) $('notice').textContent = 'Waiting for the running call to end…';
  try {
    await sending;
    await post(take ? 'take' : 'return');
    setDriving(take, take ? 'You are in control, and the agent is told to wait. Click and type in the picture.' : 'The agent is in control.');
  } catch (error) {
    control.disabled = false;
    complain(error);
  }
  refresh();
};

// Input goes in order, one request at a time, and moves that pile up are merged.
/** @type {Input[]} */
let queue = [];
let sending = Promise.resolve();

/** @param {Input} input */
function steer(input) {
  if (!view.driving) return;
  if (input.kind === 'move' && queue.at(-1)?.kind === 'move') queue.pop();
  queue.push(input);
  sending = sending.then(async () => {
    const batch = queue;
    queue = [];
    if (batch.length) await post('input', batch).catch(complain);
  });
}

/** @param {string} kind @param {MouseEvent} e @param {Record<string, number>} [more] */
function mouse(kind, e, more) {
  if (!view.driving) return;
  e.preventDefault();
  const box = picture.getBoundingClientRect();
  const pressed = kind === 'down' || kind === 'up';
  steer({
    kind, x: ((e.clientX - box.x) / box.width) * view.width, y: ((e.clientY - box.y) / box.height) * view.height,
    button: pressed ? ['left', 'middle', 'right'][e.button] ?? 'none' : e.buttons & 1 ? 'left' : 'none',
    buttons: e.buttons, clicks: pressed ? e.detail : 0,
    modifiers: +e.altKey | (+e.ctrlKey << 1) | (+e.metaKey << 2) | (+e.shiftKey << 3), ...more,
  });
}

// With the pointer captured, a drag that ends outside the picture still ends.
picture.addEventListener('pointerdown', (e) => view.driving && picture.setPointerCapture(e.pointerId));
picture.addEventListener('mousedown', (e) => (mouse('down', e), keys.focus()));
picture.addEventListener('mouseup', (e) => mouse('up', e));
picture.addEventListener('mousemove', (e) => mouse('move', e));
picture.addEventListener('contextmenu', (e) => view.driving && e.preventDefault());
picture.addEventListener('wheel', (e) => mouse('wheel', e, { deltaX: e.deltaX, deltaY: e.deltaY }), { passive: false });

keys.addEventListener('keydown', (e) => {
  const command = (e.ctrlKey || e.metaKey) && !e.getModifierState('AltGraph');
  // Pasted and composed text comes as input.
  if (e.isComposing || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/.test(e.key) || (command && e.key.toLowerCase() === 'v')) return;
  e.preventDefault();
  const named = [...e.key].length > 1;
  const held = [command && 'ControlOrMeta', e.altKey && (named || command) && 'Alt', e.shiftKey && (named || command) && 'Shift'];
  steer({ kind: 'key', text: [...held.filter(Boolean), e.key].join('+') });
});

function sendText() {
  if (keys.value) steer({ kind: 'text', text: keys.value });
  keys.value = '';
}
keys.addEventListener('compositionend', sendText);
keys.addEventListener('input', (e) => (e instanceof InputEvent && e.isComposing) || sendText());

for (const kind of ['accept', 'dismiss']) {
  $(kind).onclick = () => {
    steer({ kind, text: answer.value });
    answer.value = '';
    keys.focus();
  };
}

// A hidden view costs nothing, unless its person is away fetching a code.
document.onvisibilitychange = () => (document.hidden && !view.driving ? disconnect('') : refresh());
setInterval(refresh, 1000);
refresh();
