// Stands in for what the browser draws outside the page: a dialog, a field's popup or a file chooser.

import { act, steer } from './api.js';
import { $, make, touchScreen, write } from './dom.js';
import { focusPage } from './keyboard.js';
import { onChange, state, update } from './state.js';

const sheet = $('sheet', HTMLFormElement);
const answer = $('answer', HTMLInputElement);
const options = $('options', HTMLSelectElement);
const files = $('files', HTMLInputElement);

/** @typedef {{message: string, field?: HTMLElement, reply: (accept: boolean) => unknown}} Question */

/** @param {Picker} picker */
function fillOptions(picker) {
  options.replaceChildren();
  for (const { index, label, group, disabled } of picker.options ?? []) {
    const last = options.lastElementChild;
    const parent = !group ? options : last instanceof HTMLOptGroupElement && last.label === group ? last : options.appendChild(make('optgroup', { label: group }));
    parent.append(make('option', { value: `${index}`, disabled: !!disabled }, label));
  }
  options.size = Math.max(2, Math.min(options.querySelectorAll('*').length, 8));
  options.value = picker.value;
}

/** @param {boolean} accept */
function sendFiles(accept) {
  const form = new FormData();
  for (const file of (accept && files.files) || []) form.append('file', file);
  files.value = '';
  update({ toast: '' });
  act('files', () => form);
}

/** Fills the fields for what the scene asks. @param {Scene} scene @returns {Question | null} */
function prepare({ dialog, message, picker, choosing, multiple, default: offered }) {
  if (dialog) {
    Object.assign(answer, { type: 'text', value: offered ?? '' });
    return {
      message: dialog === 'beforeunload' ? 'Leave this page? Changes may be lost.' : message || `The page shows an empty ${dialog}.`,
      field: dialog === 'prompt' ? answer : undefined,
      reply: (accept) => steer({ kind: accept ? 'accept' : 'dismiss', text: answer.value }),
    };
  }
  if (choosing) {
    Object.assign(files, { value: '', multiple: !!multiple });
    return { message: `The page asks for ${multiple ? 'files' : 'a file'}.`, field: files, reply: sendFiles };
  }
  if (!picker) return null;
  const field = picker.type === 'select' ? options : Object.assign(answer, { type: picker.type }, { value: picker.value });
  if (field === options) fillOptions(picker);
  return {
    message: field === options ? 'Choose an option.' : 'Choose a value.', field,
    reply: (accept) => steer({ kind: accept && (field.value || field === answer) ? 'pick' : 'unpick', text: field.value }),
  };
}

/** @type {Question | null} */
let question = null;
let asked = '';

onChange(() => {
  const { driving } = state.status;
  const scene = (state.viewer && state.scene) || { url: '' };
  const picker = driving ? scene.picker : undefined;
  const now = JSON.stringify([scene.dialog, scene.message, scene.default, scene.choosing, picker, driving]);
  if (now === asked) return;
  asked = now;
  const hadFocus = sheet.contains(document.activeElement);
  question = prepare({ ...scene, picker });
  sheet.hidden = !question;
  write($('message'), question?.message ?? '');
  for (const field of [answer, options, files]) field.hidden = field !== question?.field;
  for (const el of sheet.elements) el.toggleAttribute('disabled', !driving);
  $('dismiss').hidden = scene.dialog === 'alert';
  if (!question) return hadFocus && focusPage();
  (question.field ?? $('accept')).focus();
  if (driving && question.field === answer) answer.select();
});

sheet.addEventListener('submit', (e) => {
  e.preventDefault();
  question?.reply(true);
});
$('dismiss').onclick = () => question?.reply(false);
sheet.addEventListener('keydown', (e) => {
  if (e.key !== 'Escape' && (e.key !== 'Enter' || e.target !== options)) return;
  e.preventDefault();
  question?.reply(e.key === 'Enter');
});
options.addEventListener('click', (e) => e.target instanceof HTMLOptionElement && !e.target.disabled && !touchScreen.matches && sheet.requestSubmit());
files.addEventListener('change', () => files.files?.length && sheet.requestSubmit());
