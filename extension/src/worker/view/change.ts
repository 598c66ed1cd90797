// The difference between a table and the one that the agent last saw.

export interface ShownTable {
  document: string;
  /** What comes before the rows: the title, the tab's line and the page's tools. */
  head: string[];
  rows: Map<string, string>;
  /** What comes after them, such as which rows a list draws. */
  foot?: string;
}

interface Change {
  head: string[];
  /** The refs of the new and changed rows. */
  refs: Set<string>;
  gone: string[];
}

/** Undefined when only the whole table would do: another page, a new order, or mostly new rows. */
export function changeSince(earlier: ShownTable | undefined, now: ShownTable): Change | undefined {
  if (earlier?.document !== now.document) return undefined;
  const [before, after] = [[...earlier.rows.keys()], [...now.rows.keys()]];
  const kept = before.filter((ref) => now.rows.has(ref));
  const inOrder = after.filter((ref) => earlier.rows.has(ref)).every((ref, index) => ref === kept[index]);
  const refs = new Set(after.filter((ref) => earlier.rows.get(ref) !== now.rows.get(ref)));
  if (!inOrder || refs.size > after.length / 2) return undefined;
  return {
    head: now.head.filter((line, index) => line !== earlier.head[index]),
    refs,
    gone: before.filter((ref) => !now.rows.has(ref)),
  };
}

/** A search's result is not the whole table, but it is the agent's latest news of the rows in it. */
export function remember(memory: { table?: ShownTable | undefined }, shown: ShownTable, searched: boolean): void {
  if (!searched) memory.table = shown;
  else if (memory.table?.document === shown.document) {
    memory.table.head = shown.head;
    for (const [ref, row] of shown.rows) if (memory.table.rows.has(ref)) memory.table.rows.set(ref, row);
  }
}

const TREE_REF = /^(?:[^"]|"(?:[^"\\]|\\.)*")*? \[ref=([\w.]+)\]/;
const BY_TEXT = "\n";

/** A snapshot as a table whose rows are its lines. One with no ref is known by its text. The focus is no change. */
export function shownTree(document: string, head: string[], lines: string[]): ShownTable {
  const turns = new Map<string, number>();
  const rows = lines.map((line): [string, string] => {
    const ref = TREE_REF.exec(line)?.[1];
    turns.set(line, (turns.get(line) ?? 0) + 1);
    return ref ? [ref, line.replace(" [active]", "")] : [BY_TEXT + turns.get(line) + line, line];
  });
  return { document: `tree of ${document}`, head, rows: new Map(rows) };
}

/** The lines of a snapshot that differ, such as a clock's. Undefined when only the whole tree would do. */
export function treeChange(earlier: ShownTable | undefined, now: ShownTable): string[] | undefined {
  const change = changeSince(earlier, now);
  const cameOrWent = (key: string) => !key.startsWith(BY_TEXT) && earlier?.rows.has(key) !== now.rows.has(key);
  if (!change || [...change.refs, ...change.gone].some(cameOrWent)) return undefined;
  const news = [...change.refs].map((key) => now.rows.get(key)?.trimStart() ?? "");
  if (!news.length && change.gone.length) return undefined;
  return [...change.head, ...(news.length ? ["# as before, but for these lines", ...news] : [])];
}
