/**
 * Runs in the page's own world: calls the caller's function, and reduces its
 * result to plain data. It uses few built-ins, since the page may have
 * replaced them.
 * @param {number} room for texts and keys, in characters; the rest is left out
 * @param {boolean} deferred whether source is a function that gives the caller's value
 * @param {any} source
 * @param {unknown[]} operands
 */
async function evaluateAndFlatten(room, deferred, source, ...operands) {
  const MAX_DEPTH = 100, MAX_ITEMS = 1e6, MAX_ERROR = 1e5;
  let items = 0;
  /** @param {string} text */
  function fit(text) {
    const left = room;
    room -= text.length;
    return room < 0 ? text.slice(0, left > 0 ? left : 0) : text;
  }
  /** @typedef {{value: unknown, outer?: Ancestry}} Ancestry */
  /** @param {any} value @param {Ancestry | undefined} outer @param {number} depth @returns {unknown} */
  function plain(value, outer, depth) {
    if (++items > MAX_ITEMS) throw `an error: its result has over ${MAX_ITEMS} items. Return less`;
    const type = typeof value;
    if (type === 'string') return fit(value);
    if (type === 'bigint' || (type === 'number' && value - value !== 0)) return fit(`${value}`);
    if (type === 'function' || type === 'symbol') return `[${type}]`;
    if (type !== 'object' || value === null) return value;
    if (value === window) return '[window]';
    if (value instanceof Node) return value instanceof Element ? `<${value.localName}${value.id ? ` id="${value.id}"` : ''}>` : `<${value.nodeName}>`;
    if (value instanceof Error || value instanceof RegExp) return fit(`${value}`);
    for (let a = outer; a; a = a.outer) if (a.value === value) return '[circular]';
    if (depth > MAX_DEPTH) return '[nested too deeply]';
    const here = { value, outer };
    if (Array.isArray(value) || typeof value[Symbol.iterator] === 'function') {
      const list = [];
      for (const item of value) {
        if (room < 0) break;
        list[list.length] = plain(item, here, depth + 1) ?? null;
      }
      return list;
    }
    if (typeof value.toJSON === 'function') return plain(value.toJSON(), here, depth + 1);
    /** @type {Record<string, unknown>} */
    const object = {};
    for (const key in value) {
      if (room < 0) break;
      if (value[key] !== undefined && typeof value[key] !== 'function') object[fit(key)] = plain(value[key], here, depth + 1);
    }
    return object;
  }
  try {
    const given = deferred ? source() : source;
    const value = plain(await (typeof given !== 'function' ? given : operands.length ? given(operands[0]) : given()), undefined, 0);
    return { value, cut: room < 0 };
  } catch (error) {
    const text = typeof error === 'string' || error instanceof Error ? `${error}` : '';
    throw text.length > MAX_ERROR ? text.slice(0, MAX_ERROR) : error;
  }
}
