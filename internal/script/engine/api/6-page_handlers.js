// addLocatorHandler: handlers that clear an overlay away before an action or a check.

/** @typedef {{locator: Locator, handler: Callback, times: number, noWaitAfter?: boolean}} Overlay */

class Overlays {
  /** @type {Overlay[]} */
  list = [];
  /** A handler's own actions set off no handler. */
  #running = false;

  get active() { return this.list.length > 0 && !this.#running; }

  /** Runs the handlers whose locators are visible, and says whether there were any. */
  async clear() {
    let handled = false;
    if (!this.active) return handled;
    this.#running = true;
    try {
      for (const overlay of this.list) {
        if (!await overlay.locator.isVisible()) continue;
        handled = true;
        if (--overlay.times <= 0) this.list = this.list.filter((other) => other !== overlay);
        await overlay.handler(overlay.locator);
        if (!overlay.noWaitAfter) await overlay.locator.waitFor({ state: 'hidden' });
      }
    } finally {
      this.#running = false;
    }
    return handled;
  }

  /** Runs an action on an element, and again if an overlay came while it waited. @template T @param {() => Promise<T>} action */
  async around(action) {
    await this.clear();
    try {
      return await action();
    } catch (error) {
      // Only an action that never found its element ready is sure to have sent no input.
      if (!(error instanceof Error && (unready.has(error) || /^(noMatch)?$/.test(causes.get(error) ?? 'none')) && await this.clear())) throw error;
      return action();
    }
  }
}
