// The one mutation observer of this document, shadow roots included as they are met.
import { whenEnded } from "../ending";
import { forgetPassing } from "../passing";
import { viewport } from "../sight/screen";

/** `byInput` marks changes that the page made while it handled our input. */
type Subscriber = (records: MutationRecord[], byInput: boolean) => void;

const OPTIONS = {
  subtree: true,
  childList: true,
  attributes: true,
  attributeOldValue: true,
  characterData: true,
  characterDataOldValue: true,
};
const INPUT_EVENTS =
  "pointerdown mousedown pointerup mouseup click dblclick contextmenu mouseover mousemove pointermove wheel keydown keyup input change submit drop dragover focus blur focusin focusout".split(
    " ",
  );

const STIRRING_EVENTS = ["scroll", "load", "toggle", "animationend", "transitionend"];

/** Lasts as long as the document. It observes from a call's first message until the tab is let go. */
const hearing = {
  subscribers: new Set<Subscriber>(),
  observer: new MutationObserver((records) => publish(records, inputInHand() !== undefined)),
  observed: undefined as WeakSet<Node> | undefined,
  lastInput: undefined as Event | undefined,
  /** The type of the made-up event that the page is handling, whose changes are told only once it is over. */
  madeUp: undefined as string | undefined,
  stirrings: 0,
};
const { subscribers, observer } = hearing;

function publish(records: MutationRecord[], byInput: boolean): void {
  if (!records.length) return;
  hearing.stirrings++;
  for (const subscriber of subscribers) subscriber(records, byInput);
}

const noteInput = (event: Event): void => {
  hearing.stirrings++;
  if (!hearing.lastInput?.eventPhase) hearing.lastInput = event;
};

const noteStirring = (): void => void hearing.stirrings++;

/** A value that stays the same only while nothing that we can hear of moves the page; undefined while it is moving. */
export function stillness(): string | undefined {
  if (!hearing.observed || document.getAnimations().some(({ playState }) => playState === "running")) return undefined;
  return [
    hearing.stirrings,
    scrollX,
    scrollY,
    ...Object.values(viewport()),
    document.documentElement?.scrollHeight,
  ].join();
}

/** The type of the input event that the page is handling now, if any. */
export const inputInHand = (): string | undefined =>
  hearing.lastInput?.eventPhase ? hearing.lastInput.type : hearing.madeUp;

export function onMutations(subscriber: Subscriber, until?: AbortSignal): void {
  subscribers.add(subscriber);
  if (until) whenEnded(until, () => subscribers.delete(subscriber));
}

export function observeRoot(root: Document | ShadowRoot): void {
  if (!hearing.observed || hearing.observed.has(root)) return;
  hearing.observed.add(root);
  observer.observe(root, OPTIONS);
}

/** Starts observing, but not while the parser still runs: its records would cost more than the parse. */
export function startObserving(): void {
  if (hearing.observed) return;
  if (document.readyState === "loading") {
    document.addEventListener("DOMContentLoaded", startObserving, { once: true });
    return;
  }
  hearing.observed = new WeakSet();
  observeRoot(document);
  for (const type of INPUT_EVENTS) addEventListener(type, noteInput, { capture: true, passive: true });
  for (const type of STIRRING_EVENTS) document.addEventListener(type, noteStirring, { capture: true, passive: true });
  hearing.stirrings++;
}

export function stopObserving(): void {
  hearing.observed = undefined;
  observer.disconnect();
  for (const type of INPUT_EVENTS) removeEventListener(type, noteInput, true);
  for (const type of STIRRING_EVENTS) document.removeEventListener(type, noteStirring, true);
}

/** Until the returned function is called, changes are the page's answer to input that we made up. */
export function handling(type: string | undefined): () => void {
  const outer = hearing.madeUp;
  publish(observer.takeRecords(), outer !== undefined);
  hearing.madeUp = type ?? outer;
  return () => {
    forgetPassing();
    hearing.stirrings++;
    publish(observer.takeRecords(), true);
    // Two that overlap may end in either order.
    hearing.madeUp &&= outer;
  };
}

/** Runs input that we make up ourselves, so that its effects count as input's. */
export function asInput<T>(work: () => T, type?: string): T {
  const done = handling(type);
  try {
    return work();
  } finally {
    done();
  }
}
