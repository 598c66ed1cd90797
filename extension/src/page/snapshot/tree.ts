// This frame's accessibility snapshot, cut to a budget. Our own notes are YAML comments, which page text cannot be.

import type { Walk } from "../model/walk";
import { pageRoot } from "../read/walk";
import { Band, overlayHolders } from "./band";
import { TreeBuilder } from "./build";
import { MAX_MATCHES, matchesIn } from "./matches";
import { type Child, type Line, linesOf, type Marks } from "./node";

interface TreeOptions extends Marks {
  root?: Element;
  find?: string;
  maxChars: number;
  /** The element table's walk, which has found what floats in view. */
  walked: Walk;
  /** Whether an element with no widget role is clickable. */
  isControl(element: Element): boolean;
}

const FOREVER = Number.POSITIVE_INFINITY;
/** Lines are measured with marks at least as long as the real ones. */
const MEASURING: Marks = { refMark: () => "f0.e0000", frameMark: () => "f0.e0000" };

const ABOVE = "# more above; scroll, or use find";
const BELOW = "# more below; scroll, or use find";
const NOTHING = "# nothing is shown";
const CUT = "# cut here to fit; ask for one element, or use find";
const MORE_MATCHES = "# more matches; narrow the search";

export function snapshotTree(options: TreeOptions): string {
  const root = options.root ?? pageRoot();
  if (!root) return NOTHING;
  const builder = new TreeBuilder(options.isControl, options.maxChars);
  const { find, maxChars } = options;
  const lines = find?.trim() ? foundLines(builder, root, find, maxChars) : viewLines(builder, root, options);
  return lines.map((line) => line(options)).join("\n");
}

const note =
  (text: string): Line =>
  () =>
    text;
const sizeOf = (lines: Line[]): number => lines.reduce((size, line) => size + line(MEASURING).length + 1, 0);

/** The first lines that fit, ending with a note that the rest is missing. */
function cutToFit(lines: Line[], maxChars: number, ending: string): Line[] {
  let room = maxChars - ending.length;
  const kept = lines.filter((line) => {
    if (room >= 0) room -= sizeOf([line]);
    return room >= 0;
  });
  return [...kept, note(ending)];
}

/** Covers what is in view, then as much below it, and last above it, as the budget allows. */
function viewLines(builder: TreeBuilder, root: Element, { maxChars, walked }: TreeOptions): Line[] {
  const pinned = overlayHolders(walked).add(root);
  const height = Math.max(walked.view.bottom - walked.view.top, 100);
  const box = root.getBoundingClientRect();
  const outOfView = root !== document.body && (box.bottom <= walked.view.top || box.top >= walked.view.top + height);
  const top = outOfView ? box.top : walked.view.top;

  let band = new Band(top, top + height, pinned);
  let fitting: Line[] | undefined;
  for (;;) {
    const tree = builder.build(root, band);
    const framed = (children: Child[]) => [
      ...(band.skippedAbove ? [note(ABOVE)] : []),
      ...linesOf(children),
      ...(band.skippedBelow ? [note(BELOW)] : []),
    ];
    const lines = framed(tree);
    if (builder.done || sizeOf(lines) > maxChars) {
      return fitting ?? cutToFit(framed(dialogsFirst(builder, band, pinned, root) ?? tree), maxChars, CUT);
    }
    fitting = lines.length ? lines : [note(NOTHING)];
    const span = band.bottom - band.top;
    if (band.skippedBelow) band = new Band(band.top, band.bottom + span, pinned);
    else if (band.skippedAbove) band = new Band(band.top - span, band.bottom, pinned);
    else return fitting;
  }
}

/** A dialog usually comes last in the page, where a cut would lose it, although it is all that can be used. */
function dialogsFirst(builder: TreeBuilder, band: Band, pinned: Set<Element>, root: Element): Child[] | undefined {
  const dialogs = [...pinned].filter((at) => at.matches("dialog,[role$=dialog]") && at !== root && root.contains(at));
  if (!dialogs.length) return undefined;
  const without = (children: Child[]): Child[] =>
    children
      .filter((child) => typeof child === "string" || !dialogs.includes(child.element))
      .map((child): Child => (typeof child === "string" ? child : { ...child, children: without(child.children) }));
  return [...dialogs.flatMap((dialog) => builder.build(dialog, band)), ...without(builder.build(root, band))];
}

function foundLines(builder: TreeBuilder, root: Element, find: string, maxChars: number): Line[] {
  const { parts, frames } = matchesIn(root, find);
  const everywhere = new Band(-FOREVER, FOREVER, new Set());
  const lines: Line[] = [];
  let size = 0;
  for (const part of parts) {
    const own = [...linesOf(builder.build(part, everywhere))];
    lines.push(...own);
    size += sizeOf(own);
    if (size > maxChars) return cutToFit(lines, maxChars, MORE_MATCHES);
  }
  if (parts.length >= MAX_MATCHES) return cutToFit(lines, maxChars, MORE_MATCHES);
  return [...lines, ...frames.map((frame) => (marks: Marks) => marks.frameMark(frame))];
}
