// What happens in one tab by itself, while the driver is attached: pictures, requests and the console.

import type { LinkCall } from "../../protocol.gen";
import type { DriverEvent } from "../driver/events";
import { siteAllowed } from "../sites";
import type { Tab } from "../tab/tab";
import { ignore } from "../time";
import { Filmstrip } from "./filmstrip";
import { isReported, recallFirstLoad } from "./first-load";
import { type Origin, report, reportWhenReady } from "./report";
import { Requests } from "./requests";
import { Screencast } from "./screencast";
import { SiteWatch } from "./site-watch";
import { Video } from "./video";

export class TabRecording {
  readonly filmstrip: Filmstrip | undefined;
  private readonly origin: Origin;
  private readonly requests: Requests | undefined;
  private readonly video: Video | undefined;
  private readonly sites: SiteWatch;
  private readonly screencast: Screencast;
  private readonly stopListening: () => void;
  private title: string | undefined;

  /** `call` is the run's latest, whose site rules apply. */
  constructor(
    private readonly tab: Tab,
    public call: LinkCall,
    detached: () => void,
  ) {
    const origin = { run: call.run, tab: tab.id };
    this.origin = origin;
    const allowed = (url: string) => siteAllowed(this.call, url);
    this.sites = new SiteWatch(tab.id, (url) => this.mayShow(url));
    if (call.trace) {
      this.filmstrip = new Filmstrip(({ jpeg, time, ...size }) =>
        report(origin, { time, still: { data: jpeg, ...size } }),
      );
      this.requests = new Requests(tab, allowed, (ending, time) =>
        reportWhenReady(origin, async () => ({ time, request: await ending })),
      );
    }
    if (call.video)
      this.video = new Video((frame, time) => report(origin, { time, video: { ...frame, title: this.title } }));
    this.screencast = new Screencast(tab, this.sites, async (picture) => {
      if (picture.jpeg) this.filmstrip?.show(picture);
      await this.video?.show(picture);
    });
    this.stopListening = tab.events.listen((event) => (event.type === "detached" ? detached() : this.onEvent(event)));
  }

  /** A blank page belongs to the site that opened it. */
  private mayShow(url: string): boolean {
    return [url, ...this.tab.driver.sites()].every((site) => siteAllowed(this.call, site));
  }

  async start(): Promise<void> {
    await Promise.all([
      this.screencast.start(),
      this.requests?.collectEarlier(false),
      this.requests && recallFirstLoad(this.tab, this.call),
    ]);
  }

  private onEvent(event: DriverEvent): void {
    if (event.type === "committed") this.sites.notePage(event.url);
    if (event.type !== "request" || !isReported(this.tab, event)) this.requests?.onEvent(event);
    if (event.type !== "console" || !this.requests) return;
    const { line, source } = event;
    // The browser's own messages may name a denied site that the page only asked for.
    if (source?.sites.some((site) => !siteAllowed(this.call, site))) return;
    const time = Date.now();
    reportWhenReady(this.origin, async () => ((await this.sites.isClear()) ? { time, console: line } : undefined));
  }

  /** Reports what a snapshot relies on, and no one has heard loading. */
  async collectEarlier(): Promise<void> {
    await this.requests?.collectEarlier(true);
  }

  async readTitle(): Promise<void> {
    const info = this.video && (await chrome.tabs.get(this.tab.id).catch(ignore));
    if (info?.url && this.mayShow(info.url)) this.title = this.tab.logs.secrets.address(info.title ?? "");
  }

  async flush(): Promise<void> {
    await this.screencast.catchUp();
    this.filmstrip?.flush();
  }

  async stop(): Promise<void> {
    this.stopListening();
    this.requests?.abandon();
    await this.screencast.stop();
    this.filmstrip?.flush();
    await this.video?.end();
  }
}
