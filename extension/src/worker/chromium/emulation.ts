// What a tab is made to believe of its device and its user. All but permissions end with the attachment.
import type { Protocol } from "devtools-protocol";
import type { Emulation } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { state } from "../state";
import { ignore, within } from "../time";
import { offlineFor } from "./attaching";
import type { Debugger, Setting } from "./debugger";
import { grant } from "./permissions";

const DEVICE_SCALE = 2;
const DRAWING_MS = 3000;
/** A page takes its first scale again only at its next layout. This makes one, and leaves no trace. */
const LAY_OUT = `{
  const root = document.documentElement;
  const nudge = root.animate({ paddingBottom: ["1px", "1px"] }, 1000);
  root.offsetHeight;
  nudge.cancel();
  root.offsetHeight;
}`;

/** The user's zoom applies within a window of that size, but not on a device. */
function screenFor({ width, height, device }: Emulation, zoom = 1): Setting {
  const viewport = state.session;
  // A side of 0 stays the window's.
  const side = (pixels = 0) => Math.ceil(pixels * (device ? 1 : zoom));
  const size = { width: side(width ?? viewport?.width), height: side(height ?? viewport?.height) };
  if (!size.width && !size.height) return ["Emulation.clearDeviceMetricsOverride", {}];
  if (!device)
    return ["Emulation.setDeviceMetricsOverride", { ...size, deviceScaleFactor: viewport ? 1 : 0, mobile: false }];
  const screenOrientation =
    size.width > size.height ? { type: "landscapePrimary", angle: 90 } : { type: "portraitPrimary", angle: 0 };
  const screen = { ...size, deviceScaleFactor: DEVICE_SCALE, mobile: true, screenOrientation };
  return ["Emulation.setDeviceMetricsOverride", screen];
}

/** This browser as it introduces itself on Android. An empty user agent is the browser's own. */
function agentFor({ device, locale }: Emulation): Protocol.Emulation.SetUserAgentOverrideRequest {
  const language = locale ? { acceptLanguage: [...new Set([locale, locale.split("-")[0]])].join() } : {};
  if (!device) return { userAgent: "", ...language };
  const mobile = device === "phone";
  const version = /Chrome\/(\S+)/.exec(navigator.userAgent)?.[1];
  const engine = `AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${version} ${mobile ? "Mobile " : ""}Safari/537.36`;
  return {
    userAgent: `Mozilla/5.0 (Linux; Android 10; K) ${engine}`,
    platform: "Linux armv81",
    userAgentMetadata: { platform: "Android", platformVersion: "10.0.0", architecture: "", model: "K", mobile },
    ...language,
  };
}

/** What each frame in a process of its own must be told as well. */
function settingsFor(emulation: Emulation): Setting[] {
  const { device, color_scheme, reduced_motion, locale, timezone, geolocation, offline = false } = emulation;
  const motion = reduced_motion === undefined ? "" : reduced_motion ? "reduce" : "no-preference";
  const features = [
    { name: "prefers-color-scheme", value: color_scheme ?? "" },
    { name: "prefers-reduced-motion", value: motion },
  ];
  return [
    ["Emulation.setTouchEmulationEnabled", { enabled: device !== undefined, maxTouchPoints: 5 }],
    ["Emulation.setUserAgentOverride", agentFor(emulation)],
    ["Emulation.setEmulatedMedia", { features }],
    ["Emulation.setLocaleOverride", { locale: locale ?? "" }],
    ["Emulation.setTimezoneOverride", { timezoneId: timezone ?? "" }],
    offlineFor(offline),
    geolocation
      ? ["Emulation.setGeolocationOverride", { ...geolocation, accuracy: 10 }]
      : ["Emulation.clearGeolocationOverride", {}],
  ];
}

export class Emulating {
  current: Emulation = {};
  /** What the page last agreed to. A crashed one agrees to nothing, and comes back with this. */
  private taken: Emulation = {};
  /** The tab's zoom, as far as it is known. */
  zoom = 1;

  constructor(private readonly cdp: Debugger) {}

  async set(emulation: Emulation): Promise<void> {
    const { cdp, current } = this;
    this.current = emulation;
    await Promise.all([
      cdp.change([screenFor(current, this.zoom)], [screenFor(emulation, this.zoom)], [undefined]),
      cdp.change(settingsFor(current), settingsFor(emulation)),
      (current.permissions || emulation.permissions) && grant(cdp.tab.id, emulation.permissions ?? []),
    ]).catch((error) => {
      if (!/already in effect/.test(String(error))) throw error;
      throw new Failure(
        "not_applied",
        "another tab of this site shares the page's process, and emulates a locale or time zone there; reset that one first",
      );
    });
    this.taken = emulation;
    if (emulation.width || emulation.height) await this.onZoom(await chrome.tabs.getZoom(cdp.tab.id));
    if (emulation.device && emulation.width !== current.width) await this.rescale();
    if (current.device && !emulation.device) await this.restoreMouse();
  }

  onZoom(zoom: number): Promise<unknown> {
    const before = screenFor(this.current, this.zoom);
    this.zoom = zoom;
    return this.cdp.change([before], [screenFor(this.current, zoom)], [undefined]);
  }

  /** As it is drawn at its new width, the page takes the scale that shows as much of it as before. */
  private async rescale(): Promise<void> {
    const run = (expression: string) =>
      this.cdp
        .send("Runtime.evaluate", { expression, awaitPromise: true, silent: true }, undefined, DRAWING_MS)
        .catch(ignore);
    await run("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
    await this.cdp.command("Emulation.resetPageScaleFactor");
    await run(LAY_OUT);
  }

  /** A headless browser's mouse comes from a flag. The end of touch undoes that, and such a picture applies it anew. */
  private async restoreMouse(): Promise<void> {
    if (!navigator.userAgent.includes("Headless")) return;
    const picture = { captureBeyondViewport: true, clip: { x: 0, y: 0, width: 1, height: 1, scale: 1 } };
    await within(DRAWING_MS, this.cdp.command("Page.captureScreenshot", picture).catch(ignore), ignore);
  }

  setUp(sessionId: string | undefined): Promise<unknown> {
    const { cdp, current } = this;
    return Promise.all([
      sessionId ??
        cdp.change([["Emulation.clearDeviceMetricsOverride", {}]], [screenFor(current, this.zoom)], [undefined]),
      cdp.change(settingsFor({}), settingsFor(current), [sessionId]),
    ]);
  }

  afterCrash(): Promise<unknown> {
    const all = (emulation: Emulation) => [screenFor(emulation, this.zoom), ...settingsFor(emulation)];
    const { taken, current } = this;
    this.taken = current;
    return this.cdp.change(all(taken), all(current), [undefined]);
  }

  /** For an attachment on which an earlier worker emulated. */
  undoAll(): void {
    for (const [method, params] of [screenFor({}), ...settingsFor({})]) this.cdp.broadcast(method, params);
    if (chrome.contentSettings) grant(this.cdp.tab.id, []).catch(ignore);
  }

  clear(): void {
    if (this.current.permissions) grant(this.cdp.tab.id, []).catch(ignore);
    this.current = this.taken = {};
  }
}
