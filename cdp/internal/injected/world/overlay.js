// Draws over the page for the length of a screenshot or a video's title card.

import { api } from './registry.js';

/** @type {HTMLElement | null} */
let overlayHost = null;

api.clearOverlay = () => {
  overlayHost?.remove();
  overlayHost = null;
};

/** @param {Node} parent @param {string} css @param {string} [text] */
function drawn(parent, css, text = '') {
  const el = document.createElement('div');
  el.style.cssText = css;
  el.textContent = text;
  return parent.appendChild(el);
}

/** Returns a layer above everything, dialogs too, that takes no input. @param {string} css */
function overlay(css) {
  api.clearOverlay();
  overlayHost = document.documentElement.appendChild(document.createElement('axwright-overlay'));
  overlayHost.style.cssText = 'all: initial !important; position: fixed !important';
  Object.assign(overlayHost, { inert: true, ariaHidden: 'true' });
  const layer = drawn(overlayHost.attachShadow({ mode: 'closed' }), `all: initial; pointer-events: none; ${css}`);
  layer.popover = 'manual';
  layer.showPopover();
  return layer;
}

/** @param {{text: string, x: number, y: number, width: number, height: number}[]} labels in the viewport */
api.drawLabels = (labels) => {
  // Clipped to the page, so that a label at its edge adds no scroll bar.
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const layer = overlay(`position: absolute; left: 0; top: 0; width: ${scrollWidth}px; height: ${Math.max(scrollHeight, innerHeight)}px; overflow: clip`);
  const colours = ['#c2185b', '#1565c0', '#2e7d32', '#6a1b9a', '#bf360c'];
  labels.forEach(({ text, x, y, width, height }, i) => {
    const colour = colours[i % colours.length];
    const box = drawn(layer, `position: absolute; left: ${x + scrollX}px; top: ${y + scrollY}px; width: ${width}px; height: ${height}px; outline: 2px solid ${colour}`);
    drawn(box, `position: absolute; left: -2px; ${y < 14 ? 'top: 0' : 'bottom: 100%'}; padding: 0 3px; ` +
      `background: ${colour}; color: #fff; font: bold 11px/14px monospace; white-space: nowrap`, text);
  });
};

/** @param {string} title @param {string} description */
api.drawCard = (title, description) => {
  const layer = overlay('position: fixed; inset: 0; display: grid; place-content: center; gap: 16px; padding: 8vw; ' +
    'background: #11141de6; color: #fff; font: 22px/1.4 system-ui, sans-serif; text-align: center; overflow-wrap: anywhere');
  drawn(layer, 'font-size: 2em; font-weight: 700', title);
  drawn(layer, 'opacity: .8', description);
};
