// Text nodes as the lines that a person reads: whole, with the words around them.
import { cached } from "../../shared/cached";
import { parentOf } from "../dom";
import { type Passage, type Run, trimLines } from "../read/layout";
import { inReadingOrder } from "../read/order";
import { passageOf } from "../read/text";
import { flowsInline } from "../read/walk";
import { currentVisibility, type Seen, type Visibility } from "../sight/visibility";

const LEAD_IN = 80;
const MOST_ELEMENTS = 2000;

export interface Line {
  text: string;
  /** The first of the given nodes that is in it. */
  node: Text;
}

interface Block {
  passage: Passage;
  runs: Map<Text, Run>;
  /** The last line that was taken, and where it ends. */
  taken?: { line: Line; to: number };
}

const flows = (seen: Seen): boolean => flowsInline(seen) || seen.display === "table-cell";
const leavesLine = (element: Element, seen: Seen): boolean => !flows(seen) || element.localName === "select";

/** The lines that hold these text nodes, each once, in reading order. A node that keeps its line breaks has them. */
export function linesHolding(texts: Text[], visibility = currentVisibility()): Line[] {
  const blocks = new Map<Element, Block>();
  const lines: Line[] = [];
  for (const node of inReadingOrder(texts, (text) => text, visibility)) {
    const parent = parentOf(node);
    if (!parent) continue;
    let holder = visibility.of(parent);
    while (holder.parent && flows(holder)) holder = holder.parent;
    const { element } = holder;
    const block = cached(blocks, element, () => readBlock(element, visibility));
    const run = block.runs.get(node);
    const line = run ? take(block, run) : { text: trimLines(node.data).trim(), node };
    if (line) lines.push(line);
  }
  return lines.filter(({ text }) => text);
}

function readBlock(element: Element, visibility: Visibility): Block {
  const passage = passageOf(element, { skip: leavesLine, mostElements: MOST_ELEMENTS, visibility });
  return { passage, runs: new Map(passage.runs.map((run) => [run.node, run])) };
}

/** The run's line, unless it continues the last one. A long line starts shortly before the run. */
function take(block: Block, { node, start, end }: Run): Line | undefined {
  const { text } = block.passage;
  const own = text.slice(start, end);
  const first = start + own.length - own.trimStart().length;
  const lineEnd = text.indexOf("\n", start + own.trimEnd().length);
  const to = lineEnd < 0 ? text.length : lineEnd;
  const { taken } = block;
  if (taken && first < taken.to) {
    if (to > taken.to) taken.line.text = trimLines(taken.line.text + text.slice(taken.to, to));
    taken.to = Math.max(to, taken.to);
    return undefined;
  }
  const from = text.lastIndexOf("\n", first) + 1;
  const whole =
    first - from > 2 * LEAD_IN ? `…${text.slice(first - LEAD_IN, to).toWellFormed()}` : text.slice(from, to);
  block.taken = { line: { text: trimLines(whole), node }, to };
  return block.taken.line;
}
