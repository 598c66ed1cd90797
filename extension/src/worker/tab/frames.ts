// Calls into a tab's frames, each through its own content script.

import type { PageApi } from "../../page/api";
import { cached } from "../../shared/cached";
import { Failure, failsAs } from "../../shared/failure";
import type { PageRequest, PageResponse, Pushed, Receipt } from "../../shared/page-message";
import type { Driver } from "../driver/driver";
import { isShown } from "../driver/frames";
import { toolFor } from "../session";
import { isWebPage, refuseSite, rulesOf } from "../sites";
import { isPaused, pausedFailure } from "../state";
import { ignore } from "../time";
import { Channel } from "./channel";
import type { TabCore } from "./core";
import type { Dialogs } from "./dialogs";
import { type Loading, TOP } from "./loading";
import type { Prompts } from "./prompts";
import { Silence } from "./silence";
import { Turns } from "./turns";

export { TOP };

/** A frame in another process may hang while the page itself is well. */
const CHILD_MS = 5000;
/** What is asked of every frame, whether or not an op concerns it, takes little work. */
const BRIEF_MS: Record<string, number> = { begin: 1000, introduce: 2000 };
const FRAMES_AT_ONCE = 32;
const TURN_MS = 15_000;

const crowded = () =>
  new Failure("page_blocked", "the page has more frames than could be asked in time; try again, or name the frame");

type Name = keyof PageApi;
export type Answer<N extends Name> = Awaited<ReturnType<PageApi[N]>>;

/** The frame's document went away before it answered. */
export class DocumentGone extends Failure {
  constructor() {
    super("stale_ref", "the page was replaced during the op; look at it again");
  }
}

/** The frame has no document that a content script can enter: it is blank, or the browser's error page. */
export class Unreadable extends Failure {
  constructor(readonly blank: boolean) {
    super(
      blank ? "not_found" : "load_failed",
      blank
        ? "the page is blank; navigate to one first"
        : "the tab shows the browser's error page; reload it, go back or navigate",
    );
  }
}

/** The frame shows a PDF in a viewer that no content script can enter. To all but reading, it is as a blank page. */
export class ShowsPdf extends Unreadable {
  override readonly message = `the page is a PDF, with no controls; ${toolFor("browser_read")} gives its text`;

  constructor(
    readonly about: { document: string; url: string; title: string },
    readonly file: () => Promise<string>,
  ) {
    super(true);
  }
}

export class Frames {
  /** The receipts of the exchanges that are under way, which their frames fill in. */
  readonly receipts = new Map<string, Receipt>();
  private readonly injecting = new Map<number, Promise<void>>();
  private readonly channels = new Map<number, Channel>();
  private readonly silence = new Silence();
  private readonly turns = new Turns(FRAMES_AT_ONCE, TURN_MS, crowded);
  /** By parent: the introduction that is under way, and the one that those who came too late for it share. */
  private readonly introductions = new Map<number, { now: Promise<void>; next?: Promise<void> }>();
  /** The parents of which a child did not answer when they were last introduced. */
  readonly withSilentChild = new Set<number>();
  private parents = new Map<number, number>();

  constructor(
    private readonly tab: TabCore & { driver: Driver; dialogs: Dialogs; loading: Loading; prompts: Prompts },
  ) {}

  /** Calls a function of the page's API, if the current call's site rules let it into that frame. */
  call<N extends Name>(frame: number, name: N, ...args: Parameters<PageApi[N]>): Promise<Answer<N>> {
    return this.callFor(0, frame, name, ...args);
  }

  /** As `call`, for a function that may itself wait this long. */
  callFor<N extends Name>(waitMs: number, frame: number, name: N, ...args: Parameters<PageApi[N]>): Promise<Answer<N>> {
    return this.callByName(waitMs, frame, name, args) as Promise<Answer<N>>;
  }

  callByName(waitMs: number, frame: number, name: string, args: unknown[]): Promise<unknown> {
    const { call } = this.tab;
    if (!call) throw new Failure("internal", "no call is at work in this tab");
    // An op that lost its driver to the banner's Cancel would otherwise go on with made-up input.
    if (isPaused() && name !== "endOps") return Promise.reject(pausedFailure());
    const around = this.tab.driver.sitesAround(frame);
    return this.deliver(frame, { name, args, rules: rulesOf(call), around }, waitMs);
  }

  housekeep<N extends "introduce" | "evictForeignFrames" | "close" | "endStage" | "endPrint">(
    frame: number,
    name: N,
    ...args: Parameters<PageApi[N]>
  ): Promise<Answer<N>> {
    return this.deliver(frame, { name, args }, 0) as Promise<Answer<N>>;
  }

  private async deliver(frame: number, request: PageRequest, waitMs: number): Promise<unknown> {
    this.tab.dialogs.refuse();
    this.tab.prompts.refuse();
    if (this.tab.crashed) throw this.tab.crashFailure();
    const ask = () => this.ask(frame, request);
    const patience = waitMs + (BRIEF_MS[request.name] ?? CHILD_MS);
    const answer = frame === TOP ? ask() : this.turns.take(() => this.silence.bounded(frame, patience, ask));
    const response = await this.tab.bounded(answer, waitMs + 20_000 + (frame === TOP ? 0 : TURN_MS));
    if (response.failure) throw new Failure(response.failure.kind, response.failure.message);
    return response.value ?? undefined;
  }

  private async ask(frame: number, request: PageRequest): Promise<PageResponse> {
    for (let tries = 0; tries < 3; tries++) {
      await this.injecting.get(frame)?.catch(ignore);
      const delivery = await this.channelTo(frame).ask(request);
      if (delivery === "lost") break;
      if (delivery !== "unheard") return delivery;
      await (this.injecting.get(frame) ?? this.inject(frame));
    }
    throw new DocumentGone();
  }

  private channelTo(frame: number): Channel {
    const note = ({ exchange, receipt }: Pushed) => Object.assign(this.receipts.get(exchange) ?? {}, receipt);
    const open = () => new Channel(this.tab.id, frame, note, () => this.channels.delete(frame));
    return cached(this.channels, frame, open);
  }

  hangUp(): void {
    for (const channel of this.channels.values()) channel.hangUp();
  }

  inject(frame: number): Promise<void> {
    const injection = chrome.scripting
      .executeScript({ target: { tabId: this.tab.id, frameIds: [frame] }, files: ["page.js"], injectImmediately: true })
      .then(ignore, () => this.explainClosed(frame))
      .finally(() => this.injecting.get(frame) === injection && this.injecting.delete(frame));
    this.injecting.set(frame, injection);
    return injection;
  }

  /** Says why a frame cannot be entered, unless it has merely moved on to another document. */
  private async explainClosed(frame: number): Promise<void> {
    const info = await chrome.tabs.get(this.tab.id).catch(() => Promise.reject(this.tab.closedFailure()));
    const details = await chrome.webNavigation.getFrame({ tabId: this.tab.id, frameId: frame }).catch(ignore);
    const url = (frame === TOP ? info.url : details?.url) ?? "";
    if (frame !== TOP && !details) throw new DocumentGone();
    if (this.tab.call) refuseSite(this.tab.call, url);
    if (url === "" || /^about:(blank|srcdoc)/.test(url)) throw new Unreadable(true);
    if (details?.errorOccurred || (frame === TOP && this.tab.loading.failure)) throw new Unreadable(false);
    if (!isWebPage(url)) throw restricted(this.tab.id, url);
    const closed = await this.tab.driver.closedPage(frame, url);
    if (closed?.kind === "error") throw new Unreadable(false);
    if (closed?.kind === "restricted") throw restricted(this.tab.id, url, closed.what);
    if (closed) throw new ShowsPdf({ document: closed.document, url, title: info.title ?? "" }, closed.file);
  }

  /** The frames that the current call may enter, outermost first. */
  async list(): Promise<number[]> {
    const all = (await chrome.webNavigation.getAllFrames({ tabId: this.tab.id }).catch(ignore)) ?? [];
    const active = all.filter((frame) => isShown(frame) && frame.frameType !== "fenced_frame");
    this.parents = new Map(active.map((frame) => [frame.frameId, frame.parentFrameId]));
    const open = active.filter((frame) => !/^\w+-extension:/.test(frame.url) && this.tab.allows(frame.url));
    const found =
      active.some((frame) => frame.frameId === TOP) && !open.some((frame) => frame.frameId === TOP) ? [] : [TOP];
    const children = Map.groupBy(open, (frame) => frame.parentFrameId);
    for (const parent of found) found.push(...(children.get(parent) ?? []).map((frame) => frame.frameId));
    return found;
  }

  /** The frame and those around it, innermost first. */
  async chain(frame: number): Promise<number[]> {
    if (frame !== TOP && !this.parents.has(frame)) await this.list();
    const chain = [frame];
    for (let at = frame; at !== TOP; chain.push(at)) {
      const parent = this.parents.get(at);
      if (parent === undefined || parent < 0) throw new DocumentGone();
      at = parent;
    }
    return chain;
  }

  /** Each step from a frame out to the top one. */
  async stepsOut(frame: number): Promise<{ child: number; parent: number }[]> {
    const chain = await this.chain(frame);
    return chain.slice(1).map((parent, index) => ({ child: chain[index] as number, parent }));
  }

  /** The frame that an element holds, if it can be entered. */
  async heldIn(parent: number, handle: string, known?: number): Promise<number | undefined> {
    const frame = known ?? (await this.introduce(parent).then(() => this.call(parent, "frameIdOfHeld", handle)));
    return (await this.list()).find((open) => open === frame);
  }

  /** Has the children of a frame tell it which of its elements holds which. */
  introduce(parent: number): Promise<void> {
    const going = this.introductions.get(parent);
    if (going) {
      going.next ??= going.now.catch(ignore).then(() => this.introduce(parent));
      return going.next;
    }
    const now = this.introduceChildren(parent).finally(() => this.introductions.delete(parent));
    this.introductions.set(parent, { now });
    return now;
  }

  private async introduceChildren(parent: number): Promise<void> {
    const children = (await this.list()).filter((frame) => this.parents.get(frame) === parent);
    const introduce = async (frameId: number) => [{ ...(await this.housekeep(frameId, "introduce")), frameId }];
    this.withSilentChild.delete(parent);
    const passOver = (error: unknown) => {
      if (failsAs(error, "page_blocked")) this.withSilentChild.add(parent);
      return [];
    };
    const said = (await Promise.all(children.map((frame) => introduce(frame).catch(passOver)))).flat();
    if (!said.length) return;
    const [{ document }, unheld] = await Promise.all([this.call(parent, "about"), this.call(parent, "adopt", said)]);
    const unplaced = said.filter(({ frameId }) => unheld.includes(frameId) && this.tab.driver.attached);
    await Promise.all(unplaced.map((child) => this.tab.driver.adoptFrame(document, child).catch(skipFrame)));
  }

  /** Lists the frames, with every one of them introduced to its parent. */
  async introduceAll(): Promise<number[]> {
    const frames = await this.list();
    const parents = new Set(frames.flatMap((frame) => (frame === TOP ? [] : (this.parents.get(frame) ?? []))));
    await Promise.all([...parents].map((parent) => this.introduce(parent).catch(ignore)));
    return frames;
  }

  /** Where a frame lies in its parent, and whether it shows. */
  async placeOf(frame: number, parent: number): Promise<NonNullable<Answer<"frame">>> {
    const place =
      (await this.call(parent, "frame", frame)) ??
      (await this.introduce(parent).then(() => this.call(parent, "frame", frame)));
    if (!place) throw new DocumentGone();
    return place;
  }
}

export function restricted(tab: number, url: string, what = /^[a-z-]+:(\/\/)?/.exec(url)?.[0] ?? ""): Failure {
  return new Failure(
    "restricted_page",
    `tab ${tab} shows a page that is closed to agents (${what}); navigate to an http or https page, or select another tab`,
  );
}

/** For frames that may be unreadable without that being the caller's failure. */
export function skipFrame(error: unknown): undefined {
  if (failsAs(error, "dialog_open", "tab_closed", "page_crashed", "cancelled", "paused", "invalid_params")) throw error;
  return undefined;
}

/** As `skipFrame`, for a caller that must tell when the frame was passed over for not answering. */
export const skipFrameNoting =
  (silent: () => unknown) =>
  (error: unknown): undefined => {
    if (failsAs(error, "page_blocked")) silent();
    return skipFrame(error);
  };
