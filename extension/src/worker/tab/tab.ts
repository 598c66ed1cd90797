// One driven tab: its driver, and the parts that keep what the driver tells. No part knows this class.

import { type Browser, type DrivenTab, type Driver, LockedOut } from "../driver/driver";
import type { DriverEvent } from "../driver/events";
import type { Move } from "../driver/moves";
import { Emitter } from "../emitter";
import { isPaused, pausedFailure, state } from "../state";
import { ignore, sleep } from "../time";
import { Chooser } from "./chooser";
import { TabCore } from "./core";
import { Departure } from "./departure";
import { Dialogs } from "./dialogs";
import { Frames } from "./frames";
import { Loading, TOP } from "./loading";
import { Logs } from "./logs";
import { Overrides } from "./overrides";
import { Prompts } from "./prompts";
import { Requests } from "./requests";
import { SignIn } from "./sign-in";

/** A dialog that opened while we were detached shows only as silence. */
const FIRST_ANSWER_MS = 1700;
const INSISTING_MS = 20_000;

export class Tab extends TabCore implements DrivenTab {
  readonly driver: Driver;
  readonly loading = new Loading();
  readonly requests = new Requests();
  readonly logs = new Logs(this.loading);
  readonly dialogs: Dialogs = new Dialogs(this);
  readonly chooser: Chooser = new Chooser(this);
  readonly departure: Departure = new Departure(this);
  readonly signIn: SignIn = new SignIn(
    this,
    async () => !this.prompts.modal && (await this.prompts.takesInput()) === false,
  );
  readonly prompts: Prompts = new Prompts(this);
  readonly overrides: Overrides = new Overrides(this);
  readonly frames: Frames = new Frames(this);
  /** The driver's events, once the parts have heard them. */
  readonly events = new Emitter<[DriverEvent]>();
  private attaching: Promise<void> | undefined;

  constructor(id: number, browser: Browser) {
    super(id);
    this.driver = browser.driverFor(this);
  }

  get attached(): boolean {
    return this.driver.attached;
  }

  get isActedOn(): boolean {
    return this.dialogs.policy !== undefined;
  }

  onEvent(event: DriverEvent): void {
    if (event.type === "crashed") {
      this.crashed = true;
      this.interrupt(this.crashFailure());
    }
    const { dialogs, loading, logs, requests, chooser, departure, prompts, signIn } = this;
    for (const part of [dialogs, loading, logs, requests, chooser, departure, prompts, signIn]) part.onEvent(event);
    this.overrides.onEvent(event);
    this.events.tell(event);
  }

  onMove(move: Move): void {
    const isTop = move.frame === TOP;
    if (isTop && move.type === "started") this.crashed = this.discarded = false;
    this.loading.onMove(move);
    // The script loads while the page does, so that the first look need not wait for it. A session's manifest does this.
    if (isTop && move.type === "committed" && this.attached && !state.session && move.url.startsWith("http"))
      this.frames.inject(TOP).catch(ignore);
  }

  askFrame(frame: number, name: string, args: unknown[], waitMs = 0): Promise<unknown> {
    return this.frames.callByName(waitMs, frame, name, args);
  }

  hangUp(): void {
    this.frames.hangUp();
  }

  async holdsOldDialog(): Promise<boolean> {
    await this.dialogs.restore();
    return this.dialogs.open !== undefined;
  }

  /** Attaches if need be. When another extension's frame prevents it, the content script still works. */
  async attach(patienceMs = FIRST_ANSWER_MS): Promise<void> {
    if (isPaused()) throw pausedFailure();
    if (!this.attached) {
      this.attaching ??= this.driver.attach().finally(() => {
        this.attaching = undefined;
      });
      await this.attaching;
    }
    const { settingUp } = this.driver;
    if (this.attached && settingUp && !this.dialogs.open && !this.crashed) await this.bounded(settingUp, patienceMs);
  }

  /** As attach, but removes the frames that lock the driver out. Returns whether it is attached. */
  async insist(): Promise<boolean> {
    for (let tries = 0; !this.attached && tries < 4; tries++) {
      if (tries) await sleep(30 * tries);
      for (const frame of await this.frames.list())
        await this.frames.housekeep(frame, "evictForeignFrames").catch(ignore);
      await this.attach(INSISTING_MS).catch(ignore);
    }
    return this.attached;
  }

  /** As insist, for work that cannot be imitated without the driver. */
  async requireDriver(): Promise<void> {
    if (!(await this.insist())) throw new LockedOut();
  }

  onClosed(): void {
    this.closed = true;
    void this.driver.detach();
    this.interrupt(this.closedFailure());
  }

  /** Lets go of the tab, so that the debugging banner goes away. */
  detach(): Promise<void> {
    void chrome.tabs.sendMessage(this.id, { name: "standDown", args: [] }).catch(ignore);
    return this.driver.detach();
  }
}
