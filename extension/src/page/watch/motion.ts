// When a script last restyled an element, which is how it would be moving it. Kept while the element lives.

const restyled = new WeakMap<Node, number>();

export function noteMotion(records: MutationRecord[]): void {
  const now = performance.now();
  for (const record of records.slice(-200)) if (record.attributeName === "style") restyled.set(record.target, now);
}

export const lastMovedAt = (element: Element): number => restyled.get(element) ?? Number.NEGATIVE_INFINITY;
