// Go names nodes by small numbers. Each reply carries the nodes numbered since
// the last one that Go received, and the protocol adds their backend ids.

import { flatParent } from './dom.js';

let registry = newRegistry(0);

/** @param {number} owner */
function newRegistry(owner) {
  return {
    owner,
    ids: /** @type {WeakMap<Node, number>} */ (new WeakMap()),
    nodes: /** @type {Map<number, WeakRef<Node>>} */ (new Map()),
    count: 0,
    unconfirmed: /** @type {Node[]} */ ([]),
  };
}

/** @param {Node} node */
export function idOf(node) {
  let id = registry.ids.get(node);
  if (!id) {
    id = ++registry.count;
    registry.nodes.set(id, new WeakRef(node));
    registry.ids.set(node, id);
    registry.unconfirmed.push(node);
  }
  return id;
}

/** @param {number} id */
export const nodeOf = (id) => registry.nodes.get(id)?.deref();

export class Detached extends Error {}

/** @param {number} id */
export function elementOf(id) {
  const node = nodeOf(id);
  const el = node instanceof Text ? flatParent(node) : node;
  if (!(el instanceof Element) || !el.isConnected || el.ownerDocument !== document) throw new Detached();
  return el;
}

/** Each node with its ancestors, as pairs of child and parent. @param {Iterable<Node>} nodes */
export function parentLinks(nodes) {
  /** @type {Set<Node>} */
  const linked = new Set();
  /** @type {[number, number][]} */
  const links = [];
  for (let node of nodes) {
    for (let up; !linked.has(node) && (up = flatParent(node)); node = up) {
      linked.add(node);
      links.push([idOf(node), idOf(up)]);
    }
  }
  return links;
}

/** What Go may call, by name. @type {Record<string, (...args: any[]) => unknown>} */
export const api = {};

/** @param {number[]} ids */
api.connected = (ids) => ids.map((id) => !!nodeOf(id)?.isConnected);

api.sweep = () => {
  const dead = [...registry.nodes.keys()].filter((id) => !nodeOf(id));
  for (const id of dead) registry.nodes.delete(id);
  return dead;
};

/**
 * @param {number} owner changes when Go starts afresh with this world
 * @param {number} known how many nodes Go has received
 * @param {string} method
 * @param {unknown[]} args
 */
function serve(owner, known, method, ...args) {
  if (registry.owner !== owner) registry = newRegistry(owner);
  const first = () => registry.count - registry.unconfirmed.length;
  registry.unconfirmed.splice(0, Math.max(known - first(), 0));
  /** @param {object} reply */
  const send = (reply) => {
    const json = JSON.stringify({ first: first(), ...reply });
    return registry.unconfirmed.length ? [json].concat(/** @type {any[]} */ (registry.unconfirmed)) : json;
  };
  /** @param {unknown} error */
  const fail = (error) => send(error instanceof Detached ? { detached: true } : { error: error instanceof Error ? error.message : `${error}` });
  try {
    const value = api[method](...args);
    return value instanceof Promise ? value.then((v) => send({ value: v }), fail) : send({ value });
  } catch (error) {
    return fail(error);
  }
}

Object.assign(globalThis, { axwright: serve });
