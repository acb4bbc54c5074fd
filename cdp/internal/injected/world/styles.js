// Reading computed style is most of a scan's cost, so it is read only where a
// style sheet, an inline style or the browser's own could have set it.

import { lastScan } from './scan.js';
import { DOT_GLYPH, drawnParts } from './shapes.js';
import { changes } from './watch.js';
/** @import { Survey } from './survey.js' */

/** Elements on which the browser's own sheet sets none of the optional properties. */
export const PLAIN_TAGS = new Set('div span p td th tr tbody thead li ul ol dl dt dd h1 h2 h3 h4 h5 h6 code pre em strong b i section'.split(' '));

const NO_TEXT = /^(none|normal|"[\s\ue000-\uf8ff]*")$/;

/**
 * The part of an element's computed style that a scan uses.
 * @param {CSSStyleDeclaration} style @param {Survey['sets']} sets @param {string} cursor the one it inherits
 */
export function readStyle(style, sets, cursor) {
  const { display } = style;
  const read = { display, signature: '', visibility: 'visible', contentVisibility: 'visible', cursor, position: 'static', opacity: '1', overflowX: 'visible', overflowY: 'visible' };
  if (display === 'none') return read;
  // Only departures from the usual count, so that it does not matter what was read.
  if (!sets || sets.has('visibility')) read.visibility = style.visibility;
  if (read.visibility !== 'visible') read.signature += read.visibility;
  if ((!sets || sets.has('text-transform')) && style.textTransform !== 'none') read.signature += style.textTransform;
  if ((!sets || sets.has('interactivity')) && style.getPropertyValue('interactivity') === 'inert') read.signature += 'inert';
  if (!sets || sets.has('cursor')) read.cursor = style.cursor;
  if (!sets || sets.has('opacity')) read.opacity = style.opacity;
  if (display === 'inline') return read;
  if (!sets || sets.has('content-visibility')) read.contentVisibility = style.contentVisibility;
  if (read.contentVisibility !== 'visible') read.signature += read.contentVisibility;
  if (!sets || sets.has('position')) read.position = style.position;
  if (!sets || sets.has('overflow')) {
    read.overflowX = style.overflowX;
    read.overflowY = style.overflowY;
  }
  return read;
}

/** @param {Element} el @param {string} which */
export function pseudoLook(el, which) {
  const style = getComputedStyle(el, which);
  const { content } = style;
  if (content === '""' || DOT_GLYPH.test(content)) drawnParts.set(el, [...drawnParts.get(el) ?? [], which]);
  if (NO_TEXT.test(content)) return '';
  // A counter's value depends on other elements, and cannot be read.
  return content + style.display + style.visibility + (content.includes('counter') && changes.any ? lastScan.number : '');
}
