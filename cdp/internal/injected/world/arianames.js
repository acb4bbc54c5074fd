// Accessible names and descriptions, by accname 1.2 and HTML-AAM.

import { UNNAMED_ROLES, idRefs, isAriaHidden, isNeverExposed, isPresentational, roleOf, styleFor, wordSet } from './ariaroles.js';
import { members, shadowOf, squash } from './dom.js';
import { takesPassword } from './query.js';
import { labelsOf } from './querytext.js';

const NAMED_BY_CONTENT = wordSet('button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row ' +
  'rowheader switch tab tooltip treeitem');
/** The roles whose content also counts towards the name of an ancestor. */
const PART_OF_CONTENT = wordSet(' caption code contentinfo definition deletion emphasis insertion list listitem mark none paragraph presentation ' +
  'region rowgroup strong subscript superscript table term time');
const RANGES = wordSet('meter progressbar scrollbar slider spinbutton');

/**
 * How the computation came to an element.
 * @typedef {object} Path
 * @property {Set<Element>} visited
 * @property {boolean} includeHidden it is inside a hidden element that was referred to, or hidden elements were asked for
 * @property {boolean} [top] this is the element that is being named
 * @property {boolean} [referred] by aria-labelledby, aria-describedby, a label, a legend or a caption
 * @property {boolean} [labelledBy] by aria-labelledby, which is followed only once
 * @property {boolean} [embeds] controls stand for their values
 */

/** @param {Element} el */
export function accessibleName(el, includeHidden = false) {
  return UNNAMED_ROLES.has(roleOf(el)) ? '' : squash(alternative(el, { visited: new Set(), includeHidden, top: true }));
}

/** @param {Element} element */
export function accessibleDescription(element, includeHidden = false) {
  const el = members(element);
  if (!el.hasAttribute('aria-describedby')) return squash(el.getAttribute('aria-description') ?? el.getAttribute('title'));
  return squash(idRefs(el, 'aria-describedby').map((source) => follow(source, { visited: new Set(), includeHidden })).join(' '));
}

/** The text of an element that another refers to. @param {Element} source @param {Path} path @param {Partial<Path>} [how] */
const follow = (source, path, how) =>
  alternative(source, { ...path, top: false, referred: true, includeHidden: path.includeHidden || isAriaHidden(source), ...how });

/** @param {Element} element @param {Path} path @returns {string} */
function alternative(element, path) {
  if (path.visited.has(element) || isNeverExposed(element) || !path.includeHidden && isAriaHidden(element)) return '';
  const el = members(element), sources = idRefs(el, 'aria-labelledby');
  const labelled = path.labelledBy ? '' : sources.map((source) => follow(source, path, { labelledBy: true, embeds: true })).join(' ');
  if (labelled) return labelled;
  path.visited.add(element);

  const role = roleOf(element);
  const value = path.embeds && !sources.includes(element) ? embeddedValue(el, role, path) : undefined;
  if (value !== undefined) return value;
  const own = el.getAttribute('aria-label');
  if (own?.trim()) return own;
  const native = isPresentational(role) ? undefined : nativeText(el, path, sources.length > 0);
  if (native !== undefined) return native;
  if (path.referred || NAMED_BY_CONTENT.has(role) || !path.top && PART_OF_CONTENT.has(role) || el.localName === 'summary' && !isPresentational(role)) {
    const content = contentText(element, { ...path, top: false, embeds: path.embeds || !path.referred });
    if (path.top ? content.trim() : content) return content;
  }
  return isPresentational(role) && el.localName !== 'iframe' ? '' : filled(el, 'title') ?? '';
}

/** An attribute, unless it is blank. @param {Element} el @param {string} name */
const filled = (el, name) => (el.getAttribute(name)?.trim() ? el.getAttribute(name) ?? undefined : undefined);

/** What a control inside a label says. @param {Element} el @param {string} role @param {Path} path @returns {string | undefined} */
function embeddedValue(el, role, path) {
  // A name is written into code and replies.
  if (takesPassword(el)) return '';
  if (role === 'textbox' || role === 'searchbox') return el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.value : el.textContent ?? '';
  if (RANGES.has(role)) return el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ?? el.getAttribute('value') ?? '';
  if (role !== 'combobox' && role !== 'listbox') return role === 'menu' ? '' : undefined;
  const chosen = chosenOptions(el, role);
  return !chosen.length && el instanceof HTMLInputElement ? el.value : chosen.map((option) => alternative(option, path)).join(' ');
}

/** @param {Element} el @param {string} role @returns {Element[]} */
function chosenOptions(el, role) {
  if (el instanceof HTMLSelectElement) return el.selectedOptions.length ? [...el.selectedOptions] : [...el.options].slice(0, 1);
  /** @param {Element} owner @param {string} css */
  const owned = (owner, css) => [...owner.querySelectorAll(css),
    ...idRefs(owner, 'aria-owns').flatMap((other) => [...(other.matches(css) ? [other] : []), ...other.querySelectorAll(css)])];
  const list = role === 'listbox' ? el : owned(el, '*').find((inner) => roleOf(inner) === 'listbox');
  return list ? owned(list, '[aria-selected=true]').filter((option) => roleOf(option) === 'option') : [];
}

/** The child that names each of these. @type {Record<string, string>} */
const CAPTIONS = { fieldset: 'legend', figure: 'figcaption', table: 'caption' };

/**
 * The name that HTML or SVG gives; undefined if the content may give one.
 * @param {Element} el @param {Path} path @param {boolean} labelledBy it has aria-labelledby
 * @returns {string | undefined}
 */
function nativeText(el, path, labelledBy) {
  const tag = el.localName, title = el.getAttribute('title') ?? '';
  const labels = /^(button|input|meter|output|progress|select|textarea)$/.test(tag) ? labelsOf(el) : [];
  const fromLabels = () => labels.map((label) => follow(label, path, { labelledBy: false, embeds: true })).filter(Boolean).join(' ');
  if (el instanceof HTMLInputElement) {
    if (/^(button|submit|reset)$/.test(el.type)) return el.value.trim() ? el.value : { submit: 'Submit', reset: 'Reset' }[el.type] ?? title;
    if (el.type === 'file' || el.type === 'image') {
      if (labels.length && !path.labelledBy) return fromLabels();
      return el.type === 'file' ? 'Choose File' : filled(el, 'alt') ?? filled(el, 'title') ?? 'Submit';
    }
  }
  if (labels.length && !labelledBy) return fromLabels();
  if (Object.hasOwn(CAPTIONS, tag) && (tag === 'table' || !labelledBy)) {
    const caption = [...el.children].find((child) => child.localName === CAPTIONS[tag]);
    return caption ? follow(caption, path) : tag === 'table' ? el.getAttribute('summary') || undefined : title;
  }
  if (tag === 'img' || tag === 'area') return filled(el, 'alt') ?? title;
  if (/^(input|select|textarea|output)$/.test(tag) && !labelledBy) {
    const takesText = tag === 'textarea' || el instanceof HTMLInputElement && /^(text|password|number|search|tel|email|url)$/.test(el.type);
    return title || takesText && el.getAttribute('placeholder') || '';
  }
  if (!(el instanceof SVGElement)) return undefined;
  const caption = [...el.children].find((child) => child instanceof SVGTitleElement);
  return caption ? follow(caption, path, { labelledBy: true }) : tag === 'a' ? filled(el, 'xlink:title') : undefined;
}

const CSS_STRING = /"((?:\\.|[^"\\])*)"/gs;

/** The text of a content property that has only text, or its alternative. @param {Element} el @param {string} [pseudo] */
function generatedText(el, pseudo) {
  const style = pseudo ? getComputedStyle(el, pseudo) : styleFor(el);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility === 'hidden') return undefined;
  const slash = content.replace(/\w+\((?:"(?:\\.|[^"\\])*"|[^")])*\)|"(?:\\.|[^"\\])*"/gs, (part) => ' '.repeat(part.length)).indexOf('/');
  const said = content.slice(slash + 1);
  if (slash < 0 && !pseudo || said.replace(CSS_STRING, '').trim()) return undefined;
  const text = [...said.matchAll(CSS_STRING)].map((match) => match[1]).join('')
    .replace(/\\(?:([\da-f]{1,6}) ?|(.))/gs, (_, code, letter) => letter ?? String.fromCodePoint(parseInt(code, 16)));
  return pseudo && style.display !== 'inline' ? ` ${text} ` : text;
}

/** @param {Element} el @param {Path} path */
function contentText(el, path) {
  /** @param {Node} node */
  const textOf = (node) => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    const text = alternative(node, path);
    return styleFor(node).display !== 'inline' || node instanceof HTMLBRElement ? ` ${text} ` : text;
  };
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  const children = assigned.length ? assigned : [...members(el).childNodes, ...shadowOf(el)?.childNodes ?? [], ...idRefs(members(el), 'aria-owns')]
    .filter((node) => !(/** @type {Element} */ (members(node)).assignedSlot));
  return (generatedText(el, '::before') ?? '') + (generatedText(el) ?? children.map(textOf).join('')) + (generatedText(el, '::after') ?? '');
}
