// Intl, for which the engine has no data: each call is answered by the browser's.

/** Writes what JSON would lose. @param {unknown} value */
function portable(value) {
  if (value instanceof Date) return { date: `${value.getTime()}` };
  return typeof value === 'number' || typeof value === 'bigint' ? { [typeof value]: `${value}` } : { value };
}

/** @param {string} type '' for a method of the first argument @param {unknown[]} setUp @param {string} method @param {unknown[]} args */
function inBrowser(type, setUp, method, args) {
  const { value, name, message } = askNow('format', { params: [type, setUp, method, args.map(portable)] });
  if (name) throw new (name === 'RangeError' ? RangeError : TypeError)(message);
  return value;
}

const FORMATS = ['format', 'formatToParts', 'formatRange', 'formatRangeToParts'];
const INTL_TYPES = {
  NumberFormat: FORMATS, DateTimeFormat: FORMATS, RelativeTimeFormat: FORMATS.slice(0, 2), ListFormat: FORMATS.slice(0, 2), DurationFormat: FORMATS.slice(0, 2),
  Collator: ['compare'], PluralRules: ['select', 'selectRange'], DisplayNames: ['of'], Segmenter: ['segment'],
};

/** @type {Record<string, Callback>} */
const intl = {};
for (const [type, methods] of Object.entries(INTL_TYPES)) {
  // It works with and without new, and its methods can be passed on alone, as in list.sort(collator.compare).
  intl[type] = function (/** @type {unknown[]} */ ...setUp) {
    /** @param {string} method @returns {Callback} */
    const bound = (method) => (...args) => inBrowser(type, setUp, method, args);
    return Object.fromEntries([...methods, 'resolvedOptions'].map((method) => [method, bound(method)]));
  };
}
for (const method of ['getCanonicalLocales', 'supportedValuesOf']) intl[method] = (...args) => inBrowser('Intl', [], method, args);
Object.assign(globalThis, { Intl: intl });

/** @param {object} prototype @param {string} method @param {(self: any, args: unknown[]) => unknown} [here] answers what needs no browser */
function localize(prototype, method, here) {
  Object.defineProperty(prototype, method, {
    /** @this {unknown} @param {unknown[]} args */
    value(...args) { return here?.(this, args) ?? inBrowser('', [], method, [this, ...args]); },
  });
}

for (const method of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']) localize(Date.prototype, method);
localize(BigInt.prototype, 'toLocaleString');
// These two are often called in loops.
localize(Number.prototype, 'toLocaleString', (number, [locale = 'en', options]) => (
  /^en(-US|-GB)?$/.test(`${locale}`) && !options && Math.abs(number) < 1e15 ? `${Number(number.toFixed(3))}`.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ',')) : undefined));
const { localeCompare } = String.prototype;
localize(String.prototype, 'localeCompare', (text, [other, locale, options]) => (locale || options ? undefined : localeCompare.call(text, `${other}`)));
