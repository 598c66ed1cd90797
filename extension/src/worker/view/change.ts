// The difference between a table and the one that the agent last saw.

export interface ShownTable {
  document: string;
  /** What comes before the rows: the title, the tab's line and the page's tools. */
  head: string[];
  rows: Map<string, string>;
}

export interface Change {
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
