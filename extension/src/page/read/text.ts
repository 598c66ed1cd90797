// The shown text of an element, with the page's line breaks and indentation.

import { parentOf } from "../dom";
import { currentVisibility, type Seen, Visibility } from "../sight/visibility";
import { layOut, type Passage, type Piece, type Run, words } from "./layout";
import { drawsChildren } from "./order";
import { edgeOf, isWalked, type Reader, walkElement, walkInside, walkNodes } from "./walk";

interface TextOptions {
  /** Reading stops soon after this many characters, not counting white space. */
  limit?: number;
  /** Reading stops after this many elements. */
  mostElements?: number;
  /** Leaves out an element and all that is in it. */
  skip?(element: Element, seen: Seen): boolean;
  /** Reads a picture as its `alt`, which is how an editor holds an emoji. */
  alts?: boolean;
  /** Shares what is known of ancestors among the readings of one piece of work. */
  visibility?: Visibility;
}

class Gatherer implements Reader {
  readonly pieces: Piece[] = [];
  private characters: number;
  private elements: number;

  constructor(
    private readonly options: TextOptions,
    readonly backwards = false,
  ) {
    this.characters = options.limit ?? Number.POSITIVE_INFINITY;
    this.elements = options.mostElements ?? Number.POSITIVE_INFINITY;
  }

  get done(): boolean {
    return this.characters <= 0 || this.elements <= 0;
  }

  add(piece: Piece): void {
    this.pieces.push(piece);
    if (typeof piece !== "string" && this.options.limit) this.characters -= piece.text.replace(/\s+/g, "").length;
  }

  element(seen: Seen): void {
    const { element } = seen;
    this.elements--;
    if (this.options.skip?.(element, seen)) {
      const edge = edgeOf(seen);
      if (edge) this.add(edge);
    } else if (this.options.alts && element instanceof HTMLImageElement && seen.shows) this.add(words(element.alt));
    else walkElement(seen, this);
  }
}

function piecesIn(element: Element, options: TextOptions): Piece[] {
  const gatherer = new Gatherer(options);
  const seen = (options.visibility ?? currentVisibility()).of(element);
  if (isWalked(seen)) walkElement(seen, gatherer);
  return gatherer.pieces;
}

function asPassage(pieces: Piece[]): Passage {
  const runs: Run[] = [];
  return { text: layOut(pieces, runs), runs };
}

/** Each block is a line. What is typed in an input or a textarea is not part of it. */
export const textOf = (element: Element, options: TextOptions = {}): string => layOut(piecesIn(element, options));

/** The same text, with the Text node that draws each part of it. */
export const passageOf = (element: Element, options: TextOptions): Passage => asPassage(piecesIn(element, options));

/** The element's passage, with at least `reach` characters of what is shown before and after it. */
export function passageAround(element: Element, reach: number, visibility: Visibility): Passage {
  const seen = visibility.of(element);
  if (!isWalked(seen)) return asPassage([]);
  return asPassage([
    ...beside(seen, reach, true).reverse(),
    ...piecesIn(element, { visibility }),
    ...beside(seen, reach, false),
  ]);
}

function beside(seen: Seen, reach: number, backwards: boolean): Piece[] {
  const gatherer = new Gatherer({ limit: Math.max(1, reach) }, backwards);
  for (let at = seen; at.parent && !gatherer.done; at = at.parent) {
    walkInside(at.parent, gatherer, at.element);
    const edge = edgeOf(at.parent);
    if (edge) gatherer.add(edge);
  }
  return gatherer.pieces;
}

/** The first Text nodes that are shown in a node, in view or not. */
export function shownTextsIn(node: Node, most: number, visibility = new Visibility()): Text[] {
  const parent = node.isConnected ? parentOf(node) : null;
  const texts: Text[] = [];
  const reader = {
    done: false,
    add(piece: Piece) {
      if (typeof piece !== "string" && piece.node) reader.done = texts.push(piece.node) >= most;
    },
  };
  if (parent && drawsChildren(parent)) walkNodes(visibility.of(parent), [node], reader);
  return texts;
}
