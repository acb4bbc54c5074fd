// A page's keyboard, mouse and touch screen. What is held down is kept by the host.

class Keyboard {
  #page;
  /** @param {Page} page */
  constructor(page) { this.#page = page; }
  /** @param {string} key @param {Options} [options] */
  async press(key, options) { await this.#page._act('press', { text: textOf(key, 'the key'), ...followed(options, 'delay') }); }
  /** @param {string} key */
  async down(key) { await this.#page._act('key', { text: textOf(key, 'the key'), on: true }); }
  /** @param {string} key */
  async up(key) { await this.#page._act('key', { text: textOf(key, 'the key') }); }
  /** @param {string} text @param {Options} [options] */
  async type(text, options) { await this.#page._act('type', { text: textOf(text, 'the text'), ...followed(options, 'delay') }); }
  /** @param {string} text */
  async insertText(text) { await this.#page._act('type', { text: textOf(text, 'the text'), on: true }); }
}

/** @param {number} x @param {number} y */
function pointOf(x, y) {
  if (!Number.isFinite(x) || !Number.isFinite(y)) throw new TypeError(`x and y must be numbers, not ${x} and ${y}`);
  return { x, y };
}

class Mouse {
  #page;
  /** @param {Page} page */
  constructor(page) { this.#page = page; }
  /** @param {number} x @param {number} y @param {Options} [options] */
  async move(x, y, options) { await this.#page._act('mouseMove', { ...pointOf(x, y), ...followed(options, 'steps') }); }
  /** @param {number} x @param {number} y @param {Options} [options] */
  async click(x, y, options) { await this.#page._act('mouseClick', { ...pointOf(x, y), ...followed(options, 'button clickCount delay') }); }
  /** @param {number} x @param {number} y @param {Options} [options] */
  async dblclick(x, y, options) { await this.click(x, y, { ...followed(options, 'button delay'), clickCount: 2 }); }
  /** @param {number} x @param {number} y */
  async wheel(x, y) { await this.#page._act('wheel', pointOf(x, y)); }
  /** @param {Options} [options] */
  async down(options) { await this.#page._act('mouseDown', followed(options, 'button clickCount')); }
  /** @param {Options} [options] */
  async up(options) { await this.#page._act('mouseUp', followed(options, 'button clickCount')); }
}

class Touchscreen {
  #page;
  /** @param {Page} page */
  constructor(page) { this.#page = page; }
  /** @param {number} x @param {number} y */
  async tap(x, y) { await this.#page._act('tapAt', pointOf(x, y)); }
}
expose('touchscreen', Touchscreen);
