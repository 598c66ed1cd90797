// The op extract: all rows of a table, grid or list, over all its pages, to a file or into the reply.
import { DefaultMaxRows, type Extracted } from "../../protocol.gen";
import { Failure, failsAs } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { Listing } from "../extract/listing";
import { Paging, type Stop } from "../extract/paging";
import { Sheet } from "../extract/sheet";
import { asFailure } from "../link";
import type { Perform, Running } from "./running";
import { type Draft, fileOf, save } from "./saving";

/** What the reply keeps for the ops' lines and the page. */
const RESERVED_CHARS = 1500;

const FULL = {
  max_rows: "at max_rows, and there are more",
  reply: "as the reply is full, and there are more; give a path to save them all",
};

const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? "" : "s"}`;

class Extraction {
  pages = 0;
  stop: Stop = { why: "at its end" };
  /** What ended it early. The rows up to there are kept. */
  failure: Failure | undefined;
  readonly sheet: Sheet;

  constructor(
    running: Running,
    private readonly listing: Listing,
    file: Draft | undefined,
  ) {
    const { work, op, effects } = running;
    const answered = [...effects.answers.values()].flat().join().length;
    this.sheet = new Sheet({
      file,
      room: work.maxChars - Math.min(RESERVED_CHARS, work.maxChars / 2) - answered,
      maxRows: op.max_rows || DefaultMaxRows,
      hide: (text) => work.tab.logs.secrets.unusual(text),
    });
  }

  async run(paging: Paging | undefined): Promise<string | undefined> {
    try {
      await this.takePages(paging);
    } catch (error) {
      if (!this.sheet.count || failsAs(error, "cancelled", "paused", "site_denied", "save_refused")) throw error;
      this.failure = asFailure(error);
    }
    return this.sheet.close();
  }

  private async takePages(paging: Paging | undefined): Promise<void> {
    const { listing, sheet } = this;
    const digest = (await listing.open()) as string;
    paging?.note(digest, 1);
    for (;;) {
      const { count } = sheet;
      await listing.take(sheet, this.pages + 1);
      if (!sheet.full || sheet.count > count) this.pages++;
      if (sheet.full) break;
      const stop = paging ? await paging.turn(this.pages) : this.stop;
      if (!stop) continue;
      this.stop = stop;
      break;
    }
    if (!paging) await listing.putBack();
  }

  /** Call once the sheet is closed. */
  allDoubts(): string[] {
    const declared = this.listing.end?.declared ?? 0;
    const short = !this.sheet.full && declared > this.sheet.count && `it says that it has ${declared} rows`;
    return [this.stop.doubt, short, ...this.listing.doubts].filter((doubt) => typeof doubt === "string");
  }
}

function fenced(csv: string): string[] {
  const longest = (csv.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return [`${fence}csv\n${csv}${fence}`];
}

export const extract: Perform = async (running) => {
  const { op, step, effects } = running;
  const listing = new Listing(running);
  const paging = op.next === undefined ? undefined : new Paging(running, listing, op.next);
  const name = await listing.find();
  await paging?.check();
  let extraction!: Extraction;
  const fill = async (file?: Draft) => {
    extraction = new Extraction(running, listing, file);
    const csv = await extraction.run(paging);
    if (csv) effects.answers.set(step, fenced(csv));
  };
  const saved = fileOf(op) ? await save(running, fill) : await fill();
  const { sheet, pages, stop, failure } = extraction;
  const doubts = extraction.allDoubts();
  const value: Extracted = { rows: sheet.count, pages, complete: !(failure || sheet.full || doubts.length) };
  step.value = value;
  const links = op.as === "links";
  const what = links
    ? counted(sheet.count, "link")
    : `${counted(sheet.count, "row")} of ${counted(sheet.names.length, "column")}`;
  const from = links && !running.namesElement ? "the page" : name;
  const took = `${what} from ${paging ? `${counted(pages, "page")} of ` : ""}${from}`;
  if (failure)
    throw new Failure(failure.kind, `stopped after only ${took}${saved ? `, ${saved}` : ""}: ${failure.message}`);
  return [
    `extracted ${took}`,
    `stopped ${sheet.full ? FULL[sheet.full] : stop.why}`,
    doubts.length > 0 && `NOT known to be all: ${doubts.join(", and ")}`,
    !links && listing.found.others,
    saved && sheet.names.some(Boolean)
      ? `${saved} with the columns ${quote(clip(sheet.names.join(", "), 150))}`
      : saved,
  ]
    .filter(Boolean)
    .join("; ");
};
