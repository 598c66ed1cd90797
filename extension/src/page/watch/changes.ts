// What a batch of ops changed in this document, and which text it brought.

import { sleep } from "../../shared/sleep";
import { squash } from "../../shared/text";
import { closest, focusedElement, isElement, isText } from "../dom";
import { textsInView, visitsIn, type Walk, walk } from "../model/walk";
import { inReadingOrder } from "../read/order";
import { shownTextsIn } from "../read/text";
import { Visibility } from "../sight/visibility";
import { Glimpses } from "./glimpses";
import { asLines, isLabelText, isNotice, type NewText } from "./texts";
import { changesByItself, isTick, noteStillTicking, noteUnprompted, subjectOf } from "./volatility";

const MOST_TRACKED = 1000;
const MOST_TEXTS_IN_NODE = 40;
/** By when something that fades in can be seen. */
const FADE_MS = 50;
const TICK_WAIT_MS = 1100;
/** Marks that follow the pointer and the focus, and mean nothing by themselves. */
const COSMETIC = /focus|hover|ripple|touched|pristine|dirty|modality/i;

export interface Changes {
  changed: boolean;
  texts: NewText[];
  /** Whether the report waited, and so let the page go on. */
  waited?: boolean;
}

interface Change {
  old: string | null;
  byInput: boolean;
  times: number;
}

/** The state that changes with no mutation: field values, ticks and playback. */
function silentState(element: Element): string | undefined {
  if (element instanceof HTMLInputElement) return `${element.checked}${element.value}${element.type}`;
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.index).join();
  return element instanceof HTMLMediaElement ? `${element.paused}${element.muted}` : undefined;
}

class Watch {
  /** The text that was in view before, and that our own scrolling has brought in since. */
  private readonly before: Set<Text>;
  private lastView: Text[];
  /** Text that came into view before we scrolled on. */
  private readonly passedBy: Text[] = [];
  readonly beforeTexts: string[];
  private readonly states = new Map<Element, string>();
  private readonly url = location.href;
  private readonly changes = new Map<Node, Map<string, Change>>();
  private readonly arrived = new Set<Node>();
  private readonly departed = new Set<string>();
  private readonly glimpses = new Glimpses();
  private complaint?: { text: string; notice: true; node: Node };
  private scrolled = false;
  private edited = false;
  private waited = false;
  /** Counts the batches of mutations that were not a ticker's. */
  activity = 0;

  constructor(walked: Walk) {
    this.lastView = textsInView(walked);
    this.before = new Set(this.lastView);
    this.beforeTexts = [...this.before].map((text) => squash(text.data));
    this.noteStates(walked);
  }

  private noteStates(walked: Walk): void {
    for (const { element } of visitsIn(walked.root)) {
      const state = this.states.get(element) ?? silentState(element);
      if (state !== undefined) this.states.set(element, state);
    }
  }

  noteScroll(): void {
    this.scrolled = true;
  }

  /** Scrolling an op's element into view is no change, and what it brings in is not new. */
  beforeOwnScroll(): void {
    const inView = new Set(textsInView(walk()));
    const appeared = this.scrolled ? [] : [...inView].filter((text) => !this.before.has(text) && !this.isFresh(text));
    this.passedBy.push(...appeared);
    this.edited ||= this.scrolled || this.hasVanished(inView);
  }

  afterOwnScroll(): void {
    const walked = walk();
    this.noteStates(walked);
    this.lastView = textsInView(walked);
    for (const text of this.lastView) this.before.add(text);
    this.scrolled = false;
  }

  private hasVanished(inView: Set<Text>): boolean {
    return this.lastView.some((text) => text.isConnected && !inView.has(text));
  }

  noteEdit(): void {
    this.edited = true;
  }

  /** A script may check a field in silence. The browser gives the focus to one that it complains of, if it can. */
  noteComplaint(field: HTMLInputElement): void {
    const text = field.validationMessage;
    const note = () => {
      if (text) this.complaint ??= { text, notice: true, node: field };
    };
    if (field === focusedElement() || !field.checkVisibility()) note();
    else field.addEventListener("focus", note, { signal: AbortSignal.timeout(0) });
  }

  note(records: MutationRecord[], byInput: boolean): void {
    let counted = false;
    const shown: Text[] = [];
    const visibility = new Visibility();
    for (const record of records.slice(0, MOST_TRACKED)) {
      const [node, aspect] = subjectOf(record);
      if (!byInput && isTick(record)) {
        noteStillTicking(node, aspect);
        continue;
      }
      if (document.head?.contains(node) && node.nodeName !== "TITLE") continue;
      counted = true;
      if (this.changes.size >= MOST_TRACKED && this.arrived.size > MOST_TRACKED) break;
      const aspects = this.changes.get(node) ?? new Map<string, Change>();
      if (this.changes.size < MOST_TRACKED) this.changes.set(node, aspects);
      const last = aspects.get(aspect);
      const old = last ? last.old : aspect ? record.oldValue : this.oldContent(record);
      aspects.set(aspect, { old, byInput: last?.byInput || byInput, times: (last?.times ?? 0) + 1 });
      shown.push(...this.noteText(record, visibility));
    }
    this.glimpses.note(shown, visibility);
    if (counted) this.activity++;
  }

  /** The text that a lone text node replaced, which shows a rewrite of the same words to be no change. */
  private oldContent({ type, oldValue, removedNodes, target }: MutationRecord): string | null {
    if (type === "characterData") return target.parentNode?.childNodes.length === 1 ? oldValue : null;
    const [removed] = removedNodes;
    return removedNodes.length === 1 && removed && isText(removed) && target.childNodes.length === 1
      ? removed.data
      : null;
  }

  /** Notes what came and went, and returns the text that came and is shown. */
  private noteText(record: MutationRecord, visibility: Visibility): Text[] {
    const { type, target, addedNodes, removedNodes, attributeName, oldValue } = record;
    if (this.arrived.size > MOST_TRACKED) return [];
    if (type === "characterData" && this.departed.size < MOST_TRACKED) this.departed.add(squash(oldValue ?? ""));
    for (const node of removedNodes) {
      if (!this.arrived.has(node) && this.departed.size < MOST_TRACKED && (node.textContent?.length ?? 0) < 20_000) {
        const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
        for (let text: Node | null = isText(node) ? node : walker.nextNode(); text; text = walker.nextNode())
          this.departed.add(squash(text.textContent ?? ""));
      }
    }
    const unhidden =
      attributeName === "hidden" ||
      (attributeName === "style" && /display: ?none|visibility: ?hidden/.test(oldValue ?? ""));
    const revealed =
      type === "attributes" &&
      isElement(target) &&
      (unhidden || (attributeName === "class" && target.childElementCount < 6 && isNotice(target)));
    const shown: Text[] = [];
    for (const node of type === "childList" ? addedNodes : type === "characterData" || revealed ? [target] : []) {
      this.arrived.add(node);
      if (this.glimpses.full || this.arrived.size > 100) continue;
      const texts = shownTextsIn(node, MOST_TEXTS_IN_NODE, visibility);
      shown.push(...texts.filter((text) => !(revealed && this.before.has(text))));
    }
    return shown;
  }

  /** What arrives transparent and fades in is shown with no further mutation. */
  noteFading(element: Element): void {
    if (this.glimpses.full || !this.isFresh(element)) return;
    void sleep(FADE_MS).then(() => {
      if (watch !== this) return;
      const visibility = new Visibility();
      const texts = shownTextsIn(element, MOST_TEXTS_IN_NODE, visibility).filter((text) => !this.before.has(text));
      this.glimpses.note(texts, visibility);
    });
  }

  private realChanges(): [Node, string, Change][] {
    const all = [...this.changes].flatMap(([node, aspects]) =>
      [...aspects].map(([aspect, change]): [Node, string, Change] => [node, aspect, change]),
    );
    return all.filter(([node, aspect, { old, byInput }]) => {
      if (!aspect)
        return old === null || (old !== node.textContent && (byInput || !isClockTick(old, node.textContent ?? "")));
      const now = (node as Element).getAttribute(aspect);
      if ((now ?? "") === (old ?? "") && (now === old || aspect === "class" || aspect === "style")) return false;
      if (aspect !== "class") return !COSMETIC.test(aspect);
      const difference = new Set(now?.split(/\s+/)).symmetricDifference(new Set(old?.split(/\s+/)));
      return [...difference].some((name) => name && !COSMETIC.test(name));
    });
  }

  /** Changes that nothing ties to the op are its doing only if they then stop. */
  private async dropTickers(): Promise<void> {
    const suspects = this.realChanges();
    if (!suspects.length || suspects.some(([, , change]) => change.byInput)) return;
    const ticking = () =>
      suspects.filter(([node, aspect, { times }]) => (this.changes.get(node)?.get(aspect)?.times ?? 0) > times);
    const end = performance.now() + TICK_WAIT_MS;
    while (ticking().length < suspects.length && performance.now() < end) {
      this.waited = true;
      await sleep(25);
    }
    for (const [node, aspect] of ticking()) this.changes.get(node)?.delete(aspect);
  }

  async report(unexplained: boolean): Promise<Changes> {
    const silently =
      this.scrolled ||
      this.edited ||
      this.url !== location.href ||
      this.states.entries().some(([element, was]) => silentState(element) !== was);
    if (unexplained && !silently) await this.dropTickers();
    const real = this.realChanges();
    const touched = new Set(real.map(([node]) => node));
    const inTouched = (text: Text) =>
      closest(text, (at) => touched.has(at)) !== null || touched.has(text.getRootNode());
    const ticks = (at: Element) => changesByItself(at) || this.changes.get(at)?.size === 0;
    const isTicker = (text: Text) => {
      const nearest = closest(text, (at) => touched.has(at) || ticks(at));
      return nearest !== null && !touched.has(nearest);
    };
    const inView = textsInView(walk());
    const appeared = inView.filter(
      (text) =>
        (this.before.has(text) || this.scrolled
          ? this.isFresh(text) && inTouched(text)
          : !this.isFresh(text) || inTouched(text)) && !isTicker(text),
    );
    const viewed = new Set(inView);
    const visibility = new Visibility();
    const shownIn = (node: Node) => shownTextsIn(node, MOST_TEXTS_IN_NODE, visibility);
    const elsewhere = [...this.arrived]
      .slice(0, 100)
      .flatMap(shownIn)
      .filter((text) => !viewed.has(text) && inTouched(text));
    const seen = new Set(this.beforeTexts);
    const fresh = [...new Set([...this.passedBy.flatMap(shownIn), ...appeared, ...elsewhere])].filter((text) => {
      const words = squash(text.data);
      const again = seen.has(words) || this.departed.has(words);
      // The same error after a second try is news, though the same row drawn again is not.
      return (
        !isLabelText(text) &&
        (!again || (this.isFresh(text) && isNotice(text)) || (!this.departed.has(words) && this.isRewritten(text)))
      );
    });
    const lines = asLines(fresh, visibility);
    // A count that ran up to its end did not come and go.
    const isStep = (text: Text) => text.parentNode !== null && this.changes.has(text.parentNode);
    const gone = this.glimpses.gone({ known: seen, lines, isStep }, visibility);
    const all = [...(this.complaint ? [this.complaint] : []), ...lines, ...gone];
    const texts = (all.length > lines.length ? inReadingOrder(all, ({ node }) => node, visibility) : all).map(
      withoutNode,
    );
    const changed = silently || real.length + texts.length + appeared.length > 0 || this.hasVanished(viewed);
    return { changed, texts, waited: this.waited };
  }

  private isFresh(node: Node): boolean {
    return this.arrived.has(node) || closest(node, (at) => this.arrived.has(at)) !== null;
  }

  /** Whether an element's only text was changed to other words. */
  private isRewritten(text: Text): boolean {
    const old = text.parentNode && this.changes.get(text.parentNode)?.get("")?.old;
    return typeof old === "string" && old !== text.data && this.arrived.size <= 4;
  }
}

const withoutNode = ({ text, notice, gone }: NewText): NewText => ({ text, notice, gone });

const isClockTick = (old: string, now: string): boolean =>
  /\d:\d\d:\d\d/.test(now) && old.replace(/\d/g, "") === now.replace(/\d/g, "");

/** From a batch's first op until its report. */
let watch: Watch | undefined;

export const noteChanges = (records: MutationRecord[], byInput: boolean): void =>
  watch ? watch.note(records, byInput) : noteUnprompted(records);

const LISTENERS: Record<string, (event: Event) => void> = {
  scroll: () => watch?.noteScroll(),
  animationstart: (event) => watch?.noteFading(event.target as Element),
  transitionstart: (event) => watch?.noteFading(event.target as Element),
  toggle: () => watch?.noteEdit(),
  invalid: (event) => watch?.noteComplaint(event.target as HTMLInputElement),
};

/** Starts watching, and returns the text in view, against which a page that replaces this one is compared. */
export function beginWatch(walked: Walk): string[] {
  watch = new Watch(walked);
  for (const [type, listener] of Object.entries(LISTENERS))
    addEventListener(type, listener, { capture: true, passive: true });
  return watch.beforeTexts;
}

export function dropWatch(): void {
  watch = undefined;
  for (const [type, listener] of Object.entries(LISTENERS)) removeEventListener(type, listener, true);
}

export const noteScroll = (): void => watch?.noteScroll();
export const beforeOwnScroll = (): void => watch?.beforeOwnScroll();
export const afterOwnScroll = (): void => watch?.afterOwnScroll();
export const watchActivity = (): number | undefined => watch?.activity;

/** Ends the watch. In a document that came during the batch, `earlier` is the text that the last one showed. */
export async function endWatch(earlier: string[], unexplained: boolean): Promise<Changes> {
  try {
    if (watch) return await watch.report(unexplained);
    const seen = new Set(earlier);
    const texts = textsInView(walk()).filter((text) => !seen.has(squash(text.data)) && !isLabelText(text));
    return { changed: true, texts: asLines(texts, new Visibility()).map(withoutNode) };
  } finally {
    dropWatch();
  }
}
