// Tells a page's answer to a release from its tidying up, which only takes back what the drag had set up.

import { cached } from "../../shared/cached";

/** What only says how an element looks or may be handled. */
const LOOKS = ["class", "draggable"];
/** Stands for a node's text, or its place, among its attributes. */
const [TEXT, PLACE] = ["#text", "#place"];

function stateOf(node: Node, aspect: string): unknown {
  if (aspect === PLACE) return node.parentNode;
  return (aspect === TEXT ? node.nodeValue : (node as Element).getAttribute(aspect)) ?? "";
}

/** Each aspect of a node that a record changed, with what it was before. */
function changesIn(record: MutationRecord): [Node, string, unknown][] {
  const { type, target, attributeName, oldValue, addedNodes, removedNodes } = record;
  if (type !== "childList") return [[target, attributeName ?? TEXT, oldValue ?? ""]];
  return [
    ...[...removedNodes].map((node): [Node, string, unknown] => [node, PLACE, target]),
    ...[...addedNodes].map((node): [Node, string, unknown] => [node, PLACE, null]),
  ];
}

export class DragTraces {
  /** How each node that has changed was at the press. */
  private readonly before = new Map<Node, Map<string, unknown>>();
  private readonly atRelease: [Node, string][] = [];
  private reordered = false;

  note(records: MutationRecord[], releasing: boolean): void {
    for (const [node, aspect, was] of records.flatMap(changesIn)) {
      if (LOOKS.includes(aspect)) continue;
      const known = cached(this.before, node, () => new Map<string, unknown>());
      if (!known.has(aspect)) known.set(aspect, was);
      if (!releasing) continue;
      this.atRelease.push([node, aspect]);
      this.reordered ||= aspect === PLACE && node.parentNode !== null && known.get(PLACE) === node.parentNode;
    }
  }

  /** Whether the release changed anything to other than it was at the press. */
  get answered(): boolean {
    const lasts = ([node, aspect]: [Node, string]) =>
      (aspect === PLACE || node.isConnected) && stateOf(node, aspect) !== this.before.get(node)?.get(aspect);
    return this.reordered || this.atRelease.some(lasts);
  }
}
