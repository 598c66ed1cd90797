// How far a list has been taken, and the moves that bring on what follows.
import { cached } from "../../shared/cached";
import { type Cells, type Mark, type Overlap, overlapOf, type Place, tailOf } from "../../shared/overlap";
import { ancestorsOf } from "../dom";
import { judgingOnce } from "../sight/visibility";
import type { Pace } from "./pace";
import { type Drawn, isPlaced, type Line, MOST_RECYCLED, rectOfLine, type Source } from "./source";
import { FAR, scrollersOf, type Track, viewOf } from "./track";
import type { Wheel } from "./wheel";

export class Cursor {
  /** The last rows that were taken. */
  tail: Mark[] = [];
  /** Set once rows that were taken are no longer drawn. */
  virtual = false;
  taken = 0;
  drawn: Drawn = { head: [], before: [], body: [], after: [] };
  /** The boxes that scroll the rows, innermost first. */
  boxes: Element[] = [];
  /** Set for a list that only the wheel moves. */
  wheel: Wheel | undefined;
  private drawnAt = -1;
  /** The share of a move that is made. A list that scales its bar moves further than it is scrolled. */
  private stride = 1;
  private lastMove = 0;

  constructor(
    private readonly source: Source,
    private readonly track: Track,
    private readonly pace: Pace,
  ) {}

  /** Sees what is drawn now. A long list that nothing has changed is not gone through again. */
  look(): Line[] {
    if (this.drawn.body.length <= MOST_RECYCLED || this.drawnAt !== this.pace.mutations)
      this.drawn = judgingOnce(() => this.source.drawn());
    this.drawnAt = this.pace.mutations;
    const { body } = this.drawn;
    const parts = body[body.length >> 1]?.parts;
    // A pinned pane may only follow the one that scrolls.
    const choices = parts?.map((part) => scrollersOf(part, "y")) ?? [];
    const isBarred = ([box]: Element[]) => box && getComputedStyle(box).overflowY !== "hidden";
    if (parts) this.boxes = this.wheel ? [this.wheel.box] : (choices.find(isBarred) ?? choices[0] ?? []);
    return body;
  }

  private get offset(): number {
    return this.wheel?.offset ?? this.boxes[0]?.scrollTop ?? 0;
  }

  /** Returns whether the list moved, or may have. */
  scrollBy(distance: number): boolean {
    const { body } = this.drawn;
    this.wheel?.turn(body[body.length >> 1], distance, this.glance());
    return this.wheel !== undefined || this.track.by(this.boxes[0], distance);
  }

  /** Which rows are drawn where in their box. */
  glance(): string {
    const ends = [this.drawn.body[0], this.drawn.body.at(-1)].flatMap((line) => line ?? []);
    const placeOf = (line: Line) => Math.round(rectOfLine(line).top - this.view.top);
    return JSON.stringify(ends.map((line) => [line.index, placeOf(line), line.parts[0].textContent]));
  }

  get view(): DOMRect {
    return viewOf(this.boxes[0]);
  }

  placeOf(line: Line): Place {
    const [{ left, top, height }, { view }, [box]] = [rectOfLine(line), this, this.boxes];
    const x = this.source.kind === "list" ? left - view.left + (box?.scrollLeft ?? 0) : 0;
    return { x, y: top - view.top + this.offset, height, index: line.index };
  }

  isInView({ y, height }: Place): boolean {
    const top = y - this.offset;
    return top + height > 0 && top < this.view.height;
  }

  /** Where among the drawn rows the last one that was taken is. */
  overlap(): Overlap | undefined {
    const { body } = this.drawn;
    this.wheel?.checkTurn(() => this.glance());
    const read = new Map<number, Cells>();
    const placeOf = (row: number) => this.placeOf(body[row] as Line);
    const cellsOf = (row: number) => cached(read, row, () => this.source.read(body[row] as Line));
    const found = judgingOnce(() => overlapOf(this.tail, { length: body.length, placeOf, cellsOf }, this.taken - 1));
    if (found && found.last < this.taken - 1) this.virtual = true;
    return found;
  }

  pass(marks: Mark[]): void {
    this.tail = tailOf([...this.tail, ...marks]);
    this.taken += marks.length;
  }

  /** The room before a row that other rows may be yet to fill. A list keeps its focused row drawn, however far away. */
  gapBefore(line: Line): number {
    const { previous, index } = line;
    if (!previous || (index && index - 1 === previous.index) || !(index || isPlaced(line.parts[0]))) return 0;
    const [above, own] = [rectOfLine(previous), rectOfLine(line)];
    const gap = own.top - above.bottom;
    return gap > 0.6 * Math.min(above.height, own.height) ? gap : 0;
  }

  rewind(): boolean {
    const [box, outer] = this.boxes;
    const moved = this.track.move(box, { top: -FAR });
    // What loads as it comes into view must be in the page's view too.
    const hidden = outer && this.view.bottom - viewOf(outer).bottom;
    return (hidden !== undefined && hidden > 0 && this.track.by(outer, Math.min(hidden, this.view.top))) || moved;
  }

  /** Scrolls the last rows taken to the top, or with `ahead` as far beyond it as the list draws. */
  advance(ahead: boolean): boolean {
    const [first] = this.drawn.body;
    const [box] = this.boxes;
    const start = first && this.placeOf(first);
    const anchor = this.tail.at(-1) ?? start;
    if (!anchor || !box) return false;
    const { height } = this.view;
    const top = Math.max(this.tail[0]?.y ?? anchor.y, anchor.y + anchor.height - height / 2) - this.offset;
    const overscan = ahead && this.virtual && start ? this.offset - start.y : 0;
    const lead = overscan > 0 && overscan < 2 * height && !this.gapBefore(this.drawn.body[1] ?? (first as Line));
    const distance = top + (lead ? overscan : 0);
    const from = this.offset;
    const moved = distance > 0 && this.scrollBy(Math.ceil(distance * this.stride));
    if (moved) this.lastMove = this.offset - from;
    return moved;
  }

  /** Takes back half of a move that went past the last rows taken. */
  retreat(): boolean {
    this.lastMove /= 2;
    this.stride = Math.max(this.stride * 0.8, 0.02);
    return this.scrollBy(-this.lastMove);
  }

  toEnd(): boolean {
    return !this.wheel && this.boxes.map((box) => this.track.move(box, { top: FAR })).includes(true);
  }

  /** Whether the boxes round the rows keep much more room below the last than anything fills. */
  hasRoomForMore(): boolean {
    const last = this.drawn.body.at(-1);
    if (!last || this.wheel) return false;
    const [box] = this.boxes;
    const { bottom, height } = rectOfLine(last);
    const isEmpty = (at: Element | null): boolean => !at || (!at.textContent?.trim() && isEmpty(at.nextElementSibling));
    for (const at of ancestorsOf(last.parts[0])) {
      if (at === document.body) break;
      const end = at === box ? this.view.top + at.scrollHeight - at.scrollTop : at.getBoundingClientRect().bottom;
      if (end - bottom > Math.max(this.view.height, innerHeight) + 2 * height) return true;
      if (at === box || (at !== last.parts[0] && !isEmpty(at.nextElementSibling))) break;
      if (at.parentElement && at.parentElement.textContent?.trim() !== at.textContent?.trim() && at !== last.parts[0])
        break;
    }
    return false;
  }
}
