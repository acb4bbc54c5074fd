// Requests to the server.

import { state, tell } from './state.js';

/** An address that carries a password could not be fetched from, so this one is whole. @param {string} path */
const address = (path) => `${location.origin}/ui/${path}?session=${encodeURIComponent(state.name ?? '')}`;

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} init */
export async function request(path, init) {
  const reply = await fetch(address(path), init);
  if (reply.ok) return reply;
  const body = await reply.json().catch(() => null); // a proxy answers in its own way
  throw new Refusal(reply.status, body?.error ?? `The server answered ${reply.status}.`);
}

/** The server beats every 10 s. A connection that is silent for longer is dead. */
const SILENCE_MS = 30_000;

/**
 * EventSource would hide why a stream was refused.
 * @param {AbortController} stop @param {string} replaces the id of this view's last stream
 * @returns {AsyncGenerator<StreamEvent>}
 */
export async function* events(stop, replaces) {
  const reply = await request('watch', { signal: stop.signal, headers: { 'X-Replaces-Viewer': replaces } });
  const reader = /** @type {ReadableStream} */ (reply.body).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ''; ;) {
    const silence = setTimeout(() => stop.abort(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const blocks = (rest + value).split('\n\n');
    rest = blocks.pop() ?? '';
    for (const block of blocks) {
      const [event, data] = block.split('\n').map((line) => line.slice(line.indexOf(' ') + 1));
      yield /** @type {StreamEvent} */ ({ event, data: JSON.parse(data) });
    }
  }
}

/** @type {Promise<unknown>} */
let sending = Promise.resolve();

/**
 * Acts for the open view, after all that came before. A failure is shown.
 * @param {string} action @param {() => unknown} [body] is read when its turn comes
 * @returns {Promise<Response | null>} null if it failed
 */
export function act(action, body) {
  const { viewer } = state;
  const sent = sending.then(async () => {
    const given = body?.();
    if (!viewer || viewer !== state.viewer) return null;
    try {
      return await request(`viewers/${viewer}/${action}`, { method: 'POST', body: given instanceof FormData ? given : JSON.stringify(given) });
    } catch (error) {
      if (viewer === state.viewer) tell(error instanceof Refusal ? error.message : 'That did not reach the server.');
      return null;
    }
  });
  return (sending = sent);
}

/** The inputs that wait for a request. @type {Input[]} */
const queue = [];

/** Sends an input to the page. Moves and turns of the wheel that pile up are merged. @param {Input} input */
export function steer(input) {
  if (!state.status.driving) return;
  const last = queue.at(-1);
  if (last?.kind === 'move' && input.kind === 'move') Object.assign(last, input);
  else if (last?.kind === 'wheel' && input.kind === 'wheel') {
    Object.assign(last, input, { deltaX: (last.deltaX ?? 0) + (input.deltaX ?? 0), deltaY: (last.deltaY ?? 0) + (input.deltaY ?? 0) });
  } else queue.push(input);
  if (!last) act('input', () => queue.splice(0));
}
