// Finds what may have changed in the accessibility tree since the last scan.
// Mutation records miss properties, style sheets, hover and focus, so the scan
// also compares a signature of every rendered element with its last one.

/** @typedef {{look: string, up: Element | null, scan: number, state?: string}} Seen */
/** @type {WeakMap<Element, Seen>} */
const seen = new WeakMap();

const lastScan = {
  number: 0,
  elements: 0,
  page: '',
  facts: '',
  modal: /** @type {Element[]} */ ([]),
  focus: /** @type {Element | null} */ (null),
  controls: /** @type {Element[]} */ ([]),
  related: /** @type {Element[]} */ ([]),
};

/** Elements with a pointer listener of their own, as the protocol reports. @type {WeakSet<Node>} */
let listening = new WeakSet();

/** @param {Element} el */
function controlState(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((o) => o.index) + '|' + el.validity.valid;
  const input = /** @type {HTMLInputElement} */ (el);
  return `${input.checked}|${input.indeterminate}|${input.validity.valid}|${input.value}`;
}

/**
 * The elements that may have generated text, or null for any. Asking each
 * element for its pseudo-elements would triple the cost of a scan.
 * @returns {Set<Element> | null}
 */
function pseudoCandidates() {
  /** @type {string[]} */
  const selectors = [];
  /** @param {CSSRuleList} rules @param {boolean} nested */
  const read = (rules, nested) => {
    for (const rule of rules) {
      if (rule instanceof CSSImportRule && rule.styleSheet) read(rule.styleSheet.cssRules, nested);
      const styled = rule instanceof CSSStyleRule;
      if (styled && rule.style.content && !/^(none|"[\s\ue000-\uf8ff]*")$/.test(rule.style.content)) {
        if (nested) throw new Error('relative selector');
        selectors.push(rule.selectorText.replace(/(^|[\s>+~,])::/g, '$1*::').replace(/::[\w-]+/g, ''));
      }
      if ('cssRules' in rule) read(/** @type {CSSRuleList} */ (rule.cssRules), nested || styled || rule.constructor.name === 'CSSScopeRule');
    }
  };
  try {
    for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) read(sheet.cssRules, false);
    return selectors.length > 100 ? null : new Set(selectors.length ? document.querySelectorAll(selectors.join()) : []);
  } catch {
    return null; // another origin's sheet, or a selector that needs its context
  }
}

/** @param {Element} el @param {string} which */
function pseudoLook(el, which) {
  const style = getComputedStyle(el, which);
  const { content } = style;
  if (content === 'none' || content === 'normal') return '';
  // A counter's value depends on other elements, and cannot be read.
  return content + style.display + style.visibility + (content.includes('counter') && changes.any ? lastScan.number : '');
}

/** Walks the rendered elements, marks those that look different, and gathers facts. */
function walkPage() {
  const previous = lastScan.number++;
  const pseudo = pseudoCandidates();
  const gather = new FactGatherer();
  Object.assign(lastScan, { elements: 0, controls: [], related: [] });

  /** @param {Document | ShadowRoot} root */
  const enter = (root) => {
    watch(root);
    gather.enter(root);
    for (const el of root.querySelectorAll('label,[aria-labelledby],[aria-owns],[aria-activedescendant],[role=tab][aria-controls]')) lastScan.related.push(el);
  };

  /**
   * @param {Element} el @param {Element | null} up @param {Surroundings} around
   * @param {boolean} moved it is in a subtree that was inserted
   * @param {boolean} fresh an ancestor is new, and will be read whole
   * @param {boolean} shadowed other style sheets than the document's apply
   */
  function visit(el, up, around, moved, fresh, shadowed) {
    lastScan.elements++;
    const style = getComputedStyle(el);
    const { display } = style;
    const root = shadowOf(el);
    const tag = el.localName;
    const assigned = tag === 'slot' ? /** @type {HTMLSlotElement} */ (el).assignedNodes?.() : undefined;
    let look = display;
    let open = display !== 'none';
    if (open) {
      const skipped = display === 'inline' ? 'visible' : style.contentVisibility;
      open = skipped !== 'hidden';
      look += style.visibility + skipped + style.textTransform + style.getPropertyValue('interactivity') + !!root + assigned?.length;
      if (skipped === 'auto') look += el.firstElementChild?.checkVisibility({ contentVisibilityAuto: true });
      if (shadowed || root || !pseudo || pseudo.has(el)) look += pseudoLook(el, '::before') + pseudoLook(el, '::after');
    }

    let record = seen.get(el);
    moved ||= changes.inserted.has(el);
    if (!record || record.scan !== previous) {
      if (!fresh) markDirty(el, SUBTREE);
      fresh = true;
      if (!record) seen.set(el, (record = { look, up, scan: 0 }));
      if (open && !root && mayHideShadow(el, tag)) possibleHosts.add(el);
    } else if (moved || record.look !== look || record.up !== up) {
      markDirty(el, SUBTREE);
      if (record.up !== up) markDirty(record.up, CHILDREN);
    }
    record.look = look;
    record.up = up;
    record.scan = lastScan.number;
    if ((tag === 'input' || tag === 'textarea' || tag === 'select') && el instanceof HTMLElement) {
      lastScan.controls.push(el);
      if (fresh) record.state = controlState(el);
    }
    if (!open) return;

    const inside = gather.visit(el, tag, style, display, around);
    if (root) enter(root);
    if (assigned?.length || tag === 'details') {
      for (const child of renderedChildren(el)) if (child instanceof Element) visit(child, el, inside, moved, fresh, shadowed || tag === 'slot');
    } else {
      for (let child = (root ?? el).firstElementChild; child; child = child.nextElementSibling) visit(child, el, inside, moved, fresh, shadowed || !!root);
    }
  }

  enter(document);
  if (document.documentElement) visit(document.documentElement, null, TOP_LEVEL, false, false, false);
  changes.inserted = new WeakSet();
  return gather.finish();
}

/** Declarative closed roots pass the hook by. @param {Element} el @param {string} tag */
function mayHideShadow(el, tag) {
  if (tag.includes('-')) return true;
  if (!/^(div|span|p|section|article|aside|header|footer|main|nav)$/.test(tag)) return false;
  return el.firstElementChild ? !getComputedStyle(el.firstElementChild).display : !el.textContent?.trim() && el.getBoundingClientRect().height > 0;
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
const relations = new Map();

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
 * @param {{restyled: boolean, reset: boolean, listeners?: number[]}} request
 * restyled is false only when Chrome has done no style or layout work since the last scan
 */
api.scan = ({ restyled, reset, listeners }) => {
  noteMutations(observer.takeRecords());
  if (listeners) listening = new WeakSet(listeners.flatMap((id) => nodeOf(id) ?? []));
  const edited = markChangedControls();
  const focusMoved = markFocus();
  let facts;
  if (restyled || reset || listeners || edited || focusMoved || changes.any) {
    if (reset) lastScan.facts = '';
    const gathered = walkPage();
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
  const modal = [document, ...[...watchedShadows].flatMap((ref) => ref.deref() ?? [])].flatMap((root) => [...root.querySelectorAll('dialog:modal')]);
  const page = document.baseURI.split('#')[0] + !!document.fullscreenElement;
  const reload = reset || changes.overflow || page !== lastScan.page || modal.length !== lastScan.modal.length || modal.some((d, i) => d !== lastScan.modal[i]);
  const dirty = reload ? [] : [...changes.dirty];
  const hosts = [...possibleHosts].filter((el) => el.isConnected);
  for (const el of hosts) possibleHosts.delete(el);
  Object.assign(lastScan, { page, modal });
  Object.assign(changes, { any: false, overflow: false, dirty: new Map() });

  return {
    reload,
    facts,
    elements: lastScan.elements,
    body: idOf(document.body ?? document.documentElement ?? document),
    dirty: dirty.map(([el, extent]) => ({ node: idOf(el), extent })),
    parents: parentLinks(dirty.map(([el]) => el)),
    hosts: hosts.map(idOf),
    passed: takePassedMessages(),
    passwords: lastScan.controls.flatMap((el) => (el instanceof HTMLInputElement && el.type === 'password' && el.value) || []),
  };
};

/** Brings style and layout up to date, so that Chrome's counters tell whether they changed. */
api.flush = () => void document.documentElement?.getBoundingClientRect();

/** @param {ShadowRoot[]} roots */
api.adoptClosedRoots = (...roots) => {
  for (const root of roots) closedRoots.set(root.host, root);
  changes.any = true;
};
