// The agent's request to the person: for help, or to point at elements.

import { act } from './api.js';
import { $, make, syncList, write } from './dom.js';
import { onChange, state, update } from './state.js';

const note = $('note', HTMLInputElement);

/** @type {number | undefined} */
let shown;

onChange(() => {
  const { ask, driving, takenOver } = state.status;
  const mine = !!ask && (driving || !takenOver);
  const notes = [...(ask?.notes ?? []).entries()];
  if (ask && ask.id !== shown) {
    shown = ask.id;
    note.value = '';
  }
  write($('request'), ask?.message ?? '');
  $('request').hidden = !ask?.message;
  for (const id of ['done', 'decline', 'noting']) $(id).hidden = !mine;
  $('done').classList.toggle('plain', !driving && !ask?.annotate);
  $('add').hidden = !state.mark || !ask?.annotate;
  note.placeholder = $('add').hidden ? 'A reply that the agent reads (optional)' : 'A note on the marked element';
  $('notes').hidden = !notes.length;
  syncList($('notes'), notes, ([i]) => `${shown}.${i}`, ([, { element, note: text }]) => make('li', {}, make('code', {}, element), ` ${text}`), () => {});
});

/** Reports whether the mark, if there is one, has become a note. */
async function addNote() {
  const { mark } = state;
  if (!mark || $('add').hidden) return true;
  if (!(await act('point', () => ({ ...mark, note: note.value })))) return false;
  note.value = '';
  update({ mark: null, toast: '' });
  return true;
}

$('noting').onsubmit = (e) => {
  e.preventDefault();
  addNote();
};
$('done').onclick = async () => (await addNote()) && act('answer', () => ({ done: true, note: note.value }));
$('decline').onclick = () => act('answer', () => ({ done: false, note: note.value }));
