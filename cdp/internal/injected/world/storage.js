// Web storage, and what else is read in a document's own origin.

import { api } from './registry.js';

/** @typedef {'localStorage' | 'sessionStorage'} Area */
/** @typedef {{name: string, value: string}} Item */

/** @param {Area} area @returns {Item[]} */
api.storageItems = (area) => {
  const store = window[area];
  const names = Array.from({ length: store.length }, (_, i) => store.key(i) ?? '');
  return names.sort().map((name) => ({ name, value: store.getItem(name) ?? '' }));
};

/** Changes a store, or leaves it as it was. @param {Area} area @param {boolean} clear @param {string[] | null} remove @param {Item[] | null} set */
api.changeStorage = (area, clear, remove, set) => {
  const store = window[area];
  const before = clear && set?.length ? /** @type {Item[]} */ (api.storageItems(area)) : null;
  if (clear) store.clear();
  for (const name of remove ?? []) store.removeItem(name);
  try {
    for (const { name, value } of set ?? []) store.setItem(name, value);
  } catch (error) {
    if (before) store.clear();
    for (const { name, value } of before ?? []) store.setItem(name, value);
    throw error;
  }
};

/** @param {string} url @param {string} method @param {number} ms @param {number} most bytes */
api.fetch = async (url, method, ms, most) => {
  const signal = AbortSignal.timeout(ms);
  try {
    const headers = { Accept: 'application/json, */*;q=0.8' };
    const response = await fetch(url, { method, headers, signal, cache: 'no-store' });
    const reader = most ? response.body?.getReader() : undefined;
    const decoder = new TextDecoder();
    let body = '', size = 0;
    for (let chunk; reader && size <= most && (chunk = (await reader.read()).value); size += chunk.length) body += decoder.decode(chunk, { stream: true });
    await (reader ?? response.body)?.cancel();
    return { url: response.url, redirected: response.redirected, status: response.status, body: size > most ? '' : body, tooLong: size > most };
  } catch {
    return { failure: signal.aborted ? 'timeout' : 'network' };
  }
};
