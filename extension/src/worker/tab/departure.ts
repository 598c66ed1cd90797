// Whether the page is about to move on by itself: by a refresh that it has ordered, or by a timer of its script.
import { keepNewest } from "../../shared/bounded";
import { headerOf } from "../../shared/headers";
import { LONGEST_TIMER_MS, MOVES_ON_MS } from "../../shared/hook-events";
import { clip, quote } from "../../shared/text";
import { traits } from "../browser";
import type { Driver } from "../driver/driver";
import type { DriverEvent, Hooked } from "../driver/events";
import type { TabCore } from "./core";
import type { Logs } from "./logs";

const MOST_TIMERS = 20;

interface Refresh {
  url: string;
  orderedAt: number;
  dueAt: number;
  /** Whether it only loads the same page again, as it will go on doing. */
  repeats: boolean;
}

const secondsTo = (time: number): number => Math.max(1, Math.round((time - Date.now()) / 1000));

export class Departure {
  private inHeader = false;
  private refresh: Refresh | undefined;
  private readonly timers = new Map<number, { from: Hooked; dueAt: number; repeats: boolean }>();

  constructor(private readonly tab: TabCore & { driver: Driver; logs: Logs }) {}

  /** Whether a new page may have ordered a refresh that is yet to be told. One in a header is told only after the load. */
  get mayBeUntold(): boolean {
    return this.inHeader || !traits.tellsRefresh;
  }

  /** When a refresh is due that was ordered since then and is worth waiting for. */
  dueSoon(since: number): number | undefined {
    const { refresh } = this;
    if (!refresh || refresh.repeats || refresh.orderedAt < since) return undefined;
    return refresh.dueAt - refresh.orderedAt <= LONGEST_TIMER_MS ? refresh.dueAt : undefined;
  }

  words(): string | undefined {
    const { refresh, tab } = this;
    const now = Date.now();
    if (refresh && refresh.dueAt > now - 1000 && refresh.dueAt < now + MOVES_ON_MS) {
      const to = !tab.allows(refresh.url) ? "a denied site" : quote(clip(tab.logs.secrets.address(refresh.url), 200));
      return `the page will ${refresh.repeats ? "reload itself" : `move on by itself to ${to}`} in ${secondsTo(refresh.dueAt)} s`;
    }
    const timer = [...this.timers.values()].find(({ from, dueAt }) => dueAt > now && from.alive);
    return timer && `the page may move on by itself ${timer.repeats ? "soon" : `in ${secondsTo(timer.dueAt)} s`}`;
  }

  onEvent(event: DriverEvent): void {
    if (event.type === "leavingTimer") {
      const { timer, ms, repeats = false } = event.report;
      const { from } = event;
      if (typeof ms !== "number") this.timers.delete(timer);
      else if (from.top) keepNewest(this.timers.set(timer, { from, repeats, dueAt: Date.now() + ms }), MOST_TIMERS);
    } else if (event.type === "refreshOrdered") {
      const { url, ms } = event;
      const repeats = this.tab.driver.sites().includes(url.replace(/#.*/, ""));
      this.refresh = { url, orderedAt: Date.now(), dueAt: Date.now() + ms, repeats };
    } else if (event.type === "committed" && event.top) this.refresh = undefined;
    else if (event.type === "response" && event.request.page)
      this.inHeader = headerOf(event.response.headers, "refresh") !== "";
  }
}
