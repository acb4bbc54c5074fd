// Runs in the page's own world, where frameworks keep their data on elements. It returns
// functions and texts by what they are to the element: "handler onClick" or "component Cart".
(/** @this {any} */ function () {
  /** @type {Record<string, unknown>} */
  const found = Object.create(null);
  /** @param {any} el @param {string} part */
  const kept = (el, part) => el[Reflect.ownKeys(el).find((key) => String(key).includes(part)) ?? ''];
  for (let el = this, depth = 0; el && depth < 30; el = el.parentElement, depth++) {
    // React and Vue listen with functions of their own, which call these.
    for (const [name, value] of Object.entries(kept(el, '__reactProps$') ?? kept(el, '_vei') ?? {})) {
      const handler = [value?.value ?? value].flat()[0];
      if (/^on[A-Z:]/.test(name) && typeof handler === 'function') found[`handler ${depth} ${name}`] = handler;
    }
  }
  let owner = kept(this, '__reactFiber$')?._debugOwner;
  for (let depth = 0; owner && depth < 30; owner = owner._debugOwner ?? owner.owner, depth++) {
    const render = owner.type?.render ?? owner.type?.type ?? owner.type;
    const name = owner.type?.displayName || render?.name || owner.name;
    if (name) found[`component ${depth} ${name}`] = typeof render === 'function' ? render : '';
  }
  let instance = this.__vueParentComponent;
  for (let depth = 0; instance && depth < 30; instance = instance.parent, depth++) {
    const { name, __name, __file = '' } = instance.type;
    if (name || __name || __file) found[`component ${depth} ${name || __name || __file.split('/').pop().replace('.vue', '')}`] = __file;
  }
  return found;
})
