// Puts the liaison and the hook in each document of a driven tab, and tells what they report.

import { type HookReport, isHookReport } from "../../shared/hook-events";
import { type DialogReport, type FirefoxReport, type Heading, LIAISON_PORT } from "../../shared/liaison";
import type { Answering, DrivenTab } from "../driver/driver";
import { hookEvent } from "../driver/events";
import { ignore, within } from "../time";
import { consoleEvent } from "./console";
import { HeldPages } from "./held-pages";
import { type Hearer, HookedDocument } from "./hooked-document";
import type { Provenance } from "./provenance";
import { SourceMaps } from "./source-maps";
import { Warmth } from "./warmth";

/** A frame in another process may hang while the page itself is well. */
const CHILD_MS = 500;
const DIALOGS = new Set(["alert", "confirm", "prompt", "beforeunload"]);

const hooked = new Map<number, Hooks>();

export class Hooks implements Hearer {
  readonly documents = new Set<HookedDocument>();
  private readonly pages: HeldPages;
  private readonly warmth: Warmth;
  private readonly maps: SourceMaps;
  private readonly entering = new Map<number, Promise<unknown>>();
  private answering: Answering | undefined;
  /** The document whose dialog the browser shows. */
  private asking: HookedDocument | undefined;

  constructor(
    private readonly tab: DrivenTab,
    private readonly provenance: Provenance,
  ) {
    this.pages = new HeldPages(tab.id);
    this.warmth = new Warmth(tab);
    this.maps = new SourceMaps(tab);
  }

  get inDialog(): boolean {
    return this.asking !== undefined;
  }

  /** Resolves once the top document is seen to run. */
  start(): Promise<void> {
    hooked.set(this.tab.id, this);
    this.pages.start();
    this.warmth.keepUp();
    return this.enterAll();
  }

  end(): void {
    hooked.delete(this.tab.id);
    this.pages.end();
    this.warmth.end();
    for (const document of this.documents) document.close();
  }

  expectDialogs(answering: Answering | undefined): void {
    this.answering = answering;
    const tellAll = () => {
      for (const document of this.documents) this.instruct(document);
    };
    // The next op of a batch mostly begins at once, with the same answers.
    if (answering) tellAll();
    else void scheduler.postTask(tellAll);
  }

  async mayLeave(heading: Heading): Promise<boolean> {
    const touched = [...this.documents].filter((document) => document.touched);
    const top = touched.find((document) => document.top);
    // Only the top document can tell whether it stays through the move, and its frames with it.
    const asked = heading.steps || heading.url?.includes("#") ? [top ?? []].flat() : touched;
    for (const document of asked) if (await within(4 * CHILD_MS, document.objectsTo(heading), ignore)) return false;
    return true;
  }

  /** Gives nothing for a page that has no hook. */
  catchUp(): Promise<unknown> | undefined {
    if (!this.inFrame(0)) return undefined;
    const catching = [...this.documents].map((document) =>
      document.top ? this.tab.bounded(document.catchUp()) : within(CHILD_MS, document.catchUp(), ignore),
    );
    return Promise.all(catching);
  }

  onCommitted(frame: number, url: string, id: string | undefined): void {
    // A page that is kept for going back does not hang up.
    if (frame === 0) this.tab.hangUp();
    for (const document of this.documents)
      if ((frame === 0 || document.frame === frame) && document.id !== id) document.close();
    const release = url.startsWith("about:") ? ignore : this.pages.releaserFor(frame);
    void this.enter(frame).then(release);
  }

  onConnect(frame: number, port: chrome.runtime.Port): void {
    this.inFrame(frame)?.close();
    const { provenance } = this;
    const known = () => provenance.ofDocument(port.sender?.documentId) ?? provenance.of(frame);
    this.documents.add(new HookedDocument(frame, port, known, this));
  }

  greeted(document: HookedDocument): void {
    this.instruct(document);
  }

  /** The page can report too. */
  reported(from: HookedDocument, json: string): void {
    const { tab } = this;
    try {
      const report: HookReport | FirefoxReport = JSON.parse(json);
      if (report === "probed") return;
      if ("dialog" in report) this.hearDialog(from, report);
      else if ("level" in report) tab.onEvent(consoleEvent(report, from, this.maps));
      else if (isHookReport(report)) tab.onEvent(hookEvent(report, from));
    } catch {}
  }

  gone(document: HookedDocument): void {
    this.documents.delete(document);
    this.closeDialogOf(document);
  }

  private inFrame(frame: number): HookedDocument | undefined {
    return [...this.documents].find((document) => document.frame === frame);
  }

  private instruct(document: HookedDocument): void {
    if (document.isGreeted) document.answerWith(this.answering?.(document.source.sites));
  }

  private hearDialog(from: HookedDocument, { dialog: type, message, state }: DialogReport): void {
    if (!DIALOGS.has(type)) return;
    const dialog = { type, message: String(message), sites: from.source.sites };
    if (state === "closed") this.closeDialogOf(from);
    else if (state === "open") {
      this.asking = from;
      this.tab.onEvent({ type: "dialogOpened", dialog });
    } else this.tab.onEvent({ type: "dialogAnswered", dialog, accepted: state === "accepted" });
  }

  private closeDialogOf(document: HookedDocument): void {
    if (this.asking !== document) return;
    this.asking = undefined;
    this.tab.onEvent({ type: "dialogClosed" });
  }

  private async enterAll(): Promise<void> {
    const top = this.enter(0).then(async () => {
      await this.inFrame(0)?.awake;
      // A dialog that an earlier worker noted is over.
      if (!this.asking) this.tab.onEvent({ type: "dialogClosed" });
    });
    const frames = (await chrome.webNavigation.getAllFrames({ tabId: this.tab.id }).catch(ignore)) ?? [];
    const children = frames.filter(({ frameId }) => frameId !== 0).map(({ frameId }) => this.enter(frameId));
    await Promise.all([top, within(CHILD_MS, Promise.all(children), () => [])]);
  }

  /** One at a time in a frame, since the second of two would find the first one's hook half there. */
  private enter(frame: number): Promise<unknown> {
    const entering = Promise.resolve(this.entering.get(frame))
      .then(() => this.inject(frame))
      .catch(ignore)
      .finally(() => this.entering.get(frame) === entering && this.entering.delete(frame));
    this.entering.set(frame, entering);
    return entering;
  }

  private async inject(frame: number): Promise<void> {
    if (hooked.get(this.tab.id) !== this) return;
    const how = { target: { tabId: this.tab.id, frameIds: [frame] }, injectImmediately: true };
    const { executeScript } = chrome.scripting;
    // Firefox runs them in the order in which they were asked for.
    await Promise.all([
      executeScript({ ...how, files: ["liaison.js"] }),
      executeScript({ ...how, files: ["hook.js"], world: "MAIN" }),
    ]);
    // By its answer, it has its dialogs' answers.
    await this.inFrame(frame)?.catchUp();
  }
}

export function followHooks(): void {
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url, documentId }) =>
    hooked.get(tabId)?.onCommitted(frameId, url, documentId),
  );
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== LIAISON_PORT) return;
    const { tab, frameId = 0 } = port.sender ?? {};
    const hooks = hooked.get(tab?.id ?? -1);
    if (hooks) hooks.onConnect(frameId, port);
    else port.disconnect();
  });
}
