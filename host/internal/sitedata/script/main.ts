// Writes and reads an origin's storage for a saved sign-in. The service runs this in an empty page of that origin.
import { type Database, readDatabases, restoreDatabase } from "./databases";

interface Saved {
  localStorage?: { name: string; value: string }[];
  indexedDB?: Database[];
}

const nameOf = (error: unknown): string => (error instanceof Error ? error.name : "an error");

/** What is there already is newer, and stays. */
async function restore(saved: Saved): Promise<object> {
  const problems: string[] = [];
  for (const { name, value } of saved.localStorage ?? []) {
    try {
      if (localStorage.getItem(name) === null) localStorage.setItem(name, value);
    } catch (error) {
      problems.push(`some of its local storage was not restored (${nameOf(error)})`);
    }
  }
  for (const database of saved.indexedDB ?? [])
    await restoreDatabase(database).catch((error) => problems.push(`a database was not restored (${nameOf(error)})`));
  return { problems };
}

const told = new Map<string, string>();

function isNews(part: string, value: unknown): boolean {
  const text = JSON.stringify(value);
  const differs = told.get(part) !== text;
  told.set(part, text);
  return differs;
}

/** Gives only the parts that may have changed since the last time. */
async function read(databasesWritten: boolean): Promise<object> {
  const problems = new Set<string>();
  const changes: Saved = {};
  if (isNews("databases", await indexedDB.databases()) || databasesWritten) {
    try {
      changes.indexedDB = await readDatabases((problem) => problems.add(problem));
    } catch (error) {
      told.delete("databases");
      problems.add(`its IndexedDB could not be read (${nameOf(error)}), so the latest changes there may not be kept`);
    }
  }
  const names = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
  const items = names.sort().map((name) => ({ name, value: localStorage.getItem(name) ?? "" }));
  if (isNews("items", items)) changes.localStorage = items;
  return { ...changes, problems: [...problems] };
}

const served =
  <T>(work: (argument: T) => Promise<object>) =>
  async (origin: string, argument: string): Promise<string> => {
    if (location.origin !== origin) throw new URIError("this is another origin");
    return JSON.stringify(await work(JSON.parse(argument)));
  };

Object.assign(globalThis, { tabwireStorage: { restore: served(restore), read: served(read) } });
