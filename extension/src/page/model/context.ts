// The row, card or section that a control belongs to.
import { cached } from "../../shared/cached";
import { heightOf } from "../../shared/geometry";
import { squash } from "../../shared/text";
import { parentOf } from "../dom";
import { CELL, Places } from "../naming/place";
import { isPager } from "../naming/wording";
import { currentVisibility, type Visibility } from "../sight/visibility";
import { isField } from "./controls";
import { captionOf, type Naming, namingOf } from "./label";
import { hasLetter, type RowFacts, readRow, textsOf } from "./row";
import { stretchOf } from "./stretch";
import { Twins } from "./twins";
import { choiceFrameOf } from "./values";

const ITEM = "tr,li,article,[role=row],[role=listitem],[role=article],[role=treeitem],[role=option]";
/** Links that share a menu are told apart by the menu's name, not by each other. */
export const MENU = "nav,[role=navigation],[role=menubar]";
const HEADING = "h1,h2,h3,h4,h5,h6,legend,caption,summary,[role=heading]";
export const DIALOG = "dialog,[role=dialog],[role=alertdialog]";

export const route = (): string => location.pathname + (/^#!|\//.test(location.hash) ? location.hash : "");
const NEIGHBOURHOOD = 30;
const PANE_SHARE = 0.8;

interface Placing {
  row?: RowFacts | undefined;
  /** How many levels above the control its row lies. */
  depth?: number;
  /** Whether its row is marked up as an item of a list. */
  item?: boolean;
  /** Set if the row is only a box among like boxes, none of which has such a control. */
  loose?: boolean;
  repeats: boolean;
  listed: boolean;
}

/** What an element is to the controls inside it. */
interface Standing {
  /** The first of MENU, CELL and ITEM that it matches. */
  part: string | undefined;
  neighbours: Element[];
  parent: Element | null;
}

/** Answers are cached, so an instance serves one synchronous pass. */
export class Contexts {
  private readonly rows = new Map<Element, RowFacts>();
  private readonly sections = new Map<Element, string>();
  private readonly standings = new Map<Element, Standing>();
  private readonly neighbours = new Map<RowFacts, RowFacts[][]>();
  private readonly twins = new Twins();
  private readonly namings = new Map<Element, Naming>();
  readonly route = route();
  readonly visibility = currentVisibility();
  readonly places = new Places(this.visibility, (element) => this.namingOf(element).text);

  namingOf(element: Element): Naming {
    return cached(this.namings, element, () => namingOf(element, this.visibility));
  }

  private standingOf(element: Element): Standing {
    return cached(this.standings, element, () => {
      const part = [MENU, CELL, ITEM].find((selector) => element.matches(selector));
      return { part, neighbours: part === CELL ? [] : alikeNeighbours(element), parent: parentOf(element) };
    });
  }

  facts(element: Element): RowFacts {
    return cached(this.rows, element, () => readRow(this.visibility.of(element)));
  }

  /** A row as it bears on one of its controls. */
  factsFor(control: Element, element: Element): RowFacts {
    const facts = this.facts(element);
    const frame = choiceFrameOf(control);
    return frame ? { ...facts, pieces: facts.pieces.filter(({ holder }) => !frame.contains(holder)) } : facts;
  }

  /** The same row, as it is now. */
  again(row: RowFacts): RowFacts {
    return row.reread?.() ?? this.facts(row.element);
  }

  neighboursOf(row: RowFacts, reach = 2): RowFacts[] {
    if (row.reread) return [];
    const byReach = cached(this.neighbours, row, () => []);
    byReach[reach] ??= alikeNeighbours(row.element, reach).map((each) => this.facts(each));
    return byReach[reach];
  }

  /** The rows around that may say all of these texts. Reading a row is costly, and most lack a word in their source. */
  neighboursSaying(row: RowFacts, texts: string[]): RowFacts[] {
    const sourceOf = (element: Element) => element.textContent?.toLowerCase() ?? "";
    const own = sourceOf(row.element);
    // A word that the row's own source lacks comes from a picture or a shadow root, and so may a neighbour's.
    const words = (
      texts
        .join(" ")
        .toLowerCase()
        .match(/\p{L}+|\d+/gu) ?? []
    ).filter((word) => own.includes(word));
    const hasAll = (source: string) => words.every((word) => source.includes(word));
    const around = row.reread ? [] : alikeNeighbours(row.element, NEIGHBOURHOOD);
    return around.filter((each) => hasAll(sourceOf(each))).map((each) => this.facts(each));
  }

  /** The names of the rows just before and after. They change when a list shifts, sorts or is recycled. */
  namesBeside(row: RowFacts): string[] {
    return this.neighboursOf(row, 1).map(({ name }) => name);
  }

  /** The words on the row's other controls that differ from row to row, as names do and verbs do not. */
  namesIn(row: RowFacts, kind: "captions" | "entries", control: Element): string[] {
    const own = row[kind];
    let neighbours: RowFacts[] | undefined;
    return textsOf(
      own.filter(({ text, holder }, place) => {
        if (!hasLetter(text) || control.contains(holder) || holder.contains(control)) return false;
        neighbours ??= this.neighboursOf(row);
        const others = neighbours.map((each) => each[kind][place]?.text);
        if (!others.length) return place === 0 && !row.pieces.some((piece) => hasLetter(piece.text));
        return new Set([text, ...others.filter(Boolean)]).size >= Math.min(3, others.length + 1);
      }),
    );
  }

  /** The control's row, and whether a neighbouring row has a control that reads the same. */
  rowOf(control: Element, label: string, board?: Element): Placing {
    let listed = control.matches(ITEM) || alikeNeighbours(control).length >= 2;
    let repeats = false;
    let loose: Pick<Placing, "row" | "depth" | "loose"> | undefined;
    const pages = isPager(label);
    const { body } = document;
    let at = parentOf(control);
    for (let level = 0; at && at !== body && level < 12; level++, at = this.standingOf(at).parent) {
      const { part, neighbours } = this.standingOf(at);
      if (part === MENU) break;
      const item = part === ITEM;
      if ((!item && !neighbours.length) || (at !== board && board?.contains(at))) continue;
      const twin = neighbours.some((each) =>
        pages ? this.hasNamesake(each, control) : this.twins.inRow(each, control),
      );
      // The text beside a lone pager is what it turns, such as the month in a calendar's heading.
      if (pages && !twin && (!item || control.closest("th,thead"))) continue;
      repeats ||= twin;
      listed ||= item || (neighbours.length >= 2 && !isField(control));
      const boxed = !loose && level < 4 && neighbours.length >= 2 && Boolean(at.className) && !isField(control);
      if (!(item || twin || (boxed && !this.isPane(at)))) continue;
      const row = this.factsFor(control, at);
      const telling =
        row.pieces.some(({ text }) => !label.includes(text)) || (twin && row.values !== "" && !isField(control));
      const found = { row, depth: level + 1, item };
      if (!telling) {
        if (!(item || twin) || !this.namesIn(row, "captions", control).length) continue;
        if (twin) return { ...found, repeats, listed };
        loose ??= found;
        continue;
      }
      if (item || twin) return { ...found, repeats, listed };
      if (row.pieces.length <= 12) loose = { ...found, loose: true };
    }
    return { ...loose, repeats, listed };
  }

  /** An application's panes are built alike, as cards are, but what one holds says nothing of its controls. */
  private isPane(box: Element): boolean {
    return window === top && heightOf(this.visibility.of(box).box) > PANE_SHARE * innerHeight;
  }

  private hasNamesake(neighbour: Element, control: Element): boolean {
    const { text } = this.namingOf(control);
    return Iterator.from(neighbour.getElementsByTagName(control.localName))
      .take(12)
      .some((other) => this.namingOf(other).text === text);
  }

  /** The name of the nearest group, or the heading that comes last before the element. */
  sectionOf(element: Element): string {
    const parent = parentOf(element);
    if (!parent) return "";
    const find = () => headingBefore(element, this.visibility) || groupName(parent) || this.sectionOf(parent);
    return cached(this.sections, element, find);
  }

  /** For a repeated label outside any list: the text of the smallest box around it that has some. */
  surroundings(control: Element, label: string, outermost: Element): RowFacts | undefined {
    const holdsTwin = (node: Node): boolean => this.twins.within(node, control);
    let cell = outermost;
    for (let level = 0, at = parentOf(cell); at && level < 4; level++, cell = at, at = parentOf(at)) {
      if (at.closest(MENU) || (at === document.body && level > 1)) break;
      if (holdsTwin(at)) return at.localName === "p" ? undefined : stretchOf(cell, this.visibility.of(at), holdsTwin);
      if (at === document.body) break;
      const row = this.factsFor(control, at);
      if (row.pieces.some(({ text }) => !label.includes(text))) return row;
    }
    return undefined;
  }

  /** For a row that reads like a row of another list: how the card that holds its list begins. */
  cardAround(row: RowFacts, control: Element): string {
    let at = parentOf(row.element);
    for (let level = 0; at && at !== document.body && level < 8; level++, at = parentOf(at)) {
      if (!alikeNeighbours(at).some((each) => this.twins.inRow(each, control))) continue;
      const list = parentOf(row.element);
      const outside = this.facts(at).pieces.filter(
        ({ holder }) => !(list === at ? row.element : list)?.contains(holder),
      );
      return textsOf(outside.slice(0, 2)).join(" ");
    }
    return "";
  }

  dialogTextOf(control: Element): string[] {
    const dialog = control.closest(DIALOG);
    return dialog ? textsOf(this.facts(dialog).pieces) : [];
  }
}

const sharedContexts = new WeakMap<Visibility, Contexts>();

/** Within `judgingOnce` this is one instance, so that a row is read once for all who ask. */
export function currentContexts(): Contexts {
  const fresh = new Contexts();
  return cached(sharedContexts, fresh.visibility, () => fresh);
}

/** Whether the row leads with a heading or a stressed name. */
export const isTitled = ({ pieces }: RowFacts): boolean =>
  Boolean(
    pieces.find(({ text }) => hasLetter(text))?.holder.closest(`${HEADING},b,strong,a,[class*=title],[class*=name]`),
  );

const looksAlike = (a: Element, b: Element): boolean =>
  a.localName === b.localName && (a.classList[0] === b.classList[0] || a.matches(ITEM));

/** Up to `reach` like siblings on each side. */
function alikeNeighbours(element: Element, reach = 2): Element[] {
  const found: Element[] = [];
  for (const step of ["previousElementSibling", "nextElementSibling"] as const) {
    for (let at = element[step], tried = 0; at && tried < reach; at = at[step], tried++) {
      if (looksAlike(at, element)) found.push(at);
    }
  }
  return found;
}

function headingBefore(element: Element, visibility: Visibility): string {
  for (let at = element.previousElementSibling, tried = 0; at && tried < 12; at = at.previousElementSibling, tried++) {
    const isHeader = at.localName === "header" || /head|title/.test(at.getAttribute("class") ?? "");
    const heading = at.matches(HEADING) ? at : isHeader ? at.querySelector(HEADING) : null;
    const text = heading && captionOf(heading, 60, visibility);
    if (text) return text;
  }
  return "";
}

function groupName(element: Element): string {
  const label = element.getAttribute("aria-label");
  if (label) return squash(label);
  return /^(nav|header|footer|aside)$/.test(element.localName) ? element.localName : "";
}
