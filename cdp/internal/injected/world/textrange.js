// Finds text as it is rendered, across inline elements, and selects it.

import { cornerOf, surfaceOf } from './actionability.js';
import { afterRender, deepActive, deepHit, encloses, flatParent, nearest, renderedChildren, shownText, squash } from './dom.js';
import { fieldOf, kindOf } from './fields.js';
import { GUARD_MS, swallow } from './hittarget.js';
import { takesPassword } from './query.js';
import { Detached, api, elementOf, idOf } from './registry.js';
import { scrollToPoint } from './scroll.js';

/** The rendered text of an element, and where each of its text nodes begins in it. @param {Element} root */
function textRuns(root) {
  /** @type {{node: Text, at: number}[]} */
  const runs = [];
  let text = '';
  /** @param {Element} el */
  const visit = (el) => {
    const { display, visibility } = getComputedStyle(el);
    if (display === 'none' || el instanceof HTMLTextAreaElement || el instanceof HTMLSelectElement) return;
    const edge = el instanceof HTMLBRElement || !/^(inline|contents)/.test(display) ? '\n' : '';
    text += edge;
    for (const child of renderedChildren(el)) {
      if (child instanceof Element) visit(child);
      if (!(child instanceof Text) || visibility !== 'visible') continue;
      runs.push({ node: child, at: text.length });
      text += child.data;
    }
    text += edge;
  };
  visit(root);
  return { text, runs };
}

/** Where text occurs, with any white space. Another letter case will do only if its own is not there. @param {string} text @param {string} wanted */
function occurrences(text, wanted) {
  const source = [...squash(wanted)].map((c) => (c === ' ' ? '\\s+' : c.replace(/[$()*+.?[\\\]^{|}]/, '\\$&'))).join('[\\u200b\\u00ad\\ufeff]*');
  const find = (/** @type {string} */ flags) => [...text.matchAll(new RegExp(source, flags))].map((m) => ({ start: m.index, end: m.index + m[0].length }));
  const exact = source ? find('g') : [];
  return exact.length || !source ? exact : find('gi');
}

/** @typedef {{first: Text, start: number, last: Text, end: number}} Span A Range could not cross a shadow root's edge. */

const MAX_SPANS = 100;

/** @param {Element} root @param {string} wanted @returns {Span[]} */
export function spansOf(root, wanted) {
  const { text, runs } = textRuns(root);
  return occurrences(text, wanted).slice(0, MAX_SPANS).flatMap(({ start, end }) => {
    const first = runs.findLast((run) => run.at <= start), last = runs.findLast((run) => run.at < end);
    return first && last ? { first: first.node, start: start - first.at, last: last.node, end: end - last.at } : [];
  }).filter((span) => firstLetter(span).height > 0);
}

/** @param {Text} node @param {number} at */
function letterBox(node, at) {
  const range = document.createRange();
  range.setStart(node, Math.min(at, node.length));
  range.setEnd(node, Math.min(at + 1, node.length));
  return [...range.getClientRects()].at(-1) ?? new DOMRect();
}

/** @param {Span} span */
export const firstLetter = (span) => letterBox(span.first, span.start);

/** The point just inside a letter's leading or trailing edge. @param {Text} node @param {number} at @param {boolean} trailing */
export function letterEdge(node, at, trailing) {
  const { x, y, width, height } = letterBox(node, at);
  const up = flatParent(node);
  const right = trailing !== (!!up && getComputedStyle(up).direction === 'rtl');
  return { x: x + width * (right ? 0.8 : 0.2), y: y + height / 2 };
}

/** @param {Span} span */
export const spanHolder = (span) => nearest(span.first, (up) => getComputedStyle(up).display !== 'contents') ?? document.documentElement;

/** What is being selected. @type {{text: string, span?: Span, field?: HTMLInputElement, start: number, end: number} | null} */
let selecting = null;

/** Finds the text to select, and scrolls to it. See TextPlace in Go. @param {number} id @param {string} text */
api.placeText = (id, text) => {
  const el = elementOf(id);
  const field = /** @type {HTMLInputElement} */ (fieldOf(el));
  const kind = kindOf(field);
  if (kind === 'text' && takesPassword(field)) return { refusal: 'password' };
  const inValue = kind === 'text' ? occurrences(field.value, text) : [];
  const root = kind === 'proxy' && field === el ? surfaceOf(el) : el;
  const spans = spansOf(root, text);
  if (inValue.length && !spans.length) {
    selecting = { text, field, ...inValue[0] };
    return { node: idOf(field), count: inValue.length, value: field.value.slice(selecting.start, selecting.end) };
  }
  if (!spans.length) return { holds: squash(kind === 'text' && field === el ? field.value : shownText(root)).slice(0, 400) };
  const [span] = spans, holder = spanHolder(span);
  const editable = kind === 'proxy' || !!nearest(holder, (up) => up instanceof HTMLElement && up.isContentEditable);
  if (!editable && getComputedStyle(holder).userSelect === 'none') return { refusal: 'unselectable' };
  selecting = { text, span, start: 0, end: 0 };
  const start = () => letterEdge(span.first, span.start, false);
  scrollToPoint(holder, start);
  const corner = cornerOf(holder);
  return { node: idOf(holder), count: spans.length, editable, position: { x: start().x - corner.x, y: start().y - corner.y } };
};

/** A hand that selects makes no click, and drags no link. */
let quieting = new AbortController();

/** Readies the page for the press, and returns how far from it the text ends. */
api.beginSelecting = () => {
  quieting.abort();
  quieting = new AbortController();
  const signal = AbortSignal.any([quieting.signal, AbortSignal.timeout(GUARD_MS)]);
  for (const type of ['click', 'dragstart']) addEventListener(type, (event) => event.isTrusted && swallow(event), { capture: true, signal });
  // A press inside a selection would drag it.
  getSelection()?.removeAllRanges();
  const { span, field } = selecting ?? {};
  if (field?.selectionStart != null) field.setSelectionRange(0, 0);
  if (!span) return null;
  const from = letterEdge(span.first, span.start, false), to = letterEdge(span.last, span.end - 1, true);
  return deepHit(to.x, to.y) ? { x: to.x - from.x, y: to.y - from.y } : null;
};

api.endSelecting = () => quieting.abort();

/** The hidden field of an editor that draws its own selection. */
function selectionProxy() {
  const active = deepActive();
  return active && selecting?.span && kindOf(active) === 'proxy' && !encloses(active, selecting.span.first) ? active : null;
}

/** Whether the text is what is selected now. See selectionState in Go. */
function selectionState() {
  const proxy = /** @type {HTMLTextAreaElement | null} */ (selectionProxy());
  const selected = (proxy ? proxy.value?.slice(proxy.selectionStart, proxy.selectionEnd) : getSelection()?.toString()) ?? '';
  const bare = (/** @type {string | undefined} */ text) => squash(text).replaceAll(' ', '').toLowerCase();
  return { right: bare(selected) === bare(selecting?.text), selected: squash(selected).slice(0, 400), drawn: !!proxy };
}
api.selectionState = selectionState;

/** Puts the selection's ends exactly, which a pointer cannot. */
api.selectPlaced = async () => {
  if (!selecting) throw new Detached();
  const { span, field, start, end } = selecting;
  const selection = getSelection();
  if (field) {
    field.focus({ preventScroll: true });
    if (field.selectionStart !== null) field.setSelectionRange(start, end);
    else {
      // Email and number inputs hide their caret from scripts.
      selection?.modify('move', 'backward', 'documentboundary');
      for (let i = 0; i < end; i++) selection?.modify(i < start ? 'move' : 'extend', 'forward', 'character');
    }
  } else if (span && !selectionProxy()) {
    // An editor may have drawn the line anew for the press.
    const active = deepActive();
    const now = span.first.isConnected && span.last.isConnected ? span : active && spansOf(active, selecting.text)[0];
    if (now) selection?.setBaseAndExtent(now.first, Math.min(now.start, now.first.length), now.last, Math.min(now.end, now.last.length));
  }
  await afterRender();
  return selectionState();
};
