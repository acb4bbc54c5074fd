// What to read and show first on a page too large to show whole.

import { NATIVE_CONTROL, deepActive, deepHit, flatChildren, flatParent, lineage, members, nearest, rectsOfContents, shadowOf } from './dom.js';
import { mayBeOmitted } from './facts.js';
import { api, idOf, nodeOf, parentLinks } from './registry.js';
import { isRendered } from './visibility.js';

const MAX_VISIBLE = 300;
const MAX_OUTLINE = 120;
const MAX_SEQUELS = 6;
const LONG_LIST = 20;

/** From this many children, those on screen are found by bisection. */
const MANY_ROWS = 300;

/** The children around the viewport, if there are many and they run down the page. @param {Element} el */
function rowsNearScreen(el) {
  const rows = members(el).children, { length } = rows;
  if (length < MANY_ROWS || shadowOf(el)) return null;
  /** @param {number} i */
  const boxAt = (i) => members(rows[i]).getBoundingClientRect();
  const tops = Array.from({ length: 9 }, (_, i) => boxAt(Math.floor((i * (length - 2)) / 8)).top);
  if (tops.some((top, i) => i > 0 && top <= tops[i - 1])) return null;
  let low = 0;
  for (let high = length - 1; low < high;) {
    const middle = (low + high) >> 1, box = boxAt(middle);
    if (!box.height) return null; // a hidden row is nowhere
    if (box.bottom > 0) high = middle;
    else low = middle + 1;
  }
  const near = [];
  for (let i = Math.max(low - LONG_LIST, 0), past = 0; i < length && past < LONG_LIST; i++) {
    near.push(rows[i]);
    if (boxAt(i).top >= innerHeight) past++;
    if (rows[i].nextSibling instanceof Text) near.push(/** @type {Text} */ (rows[i].nextSibling));
  }
  return near;
}

/** The largest elements that are on screen as a whole. */
function visibleElements() {
  /** @type {Set<Node>} */
  const found = new Set();
  /** @param {Element} el */
  const visit = (el) => {
    if (found.size >= MAX_VISIBLE) return;
    const r = el.getBoundingClientRect();
    const boxless = !r.width || !r.height;
    const spills = el.scrollHeight > r.height + innerHeight;
    if (boxless ? !el.firstElementChild || getComputedStyle(el).display === 'none' : r.top >= innerHeight || r.left >= innerWidth || r.right <= 0 || (r.bottom <= 0 && !spills)) return;
    if (!boxless && !spills && r.height <= innerHeight * 1.5 && el !== document.body && el !== document.documentElement) {
      found.add(el);
      if (el.firstChild && mayBeOmitted(el)) found.add(el.firstChild);
      return;
    }
    const children = rowsNearScreen(el) ?? [...flatChildren(el)];
    for (const child of children) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && child.data.trim() && children.length < 1000 && rectsOfContents(child).some((t) => t.bottom > 0 && t.top < innerHeight)) found.add(child);
    }
  };
  if (document.documentElement) visit(document.documentElement);
  // Fixed elements can be on screen while their parents are not.
  for (const x of [0.05, 0.5, 0.95]) {
    for (const y of [0.03, 0.5, 0.97]) {
      const fixed = nearest(deepHit(x * innerWidth, y * innerHeight), (el) => getComputedStyle(el).position === 'fixed');
      if (fixed) visit(fixed);
    }
  }
  return [...found];
}

function outlineElements() {
  const found = [];
  for (const css of ['main,nav,aside,form,[role=main],[role=navigation],[role=search]', 'h1', 'h2,[role=heading]', 'h3']) {
    for (const el of document.querySelectorAll(css)) {
      if (found.length >= MAX_OUTLINE) break;
      if (el.checkVisibility()) found.push(el);
    }
  }
  // A heading is shown by its name, which would hide an unread link in it.
  const inside = found.filter((el) => el.matches('h1,h2,h3,[role=heading]')).flatMap((el) => [...el.querySelectorAll(NATIVE_CONTROL)]);
  return found.concat(inside.filter((el) => el.checkVisibility({ visibilityProperty: true })).slice(0, MAX_OUTLINE));
}

/** What follows the long list on screen, such as its paginator. @param {Node[]} visible */
function sequels(visible) {
  const found = [];
  const isLong = (/** @type {Element} */ el) => el.childElementCount >= LONG_LIST && el.scrollHeight > innerHeight;
  for (const list of new Set(visible.map((node) => nearest(flatParent(node), isLong)))) {
    if (list?.lastElementChild) found.push(list.lastElementChild);
    for (const up of lineage(list)) {
      for (let next = members(up).nextElementSibling, left = 3; next && left--; next = members(next).nextElementSibling) found.push(next);
    }
  }
  return found.filter((el) => el.clientHeight < innerHeight / 2 && members(el).checkVisibility()).slice(0, MAX_SEQUELS);
}

/** @param {number[]} extra elements that the caller is about to use */
api.viewport = (extra) => {
  const visible = visibleElements();
  const wanted = extra.flatMap((id) => nodeOf(id) ?? []).map((node) => nearest(node, (el) => el.matches('tr,li,[role=row]') && el.clientHeight < innerHeight) ?? node);
  const dialogs = [...document.querySelectorAll('dialog[open],[role=dialog],[role=alertdialog]')].filter(isRendered);
  const active = deepActive();
  const whole = [...wanted, ...dialogs, ...visible, ...sequels(visible)];
  const paths = [...outlineElements(), ...(active ? [active] : [])];
  return { visible: visible.map(idOf), whole: whole.map(idOf), paths: paths.map(idOf), parents: parentLinks([...whole, ...paths]) };
};

/** @param {number[]} ids */
api.boxes = (ids) => ids.map((id) => {
  const node = nodeOf(id);
  const { x, y, width, height } = node instanceof Element ? node.getBoundingClientRect() : (node && rectsOfContents(node)[0]) ?? new DOMRect();
  return { x, y, width, height };
});

api.pageMetrics = () => ({
  view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
  width: Math.max(document.documentElement?.scrollWidth ?? 0, document.body?.scrollWidth ?? 0, innerWidth),
  height: Math.max(document.documentElement?.scrollHeight ?? 0, document.body?.scrollHeight ?? 0, innerHeight),
  pixelRatio: devicePixelRatio,
});

api.title = () => document.title;
