/** Keeps a map or a set to its newest entries. */
export function keepNewest<Key>(entries: Map<Key, unknown> | Set<Key>, most: number): void {
  for (const key of entries.keys()) {
    if (entries.size <= most) return;
    entries.delete(key);
  }
}

/** Sets an entry and makes it the newest, even if its key was there before. */
export function setNewest<Key, Value>(entries: Map<Key, Value>, key: Key, value: Value, most: number): Value {
  entries.delete(key);
  keepNewest(entries.set(key, value), most);
  return value;
}
