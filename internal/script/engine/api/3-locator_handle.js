// Handles stay on the value or the element that they were made for, until the script ends.

/** cdp.Handle @typedef {{ref: string, element: boolean, frame: string, content: string}} HandleInfo */

/** @param {Page} page @param {HandleInfo} info */
const handleOf = (page, info) => (info.element ? new ElementHandle(page, info) : new JSHandle(page, info));

class JSHandle {
  /** @param {Page} page @param {HandleInfo} info */
  constructor(page, info) {
    this._page = page;
    this._info = info;
  }
  toString() { return 'JSHandle'; }
  toJSON() { return 'JSHandle'; }
  async _operand() { return this._info.ref; }
  asElement() { return null; }
  /** @param {Callback | string} fn @param {unknown} [arg] @returns {Promise<any>} */
  evaluate(fn, arg) { return evaluateIn(this._page, fn, arg, { on: this, pass: 'one' }); }
  /** @param {Callback | string} fn @param {unknown} [arg] @returns {Promise<any>} */
  evaluateHandle(fn, arg) { return evaluateIn(this._page, fn, arg, { on: this, pass: 'one', keep: true }); }
  jsonValue() { return this.evaluate('(value) => value'); }
  /** @param {string} name */
  getProperty(name) { return this.evaluateHandle('(value, name) => value[name]', name); }
  async getProperties() {
    const properties = new Map();
    for (const name of await this.evaluate('(value) => Object.keys(value ?? {})')) properties.set(name, await this.getProperty(name));
    return properties;
  }
  async dispose() { await this._page._ask('dispose', { target: this._info.ref }); }
}

/** What can still be read of an element that has left the page. @type {Record<string, string>} */
const DETACHED_READS = {
  textContent: '(el) => el.textContent', innerText: '(el) => el.innerText', innerHTML: '(el) => el.innerHTML',
  value: '(el) => el.value', attribute: '(el, name) => el.getAttribute(name)',
};

/** @param {Error} error */
const isDetached = (error) => /not attached to the DOM/.test(error.message);

class ElementHandle extends Locator {
  /** @param {Page} page @param {HandleInfo} info */
  constructor(page, info) {
    super(page, step('locator', `aria-ref=${info.ref}`), '');
    this._info = info;
  }
  toJSON() { return 'JSHandle@node'; }
  asElement() { return this; }
  /** @param {string} id */
  #frameWith(id) { return this._page.frames().find((frame) => frame._frame === id) ?? null; }
  async ownerFrame() { return this.#frameWith(this._info.frame); }
  async contentFrame() { return this._info.content ? this.#frameWith(this._info.content) : null; }

  /** @param {string} property @param {{name?: string, all?: boolean, wait?: boolean}} [how] */
  async _inspect(property, how) {
    try {
      return await super._inspect(property, how);
    } catch (error) {
      if (!isDetached(/** @type {Error} */ (error))) throw error;
      if (property === 'exists') return [true];
      if (property === 'visible') return [false];
      if (property === 'box') return [{}];
      if (!DETACHED_READS[property]) throw error;
      return [await evaluateIn(this._page, DETACHED_READS[property], how?.name, { on: this, pass: 'one', peek: true })];
    }
  }

  /** An element that has left the page is not waited for. @param {Options | undefined} options @param {string[]} properties */
  async _ready(options, ...properties) {
    if (properties.includes('visible') && (options?.timeout ?? this._page._timeout) !== undefined) await super._inspect('exists');
    await super._ready(options, ...properties);
  }

  /** @param {string} wanted @param {Options} [options] */
  async waitForElementState(wanted, options) {
    const given = followed(options, 'timeout');
    if (wanted === 'stable') return this._act('still', {}, given, ['visible']);
    const [property, value] = Reflect.get({
      visible: ['visible', true], hidden: ['visible', false], enabled: ['enabled', true], disabled: ['enabled', false], editable: ['editable', true],
    }, wanted) ?? unsupported(`the state ${show(wanted)}`, 'Use visible, hidden, stable, enabled, disabled or editable');
    const read = () => (wanted === 'hidden' ? this._inspect(property) : Locator.prototype._inspect.call(this, property));
    await this._until(async () => (await read())[0] === value, given, () => wanted, 'timeout');
  }
}

for (const name of ['_operand', 'jsonValue', 'getProperty', 'getProperties', 'dispose']) Reflect.set(ElementHandle.prototype, name, Reflect.get(JSHandle.prototype, name));
expose('jsHandle', JSHandle);
expose('elementHandle', ElementHandle);
