// Values that JSON cannot hold, in the encoding of Playwright's storageState. Blobs, keys and views are our additions.

/** Its message names the kind of value. */
export class Unsavable extends Error {}

const VIEWS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
  dv: DataView,
};

const CONSTANTS = { undefined, null: null, NaN: Number.NaN, Infinity: 1 / 0, "-Infinity": -1 / 0, "-0": -0 };

interface Tagged {
  ref?: number;
  v?: keyof typeof CONSTANTS;
  bi?: string;
  d?: string | null;
  r?: { p: string; f: string };
  e?: { n: string; m: string; s?: string };
  ab?: { b: string };
  ta?: { b: string; k: keyof typeof VIEWS };
  blob?: { b: string; type: string; name?: string; lastModified?: number };
  key?: { jwk: JsonWebKey; algorithm: KeyAlgorithm; usages: KeyUsage[] };
  /** Earlier versions of Playwright write lists and objects so. */
  id?: number;
  a?: unknown[];
  o?: { k: string; v: unknown }[];
}

const isRecord = (value: object): boolean => Object.getPrototypeOf(value) === Object.prototype;

const isScalar = (value: unknown): boolean =>
  typeof value === "string" || typeof value === "boolean" || (Number.isFinite(value) && !Object.is(value, -0));

/** Whether JSON gives the value back as it is. */
export function isPlain(value: unknown, seen = new Set<object>()): boolean {
  if (typeof value !== "object" || value === null) return value === null || isScalar(value);
  if (seen.has(value)) return false;
  seen.add(value);
  const members = Array.isArray(value) ? [...value] : isRecord(value) && Object.values(value);
  return members !== false && members.every((member) => isPlain(member, seen));
}

const base64 = (buffer: ArrayBufferLike, offset?: number, length?: number): string =>
  new Uint8Array(buffer, offset, length).toBase64();

const bytesOf = (text: string): ArrayBuffer => Uint8Array.fromBase64(text).buffer;

/** Files and keys can be read only later, which would end a transaction. Each of `later` fills one of them in. */
export interface Unread {
  chars: number;
  later: (() => Promise<unknown>)[];
}

function encodeLeaf(value: unknown, unread: Unread): Tagged {
  for (const [v, constant] of Object.entries(CONSTANTS)) if (Object.is(value, constant)) return { v } as Tagged;
  if (typeof value === "bigint") return { bi: String(value) };
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: base64(value) } };
  for (const [k, View] of Object.entries(VIEWS))
    if (value instanceof View)
      return { ta: { b: base64(value.buffer, value.byteOffset, value.byteLength), k } } as Tagged;
  if (value instanceof Blob) {
    const { type, name, lastModified } = value as File;
    const blob = { b: "", type, name, lastModified };
    unread.chars += (value.size * 4) / 3;
    unread.later.push(async () => Object.assign(blob, { b: base64(await value.arrayBuffer()) }));
    return { blob };
  }
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind !== "CryptoKey") throw new Unsavable(`a ${kind}`);
  const { extractable, algorithm, usages } = value as CryptoKey;
  if (!extractable) throw new Unsavable("a key that the site has tied to this browser");
  const key = { jwk: {}, algorithm, usages };
  unread.later.push(async () => Object.assign(key.jwk, await crypto.subtle.exportKey("jwk", value as CryptoKey)));
  return { key };
}

function membersOf(value: unknown): [tag: string, members: unknown[]] | undefined {
  if (Array.isArray(value)) return ["a", [...value]];
  if (value instanceof Set) return ["s", [...value]];
  if (value instanceof Map) return ["m", [...value].flat()];
  return typeof value === "object" && value && isRecord(value) ? ["o", Object.entries(value).flat()] : undefined;
}

/** Containers are numbered from 1 as they are met, and one that is met again is given by its number. */
export function encode(value: unknown, unread: Unread, met = new Map<unknown, number>()): unknown {
  if (isScalar(value)) return value;
  if (met.has(value)) return { ref: met.get(value) };
  const [tag, members] = membersOf(value) ?? [];
  if (!members) return encodeLeaf(value, unread);
  met.set(value, met.size + 1);
  return [tag, ...members.map((member) => encode(member, unread, met))];
}

const unknownEncoding = (): Error => new TypeError("a value is in an unknown encoding");

/** A file may name anything, such as `constructor`. */
function entryOf<Table extends object>(table: Table, name: keyof Table): unknown {
  if (!Object.hasOwn(table, name)) throw unknownEncoding();
  return table[name];
}

function decodeLeaf({ v, bi, d, r, e, ab, ta, blob, key }: Tagged): unknown {
  if (v) return entryOf(CONSTANTS, v);
  if (bi) return BigInt(bi);
  if (d !== undefined) return new Date(d ?? Number.NaN);
  if (r) return new RegExp(r.p, r.f);
  if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
  if (ab) return bytesOf(ab.b);
  if (ta) return new (entryOf(VIEWS, ta.k) as new (bytes: ArrayBuffer) => unknown)(bytesOf(ta.b));
  if (blob)
    return blob.name === undefined ? new Blob([bytesOf(blob.b)], blob) : new File([bytesOf(blob.b)], blob.name, blob);
  if (key) return crypto.subtle.importKey("jwk", key.jwk, key.algorithm, true, key.usages);
  throw unknownEncoding();
}

async function decodeContainer([tag, ...members]: unknown[], met: Map<number, unknown>, id?: number): Promise<unknown> {
  const container = tag === "a" ? [] : tag === "s" ? new Set() : tag === "m" ? new Map() : tag === "o" && {};
  if (!container) throw unknownEncoding();
  met.set(id ?? met.size + 1, container);
  for (let at = 0; at < members.length; ) {
    const next = () => decode(members[at++], met);
    if (Array.isArray(container)) container.push(await next());
    else if (container instanceof Set) container.add(await next());
    else if (container instanceof Map) container.set(await next(), await next());
    // Assigning would not do for a member named __proto__.
    else Object.defineProperty(container, String(await next()), { value: await next(), enumerable: true });
  }
  return container;
}

export async function decode(encoded: unknown, met = new Map<number, unknown>()): Promise<unknown> {
  if (typeof encoded !== "object" || encoded === null) return encoded;
  if (Array.isArray(encoded)) return decodeContainer(encoded, met);
  const { ref, id, a, o } = encoded as Tagged;
  if (a) return decodeContainer(["a", ...a], met, id);
  if (o) return decodeContainer(["o", ...o.flatMap(({ k, v }) => [k, v])], met, id);
  if (ref && !met.has(ref)) throw new TypeError("a value refers to one that is not there");
  return ref ? met.get(ref) : decodeLeaf(encoded);
}
