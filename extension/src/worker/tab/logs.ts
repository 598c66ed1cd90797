// What a tab logged, fetched and downloaded while it was driven.

import { Masker } from "../../shared/mask";
import { opIs } from "../../shared/ops";
import { clip, HIDDEN, quote } from "../../shared/text";
import type { DriverEvent, Request, Source } from "../driver/events";
import type { Loading } from "./loading";

const MOST_ENTRIES = 300;

export type LogKind = "console" | "network" | "downloads";

export interface Entry {
  /** The addresses that it tells of; it is shown only if the site rules allow them all. */
  sites: string[];
  /** The document that it came from, whose sites must be allowed too. */
  source?: Source | undefined;
  line(): string;
}

export class Logs {
  readonly entries: Record<LogKind, Entry[]> = { console: [], network: [], downloads: [] };
  /** Whether what the page logged before the driver attached belongs here. */
  private wantsReplay = false;
  /** The passwords that were typed in this tab, or in the one that opened it. */
  secrets = new Masker();
  /** The op that is at work. */
  acting: { op: { op: string; key?: string }; secret: boolean } | undefined;

  constructor(private readonly loading: Loading) {}

  add(kind: LogKind, entry: Entry): void {
    if (this.entries[kind].push(entry) > MOST_ENTRIES) this.entries[kind].shift();
  }

  onEvent(event: DriverEvent): void {
    // Should the keys prove to be a password, the page may have given it away one by one.
    const op = this.acting?.op;
    const typing = (opIs(op, "enters_text") && !opIs(op, "answers_dialog")) || op?.key ? this.acting : undefined;
    // In a tab that a run has just opened, every message is from its own time.
    if (event.type === "attached") this.wantsReplay = this.loading.starts > 0 && !this.entries.console.length;
    else if (event.type === "request" && event.request.url.startsWith("http")) this.request(event.request, typing);
    else if (event.type === "console" && (this.wantsReplay || !event.replayed)) {
      const { level } = event.line;
      // Of a stack, the first place is enough.
      const text = clip(event.line.text, 2000).replace(/\n( +at .*)(\n +at .*)*/, " $1");
      const line = () => `${level} ${quote(typing?.secret ? HIDDEN : clip(this.secrets.hide(text, "data"), 500))}`;
      this.add("console", { sites: [event.site], source: event.source, line });
    }
  }

  private request({ method, url: whole, kind, documentUrl, source, outcome }: Request, typing: Logs["acting"]): void {
    const url = clip(whole, 2000);
    const line = () => {
      const result = outcome.status ?? (outcome.failure ? `failed (${outcome.failure})` : "pending");
      const shown = typing?.secret && kind !== "document" ? url.replace(/\?.*/, `?${HIDDEN}`) : url;
      return `${method} ${quote(clip(this.secrets.address(shown), 300))} ${result} ${kind}`;
    };
    this.add("network", { sites: [url, documentUrl.slice(0, 500)], source, line });
  }
}
