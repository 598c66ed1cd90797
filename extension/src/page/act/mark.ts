// The hand of the op `select_text`: where its words begin and end, and whether the drag selected just them.
import { Failure } from "../../shared/failure";
import { boundsOf, encloses, type Point } from "../../shared/geometry";
import { clip, fold, quote } from "../../shared/text";
import { isPassword } from "../aria/state";
import { contains, parentOf } from "../dom";
import { elementAt } from "../model/hit";
import { selectedText, shownSelection } from "../selection";
import { viewport } from "../sight/screen";
import { afterOwnScroll, beforeOwnScroll } from "../watch/changes";
import { nextFrame } from "../watch/quiet";
import { hear, withhold } from "./events";
import { focus } from "./focus";
import { Hand } from "./hand";
import { heldBy, hold } from "./handles";
import { type Mention, mention } from "./locate";
import { type Stretch, stretchesOf } from "./stretches";
import { scrollToWords } from "./words";

export type Edge = "start" | "end";

const inkOf = (text: string): string => fold(text).replace(/[\s\u00ad\u200b]/g, "");

/** Just inside an edge of the words. Which side that is depends on the direction of their script. */
function pointAtEdge(range: Range, edge: Edge): Point | undefined {
  const box = [...range.getClientRects()].filter(({ width }) => width > 0).at(edge === "start" ? 0 : -1);
  if (!box) return undefined;
  const sides = [box.left + 1, box.right - 1].map((x) => ({ x, y: (box.top + box.bottom) / 2 }));
  const offset = edge === "start" ? range.startOffset : range.endOffset;
  const exact = sides.find(({ x, y }) => document.caretPositionFromPoint(x, y)?.offset === offset);
  return exact ?? sides[edge === "start" ? 0 : 1];
}

function isSelectable({ startContainer }: Range): boolean {
  const holder = parentOf(startContainer);
  return !holder || getComputedStyle(holder).userSelect !== "none" || (holder as HTMLElement).isContentEditable;
}

export class Marking extends Hand<string> {
  private stretch: Stretch | undefined;
  /** The page may cancel either, to select in its own way or not at all. */
  private readonly starts: Event[] = [];

  override check(): boolean {
    const { element, name } = this.target;
    const text = quote(clip(this.args, 60));
    if (isPassword(element))
      throw new Failure("not_actionable", "a password's text cannot be sought; use the key Mod+a");
    const found = stretchesOf(this.args, element);
    [this.stretch] = found;
    if (!this.stretch) throw new Failure("not_found", `${name} does not show ${text} as whole words; read it first`);
    if (found.length > 1)
      throw new Failure(
        "ambiguous",
        `${text} stands ${found.length} times there; name an element that has it once, or drag from a point`,
      );
    if (!this.words.every(isSelectable))
      throw new Failure("not_actionable", `the page does not let ${text} be selected; read it instead`);
    return false;
  }

  private get words(): Range[] {
    return this.stretch?.words ?? [];
  }

  /** Where a field draws its letters is not known, so they are selected with no drag. */
  arm(): { inField: boolean } {
    const { signal } = this.scene;
    const { field } = this.stretch ?? {};
    if (field) {
      if (!focus(field.element))
        throw new Failure(
          "not_actionable",
          "the field does not take the focus; it may be disabled, or behind a dialog",
        );
      field.element.scrollIntoView({ block: "nearest", behavior: "instant" });
      field.element.setSelectionRange(field.from, field.to);
      this.scene.tell({ checked: this.stands() });
      return { inField: true };
    }
    hear(["mousedown", "selectstart"], signal, (event) => this.starts.push(event));
    hear(["pointerup"], signal, () => this.scene.tell({ arrived: true, checked: this.stands() }));
    // The words may be a link's or a button's, which must be neither carried off nor clicked.
    hear(["dragstart", "click"], signal, withhold);
    return { inField: false };
  }

  /** Scrolls an edge into view. At the start it makes ready for the press. */
  async edge(edge: Edge): Promise<{ point: Point } | { cover: Mention | undefined }> {
    const range = this.words.at(edge === "start" ? 0 : -1);
    const holder = range && parentOf(range.startContainer);
    if (!holder) throw new Failure("stale_ref", "the text was replaced during the op; look at the page again");
    const reach = () => {
      const point = pointAtEdge(range, edge);
      const hit = point && encloses(viewport(), boundsOf([point])) ? elementAt(point) : null;
      return { point, hit, free: hit && (contains(hit, holder) || contains(holder, hit)) };
    };
    if (!reach().free) {
      const tip = range.cloneRange();
      tip.collapse(edge === "start");
      beforeOwnScroll();
      holder.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
      scrollToWords([tip]);
      await nextFrame();
      afterOwnScroll();
    }
    const { point, hit, free } = reach();
    // What the selection itself brings up, such as a toolbar, may lie over its end.
    if (!point || !hit || (!free && edge === "start")) return { cover: hit ? mention(this.scene.run, hit) : undefined };
    if (edge === "start") {
      // A press on selected text would start to carry it.
      if (selectedText()) getSelection()?.collapseToStart();
      this.guardPress(heldBy(hold(hit)));
    }
    return { point };
  }

  /** A drag selects nothing from within a link, or if it is very short, and may miss by a letter. */
  complete(): void {
    const [first, last] = [this.words[0], this.words.at(-1)];
    if (!first || !last || this.stands() || this.starts.some((event) => event.defaultPrevented)) return;
    getSelection()?.setBaseAndExtent(first.startContainer, first.startOffset, last.endContainer, last.endOffset);
  }

  private stands(): boolean {
    return inkOf(selectedText()) === inkOf(this.args);
  }

  finish(): { stands: boolean; selected: string } {
    return { stands: this.stands(), selected: shownSelection() };
  }
}
