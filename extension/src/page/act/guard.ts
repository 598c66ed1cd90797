// The last line against a wrong click. Between aiming and pressing the page may shift, so each
// event is checked as it arrives, and stopped before the page hears it unless it is on the mark.
import { isDisabled } from "../aria/state";
import { closest, contains, isRendered, shadowOf } from "../dom";
import { Contexts } from "../model/context";
import { declaredKind } from "../model/controls";
import { driftSince, succeeds } from "../model/drift";
import { elementAt, type Face, reaches } from "../model/hit";
import { identify } from "../model/identity";
import { wasInferred } from "../model/survey";
import { inputInHand, onMutations } from "../watch/mutations";
import { faceOf, type Held } from "./handles";

const PRESS = new Set(["pointerdown", "mousedown"]);
const CLICK = new Set(["click", "auxclick", "contextmenu"]);
const LEAVING_A_FIELD = /^(change|blur|focusout)$/;
const EVENTS = [...PRESS, "pointerup", "mouseup", ...CLICK, "dblclick"];
/** The worker disarms the guard; this is for a worker that died, so that the user is not locked out. */
const EXPIRY_MS = 8000;

interface Tally {
  presses: number;
  clicks: number;
  /** Whether an event was off the mark and was stopped. */
  stopped: boolean;
}

export interface Verdict extends Tally {
  /**
   * What came of a press with no click. `answered`: it did its work, as with a menu that opens on mousedown.
   * `displaced`: all it did was to leave a field, which moved or disabled the mark.
   */
  press: "answered" | "displaced" | "lost";
}

interface Guard extends Tally {
  /** Whether the page changed at all while it handled the press. */
  reacted: boolean;
  /** Whether it changed because a field was left, and whether otherwise in more than the mark's looks. */
  byLeaving: boolean;
  byPress: boolean;
  mark?: { held: Held; face: Face; top: number };
  expiry: number;
  pressing: boolean;
}

let guard: Guard | undefined;

/** A pressed look or a ripple. */
const isLooks = ({ target, attributeName, type, addedNodes }: MutationRecord, { surface }: Face): boolean =>
  surface.contains(target) &&
  (type === "childList"
    ? [...addedNodes].every((node) => !node.textContent)
    : /^(class|style|data-.*(press|active|focus).*)$/.test(attributeName ?? ""));

onMutations((records, byInput) => {
  if (!guard?.pressing || !guard.mark || !byInput) return;
  const { face } = guard.mark;
  guard.reacted = true;
  if (LEAVING_A_FIELD.test(inputInHand() ?? "")) guard.byLeaving = true;
  else guard.byPress ||= !records.every((record) => isLooks(record, face));
});

function pressOutcome({ mark, reacted, byLeaving, byPress }: Guard): Verdict["press"] {
  if (!mark || !reacted) return "lost";
  if (byLeaving && !byPress) return "displaced";
  const { element } = mark.face;
  if (!element.isConnected || !isRendered(element)) return "answered";
  if (driftSince(mark.held.identity, element) === "recycled") return "lost";
  // A click that merely missed, the mark having moved away, is no answer.
  const moved = Math.abs(mark.face.surface.getBoundingClientRect().top - mark.top) > 2;
  return (moved || isDisabled(element)) && (byLeaving || !byPress) ? "lost" : "answered";
}

/** With no mark, as in the frames around the op's own, every event is off it. */
export function armGuard(held?: Held, face?: Face): void {
  disarmGuard();
  const expiry = setTimeout(disarmGuard, EXPIRY_MS);
  guard = {
    presses: 0,
    clicks: 0,
    stopped: false,
    reacted: false,
    byLeaving: false,
    byPress: false,
    pressing: false,
    expiry,
    ...(held && face ? { mark: { held, face, top: face.surface.getBoundingClientRect().top } } : {}),
  };
  for (const type of EVENTS) addEventListener(type, check, true);
  addEventListener("contextmenu", withholdBrowserMenu);
}

export function disarmGuard(): Verdict | undefined {
  const ended = guard;
  guard = undefined;
  for (const type of EVENTS) removeEventListener(type, check, true);
  removeEventListener("contextmenu", withholdBrowserMenu);
  if (!ended) return undefined;
  clearTimeout(ended.expiry);
  const { presses, clicks, stopped } = ended;
  return { presses, clicks, stopped, press: presses && !clicks ? pressOutcome(ended) : "lost" };
}

/** The browser's own menu would open over the user's work, where no op can reach it. */
const withholdBrowserMenu = (event: Event): void => event.preventDefault();

const controlAround = (hit: Element): Element | null =>
  closest(hit, (at) => declaredKind(at) !== undefined || wasInferred(at));

function isOnMark(mark: NonNullable<Guard["mark"]>, hit: Element, pressed: boolean): boolean {
  const { identity } = mark.held;
  const contexts = new Contexts();
  if (!mark.face.element.isConnected) {
    const tag = mark.face.element.localName;
    const successor = closest(hit, (at) => at.localName === tag);
    if (!successor || !succeeds(identity, identify(successor, contexts, identity.bySurroundings), contexts))
      return false;
    mark.face = faceOf(successor);
  }
  if (!reaches(mark.face, hit)) return false;
  const drift = driftSince(identity, mark.face.element, contexts);
  return drift === "none" || (drift === "relabelled" && pressed);
}

function check(event: Event): void {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  const { mark } = guard;
  const { type } = event;
  const press = PRESS.has(type);
  // What follows a good click is the page's own doing, such as a label passing it to its field.
  if (!guard.stopped && guard.clicks && guard.clicks >= guard.presses && type !== "pointerdown") return;
  const [deepest] = event.composedPath();
  const under = () => elementAt({ x: event.clientX, y: event.clientY });
  const target = deepest instanceof Element && !shadowOf(deepest) ? deepest : under();
  if (mark && target && !guard.stopped) {
    // A captured pointer sends its events to an ancestor, while it still rests on the mark.
    const captured =
      !press && mark.face.element.isConnected && contains(target, mark.face.element) && target !== mark.face.element;
    const hit = captured ? under() : target;
    const reactedAlready = guard.reacted || guard.clicks > 0;
    if (hit && isOnMark(mark, hit, reactedAlready)) {
      if (type === "pointerdown") guard.presses++;
      if (CLICK.has(type)) guard.clicks++;
      guard.pressing = !CLICK.has(type);
      return;
    }
    // Having opened something, the press may end on its backdrop; that is harmless, a control is not.
    if (type !== "pointerdown" && guard.reacted && !controlAround(target) && !CLICK.has(type)) return;
  }
  guard.stopped = true;
  event.preventDefault();
  event.stopImmediatePropagation();
}
