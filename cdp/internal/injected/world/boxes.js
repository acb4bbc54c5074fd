// A row of small fields that hold one text between them, such as a one-time code
// or a card number. The page moves the focus on as each is filled.

import { isTextField } from './actionability.js';
import { deepActive, deepQuery, lineage } from './dom.js';
import { evidence } from './evidence.js';
import { api, elementOf } from './registry.js';
import { isRendered } from './visibility.js';

/** A box takes no more characters than this, or is no wider. */
const BOX = { characters: 6, width: 80 };

/** @param {Element} el @returns {el is HTMLInputElement} */
const isBox = (el) => el instanceof HTMLInputElement && isTextField(el) &&
  (el.maxLength > 0 ? el.maxLength <= BOX.characters : el.getBoundingClientRect().width <= BOX.width);

/** The field and those close to it. @param {Element} el */
function rowOf(el) {
  const row = [...lineage(el)].slice(1, 5).find((up) => deepQuery(up, 'input').length > 1);
  return /** @type {HTMLInputElement[]} */ (row ? deepQuery(row, 'input') : []).slice(0, 200).filter((input) => isTextField(input) && isRendered(input));
}

/** The field and those that follow it. @param {Element} el */
function rowFrom(el) {
  const row = rowOf(el), at = row.findIndex((input) => input === el);
  return at < 0 ? [] : row.slice(at);
}

/** @param {Element} el */
export function isBoxed(el) {
  const next = isBox(el) && rowFrom(el)[1];
  return !!next && isBox(next);
}

/** @param {number} id */
api.boxed = (id) => {
  const values = rowFrom(elementOf(id)).map((box) => box.value);
  const end = values.findIndex((value) => value.length > BOX.characters);
  return end < 0 ? values : values.slice(0, end);
};

/** How long a page may take to move the focus. */
const NEXT_BOX_MS = 500;

api.awaitNextBox = async () => {
  const box = evidence.field;
  // With no maxlength, only a long row says that each box takes one character.
  const isFull = box && isBox(box) && (box.maxLength > 0 ? box.value.length >= box.maxLength : rowOf(box).filter(isBox).length >= 4);
  if (!isFull) return true;
  const deadline = performance.now() + NEXT_BOX_MS;
  while (deepActive() === box || deepActive() === document.body) {
    if (performance.now() > deadline) return false;
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
  return true;
};
