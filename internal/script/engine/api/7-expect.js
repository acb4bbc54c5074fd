// expect. Checks of locators and pages retry until they hold; those of values do not.

/** @param {unknown} text */
const squash = (text) => `${text}`.replace(/\s+/g, ' ').trim();

/** @param {unknown} got @param {Pattern} want @param {Options} [options] @param {boolean} [part] */
function fits(got, want, options, part) {
  if (typeof got !== 'string') return false;
  if (want instanceof RegExp) return test(options?.ignoreCase && !want.ignoreCase ? new RegExp(want.source, `${want.flags}i`) : want, got);
  const [a, b] = options?.ignoreCase ? [got.toLowerCase(), want.toLowerCase()] : [got, want];
  return part ? a.includes(b) : a === b;
}

/** @typedef {{read: () => Promise<unknown>, holds: (got: any) => boolean, options?: Options, needsElement?: boolean}} Check */

/** @param {string} property @param {boolean} wanted @returns {(on: Locator, options?: Options) => Check} */
const stateCheck = (property, wanted) => (on, options) => ({
  read: async () => (await on._inspect(property))[0],
  holds: (got) => !!got === (wanted === (options?.[property === 'exists' ? 'attached' : property] ?? true)),
  needsElement: property !== 'visible' && property !== 'exists',
  options,
});

/** @param {Locator} on @param {string} property @param {Pattern | undefined} want @param {Options} [options] @param {string} [name] @returns {Check} */
const valueCheck = (on, property, want, options, name) => ({
  read: async () => (await on._inspect(property, { name }))[0],
  holds: (got) => (want === undefined ? got !== null : fits(got, want, options)),
  needsElement: true,
  options,
});

/** @param {boolean} part @returns {(on: Locator, want: Pattern | Pattern[], options?: Options) => Check} */
const textCheck = (part) => (on, want, options) => ({
  async read() {
    const texts = (await on._inspect(options?.useInnerText ? 'innerText' : 'text', { all: Array.isArray(want) })).map(squash);
    return Array.isArray(want) ? texts : texts[0];
  },
  holds(got) {
    const wanted = listOf(want).map((w) => (typeof w === 'string' ? squash(w) : w)), texts = listOf(got);
    const matched = texts.reduce((n, text) => n + Number(n < wanted.length && fits(text, wanted[n], options, part)), 0);
    return matched === wanted.length && (part || texts.length === matched);
  },
  needsElement: true,
  options,
});

/** @type {Record<string, (on: Locator, ...args: any[]) => Check>} */
const LOCATOR_CHECKS = {
  toBeVisible: stateCheck('visible', true),
  toBeHidden: stateCheck('visible', false),
  toBeAttached: stateCheck('exists', true),
  toBeEnabled: stateCheck('enabled', true),
  toBeDisabled: stateCheck('enabled', false),
  toBeEditable: stateCheck('editable', true),
  toBeChecked: stateCheck('checked', true),
  toBeFocused: stateCheck('focused', true),
  toBeInViewport: stateCheck('inViewport', true),
  toHaveText: textCheck(false),
  toContainText: textCheck(true),
  toHaveValue: (on, want, options) => valueCheck(on, 'value', want, options),
  toHaveId: (on, want, options) => valueCheck(on, 'attribute', want, options, 'id'),
  toHaveClass: (on, want, options) => valueCheck(on, 'attribute', want, options, 'class'),
  toHaveCSS: (on, name, want, options) => valueCheck(on, 'css', want, options, name),
  toHaveAttribute: (on, name, want, options) => (want?.constructor === Object ? valueCheck(on, 'attribute', undefined, want, name) : valueCheck(on, 'attribute', want, options, name)),
  toHaveValues: (on, want, options) => ({ ...valueCheck(on, 'selected', '', options), holds: (got) => got.length === want.length && got.every((/** @type {string} */ v, /** @type {number} */ i) => fits(v, want[i])) }),
  toHaveCount: (on, want, options) => ({ read: () => on.count(), holds: (got) => got === want, options }),
};

/** What checks take besides a timeout. @type {Record<string, string>} */
const CHECK_OPTIONS = {
  toBeVisible: 'visible', toBeAttached: 'attached', toBeEnabled: 'enabled', toBeEditable: 'editable', toBeChecked: 'checked',
  toHaveText: 'ignoreCase useInnerText', toContainText: 'ignoreCase useInnerText', toHaveAttribute: 'ignoreCase', toHaveURL: 'ignoreCase',
};

/** @type {Record<string, (on: Page, ...args: any[]) => Check>} */
const PAGE_CHECKS = {
  toHaveURL: (on, want, options) => ({ read: async () => on.url(), holds: (got) => (typeof want === 'function' ? matchesURL(want, got) : fits(got, want, options)), options }),
  toHaveTitle: (on, want, options) => ({ read: () => on.title(), holds: (got) => fits(got, want), options }),
};

/** @param {any} got @param {any} want @param {boolean} [subset] @returns {boolean} */
function equal(got, want, subset) {
  if (typeof got !== 'object' || typeof want !== 'object' || !got || !want) return Object.is(got, want);
  if (Array.isArray(got) !== Array.isArray(want) || Array.isArray(got) && got.length !== want.length) return false;
  if ([Date, Set, Map, RegExp, Error].some((type) => got instanceof type || want instanceof type)) return toJSON(got) === toJSON(want);
  return Object.keys(subset ? want : { ...got, ...want }).every((key) => equal(got[key], want[key], subset));
}

/** @type {Record<string, (got: any, want: any) => unknown>} */
const VALUE_CHECKS = {
  toBe: Object.is,
  toEqual: (got, want) => equal(got, want),
  toStrictEqual: (got, want) => equal(got, want),
  toMatchObject: (got, want) => equal(got, want, true),
  toBeTruthy: (got) => got,
  toBeFalsy: (got) => !got,
  toBeNull: (got) => got === null,
  toBeDefined: (got) => got !== undefined,
  toBeUndefined: (got) => got === undefined,
  toBeGreaterThan: (got, want) => got > want,
  toBeGreaterThanOrEqual: (got, want) => got >= want,
  toBeLessThan: (got, want) => got < want,
  toBeLessThanOrEqual: (got, want) => got <= want,
  toContain: (got, want) => (typeof got === 'string' ? got : [...got]).includes(want),
  toHaveLength: (got, want) => got.length === want,
  toMatch: (got, want) => fits(got, want, {}, true),
  toBeOK: (got) => got.ok(),
};

/** @param {unknown} value */
const brief = (value) => (value instanceof RegExp || typeof value === 'function' ? `${value}` : toJSON(value) ?? 'undefined').slice(0, 500);

/** @param {any} subject @param {boolean} negated */
function matchers(subject, negated) {
  /** @type {Record<string, Callback>} */
  const all = {};
  /** @param {string} name @param {Callback} matcher */
  const add = (name, matcher) => { all[name] = traced(`expect(…).${negated ? 'not.' : ''}${name}`, matcher); };
  /** @param {unknown[]} wanted */
  const expected = (wanted) => (wanted.length ? `expected ${negated ? 'not ' : ''}${wanted.map(brief).join(', ')}, but ` : '');
  for (const [name, holds] of Object.entries(VALUE_CHECKS)) {
    add(name, (...args) => {
      if (!!holds(subject, args[0]) === negated) throw new Error(`${expected(args)}got ${brief(subject)}`);
    });
  }
  for (const [name, make] of Object.entries(subject instanceof Locator ? LOCATOR_CHECKS : subject instanceof Page ? PAGE_CHECKS : {})) {
    add(name, async (...args) => {
      const { read, holds, options, needsElement } = /** @type {Check} */ (make(subject, ...args));
      followed(options, `timeout ${CHECK_OPTIONS[name] ?? ''}`);
      /** @type {unknown} */
      let got;
      const check = async () => {
        await subject._page._overlays.clear();
        return ((got = await read()) !== undefined || !needsElement) && holds(got) !== negated;
      };
      const found = () => (got === undefined ? 'matches no element' : typeof got === 'boolean' ? `is ${negated ? 'so' : 'not'}` : `has ${brief(got)}`);
      await finished(until(check, subject._page._limit(options), () => `${expected(args.filter((arg) => arg !== options))}${subject._code || 'the page'} ${found()}`));
    });
  }
  return all;
}

Object.assign(globalThis, {
  /** @param {unknown} subject */
  expect: (subject) => Object.defineProperty(matchers(subject, false), 'not', { get: () => matchers(subject, true) }),
});
