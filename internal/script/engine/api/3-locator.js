// Locators are built as the expressions that package selector reads.

/** Writes a value as JavaScript. Locators go through element. @param {any} value @param {(locator: Locator) => string} element @returns {string} */
function source(value, element) {
  if (value instanceof Locator) return element(value);
  if (value instanceof Date) return `new Date(${value.getTime()})`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') throw new Error('a function cannot be passed as an argument');
  if (typeof value === 'string') return stringify(value);
  if (value instanceof RegExp || typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Uint8Array) return `new Uint8Array([${value.join()}])`;
  if (Array.isArray(value)) return `[${value.map((item) => source(item, element)).join(', ')}]`;
  const fields = Object.entries(value).filter(([, v]) => v !== undefined);
  return `{ ${fields.map(([key, v]) => `${/^[a-z]+$/i.test(key) ? key : stringify(key)}: ${source(v, element)}`).join(', ')} }`;
}

/** @param {string} method @param {unknown[]} args */
function step(method, ...args) {
  return `${method}(${args.filter((arg) => arg !== undefined).map((arg) => source(arg, (locator) => locator._code)).filter((arg) => arg !== '{  }').join(', ')})`;
}

/** What finds elements: a page, a frame, a frame locator or a locator. */
class Scope {
  /** @param {Page | null} page null for a page itself @param {string} code @param {string} frame the id of the frame that code starts in, or '' for the top */
  constructor(page, code, frame) {
    /** @type {Page} */
    this._page = page ?? /** @type {any} */ (this);
    this._code = code;
    this._frame = frame;
  }
  /** @param {string} method @param {unknown[]} args */
  _next(method, ...args) { return new Locator(this._page, (this._code && `${this._code}.`) + step(method, ...args), this._frame); }
  /** @param {string | Locator} selector @param {Options} [options] */
  locator(selector, options) { return this._next('locator', selector, options); }
  /** @param {string} role @param {Options} [options] */
  getByRole(role, options) { return this._next('getByRole', role, options); }
  /** @param {Pattern} text @param {Options} [options] */
  getByText(text, options) { return this._next('getByText', text, options); }
  /** @param {Pattern} text @param {Options} [options] */
  getByLabel(text, options) { return this._next('getByLabel', text, options); }
  /** @param {Pattern} text @param {Options} [options] */
  getByPlaceholder(text, options) { return this._next('getByPlaceholder', text, options); }
  /** @param {Pattern} text @param {Options} [options] */
  getByAltText(text, options) { return this._next('getByAltText', text, options); }
  /** @param {Pattern} text @param {Options} [options] */
  getByTitle(text, options) { return this._next('getByTitle', text, options); }
  /** @param {Pattern} id */
  getByTestId(id) { return this._next('getByTestId', id); }
  /** @param {string} selector */
  frameLocator(selector) { return this.locator(selector).contentFrame(); }

  /** @param {string} selector */
  async $(selector) { return (await this.$$(selector))[0] ?? null; }
  /** @param {string} selector */
  $$(selector) { return this.locator(selector).all(); }
  /** @param {string} selector @param {Callback | string} fn @param {unknown} [arg] */
  async $eval(selector, fn, arg) {
    const found = await this.$(selector);
    if (!found) throw new Error(`no element matches ${stringify(selector)}`);
    return found.evaluate(fn, arg);
  }
  /** @param {string} selector @param {Callback | string} fn @param {unknown} [arg] */
  $$eval(selector, fn, arg) { return this.locator(selector).evaluateAll(fn, arg); }
  /** @param {string} selector @param {Options} [options] */
  async waitForSelector(selector, options) {
    const found = options?.strict ? this.locator(selector) : this.locator(selector).first();
    await found.waitFor(options);
    return /hidden|detached/.test(options?.state) ? null : found;
  }
}

class FrameLocator extends Scope {
  #owner;
  /** @param {Locator} owner */
  constructor(owner) {
    super(owner._page, `${owner._code}.contentFrame()`, owner._frame);
    this.#owner = owner;
  }
  owner() { return this.#owner; }
  first() { return this.#owner.first().contentFrame(); }
  last() { return this.#owner.last().contentFrame(); }
  /** @param {number} index */
  nth(index) { return this.#owner.nth(index).contentFrame(); }
  toJSON() { return this._code; }
}

/**
 * Calls fn in the page, with arg and before it the elements of on.
 * @param {Page} page @param {Callback | string} fn @param {unknown} arg
 * @param {{on?: Locator, pass?: 'one' | 'all', peek?: boolean, wrap?: (call: string) => string}} how
 */
async function evaluateIn(page, fn, arg, { on, pass, peek, wrap = (call) => call }) {
  const locators = on ? [on] : [];
  const args = source(arg, (locator) => {
    if (pass === 'all') unsupported('an element as the argument of evaluateAll');
    return `$elements[${locators.push(locator) - 1}]`;
  });
  const list = `${{ one: '$elements[0], ', all: '$elements, ', none: '' }[pass ?? 'none']}${args}`;
  const text = `${fn}`.trim().replace(/;+$/, '');
  // A string may be an expression or statements, which the host tells apart.
  const bare = typeof fn === 'string' && arg === undefined && !pass && !peek;
  const code = bare ? text : `async ($elements = []) => ${wrap(`await (($f) => typeof $f === 'function' ? $f(${list}) : $f)((${text}\n))`)}`;
  const targets = [];
  for (const locator of locators) targets.push(await locator._target());
  const request = { source: code, targets, all: pass === 'all', peek };
  const json = await (peek ? page._ask('evaluate', request) : page._act('evaluate', request));
  return json ? parse(json) : undefined;
}

/** @param {unknown} value @param {string} name */
function textOf(value, name) {
  if (typeof value !== 'string') throw new TypeError(`${name} must be a string, not ${show(value)}`);
  return value;
}

/** @param {any} files */
const listOf = (files) => (Array.isArray(files) ? files : [files]);

const GIVE_FILES = `(el, files) => {
  const transfer = new DataTransfer(), input = el.control ?? el;
  for (const f of files) transfer.items.add(new File([Uint8Array.from(atob(f.data), (c) => c.charCodeAt(0))], f.name, { type: f.type }));
  input.files = transfer.files;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
}`;

const DISPATCH = `(el, [type, init]) => {
  const kinds = [[/^(aux|dbl)?click$|^mouse|^contextmenu$/, MouseEvent], [/^key/, KeyboardEvent], [/^pointer/, PointerEvent], [/^focus|^blur$/, FocusEvent], [/^drag|^drop$/, DragEvent], [/^wheel$/, WheelEvent]];
  el.dispatchEvent(new (kinds.find(([names]) => names.test(type))?.[1] ?? Event)(type, { bubbles: true, cancelable: true, composed: true, ...init }));
}`;

/** A locator, which also stands in for an element handle. */
class Locator extends Scope {
  toString() { return this._code; }
  toJSON() { return this._code; }
  page() { return this._page; }
  /** @param {Options} [options] */
  filter(options) { return Object.values(options ?? {}).some((v) => v !== undefined) ? this._next('filter', options) : this; }
  first() { return this._next('first'); }
  last() { return this._next('last'); }
  /** @param {number} index */
  nth(index) { return this._next('nth', index); }
  /** @param {Locator} other */
  or(other) { return this._next('or', other); }
  /** @param {Locator} other */
  and(other) { return this._next('and', other); }
  describe() { return this; }
  contentFrame() { return new FrameLocator(this); }

  async _target() { return this._frame ? `${await this._page._ask('frame', { text: this._frame })}.${this._code}` : this._code; }

  /** @param {string} property @param {{name?: string, all?: boolean, wait?: boolean}} [how] @returns {Promise<any[]>} */
  async _inspect(property, how) { return this._page._ask('inspect', { target: await this._target(), property, ...how }); }

  /**
   * The host waits for the action timeout. Another limit is waited out here.
   * @param {Options | undefined} options @param {string[]} properties that must hold
   */
  async _ready(options, ...properties) {
    if ((options?.timeout ?? this._page._timeout) === undefined) return;
    let lacks = '';
    await this._until(async () => {
      for (lacks of properties) if (!(await this._inspect(lacks))[0]) return false;
      return true;
    }, options, () => (lacks === 'exists' ? 'attached' : lacks));
  }

  /**
   * @param {() => Promise<boolean>} check @param {Options | undefined} options @param {() => string} wanted
   * @param {string} [cause] of running out of time while there is a match
   */
  async _until(check, options, wanted, cause = '') {
    await until(check, this._page._limit(options), () => `${this} is not ${wanted()}`).catch(async (error) => {
      if (error instanceof TimeoutError && !causes.has(error)) causes.set(error, (await this.count()) ? cause : 'noMatch');
      throw error;
    });
  }

  /** @param {string} property @param {Options} [options] @param {string} [name] */
  async _read(property, options, name) {
    await this._ready(options, 'exists');
    return (await this._inspect(property, { name, wait: true }))[0];
  }

  /** @param {string} op @param {object} args @param {Options | undefined} options @param {string[]} needs */
  _act(op, args, options, needs = ['visible', 'enabled']) {
    return this._page._track(async () => {
      await this._ready(options, ...needs);
      await this._page._ask(op, { target: await this._target(), ...args });
    });
  }

  async count() { return (await this._inspect('exists', { all: true })).length; }
  async all() { return Array.from({ length: await this.count() }, (_, i) => this.nth(i)); }
  elementHandles() { return this.all(); }
  /** @param {Options} [options] */
  async elementHandle(options) { return this._read('exists', options).then(() => this); }
  async dispose() {}
  allTextContents() { return this._inspect('textContent', { all: true }); }
  allInnerTexts() { return this._inspect('innerText', { all: true }); }
  /** @param {Options} [options] */
  textContent(options) { return this._read('textContent', options); }
  /** @param {Options} [options] */
  innerText(options) { return this._read('innerText', options); }
  /** @param {Options} [options] */
  innerHTML(options) { return this._read('innerHTML', options); }
  /** @param {Options} [options] */
  inputValue(options) { return this._read('value', options); }
  /** @param {string} name @param {Options} [options] */
  getAttribute(name, options) { return this._read('attribute', options, name); }
  /** @param {Options} [options] */
  isChecked(options) { return this._read('checked', options); }
  /** @param {Options} [options] */
  isEnabled(options) { return this._read('enabled', options); }
  /** @param {Options} [options] */
  async isDisabled(options) { return !await this.isEnabled(options); }
  /** @param {Options} [options] */
  isEditable(options) { return this._read('editable', options); }
  async isVisible() { return !!(await this._inspect('visible'))[0]; }
  async isHidden() { return !await this.isVisible(); }
  /** @param {Options} [options] */
  async boundingBox(options) {
    const box = await this._read('box', options);
    return box.width || box.height ? box : null;
  }
  async ariaSnapshot() { return this._page._ask('snapshot', { target: await this._target() }); }

  /** @param {Options} [options] */
  async waitFor(options) {
    const wanted = options?.state ?? 'visible';
    if (!/^(visible|hidden|attached|detached)$/.test(wanted)) throw new Error('state must be visible, hidden, attached or detached');
    const property = /tached/.test(wanted) ? 'exists' : 'visible';
    await this._until(async () => !(await this._inspect(property))[0] === /hidden|detached/.test(wanted), options, () => wanted, 'timeout');
  }

  /** @param {Callback | string} fn @param {unknown} [arg] @param {Options} [options] */
  async evaluate(fn, arg, options) {
    await this._ready(options, 'exists');
    return evaluateIn(this._page, fn, arg, { on: this, pass: 'one' });
  }
  /** @param {Callback | string} fn @param {unknown} [arg] */
  evaluateAll(fn, arg) { return evaluateIn(this._page, fn, arg, { on: this, pass: 'all' }); }
  /** @param {string} type @param {object} [init] @param {Options} [options] */
  dispatchEvent(type, init, options) { return this.evaluate(DISPATCH, [type, init], options); }

  /** Scrolls to the element, and returns the point in it that options name. @param {Options} options */
  async _point(options, at = options.position) {
    await (options.force ? this.scrollIntoViewIfNeeded(options) : this._act('hover', { position: at }, options));
    const box = await this.boundingBox();
    if (!box) throw new Error(`${this} is not visible`);
    return /** @type {const} */ ([box.x + (at?.x ?? box.width / 2), box.y + (at?.y ?? box.height / 2)]);
  }
  /** @param {Options} [options] */
  async click(options = {}) {
    const { button, position, clickCount: count = 1, modifiers = [...this._page.keyboard._held] } = options;
    if (options.trial) return this._ready({ timeout: this._page._limit(options) }, 'visible', 'enabled');
    if (!options.force && count <= 2 && !(options.delay >= 200)) return this._act('click', { button, count, modifiers, position }, options);
    if (modifiers.length) unsupported('a modifier together with force, clickCount or delay');
    await this._page.mouse.click(...await this._point(options), options);
  }
  /** @param {Options} [options] */
  dblclick(options) { return this.click({ ...options, clickCount: 2 }); }
  /** @param {Options} [options] */
  async hover(options = {}) {
    refuse(options, 'trial');
    await (options.force ? this._page.mouse.move(...await this._point(options)) : this._act('hover', { position: options.position }, options, ['visible']));
  }
  /** @param {Locator} target @param {Options} [options] */
  async dragTo(target, options = {}) {
    refuse(options, 'trial');
    if (!options.sourcePosition && !options.targetPosition && !options.force) return this._act('drag', { to: await target._target() }, options);
    const { mouse } = this._page;
    await mouse.move(...await this._point(options, options.sourcePosition));
    await mouse.down();
    try {
      await mouse.move(...await target._point({ force: true }, options.targetPosition), { steps: options.steps ?? 5 });
    } finally {
      await mouse.up();
    }
  }
  /** @param {boolean} checked @param {Options} [options] */
  async setChecked(checked, options) {
    refuse(options, 'trial');
    if (!options?.force) return this._act('check', { on: !!checked }, options, ['exists', 'enabled']);
    if (await this.isChecked(options) !== checked) await this.click(options);
    if (await this.isChecked() !== checked) throw new Error('the click did not change its state');
  }
  /** @param {Options} [options] */
  check(options) { return this.setChecked(true, options); }
  /** @param {Options} [options] */
  uncheck(options) { return this.setChecked(false, options); }
  /** @param {string} value @param {Options} [options] */
  async fill(value, options) { return this._act('fill', { text: textOf(value, 'the value') }, options); }
  /** @param {Options} [options] */
  clear(options) { return this.fill('', options); }
  /** @param {string} text @param {Options} [options] */
  async pressSequentially(text, options) { return this._act('fill', { text: textOf(text, 'the text'), on: true, delay: options?.delay }, options); }
  /** @param {string} text @param {Options} [options] */
  type(text, options) { return this.pressSequentially(text, options); }
  /** @param {string} key @param {Options} [options] */
  async press(key, options) {
    if (!options?.delay) return this._act('press', { text: this._page.keyboard._chord(key) }, options, ['exists']);
    await this.focus(options);
    await this._page.keyboard.press(key, options);
  }
  /** @param {Options} [options] */
  focus(options) { return this._act('focus', {}, options, ['exists']); }
  /** @param {Options} [options] */
  blur(options) { return this._act('blur', {}, options, ['exists']); }
  /** @param {Options} [options] */
  selectText(options) { return this._act('selectText', {}, options, ['visible']); }
  /** @param {Options} [options] */
  scrollIntoViewIfNeeded(options) { return this._act('scrollIntoView', {}, options, ['exists']); }
  /** @param {any} wanted @param {Options} [options] */
  async selectOption(wanted, options) {
    const values = [];
    for (const item of listOf(wanted ?? [])) {
      const value = typeof item === 'object' ? item.value ?? item.label ?? (await this._read('options', options))[item.index] : item;
      if (value === undefined) throw new Error(`there is no option ${show(item)}`);
      values.push(textOf(value, 'an option'));
    }
    await this._act('select', { values }, options);
    // The choice may have led to another page.
    return (await this._inspect('selected').catch(() => []))[0] ?? values;
  }
  /** @param {any} given paths, or files as {name, mimeType, buffer} @param {Options} [options] */
  async setInputFiles(given, options) {
    const files = listOf(given);
    if (files.every((file) => typeof file === 'string')) return this._act('files', { values: files }, options, ['exists']);
    await this._page._ask('mayUpload');
    await this.evaluate(GIVE_FILES, files.map((f) => ({ name: f.name, type: f.mimeType, data: bytesOf(f.buffer).toString('base64') })), options);
  }
  /** @param {Options} [options] */
  async screenshot(options) {
    await this._ready(options, 'visible');
    return this._page._screenshot(await this._target(), options);
  }
}
