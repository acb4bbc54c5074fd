/** @typedef {{look: string, rank: number, path: number[]}} Place */

// How an element is noted in one run and found in another. A change here has every job noted anew.
const places = (() => {
  const page = /** @type {Window} */ (window.top).document;

  /** @param {Element} el */
  const inner = (el) => el.shadowRoot ?? /** @type {HTMLIFrameElement} */ (el).contentDocument;

  /** @param {Element} el */
  const children = (el) => [...(inner(el)?.children ?? []), ...el.children];

  /**
   * @param {Element} el
   * @returns {Element | null | undefined}
   */
  const parentOf = (el) => el.parentElement ?? /** @type {ShadowRoot} */ (el.parentNode).host ?? el.ownerDocument.defaultView?.frameElement;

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
    const parent = /** @type {Element} */ (parentOf(el));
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
  const note = (el) => ({ look: look(el), rank: lookalikes(look(el)).indexOf(el), path: pathTo(el) });

  return { page, parentOf, children, all, rendered, note, find };
})();
