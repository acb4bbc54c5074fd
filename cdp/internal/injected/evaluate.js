/**
 * Runs in the page's own world: calls the caller's function, and reduces its
 * result to plain data. It uses few built-ins, since the page may have
 * replaced them.
 * @this {Function}
 * @param {unknown[]} args
 */
async function evaluateAndFlatten(...args) {
  const MAX_DEPTH = 100, MAX_ITEMS = 1e6;
  let items = 0;
  /** @typedef {{value: unknown, outer?: Ancestry}} Ancestry */
  /** @param {any} value @param {Ancestry | undefined} outer @param {number} depth @returns {unknown} */
  function plain(value, outer, depth) {
    if (++items > MAX_ITEMS) throw `an error: its result has over ${MAX_ITEMS} items. Return less`;
    const type = typeof value;
    if (type === 'bigint' || (type === 'number' && value - value !== 0)) return `${value}`;
    if (type === 'function' || type === 'symbol') return `[${type}]`;
    if (type !== 'object' || value === null) return value;
    if (value === window) return '[window]';
    if (value instanceof Node) return value instanceof Element ? `<${value.localName}${value.id ? ` id="${value.id}"` : ''}>` : `<${value.nodeName}>`;
    if (value instanceof Error || value instanceof RegExp) return `${value}`;
    for (let a = outer; a; a = a.outer) if (a.value === value) return '[circular]';
    if (depth > MAX_DEPTH) return '[nested too deeply]';
    const here = { value, outer };
    if (Array.isArray(value) || typeof value[Symbol.iterator] === 'function') {
      const list = [];
      for (const item of value) list[list.length] = plain(item, here, depth + 1) ?? null;
      return list;
    }
    if (typeof value.toJSON === 'function') return plain(value.toJSON(), here, depth + 1);
    /** @type {Record<string, unknown>} */
    const object = {};
    for (const key in value) {
      if (value[key] !== undefined && typeof value[key] !== 'function') object[key] = plain(value[key], here, depth + 1);
    }
    return object;
  }
  return plain(await (args.length > 1 ? args[1] : args.length ? this(args[0]) : this()), undefined, 0);
}
