// Whether the page is about to move on by itself: by a refresh that it has ordered, or by a timer of its script.
import type { Protocol } from "devtools-protocol";
import { keepNewest } from "../../shared/bounded";
import { headerOf } from "../../shared/headers";
import { type LeavingReport, LONGEST_TIMER_MS, MOVES_ON_MS } from "../../shared/hook-events";
import { clip, quote } from "../../shared/text";
import { siteAllowed } from "../sites";
import type { Tab } from "./tab";
import type { World } from "./worlds";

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
  /** Whether the page's headers order a refresh, which the browser tells of only once the page has loaded. */
  inHeader = false;
  private refresh: Refresh | undefined;
  private readonly timers = new Map<number, { world: World; dueAt: number; repeats: boolean }>();

  constructor(private readonly tab: Tab) {}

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
      const isDenied = tab.call && !siteAllowed(tab.call, refresh.url);
      const to = isDenied ? "a denied site" : quote(clip(tab.logs.maskAddress(refresh.url), 200));
      return `the page will ${refresh.repeats ? "reload itself" : `move on by itself to ${to}`} in ${secondsTo(refresh.dueAt)} s`;
    }
    const timer = [...this.timers.values()].find(({ world, dueAt }) => dueAt > now && tab.worlds.has(world));
    return timer && `the page may move on by itself ${timer.repeats ? "soon" : `in ${secondsTo(timer.dueAt)} s`}`;
  }

  reported({ timer, ms, repeats = false }: LeavingReport, world: World): void {
    if (typeof ms !== "number") this.timers.delete(timer);
    else if (world.frameId === this.tab.provenance.topFrame)
      keepNewest(this.timers.set(timer, { world, repeats, dueAt: Date.now() + ms }), MOST_TIMERS);
  }

  onEvent(method: string, params: unknown): void {
    const { provenance } = this.tab;
    if (method === "Page.frameScheduledNavigation") {
      const { frameId, delay, reason, url } = params as Protocol.Page.FrameScheduledNavigationEvent;
      if (frameId !== provenance.topFrame || !reason.endsWith("Refresh")) return;
      const orderedAt = Date.now();
      const repeats = provenance.of().addresses.has(url.replace(/#.*/, ""));
      this.refresh = { url, orderedAt, dueAt: orderedAt + 1000 * delay, repeats };
    } else if (method === "Page.frameNavigated") {
      if ((params as Protocol.Page.FrameNavigatedEvent).frame.id === provenance.topFrame) this.refresh = undefined;
    } else if (method === "Network.responseReceived") {
      const { type, frameId, response } = params as Protocol.Network.ResponseReceivedEvent;
      if (type === "Document" && frameId === provenance.topFrame)
        this.inHeader = headerOf(response.headers, "refresh") !== "";
    }
  }
}
