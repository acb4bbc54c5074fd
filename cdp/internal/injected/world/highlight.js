// Draws boxes over elements. They have no content and take no input, so
// snapshots and actions pass them by.

import { api, elementOf } from './registry.js';

const highlights = {
  host: /** @type {HTMLElement | null} */ (null),
  root: /** @type {ShadowRoot | null} */ (null),
  boxes: /** @type {Map<Element, {box: HTMLElement, at: string}>} */ (new Map()),
};

function followHighlights() {
  for (const [el, entry] of highlights.boxes) {
    if (!el.isConnected) {
      dropHighlight(el);
      continue;
    }
    const { x, y, width, height } = el.getBoundingClientRect();
    const at = `${x} ${y} ${width} ${height}`;
    if (at === entry.at) continue;
    entry.at = at;
    Object.assign(entry.box.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`, display: width && height ? 'block' : 'none' });
  }
}

/** @param {Element} el */
function dropHighlight(el) {
  highlights.boxes.get(el)?.box.remove();
  const had = highlights.boxes.delete(el);
  if (!highlights.boxes.size) {
    highlights.host?.remove();
    highlights.host = highlights.root = null;
  }
  return had;
}

function highlightLayer() {
  const host = document.createElement('axwright-highlight');
  host.style.cssText = 'all: initial !important; position: fixed !important; pointer-events: none !important';
  Object.assign(host, { inert: true, ariaHidden: 'true' });
  Object.assign(highlights, { host, root: host.attachShadow({ mode: 'closed' }) });
  const follow = () => {
    if (highlights.host !== host) return;
    followHighlights();
    requestAnimationFrame(follow);
  };
  requestAnimationFrame(follow);
  return host;
}

/** @param {number} id @param {string} style */
api.highlight = (id, style) => {
  const el = elementOf(id);
  dropHighlight(el);
  const host = highlights.host ?? highlightLayer();
  if (!host.isConnected) document.documentElement.append(host);
  const box = document.createElement('div');
  box.style.cssText = 'position: fixed; inset: auto; margin: 0; padding: 0; border: 0; box-sizing: border-box; ' +
    `outline: 2px solid #e5007d; background: #e5007d26; ${style}`;
  box.style.setProperty('pointer-events', 'none', 'important');
  box.popover = 'manual'; // the top layer is above dialogs too
  highlights.root?.append(box);
  box.showPopover();
  highlights.boxes.set(el, { box, at: '' });
  followHighlights();
};

/** Removes an element's box, or with 0 all, and counts them. @param {number} id */
api.hideHighlight = (id) => (id ? [elementOf(id)] : [...highlights.boxes.keys()]).filter(dropHighlight).length;

api.html = () => {
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  return doctype + (document.documentElement?.outerHTML ?? '').replace(highlights.host?.outerHTML ?? '', '');
};
