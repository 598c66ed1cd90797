// Takes one page of a list from its first row to its last, each once, and says what it could not be sure of.
import { Failure } from "../../shared/failure";
import { LONGEST_TIMER_MS } from "../../shared/hook-events";
import { agrees, type Cells, isBlank, type Mark } from "../../shared/overlap";
import { judgingOnce } from "../sight/visibility";
import { tellHook } from "../watch/quiet";
import { Cursor } from "./cursor";
import type { Pace, Paced } from "./pace";
import type { Line, Source } from "./source";
import { Sweep } from "./sweep";
import { Table } from "./table";
import type { Track } from "./track";
import { awaitsMore, isLoading, Signs } from "./unfinished";
import { FAR_TURN, Wheel } from "./wheel";

const BATCH_ROWS = 500;
const MOST_RETREATS = 8;
const MOST_REWINDS = 200;
/** How many of the first moves are checked for rows that change after they seemed done. */
const CHECKED_MOVES = 2;
const BLANK_MS = 1500;

interface Row extends Mark {
  line: Line;
  /** Its links, which may no longer be drawn by the time that it is told. */
  links: Cells[];
}

export type Taken = { taken: Row[]; part: "before" | "body" | "after" };

interface Gear {
  track: Track;
  pace: Pace;
  /** How long to wait for what says that it is loading. */
  patienceMs: number;
  linksOf(line: Line): Cells[];
}

const DOUBTS = {
  guessed: "equal rows moved while they were read, so some of those may be missed or doubled",
  changed: "rows changed while they were read",
  loading: "some rows still said that they were loading",
  blank: "some rows stayed blank",
  more: "it still says that it is loading",
  room: "it keeps room for more rows than it drew",
};

const replaced = () =>
  new Failure("not_applied", "its rows were replaced while they were read; wait for the page to calm down");

export class Harvest {
  readonly cursor: Cursor;
  readonly doubts = new Set<string>();
  private readonly signs = new Signs();
  private readonly sweep: Sweep | undefined;
  private readonly pace: Pace;
  private checks = CHECKED_MOVES;

  constructor(
    private readonly source: Source,
    private readonly gear: Gear,
  ) {
    this.pace = gear.pace;
    this.cursor = new Cursor(source, gear.track, gear.pace);
    if (source instanceof Table) this.sweep = new Sweep(source, gear.track, gear.pace);
  }

  /** Goes to the first row. A list that loads earlier rows there moves away from its start again. */
  async *rewind(): Paced {
    if (yield* this.takesWheel()) {
      for (let moves = 0; moves < MOST_REWINDS; moves++) if (!(yield* this.wheelMoves(-FAR_TURN))) return;
      throw new Failure("limit", "the list keeps moving, so its first row was not reached");
    }
    for (let moves = 0; this.cursor.look() && this.cursor.rewind(); moves++) {
      if (moves === MOST_REWINDS) throw new Failure("limit", "the list keeps loading earlier rows, so it has no first");
      yield* this.pace.moved(true);
    }
  }

  private async *wheelMoves(distance: number): Paced<boolean> {
    const before = this.cursor.glance();
    this.cursor.scrollBy(distance);
    yield* this.pace.moved(true);
    this.cursor.look();
    return this.cursor.glance() !== before;
  }

  private async *takesWheel(): Paced<boolean> {
    const { cursor } = this;
    const wheel = Wheel.around(cursor.look());
    if (!wheel) return false;
    const { box } = wheel;
    const { scrollTop } = box;
    cursor.wheel = wheel;
    cursor.look();
    const moves = (yield* this.wheelMoves(box.clientHeight)) || (yield* this.wheelMoves(-box.clientHeight));
    wheel.scrollsBox = box.scrollTop !== scrollTop;
    if (!moves) cursor.wheel = undefined;
    return moves;
  }

  /** Learns the columns. */
  async *survey(): Paced {
    const { source, sweep, cursor } = this;
    if (!(source instanceof Table && sweep)) return;
    yield* sweep.plan(cursor.look());
    cursor.look();
    const { head } = cursor.drawn;
    const names = judgingOnce(() => head.map((line) => source.readHead(line, cursor.drawn.body[0])));
    yield* sweep.complete("head", head, names);
    source.name(names);
    if (sweep.needed) yield* this.pace.moved(true);
  }

  private async *read(part: Taken["part"], lines: Line[]): Paced<Row[]> {
    const rows = judgingOnce(() =>
      lines.map((line) => ({
        ...this.cursor.placeOf(line),
        line,
        cells: this.source.read(line),
        links: this.gear.linksOf(line),
      })),
    );
    const cells = rows.map((row) => row.cells);
    if (this.sweep) yield* this.sweep.complete(part, lines, cells);
    return rows.slice(0, cells.length);
  }

  async *takeFixed(part: "before" | "after"): Paced<void, Taken> {
    this.cursor.look();
    const lines = this.cursor.drawn[part];
    const taken = yield* this.read(part, lines);
    if (taken.length) yield { taken, part };
    if (lines.length && this.sweep?.needed) yield* this.pace.moved(true);
  }

  /** The drawn rows that follow those taken. */
  private async *following(): Paced<Line[]> {
    const { cursor, pace } = this;
    for (let retreats = 0; ; ) {
      if (!this.source.root.isConnected) throw replaced();
      const body = cursor.look();
      const overlap = cursor.overlap();
      if (overlap && (!overlap.doubt || pace.settled)) {
        if (overlap.doubt) this.doubts.add(DOUBTS[overlap.doubt]);
        const anchor = body[overlap.last];
        // A list that measures its rows moves them.
        const shift = anchor ? cursor.placeOf(anchor).y - (cursor.tail.at(-1)?.y ?? 0) : 0;
        for (const mark of cursor.tail) mark.y += shift;
        return body.slice(overlap.last + 1, overlap.last + 1 + BATCH_ROWS);
      }
      if (!pace.settled) yield* pace.settle();
      else if (retreats++ < MOST_RETREATS && cursor.retreat()) yield* pace.moved(true);
      else throw replaced();
    }
  }

  /** How many of the rows can be taken. One that has been waited for in view is believed as it is. */
  private countReady(rows: Row[], settled: boolean, awaited: boolean): number {
    const { cursor, signs } = this;
    const unready = rows.findIndex((row, at) => {
      const beside = [(rows[at - 1] ?? cursor.tail.at(-1))?.cells, rows[at + 1]?.cells];
      const open = signs.of(row.line, row.cells, beside);
      if (!open.length) return false;
      const isLasting = !open.includes("loading") && !open.includes("blank");
      if (!((awaited && at === 0) || (settled && isLasting && cursor.isInView(row)))) return true;
      signs.believe(open);
      return false;
    });
    return unready < 0 ? rows.length : unready;
  }

  /** The lines up to the first gap. One that is in view of a settled page is the list's own. */
  private unbroken(lines: Line[]): Line[] {
    const { cursor, pace } = this;
    const isOpen = (line: Line) => {
      const gap = cursor.gapBefore(line);
      return gap > 0 && !(pace.settled && gap < cursor.view.height && cursor.isInView(cursor.placeOf(line)));
    };
    const end = lines.findIndex(isOpen);
    return end < 0 ? lines : lines.slice(0, end);
  }

  /** Brings the row into view and gives it time. */
  private async *awaitRow({ line, cells }: Row): Paced {
    const { cursor, pace, source } = this;
    yield* cursor.advance(false) ? pace.moved(true) : pace.stayed();
    const limitMs = isLoading(line, cells) ? this.gear.patienceMs : isBlank(cells) ? BLANK_MS : 0;
    const isFilled = () => {
      const next = cursor.look()[(cursor.overlap()?.last ?? Number.NaN) + 1];
      const now = next && judgingOnce(() => source.read(next));
      return !next || !now || !(isLoading(next, now) || isBlank(now));
    };
    if (limitMs) yield* pace.until(isFilled, limitMs);
  }

  /** With no row left to read: returns whether the page may have drawn more. `tries` counts the calls in a row. */
  private async *seekMore(tries: number): Paced<boolean> {
    const { cursor, pace, gear, source } = this;
    if (tries < 2 && cursor.advance(false)) yield* pace.moved();
    else if (!pace.settled) yield* pace.settle();
    else {
      const { length } = cursor.drawn.body;
      const [box] = cursor.boxes;
      const top = box?.scrollTop ?? 0;
      if (cursor.toEnd()) yield* pace.moved(true);
      const isOver = () =>
        cursor.look().length !== length ||
        !(tellHook(LONGEST_TIMER_MS) || awaitsMore(source.root, cursor.drawn.body.at(-1)));
      const inTime = yield* pace.until(isOver, gear.patienceMs);
      // The page's end may lie so far below the list that its last rows are no longer drawn.
      if (!cursor.overlap() && gear.track.move(box, { top })) yield* pace.moved(true);
      if (this.unbroken(yield* this.following()).length) return true;
      if (!inTime && awaitsMore(source.root, cursor.drawn.body.at(-1))) this.doubts.add(DOUBTS.more);
      return false;
    }
    return true;
  }

  async *takeBody(): Paced<void, Taken> {
    const { cursor, pace } = this;
    let awaited: Row | undefined;
    let unchecked: Row[] | undefined;
    for (let tries = 0; ; ) {
      const following = yield* this.following();
      const lines = this.unbroken(following);
      if (!lines.length) {
        if (yield* this.seekMore(tries++)) continue;
        if (following.length) throw new Failure("not_applied", "it left out the rows that follow; try again");
        break;
      }
      const { settled } = pace;
      const rows = yield* this.read("body", lines);
      const [first] = rows;
      if (!first) throw new Failure("not_applied", "its rows went away as it was scrolled sideways; try again");
      if (awaited) this.signs.compare(awaited.cells, first.cells);
      const isAsBefore = (row: Row, at: number) => agrees(rows[at]?.cells ?? row.cells, row.cells);
      if (unchecked && !unchecked.every(isAsBefore)) pace.patient = true;
      const taken = rows.slice(0, this.countReady(rows, settled, awaited !== undefined));
      awaited = unchecked = undefined;
      if (!taken.length) {
        awaited = first;
        yield* this.awaitRow(first);
      } else if (!settled && cursor.virtual && this.checks-- > 0) {
        unchecked = taken;
        yield* pace.moved(true);
      } else {
        tries = 0;
        if (taken.some((row) => isLoading(row.line, row.cells))) this.doubts.add(DOUBTS.loading);
        if (cursor.virtual && taken.some((row) => isBlank(row.cells))) this.doubts.add(DOUBTS.blank);
        cursor.pass(taken);
        // How far the wheel moved a list shows only in rows that differ.
        if (cursor.wheel?.scrollsBox === false && cursor.tail.length * first.height > 0.8 * cursor.view.height)
          this.doubts.add(DOUBTS.guessed);
        yield { taken, part: "body" };
        const moved = taken.length < BATCH_ROWS && cursor.advance(taken.length === lines.length);
        if (moved || this.sweep?.needed) yield* pace.moved();
      }
    }
    if (cursor.hasRoomForMore()) this.doubts.add(DOUBTS.room);
  }
}
