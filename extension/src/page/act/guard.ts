// The last line against a wrong click. Between aiming and pressing the page may shift, so each
// event is checked as it arrives, and stopped before the page hears it unless it is on the mark.

import { isDisabled } from "../aria/state";
import { closest, contains, isRendered, shadowOf } from "../dom";
import { whenEnded } from "../ending";
import { embeds } from "../frames";
import { Contexts } from "../model/context";
import { declaredKind } from "../model/controls";
import { driftSince, succeeds } from "../model/drift";
import { elementAt, type Face, reaches } from "../model/hit";
import { identify } from "../model/identity";
import { wasInferred } from "../model/survey";
import { inputInHand, onMutations } from "../watch/mutations";
import { countUnheard, hear, withhold } from "./events";
import type { Scene } from "./hand";
import { faceOf, type Held } from "./handles";
import { screenIntruders } from "./intruders";

const PRESS = /^(pointer|mouse)down$/;
const CLICK = /^(click|auxclick|contextmenu)$/;
/** What the page does as the pointer comes and goes is no answer to the press. */
const POINTING = /over|move/;
const LEAVING_A_FIELD = /^(change|blur|focusout)$/;
/** The worker lifts the guard, unless a dialog keeps it from the page. The user must not be locked out then. */
const EXPIRY_MS = 8000;
const CLOCK_SLACK_MS = 20;
const TAP_MS = 1000;

/** Where the press belongs: on an element, on whatever is at its point, or in another frame. */
export type Mark = Held | "anywhere" | "nowhere";

export interface Verdict {
  presses: number;
  clicks: number;
  /** Whether an event was off the mark and was stopped. */
  stopped: boolean;
  /** Whether the page took a press or click before it could be checked. */
  unchecked: boolean;
  /**
   * What came of a press with no click. `answered`: it did its work, as with a menu that opens on mousedown.
   * `displaced`: all it did was to leave a field, which moved or disabled the mark.
   */
  press: "answered" | "displaced" | "lost";
}

/** A pressed look or a ripple. */
const isLooks = ({ target, attributeName, type, addedNodes }: MutationRecord, { surface }: Face): boolean =>
  surface.contains(target) &&
  (type === "childList"
    ? [...addedNodes].every((node) => !node.textContent)
    : /^(class|style|data-.*(press|active|focus).*)$/.test(attributeName ?? ""));

const controlAround = (hit: Element): Element | null =>
  closest(hit, (at) => declaredKind(at) !== undefined || wasInferred(at));

export class PressGuard {
  private presses = 0;
  private clicks = 0;
  private stopped = false;
  private pressing = false;
  private pressedAt = 0;
  /** Set while the page has not changed since the mark was last found to be itself. */
  private vouched = false;
  /** A page that takes a touch for itself gets no click from the browser. */
  private readonly touches: Event[] = [];
  private captor: EventTarget | undefined;
  /** Whether the page changed at all while it handled the press. */
  private reacted = false;
  /** Whether it changed because a field was left, and whether otherwise in more than the mark's looks. */
  private byLeaving = false;
  private byPress = false;
  private readonly aimed: { held: Held; face: Face; top: number } | undefined;
  private readonly lifting = new AbortController();
  private readonly unheardPresses = countUnheard("pointerdown", this.lifting.signal);
  private readonly unheardClicks = countUnheard("click", this.lifting.signal);

  private readonly isIntrudedOn = screenIntruders(
    this.lifting.signal,
    () => this.pressing || !this.aimed || embeds(this.aimed.face.surface),
  );

  constructor(
    private readonly mark: Mark,
    private readonly scene: Scene,
    private readonly holdMs: number,
  ) {
    // A long press is meant to change the page before its release.
    this.reacted = holdMs > 0;
    if (typeof mark !== "string") {
      const face = faceOf(mark.element);
      this.aimed = { held: mark, face, top: face.surface.getBoundingClientRect().top };
    }
    const { signal } = this.lifting;
    const expiry = setTimeout(() => this.lifting.abort(), EXPIRY_MS + holdMs);
    signal.addEventListener("abort", () => clearTimeout(expiry));
    whenEnded(scene.signal, () => this.lifting.abort(), signal);
    // Touch listeners cost the page a repaint, so they come only with a finger.
    hear(["pointerdown"], signal, ({ pointerType }) => pointerType === "touch" && this.guardTouch());
    hear(
      ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "contextmenu", "dblclick"],
      signal,
      (event) => this.check(event),
    );
    if (holdMs) hear(["pointerup", "pointercancel"], signal, () => scene.tell({ arrived: true }));
    hear(["gotpointercapture"], signal, (event) => {
      [this.captor] = event.composedPath();
    });
    // The browser's own menu would open over the user's work, where no op can reach it.
    addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    onMutations((records, byInput) => {
      this.vouched = false;
      if (byInput) this.noteReaction(records);
    }, signal);
  }

  /** The browser makes a click of a touch only once the page has let its end pass. */
  get awaitsTap(): boolean {
    const last = this.touches.at(-1);
    if (last?.type !== "touchend" || this.clicks || this.stopped) return false;
    return !this.touches.some((touch) => touch.defaultPrevented) && performance.now() - last.timeStamp < TAP_MS;
  }

  end(): Verdict {
    this.lifting.abort();
    const { presses, clicks, stopped } = this;
    const unchecked = this.unheardPresses() + this.unheardClicks() > 0;
    return { presses, clicks, stopped, unchecked, press: presses && !clicks ? this.pressOutcome() : "lost" };
  }

  private guardTouch(): void {
    hear(["touchstart", "touchend"], this.lifting.signal, (event) => {
      if (this.stopped) event.stopImmediatePropagation();
      else this.touches.push(event);
    });
  }

  private noteReaction(records: MutationRecord[]): void {
    const { aimed } = this;
    if (!this.pressing || !aimed || POINTING.test(inputInHand() ?? "")) return;
    this.reacted = true;
    if (LEAVING_A_FIELD.test(inputInHand() ?? "")) this.byLeaving = true;
    else this.byPress ||= !records.every((record) => isLooks(record, aimed.face));
  }

  private pressOutcome(): Verdict["press"] {
    const { aimed, byLeaving, byPress } = this;
    if (this.holdMs || this.touches.some((touch) => touch.defaultPrevented)) return "answered";
    if (!aimed || !this.reacted) return "lost";
    if (byLeaving && !byPress) return "displaced";
    const { element, surface } = aimed.face;
    if (!element.isConnected || !isRendered(element)) return "answered";
    if (driftSince(aimed.held.identity, element) === "recycled") return "lost";
    // A click that merely missed, the mark having moved away, is no answer.
    const moved = Math.abs(surface.getBoundingClientRect().top - aimed.top) > 2;
    return (moved || isDisabled(element)) && (byLeaving || !byPress) ? "lost" : "answered";
  }

  private isOnMark(hit: Element): boolean {
    const { aimed } = this;
    if (!aimed) return this.mark === "anywhere";
    const { identity } = aimed.held;
    const contexts = new Contexts();
    if (!aimed.face.element.isConnected) {
      const tag = aimed.face.element.localName;
      const successor = closest(hit, (at) => at.localName === tag);
      if (!successor || !succeeds(identity, identify(successor, contexts, identity.bySurroundings), contexts))
        return false;
      aimed.face = faceOf(successor);
    }
    if (!reaches(aimed.face, hit)) return false;
    if (this.vouched) return true;
    const drift = driftSince(identity, aimed.face.element, contexts);
    this.vouched = drift === "none";
    return drift === "none" || (drift === "relabelled" && (this.reacted || this.clicks > 0));
  }

  private check(event: MouseEvent): void {
    const { type } = event;
    // What follows a good click is the page's own doing, such as a label passing it to its field.
    if (!this.stopped && this.clicks && this.clicks >= this.presses && type !== "pointerdown") return;
    // A field's value changes unheard, so the events that act are always checked in full.
    if (type === "pointerdown" || CLICK.test(type)) this.vouched = false;
    const [deepest] = event.composedPath();
    const under = () => elementAt({ x: event.clientX, y: event.clientY });
    const target = deepest instanceof Element && !shadowOf(deepest) ? deepest : under();
    if (type === "pointerdown") this.pressedAt = event.timeStamp;
    // A long press that was cut short is not the short one that the page would take it for.
    const early =
      this.holdMs > 0 && type.endsWith("click") && event.timeStamp - this.pressedAt < this.holdMs - CLOCK_SLACK_MS;
    const covered = type === "pointerdown" && this.isIntrudedOn();
    if (target && !this.stopped && !early && !covered) {
      const own = this.aimed?.face.element;
      // A captured pointer sends its events to an ancestor, while it still rests on the mark.
      const captured =
        !PRESS.test(type) && this.captor === deepest && own?.isConnected && target !== own && contains(target, own);
      const hit = captured ? under() : target;
      if (hit && this.isOnMark(hit)) {
        this.count(type);
        return;
      }
      // What is held may count down or take another name meanwhile, and must still hear the release.
      if (this.holdMs && type.endsWith("up") && hit && this.aimed && reaches(this.aimed.face, hit)) return;
      // Having opened something, the press may end on its backdrop; that is harmless, a control is not.
      if (type !== "pointerdown" && this.reacted && !controlAround(target) && !CLICK.test(type)) return;
    }
    this.stopped = true;
    if (this.holdMs) this.scene.tell({ withheld: true });
    withhold(event);
  }

  private count(type: string): void {
    this.pressing = !CLICK.test(type);
    if (type === "pointerdown") this.scene.tell({ presses: ++this.presses });
    if (!this.pressing) this.scene.tell({ clicks: ++this.clicks });
  }
}
