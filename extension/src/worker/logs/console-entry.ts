// One console message in the log, and its lines: its text, then its stack in the original sources.
import type { Masker } from "../../shared/mask";
import type { Original } from "../../shared/source-map";
import type { CodePlace } from "../../shared/stack";
import { clip, HIDDEN, quote } from "../../shared/text";
import type { DriverEvent, Logged, Message, Source } from "../driver/events";
import { ignore, within } from "../time";
import type { Entry, Reading } from "./entry";

const MOST_CHARS = 2000;
const MOST_FRAMES = 60;
const WITH_STACK = new Set(["error", "assert", "trace"]);
/** A line of a stack that a script has as text, such as an error's or a tree of components. */
const FRAME_LINE = /^\s+at (?:(.*?) \(|async )?(\S+):(\d+):(\d+)\)?$/;
/** The frames of the engine and of our hook are in no file. */
const PLACELESS = /^\s+at .*(<anonymous>(:\d+:\d+)?|\(index \d+)\)?$/;
const JSON_STRING = /"((?:[^"\\]|\\.)*)"(: )?/g;

interface Frame extends CodePlace {
  original?: Original | undefined;
}

/** Text, and the frames that stand under it. */
interface Passage {
  text: string;
  frames: Frame[];
}

/** As DevTools writes an object, which spares it the escapes of a quoted line. */
const asSource = (json: string): string =>
  json.replace(JSON_STRING, (_, text: string, colon = "") =>
    colon && /^[\w$]+$/.test(text) ? text + colon : `'${text.replace(/\\.|'/g, requote)}'${colon}`,
  );

const requote = (mark: string): string => (mark === "'" ? "\\'" : mark === '\\"' ? '"' : mark);

function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  for (const line of text.split("\n")) {
    const last = passages.at(-1);
    const [, name = "", url, row, column] = (line.length < MOST_CHARS && FRAME_LINE.exec(line)) || [];
    if (last && PLACELESS.test(line)) continue;
    if (last && url) last.frames.push({ name, url, line: Number(row) - 1, column: Number(column) - 1 });
    else if (last && !last.frames.length) last.text += `\n${line}`;
    else if (!last || line.trim()) passages.push({ text: line, frames: [] });
  }
  return passages;
}

const keyOf = ({ url, line, column }: CodePlace): string => `${url}:${line + 1}:${column + 1}`;
const isLibrary = ({ url, original }: Frame): boolean =>
  original?.ignored === true || `${url} ${original?.source}`.includes("node_modules/");

export class ConsoleEntry implements Entry {
  readonly sites: string[];
  readonly source: Source | undefined;
  readonly signature: string;
  private readonly level: string;
  private readonly message: Message;
  /** Kept, since a page's scripts and maps go with it. */
  private readonly originals = new Map<string, Original>();

  /** `isSecret` says whether it was logged while a password was typed, which is known only later. */
  constructor(
    { line, message, site, source }: Extract<DriverEvent, { type: "console" }>,
    private readonly secrets: Masker,
    private readonly isSecret: () => boolean,
  ) {
    this.sites = [site];
    this.source = source;
    this.level = line.level;
    this.message = message;
    this.signature = `${line.text.slice(0, 200).replace(/\d+/g, "#")} ${line.line}:${line.column}`;
  }

  get isProblem(): boolean {
    return this.message.uncaught;
  }

  async text(reading: Reading): Promise<string> {
    if (this.isSecret()) return `${this.level} ${quote(HIDDEN)}`;
    const parts = await within(reading.until - Date.now(), this.message.whole(), () => this.message.brief);
    const passages = await this.passages(parts, reading);
    const culprit = this.culpritOf(passages);
    const lines = passages.flatMap(({ text, frames }, index) => [
      `${index ? " " : this.level} ${quote(clip(text, MOST_CHARS))}`,
      ...frames.slice(0, MOST_FRAMES).flatMap((frame) => {
        const code = frame === culprit && !isLibrary(frame) && frame.original?.code?.trim();
        const shown = code ? [`    ${quote(clip(this.secrets.hide(clip(code, MOST_CHARS), "prose"), 200))}`] : [];
        return [`  at ${this.written(frame)}`, ...shown];
      }),
      ...(frames.length > MOST_FRAMES ? [`  +${frames.length - MOST_FRAMES} more frames`] : []),
    ]);
    return lines.join("\n");
  }

  async problem(reading: Reading): Promise<string> {
    if (this.isSecret()) return `error ${quote(HIDDEN)}`;
    const passages = await this.passages(this.message.brief, reading);
    const culprit = this.culpritOf(passages);
    return `error ${quote(clip(passages[0]?.text ?? "", 200))}${culprit ? ` at ${this.written(culprit)}` : ""}`;
  }

  /** The first frame of the page's own code, or else the first. */
  private culpritOf(passages: Passage[]): Frame | undefined {
    const frames = passages.flatMap((passage) => passage.frames);
    return frames.find((frame) => !isLibrary(frame)) ?? frames[0];
  }

  private async passages(parts: Logged[], reading: Reading): Promise<Passage[]> {
    const { message, secrets, level } = this;
    const joined = parts.map((part) => (typeof part === "string" ? part : asSource(secrets.hide(part.json, "data"))));
    const passages = passagesOf(secrets.hide(clip(joined.join(""), 10 * MOST_CHARS), "data"));
    const [first] = passages;
    const called = message.stack.slice(0, WITH_STACK.has(level) ? undefined : Number(level === "warning"));
    // An error's own text stops at ten frames, where the browser's account of it goes on.
    const continues = first?.frames.every((frame, index) => called[index] && keyOf(frame) === keyOf(called[index]));
    if (first && (passages.length === 1 || first.frames.length) && continues)
      first.frames = called.map((each) => ({ ...each }));
    const frames = passages.flatMap((passage) => passage.frames.slice(0, MOST_FRAMES));
    const mapping = frames.map(async (frame) => {
      const key = keyOf(frame);
      const known = this.originals.get(key);
      frame.original =
        known ?? (reading.maps ? await message.original(frame, reading.allowed).catch(ignore) : undefined);
      if (frame.original) this.originals.set(key, frame.original);
    });
    await within(reading.until - Date.now(), Promise.all(mapping), () => []);
    return passages;
  }

  private written({ name, original, ...generated }: Frame): string {
    const { url, line, column } = original ? { ...original, url: original.source } : generated;
    const place = `${clip(this.secrets.address(url), 200)}:${line + 1}:${column + 1}`;
    return quote(name ? `${clip(this.secrets.hide(name, "data"), 100)} (${place})` : place);
  }
}
