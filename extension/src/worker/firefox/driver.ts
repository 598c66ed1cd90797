// The driver for Firefox, by way of content scripts and the extension APIs. It has no debugger.
import type { Browser, DrivenTab, Driver, Input } from "../driver/driver";
import { lacking } from "../lacking";
import { followActivations } from "./activations";
import { Keyboard } from "./keyboard";
import { Listeners } from "./listeners";
import { Mouse } from "./mouse";
import { Navigator } from "./navigation";
import { Requests } from "./network";
import { Capturing } from "./pictures";
import { PageScripts } from "./scripts";

class FirefoxDriver implements Driver {
  attached = false;
  readonly lockedOut = false;
  readonly settingUp = undefined;
  readonly input: Input;

  readonly navigation: Navigator;
  readonly requests: Requests;

  readonly scripts: PageScripts;
  readonly listeners: Listeners;
  readonly rendering: Driver["rendering"] = { looking: (_, look) => look(false), isAsStudied: async () => false };

  readonly pictures: Capturing;
  readonly sheets: Driver["sheets"] = { edited: async () => [] };

  constructor(private readonly tab: DrivenTab) {
    const mouse = new Mouse(tab);

    const keyboard = new Keyboard(tab);
    this.input = Object.assign(mouse, { press: keyboard.press.bind(keyboard), insert: keyboard.insert.bind(keyboard) });

    this.navigation = new Navigator(tab);
    this.requests = new Requests();

    this.scripts = new PageScripts();
    this.listeners = new Listeners();

    this.pictures = new Capturing();
  }

  async attach(): Promise<void> {
    this.attached = true;
    this.tab.onEvent({ type: "attached" });
  }

  async detach(): Promise<void> {
    if (!this.attached) return;
    this.attached = false;
    this.tab.onEvent({ type: "detached", whileNavigating: false });
  }

  sites(): string[] {
    return [];
  }

  async catchUp(): Promise<void> {}

  async answerDialog(): Promise<void> {}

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
  follow() {
    followActivations();
  },
};
