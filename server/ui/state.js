// All that the view knows. Everything on the screen is drawn from it, so no notice outlives its cause.

export const state = {
  /** How the last request for the server's state went. @type {'connecting' | 'up' | 'down' | 'denied' | 'revoked'} */
  link: 'connecting',
  /** @type {ServerState | null} */
  server: null,
  /** The session to show. @type {string | null} */
  name: null,
  /** The run of the server in which it was last watched. @type {string | null} */
  run: null,
  /** The id of the open stream. */
  viewer: '',
  /** Why the server refused a stream. */
  refusal: '',
  /** @type {Status} */
  status: {},
  /** @type {Scene | null} */
  scene: null,
  /** @type {Frame | null} */
  frame: null,
  /** Taking over waits for the agent's call. */
  taking: false,
  /** The person in control has asked to point rather than click. */
  aiming: false,
  /** Where the person has pointed. @type {Point | null} */
  mark: null,
  toast: '',
};

/** @type {(() => void)[]} */
const painters = [];

/** @param {() => void} paint */
export function onChange(paint) {
  painters.push(paint);
}

/** @param {Partial<typeof state>} change */
export function update(change) {
  Object.assign(state, change);
  for (const paint of painters) paint();
}

const TOAST_MS = 7000;
let toastTimer = 0;

/** Tells of something that happened, for a short while. @param {string} toast */
export function tell(toast) {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => update({ toast: '' }), TOAST_MS);
  update({ toast });
}

/** Whether a click on the picture points at an element, and does not reach the page. */
export const pointing = () => state.aiming || (!!state.status.ask?.annotate && !state.status.driving);

/** Whether the mouse and keyboard reach the page. */
export const steering = () => !!state.status.driving && !pointing();
