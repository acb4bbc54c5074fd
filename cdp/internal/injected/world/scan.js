// Finds what may have changed in the accessibility tree since the last scan.
// Mutation records miss properties, style sheets, hover and focus, so the scan
// compares those with what they were.

import { closedRoots, deepActive, flatParent, lineage, members, nearest, referenced, shadowOf } from './dom.js';
import { passwordsIn } from './query.js';
import { api, idOf, parentLinks } from './registry.js';
import { liveScopes } from './survey.js';
import { seen, walkPage } from './walk.js';
import { CHILDREN, MAX_RESTYLED, SELF, SUBTREE, changes, markDirty, noteMutations, observer, possibleHosts, takePassedMessages } from './watch.js';

export const lastScan = {
  number: 0,
  elements: 0,
  page: '',
  facts: '',
  modal: /** @type {Element[]} */ ([]),
  focus: /** @type {Element | null} */ (null),
  controls: /** @type {Element[]} */ ([]),
  related: /** @type {Element[]} */ ([]),
};

/** The page ran before this script, which has missed what the hook had to say. */
export const LATE = document.readyState !== 'loading';

/** What selectors found in each tree. Most shadow roots never change. @type {WeakMap<Node, Record<string, Element[]>>} */
let queries = new WeakMap();

/** @param {Document | ShadowRoot} root @param {string} css one that only a mutation can make match */
export function queryIn(root, css) {
  let found = queries.get(root);
  if (!found) queries.set(root, (found = {}));
  return (found[css] ??= [...root.querySelectorAll(css)]);
}

function forgetQueries() {
  if (changes.overflow || changes.restyled.size > MAX_RESTYLED) queries = new WeakMap();
  for (const el of [...changes.dirty.keys(), ...changes.restyled]) {
    queries.delete(members(el).getRootNode());
    queries.delete(shadowOf(el) ?? el);
  }
}

/** @param {Element} el */
export function controlState(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((o) => o.index) + '|' + el.validity.valid;
  const input = /** @type {HTMLInputElement} */ (el);
  return `${input.checked}|${input.indeterminate}|${input.validity.valid}|${input.value}`;
}

function markChangedControls() {
  let any = false;
  for (const el of lastScan.controls) {
    const record = seen.get(el);
    const state = controlState(el);
    if (record && record.state !== state) {
      record.state = state;
      markDirty(el, el instanceof HTMLSelectElement ? SUBTREE : SELF);
      any = true;
    }
  }
  return any;
}

function markFocus() {
  const active = deepActive();
  if (active === lastScan.focus) return false;
  for (const el of [lastScan.focus, active]) {
    markDirty(el, SELF);
    // Chrome lifts aria-hidden from whatever holds the focus.
    for (const up of lineage(el)) if (up.ariaHidden === 'true') markDirty(up, SUBTREE);
  }
  lastScan.focus = active;
  return true;
}

/** Marks the elements whose name or state comes from a changed element elsewhere. @param {boolean} focusMoved */
function markRelated(focusMoved) {
  // Twice, since a label may hold a control that has a label.
  for (let round = 0; round < 2 && (changes.dirty.size || focusMoved); round++) {
    /** @type {Set<Element>} */
    const affected = new Set();
    for (const el of changes.dirty.keys()) for (const up of lineage(el)) affected.add(up);
    /** @param {Element} el */
    const changed = (el) => affected.has(el) || nearest(el, (up) => changes.dirty.get(up) === SUBTREE);
    for (const el of lastScan.related) {
      if (focusMoved && el.role === 'tab') markDirty(el, SELF);
      const sources = referenced(el, 'aria-labelledby');
      const owned = referenced(el, 'aria-owns');
      const targets = referenced(el, 'aria-activedescendant');
      if (el instanceof HTMLLabelElement && el.control) targets.push(el.control);
      const was = relations.get(el) ?? [];
      const relation = [...sources, ...owned, ...targets];
      const rewired = relation.length !== was.length || relation.some((r, i) => r !== was[i]);
      relations.set(el, relation);
      if (rewired || sources.some(changed)) markDirty(el, SELF);
      if (rewired || changed(el) || (focusMoved && el.hasAttribute('aria-activedescendant'))) for (const t of [...targets, ...(rewired ? was : [])]) markDirty(t, SELF);
      if (el.hasAttribute('aria-owns') && (rewired || (owned.length && [el, ...owned].some(changed)))) changes.overflow = true;
    }
    // A label that has gone, or lost its attribute, leaves its control unnamed.
    const current = new Set(lastScan.related);
    for (const [el, relation] of relations) {
      if (current.has(el)) continue;
      relations.delete(el);
      for (const target of relation) markDirty(target, SELF);
      if (el.hasAttribute('aria-owns')) changes.overflow = true;
    }
  }
}

/** What each element with a relation pointed to at the last scan. @type {Map<Element, Element[]>} */
export const relations = new Map();

/** Widens the marks to all that Chrome derives from the marked elements. */
function widenMarks() {
  for (const [el, extent] of [...changes.dirty]) {
    if (!el.isConnected) {
      changes.dirty.delete(el);
      continue;
    }
    markDirty(el.closest('select'), SUBTREE);
    if (extent === SELF) continue;
    // Whether white space counts depends on the whole line.
    for (const up of lineage(extent === SUBTREE ? flatParent(el) : el)) {
      markDirty(up, CHILDREN);
      if (!/^(inline|contents)$/.test(getComputedStyle(up).display)) break;
    }
  }
}

/**
 * @param {{restyled: boolean, reset: boolean}} request
 * restyled is false when Chrome has done no style or layout work since it was last true, or that can wait
 */
api.scan = ({ restyled, reset }) => {
  noteMutations(observer.takeRecords());
  forgetQueries();
  const edited = markChangedControls();
  const focusMoved = markFocus();
  let facts;
  if (restyled || reset || edited || focusMoved || changes.any) {
    if (reset) lastScan.facts = '';
    const gathered = walkPage(reset);
    const text = JSON.stringify(gathered);
    if (text !== lastScan.facts) facts = gathered;
    lastScan.facts = text;
    markChangedControls();
  }
  if (changes.overflow || reset) {
    // The relations must be current even though nothing will be repaired.
    relations.clear();
    markRelated(true);
  } else {
    markRelated(focusMoved);
    widenMarks();
  }

  // A modal dialog makes the rest inert, and the address is part of every link.
  const modal = liveScopes().flatMap((root) => queryIn(root, 'dialog')).filter((dialog) => dialog.matches(':modal'));
  const page = document.baseURI.split('#')[0] + !!document.fullscreenElement;
  const reload = reset || changes.overflow || page !== lastScan.page || modal.length !== lastScan.modal.length || modal.some((d, i) => d !== lastScan.modal[i]);
  const unblocked = lastScan.modal.some((dialog) => !modal.includes(dialog));
  const dirty = reload ? [] : [...changes.dirty];
  const hosts = [...possibleHosts].filter((el) => el.isConnected && !shadowOf(el));
  for (const el of hosts) possibleHosts.delete(el);
  Object.assign(lastScan, { page, modal });
  Object.assign(changes, { any: false, overflow: false, dirty: new Map() });

  return {
    reload,
    unblocked,
    late: LATE,
    facts,
    elements: lastScan.elements,
    body: idOf(document.body ?? document.documentElement ?? document),
    dirty: dirty.map(([el, extent]) => ({ node: idOf(el), extent })),
    parents: parentLinks(dirty.map(([el]) => el)),
    hosts: hosts.map(idOf),
    passed: takePassedMessages(),
    passwords: passwordsIn(lastScan.controls),
  };
};

/** Brings style and layout up to date, so that Chrome's counters tell whether they changed. @returns {unknown} the sheets that are wanted */
api.flush = () => {
  document.documentElement?.getBoundingClientRect();
  return api.learnSheets({});
};

/** Learns of the closed roots around a node that the protocol has handed over. @param {Node} node */
function learnRoots(node) {
  for (let root = members(node).getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    // The roots of other elements are the browser's own.
    if (shadowOf(root.host) || !/-|^(article|aside|blockquote|body|div|footer|h\d|header|main|nav|p|section|span)$/.test(root.host.localName)) continue;
    closedRoots.set(root.host, root);
    changes.any = true;
  }
}

/** @param {Node[]} nodes */
api.adopt = (...nodes) => {
  nodes.forEach(learnRoots);
  return nodes.map(idOf);
};

/** @param {ShadowRoot[]} roots */
api.adoptClosedRoots = (...roots) => {
  for (const root of roots) {
    closedRoots.set(root.host, root);
    changes.restyled.add(root.host);
  }
  changes.any = true;
};
