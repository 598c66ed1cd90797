// Text that was shown at some moment of a batch, in case it is gone again by the end.
import { squash } from "../../shared/text";
import { childrenOf, isElement, parentOf } from "../dom";
import { shownTextsIn } from "../read/text";
import type { Visibility } from "../sight/visibility";
import { asLines, isLabelText, type NewText } from "./texts";

const MOST_GLIMPSES = 60;
const PROGRESS = /^(loading|saving|please wait)/i;

interface Glimpse extends NewText {
  node: Text;
  /** What the node said then. */
  data: string;
  /** Where it stood: at each level from the node upwards, the parent and what came before in it. */
  trail: [parent: Element, previous: Node | null][];
}

interface Outcome {
  /** What each Text node in view said before the batch. */
  known: ReadonlySet<string>;
  /** The new lines that are shown at the end. */
  lines: NewText[];
  /** Whether the node is rewritten in place, so that its earlier words were only steps on the way. */
  isStep(text: Text): boolean;
}

export class Glimpses {
  private readonly byWords = new Map<string, Glimpse>();

  get full(): boolean {
    return this.byWords.size >= MOST_GLIMPSES;
  }

  note(texts: Text[], visibility: Visibility): void {
    const worthwhile = texts.slice(0, MOST_GLIMPSES).filter((text) => !isLabelText(text));
    for (const line of asLines(worthwhile, visibility)) {
      // A notice that counts is told once, as it last stood.
      const words = line.text.replace(/\d+/g, "0");
      const key =
        this.byWords.get(words)?.trail[0]?.[0] === parentOf(line.node) || !this.byWords.has(words) ? words : line.text;
      if (!PROGRESS.test(line.text))
        this.byWords.set(key, { ...line, data: line.node.data, trail: trailOf(line.node) });
    }
  }

  /** The lines that are no longer shown, each with a node that is read where it stood. */
  gone({ known, lines, isStep }: Outcome, visibility: Visibility): (NewText & { node: Node })[] {
    return [...this.byWords.values()]
      .filter(
        ({ text, notice, node, data }) =>
          !known.has(squash(data)) &&
          (notice || !isStep(node)) &&
          !(node.data === data && shownTextsIn(node, 1, visibility).length) &&
          !lines.some((line) => line.text.includes(text)),
      )
      .map(({ text, notice, trail }) => ({ text, notice, gone: true, node: placeOn(trail) }));
  }
}

function trailOf(node: Node): Glimpse["trail"] {
  const parent = parentOf(node);
  return parent ? [[parent, node.previousSibling], ...trailOf(parent)] : [];
}

/** The last node before the place that is still there. */
function placeOn(trail: Glimpse["trail"]): Node {
  const [parent, previous] = trail.find(([holder]) => holder.isConnected) ?? [document, null];
  if (!previous?.isConnected) return previous ? lastIn(parent) : parent;
  return lastIn(previous);
}

function lastIn(node: Node): Node {
  const children = isElement(node) ? childrenOf(node) : [];
  const last = children[children.length - 1];
  return last ? lastIn(last) : node;
}
