// IndexedDB, to and from the JSON of a storage state.

import { api } from './registry.js';

/** @typedef {{keyPath?: string, keyPathArray?: string[]}} SavedPath */
/** @typedef {SavedPath & {name: string, multiEntry: boolean, unique: boolean}} SavedIndex */
/** @typedef {SavedPath & {name: string, autoIncrement: boolean, records: Record<string, any>[] | null, indexes: SavedIndex[] | null}} SavedStore */
/** @typedef {{name: string, version: number, stores: SavedStore[] | null}} SavedDatabase */

const typedArrays = () => ({
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
});
const NAMED_VALUES = new Map([['undefined', undefined], ['null', null], ['NaN', NaN], ['Infinity', Infinity], ['-Infinity', -Infinity], ['-0', -0]]);

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;

/** Whether JSON keeps all of a value. @param {any} value @param {Set<object>} met @returns {boolean} */
function isPlainData(value, met) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;
  if (typeof value !== 'object' || met.has(value) || !(Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype)) return false;
  met.add(value);
  return (Array.isArray(value) ? [...value] : Object.values(value)).every((item) => isPlainData(item, met));
}

/** @param {any} value @param {Map<object, number>} ids @param {Set<string>} lost the kinds that have no encoding @returns {unknown} */
function encodeStored(value, ids, lost) {
  for (const [v, named] of NAMED_VALUES) if (Object.is(value, named)) return { v };
  if (typeof value === 'bigint') return { bi: `${value}` };
  if (typeof value !== 'object') return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  const k = Object.entries(typedArrays()).find(([, type]) => value instanceof type)?.[0];
  if (k) return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k } };
  if (ids.has(value)) return { ref: ids.get(value) };
  const id = ids.size + 1, inner = (/** @type {unknown} */ item) => encodeStored(item, ids, lost);
  ids.set(value, id);
  if (Array.isArray(value)) return { a: Array.from(value, inner), id };
  if (value instanceof Set) return { s: Array.from(value, inner), id };
  if (value instanceof Map) return { m: Array.from(value, ([key, item]) => ({ k: inner(key), v: inner(item) })), id };
  if (Object.getPrototypeOf(value) !== Object.prototype) lost.add(value.constructor.name);
  return { o: Object.entries(value).map(([key, item]) => ({ k: key, v: inner(item) })), id };
}

/** @param {any} saved @param {Map<number, unknown>} objects @returns {any} */
function decodeStored(saved, objects) {
  if (saved === null || typeof saved !== 'object') return saved;
  if ('ref' in saved) return objects.get(saved.ref);
  if ('v' in saved) return NAMED_VALUES.get(saved.v);
  if ('bi' in saved) return BigInt(saved.bi);
  if ('d' in saved) return new Date(saved.d ?? NaN);
  if ('r' in saved) return new RegExp(saved.r.p, saved.r.f);
  if ('e' in saved) return Object.assign(new Error(saved.e.m), { name: saved.e.n, stack: saved.e.s });
  if ('ab' in saved) return fromBase64(saved.ab.b);
  if ('ta' in saved) return new (Reflect.get(typedArrays(), saved.ta.k))(fromBase64(saved.ta.b));
  /** @type {any} */
  const whole = saved.a ? [] : saved.s ? new Set() : saved.m ? new Map() : {};
  objects.set(saved.id, whole);
  for (const item of saved.a ?? []) whole.push(decodeStored(item, objects));
  for (const item of saved.s ?? []) whole.add(decodeStored(item, objects));
  for (const { k, v } of saved.m ?? []) whole.set(decodeStored(k, objects), decodeStored(v, objects));
  for (const { k, v } of saved.o ?? []) Object.defineProperty(whole, k, { value: decodeStored(v, objects), enumerable: true, writable: true, configurable: true });
  return whole;
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @param {IDBObjectStore | IDBIndex} holder @returns {SavedPath} */
const savedPath = ({ keyPath }) => (Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined });

/** @param {number} most characters @returns {Promise<{json: string, lost: string[]}>} with no JSON if it would be longer */
api.readIndexedDB = async (most) => {
  /** @type {Set<string>} */
  const lost = new Set();
  /** @param {string} field @param {unknown} value */
  const saved = (field, value) => (isPlainData(value, new Set()) ? { [field]: value } : { [`${field}Encoded`]: encodeStored(value, new Map(), lost) });
  const databases = [];
  let size = 0;
  for (const { name = '' } of await indexedDB.databases()) {
    const db = await resultOf(indexedDB.open(name));
    const stores = [];
    for (const storeName of Array.from(db.objectStoreNames)) {
      const store = db.transaction(storeName).objectStore(storeName), request = store.openCursor();
      const indexes = Array.from(store.indexNames, (index) => store.index(index)).map((i) => ({ name: i.name, ...savedPath(i), multiEntry: i.multiEntry, unique: i.unique }));
      const records = [];
      for (let cursor; size <= most && (cursor = await resultOf(request)); cursor.continue()) {
        records.push({ ...(store.keyPath === null && saved('key', cursor.key)), ...saved('value', cursor.value) });
        size += JSON.stringify(records.at(-1)).length;
      }
      stores.push({ name: storeName, autoIncrement: store.autoIncrement, ...savedPath(store), records, indexes });
    }
    databases.push({ name, version: db.version, stores });
    db.close();
  }
  return { json: size > most ? '' : JSON.stringify(databases), lost: [...lost] };
};

/** Makes databases that are not there yet. @param {string} json */
api.writeIndexedDB = async (json) => {
  /** @param {Record<string, any>} record @param {string} field */
  const restored = (record, field) => (field in record ? record[field] : decodeStored(record[`${field}Encoded`], new Map()));
  for (const { name, version, stores } of /** @type {SavedDatabase[]} */ (JSON.parse(json))) {
    const request = indexedDB.open(name, version || 1);
    request.onupgradeneeded = () => {
      for (const saved of stores ?? []) {
        const store = request.result.createObjectStore(saved.name, { autoIncrement: saved.autoIncrement, keyPath: saved.keyPathArray ?? saved.keyPath });
        for (const index of saved.indexes ?? []) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
        for (const record of saved.records ?? []) store.put(restored(record, 'value'), restored(record, 'key'));
      }
    };
    (await resultOf(request)).close();
  }
};
