/**
 * Gives the page a function that the server answers.
 * @param {string} binding @param {string} name
 */
(binding, name) => {
  const scope = /** @type {Record<string, any>} */ (globalThis);
  const send = scope[binding];
  if (!send.settle) {
    /** @type {Map<number, PromiseWithResolvers<unknown>>} */
    const calls = new Map();
    let serial = 0;
    /** @param {string} name @param {unknown[]} args */
    send.begin = (name, args) => {
      const call = Promise.withResolvers(), id = ++serial;
      send(JSON.stringify({ name, id, args }));
      calls.set(id, call);
      return call.promise;
    };
    /** @param {{id: number, value?: unknown, error?: string}} result */
    send.settle = ({ id, value, error }) => {
      if (error === undefined) calls.get(id)?.resolve(value);
      else calls.get(id)?.reject(new Error(error));
      calls.delete(id);
    };
  }
  scope[name] = async (/** @type {unknown[]} */ ...args) => send.begin(name, args);
}
