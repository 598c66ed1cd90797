// The one walk over the text that a person can see. Prose, the snapshot, searches, values and new text are its readers.

import { masksText } from "../aria/state";
import { isElement, isText, shadowOf } from "../dom";
import { buttonValue } from "../selectors/scan";
import type { Seen } from "../sight/visibility";
import { BREAK, EDGE, GAP, type Piece, type Spacing, words } from "./layout";
import { drawsChildren, readingOrder } from "./order";

const CONTROLS = new Set(["button", "input", "select", "textarea"]);
const INLINE = /^(inline|contents|ruby|math)/;
/** Boxes that draw no white space between their children. */
const DROPS_SPACE = /(flex|grid|table|group|row)$/;
export const FIXED_WIDTH = /mono|courier|consolas|menlo/i;
const SPACING_MATTERS = /^\s|\s$|\s\s|[\t\n\r]/;

export interface Reader {
  add(piece: Piece): void;
  /** Takes over each element that is laid out, shown or not. `walkElement` and `walkInside` go on from there. */
  element?(seen: Seen): void;
  /** Hears of each element that is not laid out. */
  absent?(element: Element): void;
  /** Hears of text that is drawn as dots. */
  masked?(): void;
  /** Ends the walk. */
  readonly done?: boolean;
  readonly backwards?: boolean;
}

/** The frame's content. A document that was opened and not written to has none. */
export const pageRoot = (): Element | null => document.body ?? document.documentElement;

/** Whether a walk from the root would come to the element, which it does not in a canvas's or a video's fallback. */
export function isWalked(seen: Seen): boolean {
  for (let at = seen.parent; at; at = at.parent) if (!drawsChildren(at.element)) return false;
  return !seen.absent;
}

export const flowsInline = ({ display }: Seen): boolean => INLINE.test(display);

/** What sets the element off from the text on either side. */
export function edgeOf(seen: Seen): typeof GAP | typeof EDGE | undefined {
  const { display, style } = seen;
  if (display === "table-cell") return GAP;
  // Words that are kept for screen readers do not break the line that they stand in.
  if (!flowsInline(seen)) return seen.position === "absolute" && !seen.shows ? undefined : EDGE;
  if (CONTROLS.has(seen.element.localName)) return GAP;
  if (!display.startsWith("inline-")) return undefined;
  // A badge stands apart; the coloured parts of a word in a terminal do not.
  return /[1-9]/.test(style.marginInline + style.paddingInline) ? GAP : undefined;
}

export function walkElement(seen: Seen, reader: Reader): void {
  const edge = edgeOf(seen);
  if (edge) reader.add(edge);
  walkInside(seen, reader);
  if (edge) reader.add(edge);
}

/** Walks what the element draws, or with `after` only what it draws beyond that child. */
export function walkInside(seen: Seen, reader: Reader, after?: Node): void {
  const { element } = seen;
  const tag = element.localName;
  if (tag === "br") {
    if (seen.parent && !seen.parent.faded && !seen.parent.shut) reader.add(BREAK);
  } else if (tag === "input" || tag === "select") {
    const face = wordsOn(element);
    if (face && seen.shows && !masksText(seen.style)) reader.add(words(face));
  } else if (isBlankLine(seen)) reader.add(BREAK);
  else {
    const holder = shadowOf(element) ?? element;
    const order = readingOrder(seen, holder);
    if (order) {
      const nodes = reader.backwards ? order.toReversed() : order;
      walkNodes(seen, after ? nodes.slice(nodes.indexOf(after) + 1) : nodes, reader);
    } else if (reader.backwards) {
      const last = after ? after.previousSibling : holder.lastChild;
      for (let node = last; node && !reader.done; node = node.previousSibling) take(seen, node, reader);
    } else {
      for (let node = after ? after.nextSibling : holder.firstChild; node && !reader.done; node = node.nextSibling)
        take(seen, node, reader);
    }
  }
}

/** Terminals and code editors draw an empty line as an empty box, as tall as the next. */
function isBlankLine(seen: Seen): boolean {
  const { element, style } = seen;
  if (seen.display !== "block" || element.localName !== "div") return false;
  const inner = element.firstChild;
  if (inner && (inner.nodeName !== "SPAN" || inner.nextSibling || inner.textContent)) return false;
  if (!keepsColumns(style) || shadowOf(element) || !seen.shows) return false;
  const neighbour = element.previousElementSibling ?? element.nextElementSibling;
  return element.clientHeight > 1 && Math.abs(element.clientHeight - (neighbour?.clientHeight ?? 0)) <= 1;
}

/** Whether the style is that of code, in which it matters where on its line a character stands. */
export const keepsColumns = ({ whiteSpace, fontFamily }: CSSStyleDeclaration): boolean =>
  whiteSpace === "pre" || (whiteSpace !== "normal" && FIXED_WIDTH.test(fontFamily));

/** Walks some of the element's children, for a reader that skips the others unvisited. */
export function walkNodes(parent: Seen, nodes: Iterable<Node>, reader: Reader): void {
  for (const node of nodes) {
    if (reader.done) return;
    take(parent, node, reader);
  }
}

function take(parent: Seen, node: Node, reader: Reader): void {
  if (isText(node)) takeText(parent, node, reader);
  else if (isElement(node)) {
    const seen = parent.child(node);
    if (seen.absent) reader.absent?.(node);
    else if (reader.element) reader.element(seen);
    else walkElement(seen, reader);
  }
}

function takeText(parent: Seen, node: Text, reader: Reader): void {
  const text = node.data;
  if (!/\S/.test(text)) {
    if (!text || DROPS_SPACE.test(parent.display)) return;
    const spacing = spacingOf(parent);
    if (spacing === "collapse" || parent.showsText(node)) reader.add({ text, spacing });
  } else if (parent.showsText(node)) {
    if (masksText(parent.style)) reader.masked?.();
    else reader.add({ text, spacing: SPACING_MATTERS.test(text) ? spacingOf(parent) : "collapse", node });
  }
}

function spacingOf({ style }: Seen): Spacing {
  const value = style.whiteSpaceCollapse;
  return value === "collapse" || value === "preserve-breaks" ? value : "preserve";
}

/** The words on a control that has no text nodes to show them. What is typed in a field is a value, not text. */
function wordsOn(element: Element): string | undefined {
  if (!(element instanceof HTMLSelectElement)) return buttonValue(element);
  const listed = element.multiple || element.size > 1 ? element.options : element.selectedOptions;
  return [...listed].map((option) => option.label).join(" ");
}
