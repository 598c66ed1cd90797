// What a tab logged, fetched and downloaded while it was driven.

import { setNewest } from "../../shared/bounded";
import { Masker } from "../../shared/mask";
import { opIs } from "../../shared/ops";
import type { DriverEvent, Request, RequestStarted } from "../driver/events";
import { ConsoleEntry } from "../logs/console-entry";
import type { Entry } from "../logs/entry";
import { RequestEntry } from "../logs/request-entry";
import type { Loading } from "./loading";

export const MOST_ENTRIES = 300;
/** What the page has done this often and this lately with no op at work, it does by itself. */
const HABIT = { times: 2, ms: 5000 };

export type Suspect = ConsoleEntry | RequestEntry;

export class Logs {
  readonly entries = { console: [] as ConsoleEntry[], network: [] as RequestEntry[], downloads: [] as Entry[] };
  /** Whether what the page logged before the driver attached belongs here. */
  private wantsReplay = false;
  /** The passwords that were typed in this tab, or in the one that opened it. */
  secrets = new Masker();
  /** The op that is at work. */
  acting: { op: { op: string; key?: string }; secret: boolean } | undefined;
  private readonly requests = new WeakMap<Request, RequestEntry>();
  /** When each error or request came, unless it is one of the page's habits, such as a poll. */
  private readonly times = new WeakMap<Suspect, number>();
  private readonly unprompted = new Map<string, { times: number; at: number }>();

  constructor(private readonly loading: Loading) {}

  add<Kind extends Entry>(log: Kind[], entry: Kind): void {
    if (log.push(entry) > MOST_ENTRIES) log.shift();
  }

  /** The uncaught errors and failed requests that began at that time or later. */
  problemsSince(time: number): Suspect[] {
    const { console, network } = this.entries;
    return [...network, ...console].filter((entry) => (this.times.get(entry) ?? 0) >= time && entry.isProblem);
  }

  onEvent(event: DriverEvent): void {
    // In a tab that a run has just opened, every message is from its own time.
    if (event.type === "attached") this.wantsReplay = this.loading.starts > 0 && !this.entries.console.length;
    else if (event.type === "committed" && event.top) this.unprompted.clear();
    else if (event.type === "request") this.request(event);
    else if (event.type === "response") this.requests.get(event.request)?.answer(event.response);
    else if (event.type === "requestEnded") this.requests.get(event.request)?.end(event);
    else if (event.type === "console" && (this.wantsReplay || !event.replayed)) {
      const entry = new ConsoleEntry(event, this.secrets, this.secrecy());
      this.add(this.entries.console, entry);
      if (entry.isProblem) this.note(entry);
    }
  }

  private request(event: RequestStarted): void {
    const { request, redirect } = event;
    if (redirect) this.requests.get(redirect.from)?.redirect(redirect);
    if (!request.url.startsWith("http")) return;
    const entry = new RequestEntry(event, this.secrets, this.secrecy());
    this.requests.set(request, entry);
    this.add(this.entries.network, entry);
    this.note(entry);
  }

  private note(entry: Suspect): void {
    const now = Date.now();
    const last = this.unprompted.get(entry.signature);
    const times = last && now - last.at < HABIT.ms ? last.times : 0;
    if (!this.acting || times >= HABIT.times)
      setNewest(this.unprompted, entry.signature, { times: times + 1, at: now }, MOST_ENTRIES);
    if (times < HABIT.times) this.times.set(entry, now);
  }

  /** Should the keys of the present op prove to be a password, the page may have given it away one by one. */
  private secrecy(): () => boolean {
    const op = this.acting?.op;
    const typing = (opIs(op, "enters_text") && !opIs(op, "answers_dialog")) || op?.key ? this.acting : undefined;
    return () => typing?.secret === true;
  }
}
