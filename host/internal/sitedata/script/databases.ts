// An origin's IndexedDB, to and from the form that it has in Playwright's storageState.
import { decode, encode, isPlain, type Unread, Unsavable } from "./values";

/** The most JSON that an origin's databases may make. */
const MOST_CHARS = 32 << 20;
/** Records are fetched this many at a time, so that a huge store is given up before it fills the memory. */
const BATCH = 200;
/** An upgrade that waits for another tab holds up every reader. */
const OPEN_MS = 3000;

interface Keyed {
  name: string;
  keyPath?: string;
  keyPathArray?: string[];
}

type Row = Partial<Record<"key" | "keyEncoded" | "value" | "valueEncoded", unknown>>;

interface Store extends Keyed {
  autoIncrement: boolean;
  indexes: (Keyed & { multiEntry: boolean; unique: boolean })[];
  records: Row[];
}

export interface Database {
  name: string;
  version: number;
  stores: Store[];
}

const resultOf = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const keyed = ({ name, keyPath }: IDBObjectStore | IDBIndex): Keyed =>
  keyPath === null ? { name } : typeof keyPath === "string" ? { name, keyPath } : { name, keyPathArray: keyPath };

const partOf = (row: Row, part: "key" | "value"): unknown => (part in row ? row[part] : decode(row[`${part}Encoded`]));

/** All of it goes in with the upgrade that makes the database, so a failure leaves none behind. */
export async function restoreDatabase({ name, version, stores }: Database): Promise<void> {
  if ((await indexedDB.databases()).some((there) => there.name === name)) return;
  const rows = new Map<Store, [value: unknown, key: unknown][]>();
  for (const store of stores) {
    const decoded = (store.records ?? []).map((row) => Promise.all([partOf(row, "value"), partOf(row, "key")]));
    rows.set(store, await Promise.all(decoded));
  }
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    for (const [saved, pairs] of rows) {
      const keyPath = saved.keyPathArray ?? saved.keyPath;
      const store = request.result.createObjectStore(saved.name, { keyPath, autoIncrement: saved.autoIncrement });
      for (const index of saved.indexes ?? [])
        store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
      for (const [value, key] of pairs) store.add(value, key as IDBValidKey | undefined);
    }
  };
  (await resultOf(request)).close();
}

class TooLarge extends Error {}

type Report = (problem: string) => void;

/** Reads one database in one transaction, so that its stores agree with each other. */
class Reader implements Unread {
  chars = 0;
  readonly later: Unread["later"] = [];

  constructor(
    private readonly room: number,
    private readonly report: Report,
  ) {}

  async database(name: string): Promise<Database> {
    const request = indexedDB.open(name);
    // The site has just deleted it, and must not find an empty one in its place.
    request.onupgradeneeded = () => request.transaction?.abort();
    const opening = resultOf(request);
    const tooLate = new Promise<never>((_, fail) => setTimeout(fail, OPEN_MS, new DOMException("", "TimeoutError")));
    try {
      const database = await Promise.race([opening, tooLate]);
      const names = [...database.objectStoreNames];
      const stores: Store[] = [];
      if (names.length) {
        const transaction = database.transaction(names);
        // It closes once the transaction ends, so the site's own upgrade need not wait any longer.
        database.close();
        for (const store of names) stores.push(await this.store(transaction.objectStore(store)));
      }
      for (const fill of this.later) await fill();
      return { name, version: database.version, stores };
    } finally {
      opening.then((opened) => opened.close()).catch(() => {});
    }
  }

  private async store(store: IDBObjectStore): Promise<Store> {
    const indexes = [...store.indexNames]
      .map((index) => store.index(index))
      .map((index) => ({ ...keyed(index), multiEntry: index.multiEntry, unique: index.unique }));
    const records: Row[] = [];
    for (let range: IDBKeyRange | undefined; ; ) {
      const [keys, values] = await Promise.all([
        resultOf(store.getAllKeys(range, BATCH)),
        resultOf(store.getAll(range, BATCH)),
      ]);
      for (const [at, value] of values.entries())
        records.push(...this.row(store.keyPath === null ? { key: keys[at], value } : { value }));
      if (keys.length < BATCH) return { ...keyed(store), autoIncrement: store.autoIncrement, indexes, records };
      range = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  }

  private row(parts: { key?: unknown; value: unknown }): Row[] {
    const row: Record<string, unknown> = {};
    try {
      for (const [part, value] of Object.entries(parts)) {
        if (isPlain(value)) row[part] = value;
        else row[`${part}Encoded`] = encode(value, this);
      }
    } catch (error) {
      if (!(error instanceof Unsavable)) throw error;
      this.report(`a record in IndexedDB holds ${error.message}, which cannot be kept`);
      return [];
    }
    this.chars += JSON.stringify(row).length;
    if (this.chars > this.room) throw new TooLarge();
    return [row];
  }
}

/** These are not read again while the site is in use, since each try would hold up a reply. */
const tooLarge = new Set<string>();

async function readAll(report: Report): Promise<Database[]> {
  const databases: Database[] = [];
  let room = MOST_CHARS;
  for (const { name = "" } of await indexedDB.databases()) {
    if (tooLarge.has(name)) continue;
    const reader = new Reader(room, report);
    try {
      databases.push(await reader.database(name));
      room -= reader.chars;
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
      tooLarge.add(name);
      report(`its IndexedDB passes ${MOST_CHARS >> 20} MB, so a database is not kept`);
    }
  }
  return databases;
}

/** A database that is too large is left out whole. The second try is for one that the site deleted meanwhile. */
export const readDatabases = (report: Report): Promise<Database[]> => readAll(report).catch(() => readAll(report));
