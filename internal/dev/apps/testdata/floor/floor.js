// What the floor needs of a page. Evaluated anew for each call, so it leaves nothing behind.
const floor = (() => {
  /** @typedef {{look: string, rank: number, path: number[]}} Place */
  /** @typedef {{css?: string, text?: string, absent?: boolean}} Sign */

  const page = /** @type {Window} */ (window.top).document;

  /** @param {Element} el */
  const inner = (el) => el.shadowRoot ?? /** @type {HTMLIFrameElement} */ (el).contentDocument;

  /** @param {Element} el */
  const children = (el) => [...(inner(el)?.children ?? []), ...el.children];

  /**
   * The matches in a tree, and in its open shadow roots and same-origin frames.
   * @param {string} css
   * @param {ParentNode} root
   * @returns {Element[]}
   */
  function all(css, root = page) {
    const found = [...root.querySelectorAll(css)];
    for (const el of root.querySelectorAll("*")) {
      const tree = inner(el);
      if (tree) found.push(...all(css, tree));
    }
    return found;
  }

  /** @param {Element} el */
  const rendered = (el) => el.checkVisibility({ visibilityProperty: true });

  /**
   * What an element has in common with itself in another run. Numbers are often counters.
   * @param {Element} el
   */
  function look(el) {
    const marks = ["role", "type", "name", "aria-label", "title", "placeholder"].map((name) => el.getAttribute(name));
    return [el.localName, el.classList[0], ...marks, el.textContent?.trim().slice(0, 60)].join("|").replace(/\d+/g, "");
  }

  /** @param {string} wanted */
  const lookalikes = (wanted) => all(CSS.escape(wanted.split("|")[0])).filter((el) => look(el) === wanted && rendered(el));

  /**
   * @param {Element} el
   * @returns {number[]}
   */
  function pathTo(el) {
    if (el === page.documentElement) return [];
    const parent = el.parentElement ?? /** @type {ShadowRoot} */ (el.parentNode).host ?? el.ownerDocument.defaultView?.frameElement;
    return [...pathTo(parent), children(parent).indexOf(el)];
  }

  /** @param {Place} place */
  function find(place) {
    /** @type {Element | undefined} */
    let there = page.documentElement;
    for (const index of place.path) there = there && children(there)[index];
    if (there && look(there) === place.look) return there;
    const el = lookalikes(place.look)[place.rank] ?? there;
    if (!el) throw new Error(`the page has no ${place.look}`);
    return el;
  }

  /** @param {Element} el */
  function middle(el) {
    const box = [...el.getClientRects()].find((r) => r.width && r.height);
    const view = /** @type {Window} */ (el.ownerDocument.defaultView);
    if (!box || box.right < 0 || box.bottom < 0) return null;
    const x = (Math.max(box.left, 0) + Math.min(box.right, view.innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, view.innerHeight)) / 2;
    const frame = view.frameElement?.getBoundingClientRect();
    return { x: x + (frame?.left ?? 0), y: y + (frame?.top ?? 0) };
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

  /** @param {Sign} sign */
  function holds({ css = "body, :host > *", text, absent = false }) {
    return all(css).some((el) => rendered(el) && (!text || says(el, text))) !== absent;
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
      if (page.readyState === "loading" || performance.now() - tried < 30) continue;
      tried = performance.now();
      const result = condition();
      if (result) {
        observer.disconnect();
        return result;
      }
    }
  }

  return {
    /** @param {Element} el */
    note: (el) => ({ look: look(el), rank: lookalikes(look(el)).indexOf(el), path: pathTo(el) }),

    /** @param {Sign[]} signs */
    shown: (signs) => signs.every(holds),

    /** @param {Sign[]} signs */
    awaitSigns: (signs) => until(() => signs.every(holds)),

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
        for (const part of [el.closest("select") ?? el, el]) {
          /** @type {Element & {scrollIntoViewIfNeeded(): void}} */ (part).scrollIntoViewIfNeeded();
        }
        const point = rendered(el) && middle(el);
        if (point) return { ...point, hidden: el !== target };
      }
      throw new Error(`${place.look} is not rendered`);
    },

    /** @param {Place} place */
    describe(place) {
      const el = /** @type {HTMLInputElement} */ (find(place));
      const control = /** @type {HTMLInputElement} */ (/** @type {{control?: Element}} */ (el).control ?? el);
      return {
        picker: el.matches("select, [type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color]"),
        editable: el.matches(":read-write"),
        area: el.matches("textarea"),
        prose: el.isContentEditable && el.spellcheck,
        checked: control.checked ?? el.ariaChecked === "true",
        value: el.ariaValueNow ?? String(el.value ?? el.textContent ?? "").trim(),
      };
    },

    /** @param {Place} place */
    focus: (place) => /** @type {HTMLElement} */ (find(place)).focus(),

    /**
     * Sets a control whose picker is the browser's own, and out of the protocol's reach.
     * @param {Place} place
     * @param {string} value
     */
    pick(place, value) {
      const el = /** @type {HTMLSelectElement} */ (find(place));
      el.value = [...(el.options ?? [])].find((option) => option.label === value)?.value ?? value;
      for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, { bubbles: true }));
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
