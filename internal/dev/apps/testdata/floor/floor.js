// What the floor needs of a page. Evaluated anew for each call, so it leaves nothing behind.
const floor = (() => {
  /** @typedef {{css?: string, text?: string, absent?: boolean}} Sign */

  const { page, parentOf, children, all, rendered, find } = places;

  /** @param {Element} el */
  const viewOf = (el) => /** @type {Window} */ (el.ownerDocument.defaultView);

  /**
   * The middle of what is in view of an element, in its own frame.
   * @param {Element} el
   */
  function centre(el) {
    const box = [...el.getClientRects()].find((r) => r.width && r.height);
    if (!box || box.right < 0 || box.bottom < 0) return null;
    const x = (Math.max(box.left, 0) + Math.min(box.right, viewOf(el).innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, viewOf(el).innerHeight)) / 2;
    return { x, y };
  }

  /** @param {Element} el */
  function middle(el) {
    const at = centre(el);
    const frame = viewOf(el).frameElement?.getBoundingClientRect();
    return at && { x: at.x + (frame?.left ?? 0), y: at.y + (frame?.top ?? 0) };
  }

  /**
   * The strangers that lie over an element's middle, or null if the pointer cannot meet it there.
   * @param {Element} el
   */
  function over(el) {
    const at = centre(el);
    const stack = at ? /** @type {Document} */ (el.getRootNode()).elementsFromPoint(at.x, at.y) : [];
    const depth = stack.indexOf(el);
    return depth < 0 ? null : stack.slice(0, depth).filter((other) => !el.contains(other) && !other.contains(el));
  }

  /** @param {Element} el */
  const scrollTo = (el) => /** @type {Element & {scrollIntoViewIfNeeded(): void}} */ (el).scrollIntoViewIfNeeded();

  /**
   * Whether a document has had its DOMContentLoaded.
   * @param {Document} doc
   */
  function started(doc) {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (doc.defaultView?.performance.getEntriesByType("navigation") ?? []);
    return doc.readyState === "complete" || load?.domContentLoadedEventEnd > 0;
  }

  /**
   * Whether an element is as large as a splash screen or the backdrop of a dialog.
   * @param {Element} el
   */
  function screens(el) {
    const { width, height } = el.getBoundingClientRect();
    return width * height > (viewOf(el).innerWidth * viewOf(el).innerHeight) / 2;
  }

  /**
   * Whether a person could use an element. One that is scrolled away is judged by what holds it.
   * @param {Element} el
   * @returns {boolean}
   */
  function usable(el) {
    if (!started(el.ownerDocument) || el.closest("[inert]")) return false;
    // All that is outside a modal dialog is out of the pointer's reach, and so leads here.
    if (el.matches("body:has(dialog:modal)")) return false;
    const above = over(el);
    if (above?.some(screens)) return false;
    const holder = above ? viewOf(el).frameElement : parentOf(el);
    return !holder || usable(holder);
  }

  /**
   * @param {Element} el
   * @param {string} words
   */
  function says(el, words) {
    /** @param {string | null | undefined} text */
    const has = (text) => !!text && [words, words.toUpperCase()].some((w) => text.replace(/\s+/g, " ").includes(w));
    if (has(/** @type {HTMLElement} */ (el).innerText ?? el.textContent)) return true;
    return [el, ...all("input, textarea, [aria-label], [title], [alt]", el)].some((part) => {
      const labels = ["aria-label", "title", "alt", "placeholder"].map((name) => part.getAttribute(name));
      return [String(/** @type {HTMLInputElement} */ (part).value ?? ""), ...labels].some(has) && rendered(part);
    });
  }

  /**
   * Whether words that an element says can be used, in any of the innermost parts that say them.
   * @param {Element} el
   * @param {string} words
   * @returns {boolean}
   */
  function offers(el, words) {
    const parts = children(el).filter((part) => (rendered(part) || getComputedStyle(part).display === "contents") && says(part, words));
    return parts.length ? parts.some((part) => offers(part, words)) : usable(el);
  }

  /** @param {Sign} sign */
  const matches = ({ css = "body, :host > *", text }) => all(css).filter((el) => rendered(el) && (!text || says(el, text)));

  /**
   * What is covered has neither come nor gone.
   * @param {Sign} sign
   */
  function holds(sign) {
    const found = matches(sign);
    return sign.absent ? !found.length : found.some((el) => (sign.text ? offers(el, sign.text) : usable(el)));
  }

  /**
   * A terminal and a code editor take their keys in a field that does not show.
   * @param {HTMLElement} el
   */
  function kindOf(el) {
    if (el.matches("select")) return "select";
    if (el.matches("[type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color]")) return "picker";
    if (el.isContentEditable) return el.matches("p, h1, h2, h3, h4, h5, h6, li") ? "block" : "rich";
    if (/** @type {{editContext?: object}} */ (el).editContext) return "code";
    if (!el.matches("textarea")) return "plain";
    if (el.checkVisibility({ opacityProperty: true })) {
      scrollTo(el);
      if (el.offsetWidth > 4 && over(el)?.length === 0) return "plain";
    }
    return el.ariaMultiLine === "false" ? "terminal" : "code";
  }

  /**
   * Waits for a condition, which it tries in each frame that follows a change, and now and then.
   * @template T
   * @param {() => T} condition
   */
  async function until(condition) {
    let tried = -Infinity;
    const observer = new MutationObserver(() => (tried = -Infinity));
    observer.observe(page, { subtree: true, childList: true, attributes: true, characterData: true });
    for (;;) {
      await new Promise(requestAnimationFrame);
      if (!started(page) || performance.now() - tried < 30) continue;
      tried = performance.now();
      const result = condition();
      if (result) {
        observer.disconnect();
        return result;
      }
    }
  }

  return {
    /** @param {Sign[]} signs */
    shown: (signs) => signs.every(holds),

    /**
     * Gives the milliseconds that the last look took, which are not the application's.
     * @param {Sign[]} signs
     */
    async awaitSigns(signs) {
      let start = 0;
      await until(() => {
        page.documentElement.getBoundingClientRect(); // the layout is the application's
        start = performance.now();
        return signs.every(holds);
      });
      return performance.now() - start;
    },

    /** @param {Sign[]} signs */
    explain: (signs) =>
      signs
        .filter((sign) => !holds(sign))
        .map((sign) => `${sign.text ?? sign.css} is ${!matches(sign).length ? "not there" : sign.absent ? "still there" : "covered"}. `)
        .join("") + `The page says: ${page.body.innerText.replace(/\s+/g, " ").slice(0, 600)}`,

    /** Waits until the page has not changed for a while, or will not stop. */
    rest() {
      const start = performance.now();
      let changed = start;
      const observer = new MutationObserver(() => (changed = performance.now()));
      observer.observe(page, { subtree: true, childList: true, characterData: true });
      const quiet = () => page.readyState === "complete" && performance.now() - changed > 250;
      return until(() => quiet() || performance.now() - start > 2000).finally(() => observer.disconnect());
    },

    /**
     * Brings an element into view. One that shows on hover gives the point of what holds it.
     * @param {Place} place
     */
    aim(place) {
      const target = find(place);
      for (let el = /** @type {Element | null} */ (target); el; el = el.parentElement) {
        // A list that is partly out of view would scroll under the pointer as it takes the focus.
        [el.closest("select") ?? el, el].forEach(scrollTo);
        const point = rendered(el) && middle(el);
        if (point) return { ...point, hidden: el !== target };
      }
      throw new Error(`${place.look} is not rendered`);
    },

    /** @param {Place} place */
    describe(place) {
      const el = /** @type {HTMLInputElement} */ (find(place));
      const control = /** @type {HTMLInputElement} */ (/** @type {{control?: Element}} */ (el).control ?? el);
      return { kind: kindOf(el), checked: control.checked ?? el.ariaChecked === "true" };
    },

    /**
     * @param {Place} place
     * @param {boolean} select its content
     */
    focus(place, select) {
      const el = /** @type {HTMLInputElement} */ (find(place));
      el.focus();
      if (!select) return;
      if (el.isContentEditable) el.ownerDocument.getSelection()?.selectAllChildren(el);
      else el.select?.();
    },

    /**
     * @param {Place} place
     * @param {string} text
     */
    paste(place, text) {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
      if (find(place).dispatchEvent(paste)) throw new Error(`${place.look} took no paste`);
    },

    /**
     * Puts a select next to an option, and gives the key that leads to it.
     * @param {Place} place
     * @param {string} label
     */
    stage(place, label) {
      const el = /** @type {HTMLSelectElement} */ (find(place));
      const index = [...el.options].findIndex((option) => option.label === label);
      if (index < 0) throw new Error(`${place.look} has no option ${label}`);
      el.focus();
      el.selectedIndex = index ? index - 1 : 1;
      return index ? "ArrowDown" : "ArrowUp";
    },

    /**
     * Sets a control whose picker is the browser's own, and out of the protocol's reach.
     * @param {Place} place
     * @param {string} value
     */
    pick(place, value) {
      const el = /** @type {HTMLInputElement} */ (find(place));
      el.value = value;
      for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, { bubbles: true }));
    },

    /**
     * Gives the way of a level slider's thumb to a value. The thumb may be drawn around a hidden input.
     * @param {Place} place
     * @param {string} value
     */
    slide(place, value) {
      const el = /** @type {HTMLInputElement} */ (find(place));
      scrollTo(el);
      /** @type {HTMLElement} */
      let thumb = el;
      while (thumb.offsetHeight < 4 || !over(thumb)) thumb = /** @type {HTMLElement} */ (thumb.parentElement);
      let track = thumb;
      while (track.offsetWidth < 4 * thumb.offsetHeight) track = /** @type {HTMLElement} */ (track.parentElement);
      const min = Number(el.ariaValueMin ?? el.min);
      const max = Number((el.ariaValueMax ?? el.max) || 100);
      const unit = (track.offsetWidth - (track === thumb ? thumb.offsetHeight : 0)) / (max - min);
      const at = /** @type {{x: number, y: number}} */ (middle(thumb));
      const now = Number(el.ariaValueNow ?? el.value);
      const origin = track === thumb ? (min + max) / 2 : now;
      const [from, to] = [now, Number(value)].map((n) => ({ x: at.x + (n - origin) * unit, y: at.y }));
      return { from, to };
    },

    /** Takes the focus from a list that stays open for further choices. */
    leaveList() {
      const el = /** @type {HTMLElement | null} */ (page.activeElement);
      if (el?.closest("[aria-expanded]")?.ariaExpanded === "true") el.blur();
    },

    /**
     * Waits for the option of a scripted list, and gives its point.
     * @param {string} words
     */
    option: (words) =>
      until(() => {
        const offered = all("[role=option], [role^=menuitem], li, a").filter((el) => el.textContent?.trim() === words && rendered(el));
        const el = offered.find((el) => el.matches("[role]")) ?? offered.at(-1);
        el?.scrollIntoView({ block: "nearest" });
        return el && middle(el);
      }),
  };
})();
