// Learns which call sites change the page, so that the others need not be waited for.

import { cause, direct } from './causes.js';
import { apply, now, onSignal, signal, wrap, wrapAccessor } from './natives.js';
/** @import { Cause } from './causes.js' */
/** @import { Work } from './work.js' */

/** Whether the work of each call site has changed the page, and under ~site whether its messages got an answer. @type {Map<number, boolean>} */
export const outcomes = new Map();
let watched = false;
export const watchOutcomes = () => void (watched = true);

/** A number for a call site that is the same in the next document. What it does during a load is another matter. @param {string} stack */
export function siteOf(stack) {
  let hash = direct.action === 1 ? 1 : 0;
  for (let i = 0; i < stack.length; i++) hash = (hash * 31 + stack.charCodeAt(i)) | 0;
  return hash;
}

/** Holds the work's call sites to account for what comes next. @param {Work} work @returns {Cause} */
export function sequel({ cause: by, sites }) {
  if (!sites.length) return by;
  for (const site of sites) if (watched && !outcomes.has(site) && outcomes.size < 1000) outcomes.set(site, false);
  return { ...by, sites: [...by.sites, ...sites].slice(-8), expires: now() + 5 * SETTLE_LIMIT };
}

/** @param {Cause} by */
export function credit({ sites, expires = 0 }) {
  if (now() < expires) for (const site of sites) outcomes.set(site, true);
}

// These change what a reply shows, and leave no mutation.
for (const name of ['alert', 'confirm', 'prompt', 'open']) {
  wrap(window, name, (native, self, args) => {
    credit(cause());
    return apply(native, self, args);
  });
}
for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement]) {
  for (const name of ['value', 'checked', 'selectedIndex']) {
    wrapAccessor(prototype, name, 'set', (native, self, args) => {
      const by = cause();
      if (by.expires && self.isConnected && `${self[name]}` !== `${args[0]}`) credit(by);
      return apply(native, self, args);
    });
  }
}

onSignal('-outcomes', () => {
  let list = '';
  outcomes.forEach((changed, site) => (list += `${list && ','}"${site}":${changed}`));
  outcomes.clear();
  signal('-answer', `{${list}}`);
});
