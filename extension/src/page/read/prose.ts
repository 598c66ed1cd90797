// Turns this frame into Markdown-like blocks.

import { squash } from "../../shared/text";
import { levelOf } from "../aria/role";
import { isPassword } from "../aria/state";
import { contains } from "../dom";
import { isFrame } from "../model/controls";
import { isEditorInlet } from "../model/surface";
import { type Seen, seenOf } from "../sight/visibility";
import { type Block, TERM_LEVEL } from "./block";
import { CANVAS_MARK, isTellingCanvas, rowsBehind } from "./canvas";
import { cellText } from "./cell";
import { type GridRow, isRow, kindOf, readGrid } from "./grid";
import { type Marker, markInline, markInlineAndLinks } from "./inline";
import { EDGE, GAP, type Piece, readable, trimLines } from "./layout";
import { listingKind } from "./listing";
import { Need, type ProseRequest, type Zone } from "./need";
import { edgeOf, pageRoot, type Reader, walkInside } from "./walk";

const MARGINS = new Set(["aside", "banner", "complementary", "contentinfo", "footer", "nav", "navigation"]);

interface Prose {
  /** Main content first. Those that the request has no use for may be missing. */
  blocks: Block[];
  /** The index of the block that the URL's fragment names. */
  start: number;
  /** About how many characters come after the blocks. */
  unread: number;
}

export function readProse(frameMark: (frame: Element) => string, request: ProseRequest, part?: Element): Prose {
  const fragment = part ? null : fragmentTarget();
  // A link's address is not where a search of the source looks.
  const need = new Need(request.links && request.find ? {} : request, fragment !== null, part);
  const writer = new ProseWriter(frameMark, fragment, need, request.links ? markInlineAndLinks : markInline);
  const root = part ?? pageRoot();
  if (root) writer.element(seenOf(root));
  writer.endBlock();

  const hasMain = writer.written.some(({ zone }) => zone === "main");
  const leads = (zone: Zone) => (hasMain ? zone === "main" : zone === "other");
  const first = writer.written.filter(({ zone }) => leads(zone)).map(({ block }) => block);
  const rest = writer.written.filter(({ zone }) => !leads(zone)).map(({ block }) => block);
  const blocks = first.length && rest.length ? [...first, { text: "---", level: 0 }, ...rest] : [...first, ...rest];
  const target = writer.written[writer.targetIndex]?.block;
  return {
    blocks,
    start: target ? blocks.indexOf(target) : 0,
    unread: need.met && writer.last ? need.unreadAfter(writer.last) : 0,
  };
}

/** `:target` misses a fragment that a script set, and the id misses one that is percent-encoded. */
const fragmentTarget = (): Element | null =>
  document.getElementById(location.hash.slice(1)) ?? document.querySelector(":target");

class ProseWriter implements Reader {
  readonly written: { block: Block; zone: Zone }[] = [];
  targetIndex = -1;
  /** The last element that was read. */
  last: Element | undefined;

  private pieces: Piece[] = [];
  private zone: Zone = "other";
  /** "line" inside a heading or a term, which stay on one line. "lines" and "code" are inside a listing. */
  private mode: "blocks" | "line" | "lines" | "code" = "blocks";
  private under: number | undefined;
  private indent = "";
  /** The bullet of a list item that has not yet written its first block. */
  private bullet = "";
  private number: number | undefined;
  /** The term that another would join, by following it directly. */
  private openTerm: Block | undefined;

  constructor(
    private readonly frameMark: (frame: Element) => string,
    private readonly target: Element | null,
    private readonly need: Need,
    private readonly mark: Marker,
  ) {}

  get done(): boolean {
    return this.need.met;
  }

  add(piece: Piece): void {
    if (piece === EDGE) this.endBlock();
    else this.pieces.push(piece);
  }

  absent(element: Element): void {
    if (element === this.target) this.meetTarget();
  }

  private meetTarget(): void {
    this.targetIndex = this.written.length;
    this.need.meetFragment(this.zone);
  }

  element(seen: Seen): void {
    const { element } = seen;
    // A cell that comes here lays out a page, and so holds blocks.
    const edge = seen.display === "table-cell" && this.mode === "blocks" ? EDGE : edgeOf(seen);
    if (edge) this.add(edge);
    const kind = kindOf(element);
    if (edge === EDGE && this.mode === "blocks" && this.need.spares(element)) {
      if (kind === "li" && this.number !== undefined) this.number++;
      this.openTerm = undefined;
      return;
    }

    const zone = this.zone;
    if (kind === "main" && this.need.acceptsMain) this.zone = "main";
    else if (zone === "other" && MARGINS.has(kind) && !element.closest("article")) this.zone = "margin";
    this.last = element;
    if (element === this.target) this.meetTarget();

    if (!this.writeLeaf(seen) && !(this.mode === "blocks" && this.writeStructure(seen, kind))) walkInside(seen, this);
    if (edge) this.add(edge);
    this.zone = zone;
  }

  endBlock(): void {
    if (this.mode !== "blocks") this.pieces.push(this.mode === "line" ? GAP : EDGE);
    else if (this.pieces.length) {
      const text = readable(this.pieces);
      this.pieces = [];
      this.writeParagraph(text);
    }
  }

  private writeParagraph(text: string): void {
    if (!text) return;
    const { indent, bullet } = this;
    this.push(
      indent ? { text: (bullet || indent) + text.replace(/\n(?!\n)/g, `\n${indent}`), kind: "item" } : { text },
    );
    this.bullet = "";
  }

  private push(block: Block): void {
    if (this.under) block.under = this.under;
    this.written.push({ block, zone: this.zone });
    this.need.note(block, this.zone);
    this.openTerm = undefined;
  }

  /** Writes an element that is more, or less, than its children's text. */
  private writeLeaf(seen: Seen): boolean {
    const { element } = seen;
    if (isFrame(element)) {
      this.endBlock();
      if (seen.shows && element.clientHeight > 1) this.push({ text: this.frameMark(element) });
    } else if (this.mode === "blocks" && isTellingCanvas(seen)) {
      this.writeCanvas(element);
    } else if (element instanceof HTMLTextAreaElement) {
      if (seen.shows && !isPassword(element) && !isEditorInlet(element))
        this.writeCode(trimLines(element.value), "textarea");
    } else {
      return !(this.mode === "code" && element.localName === "code") && this.mark(seen, this);
    }
    return true;
  }

  private writeCanvas(canvas: Element): void {
    this.endBlock();
    const rows = rowsBehind(canvas);
    // One picture is often several layers.
    if (!rows.length && this.written.at(-1)?.block.text === CANVAS_MARK) return;
    this.push({ text: CANVAS_MARK });
    for (const [index, cells] of rows.entries())
      this.push({ text: rowLine({ cells }), kind: index ? "row" : "first-row" });
  }

  private writeStructure(seen: Seen, kind: string): boolean {
    const { element } = seen;
    const children = () => walkInside(seen, this);
    if (kind === "heading" || /^h[1-6]$/.test(kind)) {
      this.endBlock();
      const level = Math.min(levelOf(element) ?? 2, 6);
      const title = this.line(children);
      if (title) this.push({ text: `${"#".repeat(level)} ${title}`, level });
      return true;
    }
    switch (element.localName === "table" ? "table" : kind) {
      case "dt":
        this.writeTerm(this.line(children));
        return true;
      case "dd":
        this.scoped(() => {
          this.under = this.termLevel();
          children();
        });
        return true;
      case "ol":
      case "ul":
        this.scoped(() => {
          this.number = element instanceof HTMLOListElement ? element.start : undefined;
          children();
        });
        return true;
      case "li":
      case "listitem":
        this.writeItem(children);
        return true;
      case "table":
      case "grid":
      case "treegrid":
      case "rowgroup":
        this.writeGrid(seen);
        return true;
      default:
        return this.writeListing(seen);
    }
  }

  /** Runs `write` as blocks of their own, then returns to the list and description that were open. */
  private scoped(write: () => void): void {
    this.endBlock();
    const { under, indent, number } = this;
    write();
    this.endBlock();
    Object.assign(this, { under, indent, number });
  }

  private capture(mode: "line" | "lines" | "code", write: () => void): string {
    this.endBlock();
    this.mode = mode;
    write();
    const text = readable(this.pieces);
    this.pieces = [];
    this.mode = "blocks";
    return text;
  }

  private line(write: () => void): string {
    return squash(this.capture("line", write));
  }

  private termLevel(): number {
    return this.under ? this.under + 1 : TERM_LEVEL;
  }

  private writeTerm(term: string): void {
    this.endBlock();
    if (!term) return;
    const level = this.termLevel();
    const previous = this.openTerm;
    if (previous?.level !== level) {
      this.push({ text: `**${term}**`, level });
      this.openTerm = this.written.at(-1)?.block;
      return;
    }
    // Terms in a row share one description.
    previous.text += `\n**${term}**`;
    this.need.follow(previous, this.zone);
    if (this.targetIndex === this.written.length) this.targetIndex--;
  }

  private writeItem(children: () => void): void {
    const marker = this.number === undefined ? "- " : `${this.number++}. `;
    this.scoped(() => {
      this.bullet = this.indent + marker;
      this.indent += " ".repeat(marker.length);
      this.number = undefined;
      children();
    });
    this.bullet = "";
  }

  private writeListing(seen: Seen): boolean {
    const kind = listingKind(seen);
    if (!kind) return false;
    const text = this.capture(kind, () => walkInside(seen, this));
    if (kind === "code" && (text.includes("\n") || seen.element.localName === "pre")) this.writeCode(text);
    else this.writeParagraph(text);
    return true;
  }

  private writeCode(code: string, label = ""): void {
    if (!code) return;
    this.endBlock();
    let fence = "```";
    while (code.includes(fence)) fence += "`";
    this.push({ text: `${fence}${label}\n${code}\n${fence}` });
  }

  private writeGrid(seen: Seen): void {
    const target = this.target && contains(seen.element, this.target) ? this.target : undefined;
    this.endBlock();
    const { items, extent } = readGrid(seen, {
      readCell: (cell) => cellText(cell, this.mark),
      limit: this.need.room(this.zone),
      spares: (row) => this.need.spares(row),
    });
    let last: Block | undefined;
    for (const item of items) {
      if (!isRow(item)) {
        if ("text" in item) this.add(item);
        else this.element(item);
        continue;
      }
      this.endBlock();
      this.last = item.parts[0];
      if (target && item.parts.some((part) => contains(part, target))) this.meetTarget();
      if (!item.cells.some(Boolean)) continue;
      if (extent && !last) this.push({ text: `${extent}; scroll or page the grid for the rest`, kind: "note" });
      const text = rowLine(item);
      if (item.header && last?.kind === "header") {
        last.text = last.text.replace(/\n.*$/, (rule) => `\n${text}${rule}`);
        this.need.note({ text }, this.zone);
      } else {
        if (last) last = { text, kind: "row" };
        else if (item.header) last = { text: `${text}\n|${"---|".repeat(item.cells.length)}`, kind: "header" };
        else last = { text, kind: "first-row" };
        this.push(last);
      }
    }
  }
}

const escaped = (cell: string): string =>
  /[|\n]/.test(cell) ? cell.replaceAll("|", "\\|").replaceAll("\n", "<br>") : cell;
const rowLine = ({ cells }: Pick<GridRow, "cells">): string => `| ${cells.map(escaped).join(" | ")} |`;
