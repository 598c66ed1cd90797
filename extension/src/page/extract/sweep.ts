// Reads rows across a grid that draws only the columns in view.
import { type Cells, isAt } from "../../shared/overlap";
import { rangeOf } from "../model/scrolling";
import type { Cell } from "../read/grid";
import { judgingOnce } from "../sight/visibility";
import type { Pace, Paced } from "./pace";
import { type Drawn, type Line, rectOfLine } from "./source";
import { cellsOf, type Numbering, type Table } from "./table";
import { FAR, scrollersOf, type Track, viewOf } from "./track";

/** Far enough to see what moves, and too little for a column to take another's place. */
const PROBE_PX = 9;
const SLACK_PX = 4;
const LEAST_STEP_PX = 40;

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= SLACK_PX;

export class Sweep {
  /** How far from its start the grid must be scrolled to show the other columns. */
  private stops: number[] = [];
  private box: Element | undefined;
  private readonly direction: 1 | -1;

  constructor(
    private readonly table: Table,
    private readonly track: Track,
    private readonly pace: Pace,
  ) {
    this.direction = getComputedStyle(table.root).direction === "rtl" ? -1 : 1;
  }

  private goTo(offset: number): boolean {
    return this.track.move(this.box, { left: offset * this.direction });
  }

  /** From the edge at which the columns begin. */
  private startOf({ seen: { box } }: Cell): number {
    const view = viewOf(this.box);
    return this.direction > 0 ? box.left - view.left : view.right - box.right;
  }

  private sample(): { starts: number[]; widths: number[]; texts: string; numbered: boolean } {
    return judgingOnce(() => {
      const { head, body } = this.table.drawn();
      const rows = [head.at(-1), body[0]].map((line) => (line ? cellsOf(line) : []));
      const cells = rows[1] ?? [];
      return {
        starts: cells.map((cell) => this.startOf(cell)),
        widths: cells.map(({ seen: { box } }) => box.right - box.left),
        texts: JSON.stringify(rows.map((row) => row.map(({ text }) => text))),
        numbered: cells.every(({ column, text }) => column || !text),
      };
    });
  }

  /** Finds out whether there are columns that are not drawn, and leaves the grid at its first. */
  async *plan([row]: Line[]): Paced {
    const boxes = row?.parts.flatMap((part) => scrollersOf(part, "x").slice(0, 1)) ?? [];
    this.box = boxes.find((box) => box !== document.scrollingElement) ?? boxes[0];
    if (!this.box) return;
    if (this.goTo(0)) yield* this.pace.moved(true);
    const home = this.sample();
    this.goTo(FAR);
    yield* this.pace.moved(true);
    if (this.sample().texts !== home.texts) {
      this.goTo(PROBE_PX);
      yield* this.pace.moved(true);
      const { starts } = this.sample();
      const stays = home.starts.map((start) => starts.some((other) => Math.abs(other - start) < 1));
      const pinnedWidth = home.widths.reduce((sum, width, at) => sum + (stays[at] ? width : 0), 0);
      const [range, step] = [rangeOf(this.box, "x"), Math.max(LEAST_STEP_PX, this.box.clientWidth - pinnedWidth)];
      this.stops = Array.from({ length: Math.ceil(range / step) }, (_, at) => Math.min(range, (at + 1) * step));
      if (!home.numbered) this.table.numbering = this.byPlace(home.starts.filter((_, at) => stays[at]));
    }
    this.goTo(0);
    yield* this.pace.moved(true);
  }

  /** Numbers a column by where it starts. An empty cell where none is known stands for those that are not drawn. */
  private byPlace(pinned: number[]): Numbering {
    const known: number[] = [];
    const middle = viewOf(this.box).width / 2;
    return (cells) => {
      const starts = cells.map((cell) => this.startOf(cell));
      const sticks = ({ seen }: Cell) => seen.position === "sticky" || !this.box?.contains(seen.element);
      return cells.map((cell, at) => {
        const start = starts[at] as number;
        const rival = cells.find((other, place) => other !== cell && isNear(starts[place] as number, start));
        const isPinned = pinned.some((each) => isNear(each, start)) && (!rival?.text || !sticks(rival));
        const offset = isPinned ? Number(start > middle) * FAR : Math.abs(this.box?.scrollLeft ?? 0);
        const place = Math.round(start + offset) + 2 * SLACK_PX;
        const column = known.find((each) => isNear(each, place));
        if (column === undefined && cell.text) known.push(place);
        return column ?? (cell.text ? place : undefined);
      });
    };
  }

  /** Adds the other columns to rows that were read at the first. It drops the rows from the first that has gone. */
  async *complete(part: keyof Drawn, lines: Line[], rows: Cells[]): Paced {
    if (!this.stops.length || !lines.length) return;
    const placeOf = (line: Line) => ({ x: 0, y: rectOfLine(line).top, height: 0, index: line.index });
    const places = lines.map(placeOf);
    const { settled } = this.pace;
    for (const stop of this.stops) {
      this.goTo(stop);
      yield* this.pace.moved(settled || this.pace.patient);
      judgingOnce(() => {
        const { body, [part]: drawn } = this.table.drawn();
        for (const [at, row] of rows.entries()) {
          const [was, place] = [lines[at] as Line, places[at] as (typeof places)[number]];
          const line =
            (was.index ? undefined : drawn.find(({ parts }) => parts[0] === was.parts[0])) ??
            drawn.find((each) => isAt(placeOf(each), place));
          if (!line) return void rows.splice(at);
          const cells = part === "head" ? this.table.readHead(line, body[0]) : this.table.read(line);
          for (const [key, text] of cells) if (!row.get(key)) row.set(key, text);
        }
        return undefined;
      });
    }
    this.goTo(0);
    this.pace.settled = false;
  }

  get needed(): boolean {
    return this.stops.length > 0;
  }
}
