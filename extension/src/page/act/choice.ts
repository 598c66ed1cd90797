// The hands of `check`, and of `select` on a native list.
import { Failure } from "../../shared/failure";
import { nearest } from "../../shared/nearest";
import { clip, fold, quote, squash } from "../../shared/text";
import { checkedOf, expandedOf, pressedOf, selectedOf } from "../aria/state";
import { isRendered } from "../dom";
import { isOptionList } from "../model/controls";
import { refuseDrift } from "../model/ledger";
import { surfaceOf } from "../model/surface";
import { asInput } from "../watch/mutations";
import { announceChange } from "./field";
import { focus } from "./focus";
import type { Verdict } from "./guard";
import { Hand } from "./hand";
import { elementOf } from "./handles";

interface Tick {
  checked: boolean | "mixed" | undefined;
  connected: boolean;
  /** Whether the node has gone to another row, whose tick says nothing of ours. */
  recycled: boolean;
}

export class Ticking extends Hand<{ wanted: boolean }> {
  static override readonly edits = true;

  override check(): boolean {
    return this.obstacle() === undefined;
  }

  arm() {
    const obstacle = this.obstacle();
    if (!obstacle) this.guardPress(this.target);
    return { obstacle, mixed: this.tick().checked === "mixed" };
  }

  /** Why there is nothing to click for. */
  private obstacle(): "no state" | "already so" | "radio" | undefined {
    const { checked } = this.tick();
    if (checked === undefined) return "no state";
    if (checked === this.args.wanted) return "already so";
    const radio = this.target.element.matches("input[type=radio],[role=radio],[role=menuitemradio]");
    return radio && !this.args.wanted ? "radio" : undefined;
  }

  /** The tick is read at once as well, since the click may be sending the page away. */
  override async verdict(): Promise<Verdict | undefined> {
    const verdict = await super.verdict();
    const { checked, recycled } = this.tick();
    if (typeof checked === "boolean" && !recycled) this.scene.tell({ checked });
    return verdict;
  }

  tick(handle?: string): Tick {
    const element = handle ? elementOf(handle) : this.target.element;
    return {
      checked: checkedOf(element) ?? pressedOf(element) ?? selectedOf(element),
      connected: element.isConnected,
      recycled: this.scene.lostItsRow(element),
    };
  }
}

export function noSuchOption(name: string, wanted: string, labels: string[]): Failure {
  const near = nearest(wanted, labels, 6).map((label) => quote(clip(label, 60)));
  const offer = near.length
    ? `the nearest options are ${near.join(", ")}`
    : "it shows no options; click it and look at the page";
  return new Failure("not_found", `${name} has no option ${quote(clip(wanted, 60))}; ${offer}`);
}

function optionsFor(element: HTMLSelectElement, name: string, values: string[]): HTMLOptionElement[] {
  if (!element.multiple && values.length !== 1)
    throw new Failure("value_refused", `${name} takes exactly one option; give one value`);
  const options = [...element.options];
  return values.map((value) => {
    const tests = [
      (each: HTMLOptionElement) => squash(each.label) === squash(value),
      (each: HTMLOptionElement) => each.value === value,
      (each: HTMLOptionElement) => fold(each.label) === fold(value),
    ];
    const matches = tests.map((test) => options.filter(test)).find((found) => found.length) ?? [];
    const option = matches.find((each) => !each.matches(":disabled"));
    if (!matches.length) throw noSuchOption(name, value, labelsOf(options));
    if (!option)
      throw new Failure("not_actionable", `the option ${quote(value)} of ${name} is disabled; choose another`);
    const rivals = [...new Set(matches.map((each) => each.value))];
    if (rivals.length > 1)
      throw new Failure(
        "ambiguous",
        `${name} has several options ${quote(value)}; choose by value: ${rivals.slice(0, 8).map(quote).join(", ")}`,
      );
    return option;
  });
}

const labelsOf = (options: Iterable<HTMLOptionElement>): string[] => [...options].map(({ label }) => squash(label));

export class Selecting extends Hand<{ values: string[] }> {
  static override readonly edits = true;

  /** A widget may hide the real select and keep in step with it. An open list may cover its control, so only its options are aimed at. */
  override check(): boolean {
    const { element } = this.target;
    return surfaceOf(element) !== undefined && !isOptionList(element) && expandedOf(element) !== true;
  }

  /** The labels that will be chosen, and whether they already are; nothing if this is no native select. */
  arm(): { labels: string[]; already: boolean } | undefined {
    const { element } = this.target;
    if (!(element instanceof HTMLSelectElement)) return undefined;
    const wanted = this.wanted(element);
    const all = [...element.options];
    return {
      labels: labelsOf(all.filter((option) => wanted.includes(option))),
      already: all.every((option) => option.selected === wanted.includes(option)),
    };
  }

  private wanted(element: HTMLSelectElement): HTMLOptionElement[] {
    const { name, identity } = this.target;
    if (isRendered(element)) refuseDrift(name, element, identity);
    return optionsFor(element, name, this.args.values);
  }

  /** The browser's own list is out of the page's reach and ours, so the choice is made by script. */
  choose(): { gone: boolean } {
    const element = this.target.element as HTMLSelectElement;
    focus(element);
    // Leaving the last field may have made the page draw this one again.
    if (!element.isConnected) return { gone: true };
    const wanted = this.wanted(element);
    asInput(() => {
      for (const option of element.multiple ? element.options : wanted) option.selected = wanted.includes(option);
      this.scene.tell({ arrived: true });
      announceChange(element);
    });
    return { gone: false };
  }

  /** A node that has gone to another row says nothing of ours. */
  chosen(handle?: string): string[] | "removed" | undefined {
    const element = handle ? elementOf(handle) : this.target.element;
    if (!element.isConnected) return "removed";
    const readable = element instanceof HTMLSelectElement && !this.scene.lostItsRow(element);
    return readable ? labelsOf(element.selectedOptions) : undefined;
  }
}
