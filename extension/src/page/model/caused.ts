// Which parts of the page the batch under way has rewritten with its earlier ops.
import { closest, parentOf } from "../dom";
import { watchActivity } from "../watch/changes";

const MOST_RECORDS = 2000;

/** For each node, how many ops had ended when it was first changed within, or was added. Lasts for one batch. */
let batch: { ended: number; changed: WeakMap<Node, number>; added: WeakMap<Node, number> } | undefined;

export function noteCauses(records: MutationRecord[]): void {
  if (watchActivity() === undefined) {
    forgetCauses();
    return;
  }
  batch ??= { ended: 0, changed: new WeakMap(), added: new WeakMap() };
  const { ended, changed, added } = batch;
  for (const { target, addedNodes, attributeName } of records.slice(0, MOST_RECORDS)) {
    if (attributeName && !/^(aria-label|title|value)$/.test(attributeName)) continue;
    for (let at: Node | null = target; at && !changed.has(at); at = parentOf(at)) changed.set(at, ended);
    for (const node of addedNodes) added.set(node, ended);
  }
}

export function forgetCauses(): void {
  batch = undefined;
}

/** Call when an op has ended. What the page does during an op says nothing about that op's own element. */
export function noteOpEnded(): void {
  if (batch) batch.ended++;
}

export function causedByBatch(element: Element): boolean {
  if (!batch || watchActivity() === undefined) return false;
  const { ended, changed, added } = batch;
  return (changed.get(element) ?? ended) < ended || closest(element, (at) => (added.get(at) ?? ended) < ended) !== null;
}
