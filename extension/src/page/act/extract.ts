// The page's part in `extract`: one page of a list, told to the worker a batch at a time.
import { type Cells, isBlank } from "../../shared/overlap";
import { squash } from "../../shared/text";
import { Cards } from "../extract/cards";
import { type Address, type Choice, choose } from "../extract/choose";
import { Harvest, type Taken } from "../extract/harvest";
import { LINK_COLUMNS, linkRow, linksIn } from "../extract/links";
import { Pace, type Paced, type Pause } from "../extract/pace";
import { currentPage, furtherPages, talliedRows } from "../extract/pager";
import type { Column, Line, Source } from "../extract/source";
import { scrollersOf, Track } from "../extract/track";
import { aroundOf, type Bookmark, digestOf, keepsItsKeys, MOST_COMPARED } from "../extract/turning";
import { awaitsMore, isLoading } from "../extract/unfinished";
import { FAR_TURN } from "../extract/wheel";
import { pageRoot } from "../read/walk";
import { judgingOnce } from "../sight/visibility";
import { afterOwnScroll, beforeOwnScroll } from "../watch/changes";
import { nextFrame } from "../watch/quiet";
import { Hand } from "./hand";
import { elementOf } from "./handles";

/** A virtual list draws no fewer rows than this, if it has them. */
const SURELY_DRAWN = 5;
/** How long a list with no rows is given to get some. */
const EMPTY_MS = 1500;

export interface ExtractArgs {
  handle?: string | undefined;
  selector?: string | undefined;
  links: boolean;
  paged: boolean;
  patienceMs: number;
  /** Given after a click on `next`. */
  earlier?: { address: Address | undefined; bookmark: Bookmark } | undefined;
}

export interface Batch {
  columns: Column[];
  rows: string[][];
  /** Rows before and after the body may stand on every page. */
  part: Taken["part"];
  doubts: string[];
}

export interface PageEnd {
  bookmark: Bookmark;
  doubts: string[];
  /** How many rows the page says that it has. */
  declared: number;
}

/** `page` comes before its rows: a digest of them, or "grown" if they follow the last page's, or else why there are none. */
export type Told = Pause | Batch | { page: string | { not: "unchanged" | "empty" } } | PageEnd;

export class Extracting extends Hand<ExtractArgs> {
  private readonly track = new Track();
  private readonly pace = new Pace(this.scene.signal);
  private scope!: Element;
  private source!: Source;
  private harvest!: Harvest;
  private named: Column[] | undefined;
  private telling: Paced<void, Told> | undefined;

  arm(): (Omit<Choice, "candidate" | "address"> & { address?: Address; kind: string; weight: number }) | undefined {
    const { handle, selector, links, earlier, patienceMs } = this.args;
    const element = handle ? elementOf(handle) : undefined;
    let choice = judgingOnce(() => choose(element, selector, earlier?.address));
    const scope = choice?.address.named === "rows" ? choice.candidate.source.root : (element ?? pageRoot());
    if (links && element && !choice?.address.named) choice = undefined;
    if (!scope || !(choice || links)) return undefined;
    this.scope = scope;
    this.source = choice?.candidate.source ?? new Cards(scope, () => []);
    const linksOf = (line: Line) => (links ? line.parts.flatMap((part) => linksIn(part)).map(linkRow) : []);
    this.harvest = new Harvest(this.source, { track: this.track, pace: this.pace, patienceMs, linksOf });
    if (!this.args.paged) this.scene.signal.addEventListener("abort", () => this.track.restore());
    if (!choice) return { kind: "page", weight: 0 };
    return { address: choice.address, others: choice.others, kind: this.source.kind, weight: choice.candidate.weight };
  }

  /** `settled` answers the last pause. */
  async next(settled: boolean): Promise<Told | undefined> {
    this.telling ??= this.tell();
    const { value } = await this.telling.next(settled);
    return value ?? undefined;
  }

  /** Puts the scrolling back. */
  async finish(): Promise<void> {
    const { cursor } = this.harvest;
    if (cursor.wheel) cursor.scrollBy(-FAR_TURN);
    this.track.restore();
    await nextFrame();
    afterOwnScroll();
  }

  private async *tell(): Paced<void, Told> {
    const { harvest, source, pace, args } = this;
    const { cursor } = harvest;
    if (!args.earlier) beforeOwnScroll();
    yield* pace.until(() => !awaitsMore(source.root, undefined), args.patienceMs);
    const turn = args.earlier ? this.turnSince(args.earlier.bookmark) : "turned";
    if (turn === "unchanged" || turn === "empty") {
      yield { page: { not: turn } };
      return;
    }
    if (turn === "turned") yield* harvest.rewind();
    if (!args.earlier) yield* this.awaitFirstRow();
    const body = cursor.look();
    const began = args.earlier ? 1 : currentPage(source.root, body);
    yield { page: turn === "grown" ? turn : this.digest(body) };
    yield* harvest.survey();
    yield args.links ? this.looseLinks("before") : this.batchOf([], "before");
    if (!args.links && turn === "turned") yield* this.inBatches(harvest.takeFixed("before"));
    yield* this.inBatches(harvest.takeBody());
    if (args.links) yield this.looseLinks("after");
    else yield* this.inBatches(harvest.takeFixed("after"));
    const { drawn } = cursor;
    const doubts = [
      ...harvest.doubts,
      began > 1 && `it began at page ${began}`,
      !args.paged && furtherPages(source.root, drawn.body),
      this.hasMoreAcross(drawn.body) && "it also scrolls sideways, where it drew no cards",
    ].filter((doubt) => typeof doubt === "string");
    const declared = args.links ? 0 : Math.max(source.declared(drawn) - drawn.head.length, talliedRows(source.root));
    yield { doubts, declared, bookmark: this.bookmark(cursor.look()) };
  }

  private async *awaitFirstRow(): Paced {
    const { pace, harvest, args } = this;
    yield* pace.settle();
    if (!args.links) yield* pace.until(() => harvest.cursor.look().length > 0, Math.min(EMPTY_MS, args.patienceMs));
    yield* pace.until(() => !this.onlyLoads(harvest.cursor.look()), args.patienceMs);
  }

  private onlyLoads([line, other]: Line[]): boolean {
    return line !== undefined && !other && judgingOnce(() => isLoading(line, this.source.read(line)));
  }

  private async *inBatches(taking: Paced<void, Taken>): Paced<void, Told> {
    const { source } = this;
    for (let step = await taking.next(false); !step.done; ) {
      const { value } = step;
      if ("pause" in value) {
        step = await taking.next(yield value);
        continue;
      }
      const rows = value.taken.flatMap((row) => (this.args.links ? row.links : [row.cells]));
      const isData = (cells: Cells) => (source.kind === "list" ? !isBlank(cells) : !this.repeatsHead(cells));
      yield this.batchOf(this.args.links ? rows : rows.filter(isData), value.part);
      step = await taking.next(false);
    }
  }

  private repeatsHead(cells: Cells): boolean {
    this.named ??= this.source.columns().filter(({ name }) => name);
    return this.named.length > 1 && this.named.every(({ key, name }) => squash(cells.get(key) ?? "") === name);
  }

  private batchOf(rows: Cells[], part: Batch["part"]): Batch {
    // A column that only a placeholder had is none.
    const isReal = ({ key, name }: Column) => (name && this.source.kind !== "list") || rows.some((row) => row.get(key));
    const columns = this.args.links ? LINK_COLUMNS : this.source.columns().filter(isReal);
    return {
      columns,
      part,
      doubts: [...this.harvest.doubts],
      rows: rows.map((cells) => columns.map(({ key }) => cells.get(key) ?? "")),
    };
  }

  /** The links that are in no row of the list. */
  private looseLinks(part: "before" | "after"): Batch {
    const rows = new Set(this.harvest.cursor.look().flatMap(({ parts }) => parts));
    return judgingOnce(() => {
      const all = linksIn(this.scope, rows);
      const start = rows.size ? all.findIndex((each) => rows.has(each)) : all.length;
      const loose = (part === "before" ? all.slice(0, start) : all.slice(start)).filter((each) => !rows.has(each));
      return this.batchOf(loose.map(linkRow), part);
    });
  }

  private textsOf(lines: Line[]): string[][] {
    return judgingOnce(() => lines.map((line) => [...this.source.read(line).values()]));
  }

  /** The first rows of a page, or its links if it has none. */
  private firstOf(body: Line[], most = MOST_COMPARED): string[][] {
    return body.length || !this.args.links ? this.textsOf(body.slice(0, most)) : this.looseLinks("before").rows;
  }

  private digest(body: Line[]): string {
    const first = this.firstOf(body, this.harvest.cursor.hasRoomForMore() ? SURELY_DRAWN : MOST_COMPARED);
    return digestOf(JSON.stringify(first));
  }

  private bookmark(body: Line[]): Bookmark {
    const { tail, virtual } = this.harvest.cursor;
    return {
      first: this.args.paged ? this.firstOf(body) : [],
      length: body.length,
      tail: tail.map(({ x, y, height, index, cells }) => ({ x, y, height, index, cells: [...cells] })),
      virtual,
      around: this.args.paged ? aroundOf(this.source.root) : "",
    };
  }

  private turnSince(bookmark: Bookmark): "turned" | "grown" | "unchanged" | "empty" {
    const { cursor } = this.harvest;
    const body = cursor.look();
    const first = this.firstOf(body);
    if (!first.flat().some(Boolean) || this.onlyLoads(body)) return "empty";
    const goOn = (): "grown" | "unchanged" | "turned" => {
      cursor.tail = bookmark.tail.map((mark) => ({ ...mark, cells: new Map(mark.cells) }));
      [cursor.taken, cursor.virtual] = [bookmark.length, bookmark.virtual];
      const overlap = cursor.overlap();
      if (overlap && !(bookmark.virtual && overlap.doubt))
        return overlap.last < body.length - 1 ? "grown" : "unchanged";
      [cursor.tail, cursor.taken, cursor.virtual] = [[], 0, false];
      return "turned";
    };
    if (bookmark.virtual) return goOn();
    const isSame = JSON.stringify(first.slice(0, bookmark.first.length)) === JSON.stringify(bookmark.first);
    // Live figures change in rows that stay.
    const isLive = body.length > bookmark.length || aroundOf(this.source.root) === bookmark.around;
    const stays = body.length >= bookmark.length && (isSame || (isLive && keepsItsKeys(bookmark.first, first)));
    return stays ? goOn() : "turned";
  }

  /** A strip or sheet of cards that is drawn only where it is in view. */
  private hasMoreAcross(body: Line[]): boolean {
    const card = this.source.kind === "list" ? body[0]?.parts[0] : undefined;
    const box = card && scrollersOf(card, "x").find((each) => each !== document.scrollingElement);
    if (!box || box.scrollWidth < 1.5 * box.clientWidth) return false;
    const boxes = body.slice(-2000).map(({ parts: [part] }) => {
      const content = new Range();
      content.selectNodeContents(part);
      return content.getBoundingClientRect();
    });
    const width = Math.max(...boxes.map(({ right }) => right)) - Math.min(...boxes.map(({ left }) => left));
    return width < box.scrollWidth - box.clientWidth;
  }
}
