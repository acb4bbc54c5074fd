// A page's keyboard and mouse.

class Keyboard {
  #page;
  /** The modifiers that are down. @type {Set<string>} */
  _held = new Set();
  /** @param {Page} page */
  constructor(page) { this.#page = page; }
  /** @param {string} key */
  _chord(key) { return [...this._held, key].join('+'); }
  /** @param {string} key @param {Options} [options] */
  async press(key, options) {
    if (!this._held.size && !options?.delay) return void await this.#page._act('press', { text: key });
    const keys = key.split(/\+(?=.)/);
    for (const each of keys) await this.down(each);
    if (options?.delay) await sleep(options.delay);
    for (const each of keys.reverse()) await this.up(each);
  }
  /** @param {string} key */
  async down(key) {
    await this.#page._act('key', { text: key, on: true, modifiers: [...this._held].filter((held) => held !== key) });
    if (/^(Alt|Control|ControlOrMeta|Meta|Shift)$/.test(key)) this._held.add(key);
  }
  /** @param {string} key */
  async up(key) {
    this._held.delete(key);
    await this.#page._act('key', { text: key, modifiers: [...this._held] });
  }
  /** @param {string} text @param {Options} [options] */
  async type(text, options) { await this.#page._act('type', { text: textOf(text, 'the text'), delay: options?.delay }); }
  /** @param {string} text */
  async insertText(text) { await this.#page._act('type', { text: textOf(text, 'the text'), on: true }); }
}

class Mouse {
  #page;
  /** @param {Page} page */
  constructor(page) { this.#page = page; }
  /** @param {string} op @param {number} x @param {number} y @param {object} [more] */
  async #at(op, x, y, more) {
    if (!Number.isFinite(x) || !Number.isFinite(y)) throw new TypeError(`x and y must be numbers, not ${x} and ${y}`);
    await this.#page._act(op, { x, y, ...more });
  }
  /** @param {number} x @param {number} y @param {Options} [options] */
  move(x, y, options) { return this.#at('mouseMove', x, y, { count: options?.steps }); }
  /** @param {number} x @param {number} y @param {Options} [options] */
  click(x, y, options) { return this.#at('mouseClick', x, y, { button: options?.button, count: options?.clickCount, delay: options?.delay }); }
  /** @param {number} x @param {number} y @param {Options} [options] */
  dblclick(x, y, options) { return this.click(x, y, { ...options, clickCount: 2 }); }
  /** @param {number} x @param {number} y */
  wheel(x, y) { return this.#at('wheel', x, y); }
  /** @param {Options} [options] */
  down(options) { return this.#at('mouseDown', 0, 0, { button: options?.button }); }
  /** @param {Options} [options] */
  up(options) { return this.#at('mouseUp', 0, 0, { button: options?.button }); }
}
