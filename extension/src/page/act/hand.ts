// The page's part in one op. An exchange makes one hand, and all that the op knows in this frame lives and ends with it.
import { Failure } from "../../shared/failure";
import type { Receipt } from "../../shared/page-message";
import { sleep } from "../../shared/sleep";
import { nextFrame } from "../watch/quiet";
import { type Aim, type AimOptions, aim } from "./aim";
import { hear } from "./events";
import { type Mark, PressGuard, type Verdict } from "./guard";
import { type Held, heldBy } from "./handles";
import { untrustedClick } from "./untrusted";

export interface Scene {
  run: string;
  /** The element that the op names, if it names one. */
  target: Held | undefined;
  /** Aborted when the exchange ends. */
  signal: AbortSignal;
  /** Whether the page has taken the input as it came, so that more may follow with no word from the worker. */
  readonly steady: boolean;
  tell(receipt: Receipt): void;
  /** Whether the op's element now stands for another row, so that it must be neither read back nor touched again. */
  lostItsRow(element: Element): boolean;
}

/** The worker calls `check`, aims if that asks for it, calls `arm`, gives the input, and asks what came of it. */
export abstract class Hand<Args = undefined> {
  /** Whether the op may change what its own row says. */
  static readonly edits: boolean = false;
  private guard: PressGuard | undefined;
  private pointerCame = false;

  constructor(
    protected readonly scene: Scene,
    protected readonly args: Args,
  ) {}

  protected get target(): Held {
    if (!this.scene.target) throw new Failure("internal", "the op has no element; please report this");
    return this.scene.target;
  }

  /** Refuses what cannot be done, with nothing touched. Returns whether the element must be brought into view. */
  check(): boolean {
    return this.scene.target !== undefined;
  }

  /** Makes ready for the input, and tells the worker what it must know first. */
  abstract arm(): unknown;

  /** Any op may have to click on the way, as on a dropdown's option. `guarded` makes ready for that. */
  async aim(handle: string, options: AimOptions, guarded: boolean): Promise<Aim> {
    const held = heldBy(handle);
    const aimed = await aim(this.scene.run, held, options);
    if (guarded && "point" in aimed) this.guardPress(held);
    return aimed;
  }

  protected guardPress(mark: Mark, holdMs = 0): void {
    this.guard?.end();
    this.guard = new PressGuard(mark, this.scene, holdMs);
  }

  expectPointer(): void {
    this.pointerCame = false;
    hear(["pointermove"], this.scene.signal, () => {
      this.pointerCame = true;
    });
  }

  /** Whether the pointer has moved in this frame since this was last asked. If not, waits for the next drawing. */
  async awaitPointer(): Promise<boolean> {
    if (!this.pointerCame) await nextFrame();
    const came = this.pointerCame;
    this.pointerCame = false;
    return came;
  }

  /** What came of the guarded press. The guard is lifted. */
  async verdict(): Promise<Verdict | undefined> {
    const { guard } = this;
    this.guard = undefined;
    while (guard?.awaitsTap) await sleep(5);
    return guard?.end();
  }

  imitateClick(handle: string, alreadyPressed: boolean): void {
    untrustedClick(heldBy(handle), alreadyPressed);
  }
}
