// The driver for Firefox, by way of content scripts and the extension APIs. It has no debugger.
import type { Heading } from "../../shared/liaison";
import type { Answering, Browser, ClosedPage, DrivenTab, Driver, Input } from "../driver/driver";
import { lacking } from "../lacking";
import { followActivations } from "./activations";
import { closedPage } from "./closed-pages";
import { relayFocus } from "./focus";
import { followTabs } from "./following";
import { History } from "./history";
import { followHooks, Hooks } from "./hooks";
import { Keyboard } from "./keyboard";
import { Listeners } from "./listeners";
import { Mouse } from "./mouse";
import { Moves } from "./moves";
import { Navigator } from "./navigation";
import { Requests } from "./network";
import { Capturing } from "./pictures";
import { probe } from "./probe";
import { Provenance } from "./provenance";
import { PageScripts } from "./scripts";
import { survey } from "./survey";

const attached = new Map<number, FirefoxDriver>();

class FirefoxDriver implements Driver {
  attached = false;
  readonly lockedOut = false;
  settingUp: Promise<void> | undefined;
  readonly input: Input;

  readonly provenance = new Provenance();
  readonly moves: Moves;
  readonly history: History;
  readonly navigation: Navigator;
  readonly requests: Requests;

  private readonly hooks: Hooks;
  readonly scripts: PageScripts;
  readonly listeners: Listeners;
  /** Firefox tells of no restyle, so it cannot be proved that a page is as it was. */
  readonly rendering: Driver["rendering"] = { looking: (_, look) => look(false), isAsStudied: async () => false };

  readonly pictures: Capturing;
  readonly sheets: Driver["sheets"] = { edited: async () => "unknown" };

  constructor(readonly tab: DrivenTab) {
    const keyboard = new Keyboard(tab);
    const mouse = new Mouse(tab, keyboard);
    this.input = Object.assign(mouse, { press: keyboard.press, insert: keyboard.insert, run: keyboard.run });

    this.moves = new Moves(tab, this.provenance);
    this.history = new History(tab);
    this.requests = new Requests(tab, this.provenance, this.moves);
    this.navigation = new Navigator(tab, this.moves, this.history);

    this.hooks = new Hooks(tab, this.provenance);
    this.scripts = new PageScripts(tab, this.hooks);
    this.listeners = new Listeners(tab);

    this.pictures = new Capturing(tab);
  }

  async attach(): Promise<void> {
    // A tab that has just been opened is about to load, so the listeners come first.
    attached.set(this.tab.id, this);
    this.requests.listen();
    this.attached = true;
    const hooked = this.hooks.start();
    this.tab.onEvent({ type: "attached" });

    const { answered } = await survey(this).catch(async (error) => {
      await this.detach();
      throw error;
    });
    const settingUp = Promise.all([answered, hooked]).then(() => {
      if (this.settingUp === settingUp) this.settingUp = undefined;
    });
    this.settingUp = settingUp;
  }

  async detach(): Promise<void> {
    if (!this.attached) return;
    this.attached = false;
    attached.delete(this.tab.id);
    for (const part of [this.moves, this.history, this.provenance]) part.clear();
    this.hooks.end();
    this.tab.onEvent({ type: "detached", whileNavigating: false });

    await this.requests.stop();
  }

  sites(): string[] {
    return this.provenance.of().sites;
  }

  sitesAround(frame: number): string[] {
    return this.provenance.around(frame);
  }

  closedPage(frame: number, url: string): Promise<ClosedPage | undefined> {
    return closedPage(this.tab, this, frame, url);
  }

  /** The page's answer comes by the same way as the events, and so after them. */
  catchUp(): Promise<unknown> {
    const { hooks, moves, tab } = this;
    return Promise.all([hooks.catchUp() ?? tab.bounded(probe(tab)), tab.bounded(moves.catchUp())]);
  }

  answerDialog(): Promise<never> {
    return Promise.reject(lacking("open_dialog"));
  }

  expectDialogs(answering: Answering | undefined): void {
    this.hooks.expectDialogs(answering);
  }

  mayLeave(heading: Heading): Promise<boolean> {
    return this.hooks.mayLeave(heading);
  }

  emulate(): Promise<never> {
    return Promise.reject(lacking("emulate"));
  }

  mock(): Promise<never> {
    return Promise.reject(lacking("mock"));
  }

  undoOverrides(): void {}

  async adoptFrame(): Promise<void> {}
}

export const firefox: Browser = {
  driverFor: (tab) => new FirefoxDriver(tab),
  follow(stopped) {
    followActivations(attached);
    relayFocus();
    followHooks();
    followTabs(attached, stopped);
  },
};
