// Locators are built as the expressions that package selector reads.

/** Writes a value as JavaScript. Locators and handles go through element. @param {any} value @param {(operand: Locator | JSHandle) => string} element @returns {string} */
function source(value, element) {
  if (value instanceof Locator || value instanceof JSHandle) return element(value);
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
  return `${method}(${args.filter((arg) => arg !== undefined).map((arg) => source(arg, String)).filter((arg) => arg !== '{  }').join(', ')})`;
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

  /** @param {string} selector @param {Options} [options] */
  async $(selector, options) {
    const all = this.locator(selector);
    return (await (followed(options, 'strict').strict ? all : all.first())._handles({}))[0] ?? null;
  }
  /** @param {string} selector */
  $$(selector) { return this.locator(selector).elementHandles(); }
  /** @param {string} selector @param {Callback | string} fn @param {unknown} [arg] */
  async $eval(selector, fn, arg) {
    const found = this.locator(selector).first();
    if (!await found.count()) throw new Error(`no element matches ${stringify(selector)}`);
    return found.evaluate(fn, arg);
  }
  /** @param {string} selector @param {Callback | string} fn @param {unknown} [arg] */
  $$eval(selector, fn, arg) { return this.locator(selector).evaluateAll(fn, arg); }
  /** @param {string} selector @param {Options} [options] */
  async waitForSelector(selector, options) {
    const found = options?.strict ? this.locator(selector) : this.locator(selector).first();
    await found.waitFor(options);
    return /hidden|detached/.test(options?.state) ? null : found.elementHandle();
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
 * Calls fn in the page, with arg and before it the elements of on. With keep, the result is a handle.
 * @param {Page} page @param {Callback | string} fn @param {unknown} arg
 * @param {{on?: Locator | JSHandle, pass?: 'one' | 'all', peek?: boolean, keep?: boolean, wrap?: (call: string) => string}} how
 */
async function evaluateIn(page, fn, arg, { on, pass, peek, keep, wrap = (call) => call }) {
  /** @type {(Locator | JSHandle)[]} */
  const operands = [];
  /** @param {Locator | JSHandle} operand */
  const add = (operand) => {
    if (operand._page !== page) throw new Error('a handle or a locator works only on its own page');
    return `$elements[${operands.push(operand) - 1}]${operand instanceof JSHandle ? '[0]' : ''}`;
  };
  const subject = on && add(on);
  const args = source(arg, (operand) => (pass === 'all' ? unsupported('a handle as the argument of evaluateAll') : add(operand)));
  const list = `${{ one: `${subject}, `, all: '$elements, ', none: '' }[pass ?? 'none']}${args}`;
  const text = `${fn}`.trim().replace(/;+$/, '');
  // A string may be an expression or statements, which the host tells apart.
  const bare = typeof fn === 'string' && arg === undefined && !pass && !peek && !keep;
  const result = wrap(`await (($f) => typeof $f === 'function' ? $f(${list}) : $f)((${text}\n))`);
  const code = bare ? text : `async ($elements = []) => ${keep ? `void ($elements[${operands.length}][0] = ${result})` : result}`;
  const targets = [];
  for (const operand of operands) targets.push(await operand._operand());
  const request = { source: code, targets, all: pass === 'all', peek, keep };
  const reply = await (peek ? page._ask('evaluate', request) : page._act('evaluate', request));
  return keep ? handleOf(page, reply) : reply ? parse(reply) : undefined;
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

/** The options of every action on an element. Playwright itself heeds noWaitAfter only in click and press. */
const ACTION = 'timeout strict noWaitAfter';
const POINTER = `${ACTION} force trial position`;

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
  visible() { return this.filter({ visible: true }); }
  describe() { return this; }
  /** @returns {any} a handle gives its frame */
  contentFrame() { return new FrameLocator(this); }

  async _target() { return this._frame ? `${await this._page._ask('frame', { text: this._frame })}.${this._code}` : this._code; }

  /** Its target as an argument of a function. */
  _operand() { return this._target(); }

  /** @param {string} property @param {{name?: string, all?: boolean, wait?: boolean}} [how] @returns {Promise<any[]>} */
  async _inspect(property, how) { return this._page._ask('inspect', { target: await this._target(), property, ...how }); }

  /**
   * The host waits for the action timeout. Within another limit, other calls get their turn here.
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
    await this._ready(followed(options, 'timeout strict'), 'exists');
    return (await this._inspect(property, { name, wait: true }))[0];
  }

  /** @param {string} op @param {object} args @param {Options} options @param {string[]} needs */
  _act(op, args, options, needs = ['visible', 'enabled']) {
    return this._page._track(async () => {
      const began = Date.now(), limit = options.timeout ?? this._page._timeout;
      await this._ready(options, ...(options.force ? ['exists'] : needs));
      // What is left of the limit, in round figures. 0 is none.
      const timeout = limit === undefined ? undefined : Math.max((limit || 1e9) - Math.floor((Date.now() - began) / 100) * 100, 1);
      const noWaitAfter = options.noWaitAfter && /^(click|press)$/.test(op);
      await this._page._ask(op, { ...options, target: await this._target(), ...args, timeout, noWaitAfter });
    });
  }

  /** @param {{all?: boolean, wait?: boolean}} how @returns {Promise<ElementHandle[]>} */
  async _handles(how) {
    const found = await this._page._ask('handles', { target: await this._target(), ...how });
    return found.map((/** @type {HandleInfo} */ info) => handleOf(this._page, info));
  }

  async count() { return (await this._inspect('exists', { all: true })).length; }
  async all() { return Array.from({ length: await this.count() }, (_, i) => this.nth(i)); }
  elementHandles() { return this._handles({ all: true }); }
  /** @param {Options} [options] */
  async elementHandle(options) {
    await this._ready(options, 'exists');
    return (await this._handles({ wait: true }))[0];
  }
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
  /** @param {Options} [options] */
  async ariaSnapshot(options) {
    await this._ready(followed(options, 'timeout mode'), 'exists');
    return this._page._ask('snapshot', { target: await this._target() });
  }

  /** @param {Options} [options] */
  async waitFor(options) {
    const wanted = followed(options, 'state timeout strict').state ?? 'visible';
    if (!/^(visible|hidden|attached|detached)$/.test(wanted)) throw new Error('state must be visible, hidden, attached or detached');
    const property = /tached/.test(wanted) ? 'exists' : 'visible';
    await this._until(async () => !(await this._inspect(property))[0] === /hidden|detached/.test(wanted), options, () => wanted, 'timeout');
  }

  /** @param {Callback | string} fn @param {unknown} [arg] @param {Options} [options] */
  async evaluate(fn, arg, options) {
    await this._ready(options, 'exists');
    return evaluateIn(this._page, fn, arg, { on: this, pass: 'one' });
  }
  /** @param {Callback | string} fn @param {unknown} [arg] @param {Options} [options] */
  async evaluateHandle(fn, arg, options) {
    await this._ready(options, 'exists');
    return evaluateIn(this._page, fn, arg, { on: this, pass: 'one', keep: true });
  }
  /** @param {Callback | string} fn @param {unknown} [arg] */
  evaluateAll(fn, arg) { return evaluateIn(this._page, fn, arg, { on: this, pass: 'all' }); }
  /** @param {string} type @param {object} [init] @param {Options} [options] */
  dispatchEvent(type, init, options) { return this.evaluate(DISPATCH, [type, init], options); }

  /** @param {Options} [options] */
  async click(options) { await this._act('click', {}, followed(options, `${POINTER} modifiers button delay steps clickCount`)); }
  /** @param {Options} [options] */
  async dblclick(options) { await this._act('click', { clickCount: 2 }, followed(options, `${POINTER} modifiers button delay steps`)); }
  /** @param {Options} [options] */
  async tap(options) { await this._act('tap', {}, followed(options, `${POINTER} modifiers`)); }
  /** @param {Options} [options] */
  async hover(options) { await this._act('hover', {}, followed(options, `${POINTER} modifiers`), ['visible']); }
  /** @param {Locator} target @param {Options} [options] */
  async dragTo(target, options) {
    await this._act('drag', { to: await target._target() }, followed(options, `${ACTION} force trial sourcePosition targetPosition steps`), ['visible']);
  }
  /** @param {boolean} checked @param {Options} [options] */
  async setChecked(checked, options) { await this._act('check', { on: !!checked }, followed(options, POINTER), ['exists']); }
  /** @param {Options} [options] */
  check(options) { return this.setChecked(true, options); }
  /** @param {Options} [options] */
  uncheck(options) { return this.setChecked(false, options); }
  /** @param {string} value @param {Options} [options] */
  async fill(value, options) { await this._act('fill', { text: textOf(value, 'the value') }, followed(options, `${ACTION} force`)); }
  /** @param {Options} [options] */
  clear(options) { return this.fill('', options); }
  /** @param {string} text @param {Options} [options] */
  async pressSequentially(text, options) { await this._act('fill', { text: textOf(text, 'the text'), on: true }, followed(options, `${ACTION} delay`)); }
  /** @param {string} text @param {Options} [options] */
  type(text, options) { return this.pressSequentially(text, options); }
  /** @param {string} key @param {Options} [options] */
  async press(key, options) { await this._act('press', { text: textOf(key, 'the key') }, followed(options, `${ACTION} delay`), ['exists']); }
  /** @param {Options} [options] */
  async focus(options) { await this._act('focus', {}, followed(options, ACTION), ['exists']); }
  /** @param {Options} [options] */
  async blur(options) { await this._act('blur', {}, followed(options, ACTION), ['exists']); }
  /** @param {Options} [options] */
  async selectText(options) { await this._act('selectText', {}, followed(options, `${ACTION} force`), ['visible']); }
  /** @param {Options} [options] */
  async scrollIntoViewIfNeeded(options) { await this._act('scrollIntoView', {}, followed(options, ACTION), ['exists']); }
  /** @param {any} wanted @param {Options} [options] */
  async selectOption(wanted, options) {
    /** @type {Options[]} */
    const choices = [];
    for (const item of listOf(wanted ?? [])) {
      if (item instanceof Locator) choices.push({ index: await item.evaluate('(option) => option.index') });
      else choices.push(typeof item === 'object' ? followed(item, 'value label index') : { any: textOf(item, 'an option') });
    }
    await this._act('select', { choices }, followed(options, `${ACTION} force`));
    // The choice may have led to another page.
    return (await this._inspect('selected').catch(() => []))[0] ?? choices.flatMap((choice) => choice.any ?? choice.value ?? []);
  }
  /** @param {Options} [options] */
  async highlight(options) {
    const { style = '' } = followed(options, 'style');
    const declare = (/** @type {[string, unknown]} */ [name, value]) => `${name.replace(/[A-Z]/g, '-$&').toLowerCase()}: ${value}`;
    await this._page._ask('highlight', { target: await this._target(), text: typeof style === 'string' ? style : Object.entries(style).map(declare).join('; ') });
    return { dispose: () => this.hideHighlight() };
  }
  async hideHighlight() { await this._page._ask('hideHighlight', { target: await this._target() }); }
  /** @param {any} given paths, or files as {name, mimeType, buffer} @param {Options} [options] */
  async setInputFiles(given, options) {
    const files = listOf(given);
    if (files.every((file) => typeof file === 'string')) return this._act('files', { values: files }, followed(options, ACTION), ['exists']);
    await this._page._ask('mayUpload');
    await this.evaluate(GIVE_FILES, files.map((f) => ({ name: f.name, type: f.mimeType, data: bytesOf(f.buffer).toString('base64') })), options);
  }
  /** @param {Options} [options] */
  async screenshot(options) {
    await this._ready(options, 'visible');
    return this._page._screenshot(await this._target(), options);
  }
}
