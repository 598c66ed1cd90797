// What a row says: the texts and values by which it is told from the other rows of its list.
import { squash } from "../../shared/text";
import { isPassword } from "../aria/state";
import { childrenOf, isElement, isText } from "../dom";
import { steady } from "../naming/wording";
import type { Piece as TextPiece } from "../read/layout";
import { drawsChildren } from "../read/order";
import { type Reader, walkNodes } from "../read/walk";
import type { Seen } from "../sight/visibility";
import { isField, isGutter } from "./controls";
import { isEditorInlet, surfaceOf } from "./surface";

/** Their text is mostly a verb that every row has, but may be the row's name. */
const CAPTIONED = "button,[role=button],[role=combobox],[contenteditable]";
/** What says nothing about which row this is: its menus and the rows nested in it. */
const NOT_ROW_TEXT = "svg,[role=menu],[role=listbox],[role=tooltip],[role=alert]";
const NESTED_LIST = "ul,ol,[role=group],[role=list]";
const KEY_ATTRIBUTES = ["data-id", "data-key", "data-row-key", "data-item-id", "row-id"];
const SAYS_SOMETHING = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;
const MERE_BOX = /^(i|br|hr|td|label)$/;
const MOST_NODES = 250;

interface Piece {
  text: string;
  holder: Element;
}

export interface RowFacts {
  element: Element;
  pieces: Piece[];
  /** The text on each of its buttons, and in each of its fields. Empty ones are kept, so that places compare. */
  captions: Piece[];
  entries: Piece[];
  /** What its fields hold; it tells rows apart when their text does not. */
  values: string;
  key: string;
  /** Its first words, without their counts. */
  name: string;
  /** Set for a row that is only some of the element's children. */
  reread?: () => RowFacts;
}

export const same = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((text, index) => text === b[index]);
export const hasLetter = (text: string): boolean => /\p{L}/u.test(text);
export const textsOf = (pieces: Piece[]): string[] => pieces.map((piece) => piece.text);
export const controlTextsOf = (row: RowFacts | undefined): string[] =>
  row ? textsOf([...row.captions, ...row.entries]) : [];

const held = (holder: Element, text: string): Piece => ({ text: squash(text.slice(0, 400)).slice(0, 60), holder });

/** Spacing and empty boxes, such as icons, say nothing of a row, so their styles need not be looked up. */
function* worthReading(element: Element): Generator<Node> {
  for (const node of childrenOf(element)) {
    if (
      isText(node)
        ? SAYS_SOMETHING.test(node.data)
        : isElement(node) && (node.firstChild || node.shadowRoot || node.role || !MERE_BOX.test(node.localName))
    )
      yield node;
  }
}

class RowReader implements Reader {
  readonly pieces: Piece[] = [];
  readonly captions: Piece[] = [];
  readonly entries: Piece[] = [];
  readonly values: string[] = [];
  /** What an editor or a terminal draws is its value, and does not name its row. */
  readonly screens: Element[] = [];
  private budget = MOST_NODES;
  private readonly nests: boolean;

  constructor(private holder: Element) {
    this.nests = holder.matches("li,[role=treeitem]");
  }

  get done(): boolean {
    return this.budget < 0;
  }

  add(piece: TextPiece): void {
    if (typeof piece === "string" || !piece.node) return;
    this.budget--;
    if (SAYS_SOMETHING.test(piece.text)) this.pieces.push({ text: squash(piece.text), holder: this.holder });
  }

  element(seen: Seen): void {
    const { element } = seen;
    if (this.takeControl(element)) return;
    if (element instanceof HTMLImageElement) {
      if (element.alt && seen.shows) this.pieces.push({ text: squash(element.alt), holder: this.holder });
    } else if (!element.matches(NOT_ROW_TEXT) && !isGutter(element) && !(this.nests && element.matches(NESTED_LIST))) {
      const outer = this.holder;
      this.holder = element;
      if (drawsChildren(element)) walkNodes(seen, worthReading(element), this);
      this.holder = outer;
    }
  }

  /** A button that shows only under the pointer keeps its place among the row's controls. */
  absent(element: Element): void {
    this.takeControl(element);
  }

  private takeControl(element: Element): boolean {
    this.budget--;
    if (isEditorInlet(element)) this.screens.push(surfaceOf(element) ?? element);
    else if (isField(element)) {
      if (element.type === "hidden" || isPassword(element)) return true;
      this.values.push(element.value.slice(0, 60));
      this.entries.push(held(element, element.value));
    } else if (element instanceof HTMLSelectElement)
      this.entries.push(held(element, element.selectedOptions[0]?.label ?? ""));
    else if (element.matches(CAPTIONED)) this.captions.push(held(element, element.textContent ?? ""));
    else return false;
    return true;
  }
}

/** Reads an element, or only some of its children where a row has no element of its own. */
export function readRow(seen: Seen, children?: Node[]): RowFacts {
  const { element } = seen;
  const reader = new RowReader(element);
  if (children) walkNodes(seen, children, reader);
  else if (!seen.absent) walkNodes(seen, worthReading(element), reader);
  const { captions, entries, values, screens } = reader;
  const pieces = reader.pieces.filter(({ holder }) => !screens.some((screen) => screen.contains(holder)));
  const key = KEY_ATTRIBUTES.map((name) => element.getAttribute(name) ?? "").join("");
  const name = steady(pieces.find(({ text }) => hasLetter(text))?.text ?? "");
  return { element, name, pieces, captions, entries, values: squash(values.join(" ")), key };
}
