// Turns this frame into Markdown-like blocks.

import { squash } from "../../shared/text";
import { withoutGlyphs } from "../aria/generated";
import { levelOf } from "../aria/role";
import { isElement, isText } from "../dom";
import { type Block, TERM_LEVEL } from "./block";
import { conceals, edgeChild, flowsInline, nextChild, showsOwnText, wordsOn } from "./visible";

type Zone = "main" | "margin" | "other";

const MARGINS = new Set(["aside", "banner", "complementary", "contentinfo", "footer", "nav", "navigation"]);
const CELLS = new Set(["cell", "columnheader", "gridcell", "rowheader", "td", "th"]);
const PADDED = new Set(["button", "input", "select", "textarea"]);
const HEADER_CELL = "th,[role=columnheader]";
/** A row that holds one of these lays out a page rather than data. */
const LAYOUT_CONTENT = "table,h1,h2,h3,h4,iframe,pre";

/** The frame's blocks, main content first, and the index of the one that the URL's fragment names. */
export function readProse(frameMark: (frame: Element) => string): { blocks: Block[]; start: number } {
  const writer = new ProseWriter(frameMark, fragmentTarget());
  writer.write(document.body ?? document.documentElement);
  writer.endBlock();

  const hasMain = writer.written.some(({ zone }) => zone === "main");
  const leads = (zone: Zone) => (hasMain ? zone === "main" : zone === "other");
  const first = writer.written.filter(({ zone }) => leads(zone)).map(({ block }) => block);
  const rest = writer.written.filter(({ zone }) => !leads(zone)).map(({ block }) => block);
  const blocks = first.length && rest.length ? [...first, { text: "---", level: 0 }, ...rest] : [...first, ...rest];
  const target = writer.written[writer.targetIndex]?.block;
  return { blocks, start: target ? blocks.indexOf(target) : 0 };
}

/** `:target` misses a fragment that a script set, and the id misses one that is percent-encoded. */
const fragmentTarget = (): Element | null =>
  document.getElementById(location.hash.slice(1)) ?? document.querySelector(":target");

class ProseWriter {
  readonly written: { block: Block; zone: Zone }[] = [];
  targetIndex = -1;

  private text = "";
  private zone: Zone = "other";
  /** "line" inside a heading or a cell, which stay on one line; "code" where white space is kept. */
  private mode: "blocks" | "line" | "code" = "blocks";
  private under: number | undefined;
  private indent = "";
  /** The bullet of a list item that has not yet written its first block. */
  private bullet = "";
  private number: number | undefined;
  private rows = 0;

  constructor(
    private readonly frameMark: (frame: Element) => string,
    private readonly target: Element | null,
  ) {}

  write(element: Element): void {
    const style = getComputedStyle(element);
    const hidden = conceals(element, style);
    const apart = !hidden && !flowsInline(style);
    if (apart) this.endBlock();
    if (element === this.target) this.targetIndex = this.written.length;
    if (hidden) return;

    const kind = element.getAttribute("role") || element.localName;
    const zone = this.zone;
    if (kind === "main") this.zone = "main";
    else if (zone === "other" && MARGINS.has(kind) && !element.closest("article")) this.zone = "margin";

    if (!this.writeLeaf(element, style) && !(this.mode === "blocks" && this.writeStructure(element, kind, style))) {
      this.writeChildren(element, style);
    }
    if (apart) this.endBlock();
    this.zone = zone;
  }

  endBlock(): void {
    if (this.mode === "line") this.text += " ";
    else if (this.mode === "code") this.text += this.text && !this.text.endsWith("\n") ? "\n" : "";
    else if (this.text) {
      const lines = withoutGlyphs(this.text).split("\n").map(squash).filter(Boolean);
      this.text = "";
      if (!lines.length) return;
      const text = (this.bullet || this.indent) + lines.join(`\n${this.indent}`);
      this.push(this.indent ? { text, kind: "item" } : { text });
      this.bullet = "";
    }
  }

  private push(block: Block): void {
    if (this.under) block.under = this.under;
    this.written.push({ block, zone: this.zone });
  }

  private writeChildren(element: Element, style: CSSStyleDeclaration): void {
    if (style.contentVisibility === "hidden") return;
    let readable: boolean | undefined;
    for (let node = edgeChild(element); node; node = nextChild(element, node)) {
      if (isElement(node)) this.write(node);
      else if (isText(node)) {
        readable ??= showsOwnText(style);
        if (readable) this.writeText(node.data, style);
      }
    }
  }

  private writeText(text: string, style: CSSStyleDeclaration): void {
    const keepsBreaks = this.mode === "code" || !text.includes("\n") || style.whiteSpaceCollapse !== "collapse";
    this.text += keepsBreaks ? text : text.replaceAll("\n", " ");
  }

  /** Writes an element that is more, or less, than its children's text. */
  private writeLeaf(element: Element, style: CSSStyleDeclaration): boolean {
    const tag = element.localName;
    if (tag === "br") {
      this.text += "\n";
    } else if (tag === "iframe" || tag === "frame") {
      this.endBlock();
      if (style.visibility === "visible" && element.clientHeight > 1) this.push({ text: this.frameMark(element) });
    } else if (tag === "img") {
      const alt = squash(element.getAttribute("alt") ?? "");
      if (alt && style.visibility === "visible") this.text += ` (image: ${alt}) `;
    } else if (PADDED.has(tag)) {
      this.text += ` ${(showsOwnText(style) && wordsOn(element)) || ""}`;
      if (tag === "button") this.writeChildren(element, style);
      this.text += " ";
    } else if (tag === "code" && this.mode !== "code" && flowsInline(style)) {
      const code = this.capture("line", () => this.writeChildren(element, style));
      this.text += code.trim() ? code.replace(/\S(.*\S)?/s, "`$&`") : code;
    } else {
      return false;
    }
    return true;
  }

  private writeStructure(element: Element, kind: string, style: CSSStyleDeclaration): boolean {
    const children = () => this.writeChildren(element, style);
    if (kind === "heading" || /^h[1-6]$/.test(kind)) {
      this.endBlock();
      const level = Math.min(levelOf(element) ?? 2, 6);
      const title = this.line(children);
      if (title) this.push({ text: `${"#".repeat(level)} ${title}`, level });
      return true;
    }
    switch (kind) {
      case "pre":
        this.writeCode(this.capture("code", children));
        return true;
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
        this.rows = 0;
        return false;
      case "tr":
      case "row":
        return this.writeRow(element);
      default:
        return false;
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

  private capture(mode: "line" | "code", write: () => void): string {
    const outer = { text: this.text, mode: this.mode };
    Object.assign(this, { text: "", mode });
    write();
    const captured = this.text;
    Object.assign(this, outer);
    return captured;
  }

  private line(write: () => void): string {
    return squash(withoutGlyphs(this.capture("line", write)));
  }

  private termLevel(): number {
    return this.under ? this.under + 1 : TERM_LEVEL;
  }

  private writeTerm(term: string): void {
    this.endBlock();
    if (!term) return;
    const level = this.termLevel();
    const previous = this.written.at(-1)?.block;
    if (previous?.level !== level) {
      this.push({ text: `**${term}**`, level });
      return;
    }
    // Terms in a row share one description.
    previous.text += `\n**${term}**`;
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

  private writeCode(source: string): void {
    this.endBlock();
    const code = source.replace(/^\n+/, "").trimEnd();
    let fence = "```";
    while (code.includes(fence)) fence += "`";
    if (code) this.push({ text: `${fence}\n${code}\n${fence}` });
  }

  private writeRow(row: Element): boolean {
    const cells = [...row.children];
    const plain = cells.every((cell) => CELLS.has(cell.getAttribute("role") || cell.localName));
    if (!cells.length || !plain || row.querySelector(LAYOUT_CONTENT)) return false;
    this.endBlock();
    const texts = cells.flatMap((cell) => {
      const text = this.line(() => this.write(cell)).replaceAll("|", "\\|");
      if (!text && !cell.checkVisibility()) return [];
      return text + " |".repeat(cell instanceof HTMLTableCellElement ? cell.colSpan - 1 : 0);
    });
    if (!texts.some(Boolean)) return true;
    const text = `| ${texts.join(" | ")} |`;
    if (this.rows++) this.push({ text, kind: "row" });
    else if (!cells.at(-1)?.matches(HEADER_CELL)) this.push({ text, kind: "first-row" });
    else this.push({ text: `${text}\n|${"---|".repeat(texts.length)}`, kind: "header" });
    return true;
  }
}
