// Readies a page for a picture of all of it. A capture beyond the viewport starts
// no lazy load or observer, skips content-visibility, and hides the scrollbar.

import { deepQuery, nextFrame } from './dom.js';
import { api } from './registry.js';
import { allAnimations } from './watch.js';

const MAX_SCREENS = 50;
const MAX_TOUR_MS = 10000;
/** How long images and transitions get to end. */
const MAX_WAIT_MS = 2000;

/** How far down the page has been shown to its scripts. */
let toured = 0;

/** Resolves once the page's observers have seen where it is scrolled to, however slowly it is drawn. */
const observed = () => new Promise((resolve) => {
  const observer = new IntersectionObserver(() => setTimeout(resolve));
  observer.observe(document.documentElement);
  setTimeout(resolve, MAX_WAIT_MS); // a hidden page is not drawn
  setTimeout(() => observer.disconnect(), MAX_WAIT_MS);
});

/** Scrolls through the page and back. @param {boolean} hovering @returns {Promise<boolean>} whether it got to the end */
async function tour(hovering) {
  const { scrollX: left, scrollY: top, innerHeight: screen } = window;
  const height = document.scrollingElement?.scrollHeight ?? 0;
  if (height <= Math.max(toured, screen)) return true;
  if (hovering) return false;
  const end = Math.min(height, toured + MAX_SCREENS * screen), deadline = performance.now() + MAX_TOUR_MS;
  while (toured < end && performance.now() < deadline) {
    scrollTo({ top: toured, behavior: 'instant' });
    await observed();
    toured = Math.min(toured + screen, end);
  }
  scrollTo({ left, top, behavior: 'instant' });
  await observed();
  return toured === height;
}

/** Styles that change no attribute, and so wake none of the page's observers. @type {Animation[]} */
const overrides = [];
/** @param {Element} el @param {Keyframe} style */
const override = (el, style) => overrides.push(el.animate([style, style], { fill: 'forwards' }));

/** @param {HTMLImageElement} img */
const loading = (img) => {
  const { left, right } = img.getBoundingClientRect();
  return !img.complete && img.checkVisibility() && right >= 0 && left < innerWidth;
};

/** @param {Animation} a */
const ending = (a) => a.playState === 'running' && a.timeline === document.timeline && Number(a.effect?.getComputedTiming().endTime) <= MAX_WAIT_MS;

/** @param {boolean} hovering the pointer may hold a menu open */
api.beginFullPage = async (hovering) => {
  const root = document.documentElement;
  if (!root) return { toured: true };
  for (const el of deepQuery(document, '*')) {
    if (getComputedStyle(el).contentVisibility === 'auto') override(el, { contentVisibility: 'visible' });
  }
  // Without its scrollbar the page would widen, and move from under the pointer.
  if (hovering && innerWidth > root.clientWidth && document.compatMode === 'CSS1Compat') override(root, { width: getComputedStyle(root).width, position: 'relative' });
  const whole = await tour(hovering);
  const images = /** @type {HTMLImageElement[]} */ (deepQuery(document, 'img'));
  const deadline = performance.now() + MAX_WAIT_MS;
  while (whole && performance.now() < deadline && (images.some(loading) || allAnimations().some(ending))) await nextFrame();
  return { toured: whole, loading: images.filter(loading).length };
};

api.endFullPage = () => overrides.splice(0).forEach((a) => a.cancel());
