// Judges whether the page threw imitated input away: whether it tests `isTrusted`, and whether anything came of the input.

import { cached } from "../../shared/cached";
import type { Distrust } from "../../shared/page-message";
import { isCalledBy, isInListenerFor, testsTrust, turnsAwayUntrusted } from "../../shared/trust-tests";
import type { Scene } from "../act/hand";
import { underWay } from "../act/under-way";
import { ancestorsOf, contains, focusedElement } from "../dom";
import { declaredKind, isToggle } from "../model/controls";
import { inputInHand, onMutations } from "../watch/mutations";
import { isTick } from "../watch/volatility";
import { handlersOf, trustTestsOfPage } from "./handlers";

/** How many elements, from the target outwards, are searched for what libraries keep on them. */
const NEAREST = 6;
const DECISIVE = /^((aux|dbl)?click|contextmenu|keydown|change|drop)$/;
const ENDING = /up$|click$|^(contextmenu|change|drop|paste)$/;
const LOOKS = /focus|hover|ripple|active|press|touched|modality/i;
/** What the browser itself does with input. */
const DEFAULTS = ["input", "submit", "reset", "invalid"];
/** Changes that leave the markup as it was. */
const STIRRINGS = ["beforetoggle", "scroll", "play", "pause"];

const isWholePage = (node: EventTarget): boolean =>
  !(node instanceof Element) || node === document.body || node === document.documentElement;

const address = (): string => location.href.replace(/#$/, "");

const pathOf = (target: Node): EventTarget[] => [...ancestorsOf(target), document, window];

class Scrutiny {
  private readonly given = new Map<Node, Set<string>>();
  private tested = false;
  private turnedAway = false;
  private changed = false;
  private byDefault = false;
  private focused = focusedElement();
  private told = false;
  private readonly url = address();

  constructor(private readonly scene: Scene) {
    const { signal } = scene;
    onMutations((records, byInput) => {
      if (this.changed || /over|move|out|enter|leave/.test(inputInHand() ?? "")) return;
      this.changed = records.some((record) => (byInput || !isTick(record)) && !this.isLooks(record));
    }, signal);
    for (const type of DEFAULTS) addEventListener(type, () => this.noteDefault(), { capture: true, signal });
    const noteChange = () => {
      this.changed = true;
    };
    for (const type of STIRRINGS) addEventListener(type, noteChange, { capture: true, signal });
  }

  /** Call before each event. */
  note(target: Node, type: string, key: string | undefined): void {
    // What was typed before it is no answer to Enter.
    if (type === "keydown" && key === "Enter") this.startAfresh();
    const types = cached(this.given, target, () => new Set<string>());
    if (!types.has(type)) this.readHandlers(target, type);
    types.add(type);
    if (ENDING.test(type)) void scheduler.postTask(() => this.tellDoubt(), { priority: "user-blocking" });
  }

  /** Call before the event that tells of a value which the op has set itself. */
  noteValueGiven(): void {
    this.startAfresh();
    this.changed = true;
  }

  noteDefault(): void {
    this.byDefault = true;
  }

  private startAfresh(): void {
    this.given.clear();
    this.changed = this.byDefault = this.tested = this.turnedAway = false;
    this.focused = focusedElement();
  }

  private readHandlers(target: Node, type: string): void {
    const decisive = DECISIVE.test(type);
    const held = pathOf(target).flatMap((node, index) => {
      const sources = handlersOf(node, type, decisive && index < NEAREST ? 1 : 0);
      return sources.length ? [{ node, sources }] : [];
    });
    this.tested ||= held.some(({ sources }) => sources.some(testsTrust));
    const [nearest] = held;
    this.turnedAway ||=
      decisive && !!nearest && !isWholePage(nearest.node) && nearest.sources.every(turnsAwayUntrusted);
  }

  /** A pressed look, a focus ring or a ripple. */
  private isLooks({ target, type, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): boolean {
    if (!(target instanceof Element)) return false;
    const near = () => [...this.given.keys()].some((node) => node.contains(target) || node.parentNode === target);
    if (type === "childList") return near() && [...addedNodes, ...removedNodes].every((node) => !node.textContent);
    const now = target.getAttribute(attributeName ?? "");
    if ((now ?? "") === (oldValue ?? "") && attributeName !== "hidden")
      return now === oldValue || attributeName === "class";
    if (attributeName === "style") return near() && inputInHand() !== "click";
    if (attributeName !== "class") return attributeName?.startsWith("data-") === true && LOOKS.test(attributeName);
    const names = new Set(now?.split(/\s+/)).symmetricDifference(new Set(oldValue?.split(/\s+/)));
    const inClick = (name: string) => inputInHand() === "click" && /active/i.test(name);
    return [...names].every((name) => !name || (LOOKS.test(name) && !inClick(name)));
  }

  /** The focus that a button takes from a press is not what the press was for. */
  private get movedFocus(): boolean {
    const now = focusedElement();
    if (!now || now === document.body) return false;
    const pressed = [...this.given].some(([node, types]) => types.has("mousedown") && contains(now, node));
    return pressed ? /fill|select/.test(declaredKind(now) ?? "") : now !== this.focused;
  }

  private get hadDefault(): boolean {
    return this.byDefault || this.movedFocus || address() !== this.url;
  }

  /** The browser ticks a box whatever its handler does, so the tick does not show that the page took it. */
  private get isBareTick(): boolean {
    const isBox = (node: Node) => node instanceof Element && isToggle(node);
    return this.turnedAway && [...this.given.keys()].some(isBox);
  }

  /** The worker asks for the judgement only where there is a doubt, so that most input takes no further message. */
  private tellDoubt(): void {
    const doubted = this.hadDefault ? this.isBareTick : this.tested || !this.changed;
    if (doubted !== this.told && !this.scene.signal.aborted) this.scene.tell({ doubted });
    this.told = doubted;
  }

  async judge(): Promise<Distrust | undefined> {
    if (this.hadDefault) return this.isBareTick ? "testedButChanged" : undefined;
    if (this.turnedAway) return "turnedAway";
    if (this.changed) return this.tested ? "testedButChanged" : undefined;
    return this.tested ? "tested" : this.search();
  }

  /** For input of which nothing came, the costlier places are searched too. */
  private async search(): Promise<Distrust | undefined> {
    const events = [...this.given].flatMap(([target, types]) => [...types].map((type) => ({ target, type })));
    const near: string[] = [];
    const all: string[] = [];
    for (const { target, type } of events) {
      for (const [index, node] of pathOf(target).entries()) {
        const sources = handlersOf(node, type, index < NEAREST || node === document ? 2 : 0);
        all.push(...sources);
        if (!isWholePage(node)) near.push(...sources);
      }
    }
    if (all.some(testsTrust)) return "tested";
    const tests = await trustTestsOfPage();
    if (tests.some((test) => all.some((handler) => isCalledBy(test, handler)))) return "tested";
    // Listeners that were added before the tab was driven are not known.
    if (!near.length && tests.some((test) => events.some(({ type }) => isInListenerFor(test, type)))) return "tested";
    return tests.length ? "testedSomewhere" : undefined;
  }
}

const scrutinies = new WeakMap<Scene, Scrutiny>();

export const scrutinyOf = (scene: Scene): Scrutiny => cached(scrutinies, scene, () => new Scrutiny(scene));

/** For an effect of the op's input that leaves no trace in the document, such as a moved caret. */
export function noteDefaultAction(): void {
  const scene = underWay();
  if (scene) scrutinies.get(scene)?.noteDefault();
}

export function judgeInput(): Promise<Distrust | undefined> | undefined {
  const scene = underWay();
  return scene && scrutinies.get(scene)?.judge();
}
