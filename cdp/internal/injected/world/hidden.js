// Chrome reports nothing under aria-hidden, though people may see and use it.
// Nor does it report what content-visibility has yet to render. This describes
// such content in the shape of axtree.DOMNode.

import { isSpeck } from './actionability.js';
import { CONTROL, boxesOf, deepHit, encloses, flatChildren, flatParent, hasWords, lineage, members, nearest, renderedChildren, shownText, squash } from './dom.js';
import { ICON_FONT, rowCount } from './facts.js';
import { idOf } from './registry.js';
import { isRendered } from './visibility.js';

export const MAX_HIDDEN_NODES = 1000;
export const MAX_DEFERRED_NODES = 3000;
const USABLE = CONTROL + ',iframe';

/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: 'button', summary: 'button', select: 'combobox', textarea: 'textbox', img: 'image', p: 'paragraph',
  ul: 'list', ol: 'list', li: 'listitem', table: 'table', tr: 'row', td: 'cell', th: 'columnheader', dialog: 'dialog', iframe: 'Iframe',
  h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', button: 'button', submit: 'button', reset: 'button', file: 'button',
};

/** @param {Element} el */
export function worthDescribing(el) {
  const usable = members(el).matches(USABLE) || members(el).querySelector(USABLE);
  if (!usable && !hasWords(el.textContent)) return false;
  const box = el.getBoundingClientRect();
  if (!isRendered(el) || (box.width <= 2 && box.height > 0) || !el.checkVisibility({ opacityProperty: true }) || el.closest('[inert]')) return false;
  return usable ? !members(el).matches('input[tabindex="-1"],select[tabindex="-1"]') && (!!el.firstElementChild || !isSpeck(el)) : !decorative(el);
}

/** Kits hide the page behind a dialog or menu with aria-hidden. @param {Element} el */
export function behindOverlay(el) {
  if ([...document.querySelectorAll('[aria-modal=true],dialog:modal')].some((d) => !el.contains(d) && !d.contains(el) && isOpen(d))) return true;
  if (getComputedStyle(document.body).pointerEvents === 'none' && getComputedStyle(el).pointerEvents === 'none') return true;
  const box = el.getBoundingClientRect();
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  return !!nearest(deepHit(x, y), (up) => !encloses(up, el) && !encloses(el, up) && getComputedStyle(up).position === 'fixed');
}

/**
 * The dialog for which a kit has hidden the rest of the page: it is modal, with
 * or without aria-modal.
 * @param {Element[]} behind
 */
export function dialogOver(behind) {
  const isApp = (/** @type {Element} */ el) => [...lineage(el)].indexOf(document.body) <= 2 && members(el).querySelector(CONTROL);
  if (!behind.some(isApp)) return undefined;
  return [...document.querySelectorAll('[role=dialog],[role=alertdialog]')].findLast((d) => isOpen(d) && !d.closest('[aria-hidden=true]'));
}

/** A closed drawer may stay in the page, transparent or off screen. @param {Element} dialog */
export function isOpen(dialog) {
  return isRendered(dialog) && dialog.checkVisibility({ opacityProperty: true }) &&
    boxesOf(dialog).some((r) => r.right > 0 && r.bottom > 0 && r.left < innerWidth && r.top < innerHeight);
}

/** Whether the text is an icon's ligature, or is said again next to it. @param {Element} el */
export function decorative(el) {
  const text = squash(shownText(el)).toLowerCase();
  if (!hasWords(text) || /icon|symbol|awesome/i.test(getComputedStyle(el).fontFamily) || members(el).matches(ICON_FONT)) return true;
  const up = flatParent(el);
  if (!up || up.childElementCount > 50) return false;
  /** @param {Node} node */
  const repeats = (node) => {
    if (node instanceof Element && node.ariaHidden === 'true') return false;
    const labels = node instanceof Element ? [node, ...node.querySelectorAll('[aria-label]')].map((e) => e.ariaLabel).join(' ') : '';
    return ` ${squash(`${node === up ? '' : node.textContent} ${labels}`).toLowerCase()} `.includes(` ${text} `);
  };
  return repeats(up) || [...flatChildren(up)].some(repeats);
}

/** Past the budget, a line says where to find the rest. @param {Element} el @param {{left: number}} budget */
export function describeDeferred(el, budget) {
  const whole = describeNode(el, budget);
  if (budget.left > 0) return whole;
  const start = squash(members(el).textContent?.slice(0, 400)).slice(0, 60);
  return { node: idOf(el), role: 'generic', children: [{ role: 'StaticText', name: `${start}… (not rendered yet: hover to scroll to it)` }] };
}

/** @param {Node} node @param {{left: number, marks?: Map<Node, unknown>}} budget with the texts that have facts @returns {object | null} */
export function describeNode(node, budget) {
  if (budget.left-- <= 0) return null;
  if (node instanceof Text) return { node: budget.marks?.has(node) ? idOf(node) : 0, role: 'StaticText', name: node.data };
  if (!(node instanceof Element) || members(node).matches('style,script,defs')) return null;
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none' || visibility !== 'visible') return null;
  const input = node instanceof HTMLInputElement ? node : null;
  const field = input ?? (node instanceof HTMLTextAreaElement || node instanceof HTMLSelectElement ? node : null);
  const link = node instanceof HTMLAnchorElement ? node.href : '';
  const el = members(node);
  const declared = /^[a-z]+$/.test(el.role ?? '') && !/^(none|presentation)$/.test(el.role ?? '') && el.role;
  const role = declared || (input ? INPUT_ROLES[input.type] ?? 'textbox' : link ? 'link' : TAG_ROLES[node.localName]) || (display === 'inline' ? 'emphasis' : 'generic');
  const pressed = input && role === 'button';
  return {
    node: idOf(node),
    role,
    name: el.ariaLabel || el.getAttribute('alt') || (pressed ? input.value : field ? squash(field.labels?.[0]?.textContent) : el.matches(CONTROL) || role === 'heading' ? squash(shownText(node)) : ''),
    value: field && !pressed ? (field.type === 'password' ? field.value && '•' : field.value) : '',
    url: link,
    level: role === 'heading' ? rowCount(el.ariaLevel ?? el.localName.slice(1)) : 0,
    checked: !!input?.checked || node.ariaChecked === 'true',
    disabled: el.matches(':disabled'),
    children: field ? [] : [...renderedChildren(node)].flatMap((child) => describeNode(child, budget) ?? []),
  };
}
