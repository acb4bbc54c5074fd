// Says where an element is, and what keeps it from being seen or reached. Nothing here scrolls.

import { isDisabled, reaches, surfaceOf } from './actionability.js';
import { deepHit, encloses, flatParent, lineage, nearest } from './dom.js';
import { api, elementOf, idOf } from './registry.js';
import { hidesItself, isRendered } from './visibility.js';

/** @typedef {{effect: string, by: number, property?: string}} Hindrance */

/** The outermost of the ancestors in a row that have an inherited value. @param {Element} el @param {string} property */
function setterOf(el, property) {
  const value = getComputedStyle(el).getPropertyValue(property);
  return nearest(el, (up) => getComputedStyle(flatParent(up) ?? up).getPropertyValue(property) !== value) ?? document.documentElement;
}

/** @param {Element} el @returns {Hindrance | undefined} */
function hiding(el) {
  /** @param {Element} by @param {string} [property] */
  const hidden = (by, property) => ({ effect: 'hidden', by: idOf(by), property });
  const gone = [...lineage(el)].findLast((up) => getComputedStyle(up).display === 'none');
  if (gone) return hidden(gone, 'display');
  if (getComputedStyle(el).visibility !== 'visible') return hidden(setterOf(el, 'visibility'), 'visibility');
  if (!isRendered(el)) {
    const shut = nearest(flatParent(el), (up) => up.matches('details:not([open])') || getComputedStyle(up).contentVisibility === 'hidden');
    if (shut && !el.checkVisibility()) return hidden(shut, shut.localName === 'details' ? undefined : 'content-visibility');
    return hidden(el, el.clientHeight ? 'width' : 'height');
  }
  const clear = nearest(el, (up) => getComputedStyle(up).opacity === '0');
  if (clear) return hidden(clear, 'opacity');
  const away = nearest(el, (up) => hidesItself(up));
  return away ? hidden(away, away.clientHeight && away.clientWidth ? 'position' : away.clientHeight ? 'width' : 'height') : undefined;
}

/** The boxes that cut the element off, and what they leave of it. @param {Element} el */
function clipping(el) {
  let { left, top, right, bottom } = el.getBoundingClientRect();
  /** @type {Hindrance[]} */
  const found = [];
  let { position } = getComputedStyle(el);
  for (const up of lineage(flatParent(el))) {
    const style = getComputedStyle(up);
    const contains = style.transform !== 'none' || style.filter !== 'none' || (position !== 'fixed' && (position !== 'absolute' || style.position !== 'static'));
    if (!contains || up === document.body || up === document.documentElement || /^(inline|contents)$/.test(style.display)) continue;
    position = style.position;
    const r = up.getBoundingClientRect();
    const across = style.overflowX !== 'visible' && (left < r.left - 1 || right > r.right + 1);
    const down = style.overflowY !== 'visible' && (top < r.top - 1 || bottom > r.bottom + 1);
    if (across) [left, right] = [Math.max(left, r.left), Math.min(right, r.right)];
    if (down) [top, bottom] = [Math.max(top, r.top), Math.min(bottom, r.bottom)];
    if (across || down) found.push({ effect: left < right && top < bottom ? 'partly clipped' : 'clipped', by: idOf(up), property: down ? 'overflow-y' : 'overflow-x' });
    if (left >= right || top >= bottom) break;
  }
  return { found, left: Math.max(left, 0), top: Math.max(top, 0), right: Math.min(right, innerWidth), bottom: Math.min(bottom, innerHeight) };
}

/** @param {Element} el @returns {Hindrance[]} */
function hindrances(el) {
  const hidden = hiding(el);
  if (hidden) return [hidden];
  const { found, left, top, right, bottom } = clipping(el);
  const inert = nearest(el, (up) => up.hasAttribute('inert'));
  if (isDisabled(el)) found.push({ effect: 'disabled', by: idOf(nearest(el, (up) => up.matches('[disabled],[aria-disabled=true]')) ?? el) });
  if (inert) return [...found, { effect: 'made inert', by: idOf(inert) }];
  if (getComputedStyle(el).pointerEvents === 'none') return [...found, { effect: 'closed to the pointer', by: idOf(setterOf(el, 'pointer-events')), property: 'pointer-events' }];
  if (left >= right || top >= bottom) return found.some(({ effect }) => effect === 'clipped') ? found : [...found, { effect: 'outside the viewport', by: 0 }];
  const covers = [[0.5, 0.5], [0.15, 0.2], [0.85, 0.2], [0.15, 0.8], [0.85, 0.8]]
    .map(([x, y]) => deepHit(left + (right - left) * x, top + (bottom - top) * y))
    .filter((hit) => hit && !reaches(el, surfaceOf(el), hit) && !encloses(hit, el));
  if (!covers.length) return found;
  const layers = [...lineage(covers[0])].filter((up) => !encloses(up, el));
  const cover = layers.findLast((up) => getComputedStyle(up).position !== 'static') ?? layers[0];
  return [...found, { effect: covers.length === 5 ? 'covered' : 'partly covered', by: idOf(cover), property: getComputedStyle(cover).zIndex === 'auto' ? 'position' : 'z-index' }];
}

/** @param {number} id */
api.layout = (id) => ({ lineage: [...lineage(elementOf(id))].map(idOf), hindrances: hindrances(elementOf(id)) });

/** @param {number} id @param {string[]} names */
api.computed = (id, names) => names.map((name) => getComputedStyle(elementOf(id)).getPropertyValue(name));
