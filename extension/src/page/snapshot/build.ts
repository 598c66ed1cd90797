// Builds the snapshot's tree for one band of the page.

import { cached } from "../../shared/cached";
import { isEmpty } from "../../shared/geometry";
import { clip, HIDDEN, squash } from "../../shared/text";
import { generatedText } from "../aria/generated";
import { isNamedByContent, nameOf } from "../aria/name";
import { roleOf, WIDGET_ROLES, wordSet } from "../aria/role";
import { focusedElement } from "../dom";
import { isFrame } from "../model/controls";
import { labelOf } from "../model/label";
import type { Grid } from "../read/grid";
import { type Piece, readable, words } from "../read/layout";
import { listingKind } from "../read/listing";
import { edgeOf, flowsInline, isWalked, type Reader, walkInside, walkNodes } from "../read/walk";
import { areasOf } from "../sight/painted";
import { type Seen, Visibility } from "../sight/visibility";
import type { Band } from "./band";
import { fieldValue, isPresented, optionsOf, propertiesOf, statesOf } from "./describe";
import { gridOf, withRowsJoined } from "./grid";
import type { Child, TreeNode } from "./node";

const MAX_NAME = 900;
const MAX_HINT = 80;
const MAX_TEXT = 2000;
/** What a line takes besides its role, name and text: its dash and its end, and its ref. */
const SHORTEST_LINE = 4;
const REF_LENGTH = 15;
/** Roles that only style words. A line for each would triple the size of a paragraph. */
const TEXT_STYLES = wordSet("code emphasis strong subscript superscript time");
const GRID_ROLES = wordSet("grid table treegrid");
const TEXT_HOLDERS = wordSet("cell columnheader gridcell heading row rowheader tooltip");

/** What an element is, which stays the same from one band to the next. */
interface Facts {
  seen: Seen;
  role: string;
  control?: boolean;
  listing?: boolean;
  grid?: Grid | undefined;
  generated?: [before: string, after: string];
  /** What it gave when a band held all of it, as it will in any wider one. */
  whole?: { content: Content; cost: number };
}

type Content = (TreeNode | Piece)[];

const isNode = (item: TreeNode | Piece): item is TreeNode => typeof item === "object" && "role" in item;
const verbatim = (text: string): Piece => ({ text, spacing: "preserve" });

export class TreeBuilder implements Reader {
  private room = 0;
  private band!: Band;
  /** What the element that is being read holds so far. */
  private content: Content = [];
  private underPointer = false;
  /** Inside a listing, a box with no role is a line of the text rather than a node. */
  private inListing = false;
  private readonly facts = new Map<Element, Facts>();
  private readonly visibility = new Visibility();
  private readonly focused = focusedElement();

  constructor(
    private readonly isControl: (element: Element) => boolean,
    private readonly maxChars: number,
  ) {}

  /** Whether the last build stopped early, because what it had could not fit. */
  get done(): boolean {
    return this.room < 0;
  }

  build(root: Element, band: Band): Child[] {
    // More than the budget, since some of what is counted is later merged away.
    this.room = this.maxChars * 1.25;
    this.band = band;
    this.content = [];
    const seen = this.visibility.of(root);
    if (isWalked(seen)) this.element(seen);
    const children = this.tidy(this.content);
    return root === document.body ? unwrap(children) : children;
  }

  add(piece: Piece): void {
    this.content.push(piece);
    if (typeof piece !== "string") this.room -= Math.min(piece.text.trim().length, this.longestText);
  }

  masked(): void {
    this.add(words(HIDDEN));
  }

  element(met: Seen): void {
    const facts = this.factsOf(met);
    const { band, content, room } = this;
    if (band.excludes(met.element, facts.seen.box)) return;
    if (facts.whole) {
      for (const item of facts.whole.content) content.push(item);
      this.room -= facts.whole.cost;
      return;
    }
    const [{ length }, { skips }] = [content, band];
    this.describe(facts);
    if (band.skips === skips && !this.done) facts.whole = { content: content.slice(length), cost: room - this.room };
  }

  private describe(facts: Facts): void {
    const { seen } = facts;
    const { element, style, box } = seen;
    if (element.localName === "br") {
      walkInside(seen, this);
      return;
    }
    const visible = isPresented(seen);
    const pointer = visible && !this.underPointer && style.cursor === "pointer";
    const { room } = this;
    const content = this.contentOf(facts, visible, pointer);
    const inline = flowsInline(seen);
    if (!visible) {
      this.flatten(seen, content);
      return;
    }

    facts.control ??= WIDGET_ROLES.has(facts.role) || this.isControl(element);
    const { control } = facts;
    const role = facts.role === "none" || (inline && TEXT_STYLES.has(facts.role)) ? "generic" : facts.role;
    const wrapper = role === "generic" && !control && !element.matches("[aria-label],[aria-labelledby]");
    if (wrapper && (inline || this.inListing || facts.role === "none")) {
      this.flatten(seen, content);
      return;
    }

    const options = element instanceof HTMLSelectElement ? optionsOf(element) : undefined;
    if (GRID_ROLES.has(role)) facts.grid ??= gridOf(seen);
    const tidied = options?.children ?? unwrap(this.tidy(content));
    const own = facts.grid ? withRowsJoined(tidied, facts.grid) : tidied;
    const [only] = own;
    if (wrapper && own.length <= 1 && typeof only !== "string") {
      this.flatten(seen, only ? [only] : []);
      return;
    }
    const { name, children } = wrapper ? { name: "", children: own } : nameAndChildren(element, role, control, own);
    if (role === "img" && !name && !control && !children.length) return;

    const hasRef = !isEmpty(box) && style.pointerEvents !== "none";
    const states = statesOf(element, role, element === this.focused && element !== document.body);
    const properties = propertiesOf(element, role, name);
    // An icon button or a field with no name would otherwise be just a role.
    const hint = control && !name && !(children.length && role === "generic") && labelOf(element);
    if (hint) properties.unshift(["hint", clip(hint, MAX_HINT)]);
    if (facts.grid?.extent) properties.push(["shows", facts.grid.extent]);
    if (!children.length && !this.done) this.room = room - name.length;
    // A wrapper may yet be dropped.
    if (!wrapper) this.room -= role.length + (hasRef ? REF_LENGTH : 0) + properties.flat().join().length;
    this.room -= SHORTEST_LINE;
    const note = options?.note;
    this.content.push({ element, role, name, states, hasRef, pointer, control, properties, children, note });
  }

  private factsOf(seen: Seen): Facts {
    const { element } = seen;
    return cached(this.facts, element, () => ({ seen, role: isFrame(element) ? "iframe" : roleOf(element) }));
  }

  /** Adds an element's content with no node of its own. */
  private flatten(seen: Seen, content: Content): void {
    const edge = edgeOf(seen);
    if (edge) this.content.push(edge);
    for (const item of content) this.content.push(item);
    if (edge) this.content.push(edge);
  }

  private contentOf(facts: Facts, visible: boolean, pointer: boolean): Content {
    const { seen } = facts;
    const { element } = seen;
    const value = fieldValue(element);
    if (value !== undefined) return visible ? [verbatim(value)] : [];
    if (element instanceof HTMLSelectElement || facts.role === "iframe") return [];

    facts.generated ??= visible ? [generatedText(element, "::before"), generatedText(element, "::after")] : ["", ""];
    facts.listing ??= element.firstElementChild !== null && listingKind(seen) !== undefined;
    const [before, after] = facts.generated;
    const { content: outer, underPointer, inListing } = this;
    const content: Content = before ? [words(before)] : [];
    this.content = content;
    this.underPointer ||= pointer;
    this.inListing ||= facts.listing;
    const near = this.band.nearChildren(element);
    if (near) walkNodes(seen, near, this);
    else walkInside(seen, this);
    if (after) content.push(words(after));
    this.content = outer;
    this.underPointer = underPointer;
    this.inListing = inListing;
    // An image can have no children, so the areas of its map stand before it.
    if (element instanceof HTMLImageElement) for (const area of areasOf(element)) this.element(seen.child(area));
    return content;
  }

  private get longestText(): number {
    return Math.min(MAX_TEXT, Math.ceil(this.maxChars / 3));
  }

  /** Lays out each stretch of text between the nodes, and drops the empty ones. */
  private tidy(content: Content): Child[] {
    const children: Child[] = [];
    let pieces: Piece[] = [];
    const endText = (): void => {
      const text = pieces.length ? readable(pieces) : "";
      if (text) children.push(clip(text, this.longestText));
      pieces = [];
    };
    for (const item of content) {
      if (isNode(item)) {
        endText();
        children.push(item);
      } else pieces.push(item);
    }
    endText();
    return children;
  }
}

/** A plain wrapper that is an only child groups nothing. */
function unwrap(children: Child[]): Child[] {
  const [only] = children;
  const plain = typeof only === "object" && only.role === "generic" && !only.control && !only.name;
  return plain && children.length === 1 && !only.states.length ? only.children : children;
}

const isDecoration = (child: Child): boolean =>
  typeof child === "string" || (!child.control && child.role !== "iframe" && child.children.every(isDecoration));

/** Says each thing once: as the name or as the children, whichever tells more. */
function nameAndChildren(
  element: Element,
  role: string,
  control: boolean,
  children: Child[],
): Pick<TreeNode, "name" | "children"> {
  const textOnly = children.every((child) => typeof child === "string");
  const fromContent = isNamedByContent(element);
  if (fromContent && !textOnly && TEXT_HOLDERS.has(role)) return { name: "", children };
  const full = nameOf(element);
  const name = full.length > MAX_NAME ? "" : full;
  const repeated = textOnly
    ? squash(children.join(" ")) === name
    : control && fromContent && children.every(isDecoration);
  // A field's value is never a repetition, even if it equals the label.
  return { name, children: name && repeated && fieldValue(element) === undefined ? [] : children };
}
