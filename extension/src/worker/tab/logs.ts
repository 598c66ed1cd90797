// What a tab logged, fetched and downloaded while it was driven.

import { clip, HIDDEN, quote } from "../../shared/text";
import type { DriverEvent, Request, Source } from "../driver/events";
import type { Loading } from "./loading";

const MOST_ENTRIES = 300;
const CREDENTIAL =
  "pass(?:word|wd|phrase|code)?|pwd|secret|token|api[_-]?key|auth(?:orization)?|session(?:[_-]?id)?|signature|credential|cookie|jwt";
const IN_QUERY = new RegExp(`([?&#;](?:[\\w.%-]*(?:${CREDENTIAL})|key|code|sig|sid|otp)=)[^&#\\s"]+`, "gi");
const IN_TEXT = new RegExp(
  `((?:${CREDENTIAL})\\\\?["']?\\s*[:=]\\s*\\\\?["']?(?:(?:Bearer|Basic) )?)[^\\s"'\\\\,;&}]+`,
  "gi",
);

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
  private readonly secrets = new Set<string>();

  constructor(private readonly loading: Loading) {}

  add(kind: LogKind, entry: Entry): void {
    if (this.entries[kind].push(entry) > MOST_ENTRIES) this.entries[kind].shift();
  }

  /** Remembers a typed password, in the spellings that a page would send it in. */
  noteSecret(secret: string): void {
    if (secret.length < 4 || this.secrets.size > 200) return;
    const formEncoded = new URLSearchParams({ _: secret }).toString().slice(2);
    for (const spelling of [
      secret,
      encodeURIComponent(secret.toWellFormed()),
      formEncoded,
      JSON.stringify(secret).slice(1, -1),
    ])
      this.secrets.add(spelling);
  }

  /** Hides the passwords that were typed in this tab. */
  mask(text: string): string {
    return [...this.secrets].reduce((masked, secret) => masked.replaceAll(secret, HIDDEN), text);
  }

  /** Hides a password that a form put in an address. One that is also a word of the address stays there. */
  maskAddress(url: string): string {
    return url
      .replace(/^(\w+:\/\/)[^/@]*@/, "$1")
      .replace(/([?&#][^=&#]*=)([^&#]*)/g, (whole, name: string, value: string) =>
        this.secrets.has(value) || /pass(word|wd)?=$|pwd=$/i.test(name) ? name + HIDDEN : whole,
      );
  }

  private maskCredentials(text: string): string {
    return this.mask(text)
      .replace(/(\w+:\/\/)[^/@\s]*@/g, "$1")
      .replace(IN_QUERY, `$1${HIDDEN}`)
      .replace(IN_TEXT, `$1${HIDDEN}`)
      .replace(/\b(Bearer |Basic )[\w.~+/=-]{8,}|\beyJ[\w-]{8,}\.[\w-]+\.[\w-]*/g, `$1${HIDDEN}`);
  }

  onEvent(event: DriverEvent): void {
    // In a tab that a run has just opened, every message is from its own time.
    if (event.type === "attached") this.wantsReplay = this.loading.starts > 0 && !this.entries.console.length;
    else if (event.type === "request" && event.request.url.startsWith("http")) this.request(event.request);
    else if (event.type === "console" && (this.wantsReplay || !event.replayed)) {
      const { level } = event.line;
      // Of a stack, the first place is enough.
      const text = event.line.text.slice(0, 2000).replace(/\n( +at .*)(\n +at .*)*/, " $1");
      const line = () => `${level} ${quote(clip(this.maskCredentials(text), 500))}`;
      this.add("console", { sites: [event.site], source: event.source, line });
    }
  }

  private request({ method, url: whole, kind, documentUrl, source, outcome }: Request): void {
    const url = whole.slice(0, 2000);
    const line = () => {
      const result = outcome.status ?? (outcome.failure ? `failed (${outcome.failure})` : "pending");
      return `${method} ${quote(clip(this.maskCredentials(url), 300))} ${result} ${kind}`;
    };
    this.add("network", { sites: [url, documentUrl.slice(0, 500)], source, line });
  }
}
