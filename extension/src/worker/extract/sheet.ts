// The rows that an extraction has taken: counted, put under their columns, and passed on to a file or kept for the reply.
import type { Batch } from "../../page/act/extract";
import { LinkCSV, type LinkCSVResult, type RowsEnd } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { mergeOrder } from "../../shared/merge-order";
import { quote } from "../../shared/text";
import { link } from "../link";
import type { Draft } from "../ops/saving";

const PIECE_CHARS = 1 << 18;

interface Outlet {
  /** With no file, the rows are kept until they fill `room` characters. */
  file: Draft | undefined;
  room: number;
  maxRows: number;
  hide(text: string): string;
}

export class Sheet {
  count = 0;
  /** Set once a row had to be left out. */
  full: "max_rows" | "reply" | undefined;
  /** Each column's place in a row, which is as it was met. `order` is as they stand on the page. */
  private readonly slots = new Map<string, { slot: number; name: string }>();
  private readonly order: string[] = [];
  private readonly kept: string[][] = [];
  private waiting = "";
  private size = 0;
  /** Rows that stand round the body, by the page that first had them. Those below it wait for the last page. */
  private readonly fixed = new Map<string, number>();
  private readonly feet: string[][] = [];

  constructor(private readonly outlet: Outlet) {}

  get names(): string[] {
    return this.order.map((key) => this.slots.get(key)?.name ?? "");
  }

  /** `sameNames` is for a table, whose columns go by their places. */
  async add({ columns, rows, part }: Batch, page: number, sameNames: boolean): Promise<void> {
    const slots = columns.map(({ key, name }) => {
      const known = this.slots.get(key) ?? { slot: this.slots.size, name };
      if (sameNames && known.name !== name)
        throw new Failure("not_applied", `page ${page} has the column ${quote(name)} in place of ${quote(known.name)}`);
      this.slots.set(key, known);
      return known.slot;
    });
    mergeOrder(
      this.order,
      columns.map(({ key }) => key),
    );
    for (const texts of rows) {
      const row = Array<string>(this.slots.size).fill("");
      for (const [at, slot] of slots.entries()) row[slot] = this.outlet.hide(texts[at] ?? "").toWellFormed();
      if (part !== "body") {
        const text = JSON.stringify(texts);
        if ((this.fixed.get(text) ?? page) !== page) continue;
        this.fixed.set(text, page);
      }
      if (part === "after") this.feet.push(row);
      else this.put(row);
    }
    if (this.feet.length > this.outlet.maxRows) this.full ??= "max_rows";
    if (this.waiting.length > PIECE_CHARS) await this.flush();
  }

  private put(row: string[]): void {
    const { file, room, maxRows } = this.outlet;
    if (this.count === maxRows) this.full ??= "max_rows";
    if (!file && this.size > room) this.full ??= "reply";
    if (this.full) return;
    this.count++;
    this.size += row.join().length + 1;
    if (file) this.waiting += `${JSON.stringify(row)}\n`;
    else this.kept.push(row);
  }

  private async flush(): Promise<void> {
    await this.outlet.file?.writeText(this.waiting);
    this.waiting = "";
  }

  /** Ends the file, or returns the CSV for the reply. */
  async close(): Promise<string | undefined> {
    for (const row of this.feet) this.put(row);
    const columns = this.order.flatMap((key) => this.slots.get(key) ?? []);
    const end: RowsEnd = {
      names: columns.map(({ name }) => this.outlet.hide(name).toWellFormed()),
      slots: columns.map(({ slot }) => slot),
    };
    if (this.outlet.file) {
      this.waiting += `${JSON.stringify(end)}\n`;
      return void (await this.flush());
    }
    const { head, rows }: LinkCSVResult = await link.request(LinkCSV, { columns: end, rows: this.kept });
    let room = this.outlet.room - head.length;
    const fitting = rows.filter((row) => {
      room -= row.length;
      return room >= 0;
    });
    if (fitting.length < rows.length) this.full = "reply";
    this.count = fitting.length;
    return head + fitting.join("");
  }
}
