// A tab's emulation and mocks. They last only while the run that asked for them holds the tab and can be heard from.
import type { Emulation } from "../../protocol.gen";
import type { Driver, Mocker } from "../driver/driver";
import type { DriverEvent } from "../driver/events";
import { isPaused, state } from "../state";
import { ignore } from "../time";
import type { TabCore } from "./core";
import { namesOf, noteEnded, noteSetup } from "./lapses";
import { Mocks } from "./mocks";

export function emulationWords(emulation: Emulation): string {
  const { device, width, height, reduced_motion, geolocation, permissions } = emulation;
  const size = width && height ? `${width}×${height}` : width ? `${width} px wide` : height && `${height} px high`;
  return [
    [device, size].filter(Boolean).join(" "),
    emulation.color_scheme,
    reduced_motion !== undefined && (reduced_motion ? "reduced motion" : "full motion"),
    emulation.locale,
    emulation.timezone,
    geolocation && `at ${geolocation.latitude} ${geolocation.longitude}`,
    emulation.offline && "offline",
    permissions?.length && `granted ${permissions.join(" ")}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export class Overrides {
  readonly mocks = new Mocks();
  emulation: Emulation = {};
  private run = "";

  constructor(private readonly tab: TabCore & { driver: Driver }) {}

  private get kinds() {
    return { emulation: emulationWords(this.emulation) !== "", mocks: this.mocks.size > 0 };
  }

  /** Such as "emulation and mocks", or empty. */
  get names(): string {
    return namesOf(this.kinds);
  }

  /** Its parts of the tab line. */
  words(): string[] {
    const { emulation, mocks } = this.kinds;
    return [emulation ? `emulating ${emulationWords(this.emulation)}` : [], mocks ? this.mocks.words() : []].flat();
  }

  /** One that the browser refuses leaves all as it was. */
  async emulate(emulation: Emulation): Promise<void> {
    const before = this.emulation;
    this.emulation = emulation;
    await this.apply().catch(async (error) => {
      if (this.emulation === emulation) this.emulation = before;
      await this.apply().catch(ignore);
      throw error;
    });
  }

  /** Noted first, so that a worker which is stopped at any point leaves its successor word of it. */
  async apply(): Promise<void> {
    const { tab } = this;
    this.run = tab.call?.run ?? "";
    await noteSetup({ tab: tab.id, run: this.run, ...this.kinds });
    this.review();
    await tab.bounded(this.tellDriver());
  }

  private tellDriver(): Promise<unknown> {
    const { driver } = this.tab;
    return Promise.all([driver.emulate(this.emulation), driver.mock(this.mocks.size ? this.mocker : undefined)]);
  }

  /** A mock must not put the agent's own script into a site that the rules deny. */
  private readonly mocker: Mocker = (asked) =>
    this.tab.allows(...(asked.kind === "document" ? [asked.url] : asked.source.sites))
      ? this.mocks.answer(asked)
      : undefined;

  /** Call when the worker's state has changed. */
  review(): void {
    const held = state.sync.holds.some(({ tab, run }) => tab === this.tab.id && run === this.run);
    if (!state.connected) this.end("the service went away");
    else if (isPaused()) this.end("the user paused Tabwire");
    else if (!held && !state.session) this.end("the tab was released after lying idle");
  }

  onEvent({ type }: DriverEvent): void {
    if (type !== "detached") return;
    this.end(this.tab.closed ? "the tab was closed or discarded" : "the browser took the debugger off the tab");
  }

  private end(why: string): void {
    if (!this.names) return;
    this.emulation = {};
    this.mocks.remove();
    noteEnded(this.tab.id, why);
    if (this.tab.driver.attached) this.tellDriver().catch(ignore);
  }
}
