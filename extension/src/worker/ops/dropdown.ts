// Works a custom dropdown as a person would: open, filter, pick, and see that the choice held.
import type { Choice, Pick } from "../../page/act/dropdown";
import { Failure, failsAs } from "../../shared/failure";
import { parseChord } from "../../shared/keys";
import { clip, quote } from "../../shared/text";
import { skipFrame } from "../tab/frames";
import { type Exchange, Slipped } from "./exchange";
import { clickOn } from "./pointer";
import type { Armed, Running } from "./running";
import { fillField } from "./strokes";
import type { Target } from "./target";

const MOST_SCREENS = 60;
const MOST_NAMED = 8;

type Option = Extract<Pick, { option: string }>;

function named(labels: string[]): string {
  const names = labels.slice(0, MOST_NAMED).map((label) => quote(clip(label, 60)));
  if (labels.length > MOST_NAMED) names.push(`+${labels.length - MOST_NAMED} more`);
  return names.join(", ");
}

export class Dropdown {
  /** Values that the list did not offer and the widget showed already. */
  readonly unoffered: string[] = [];
  private readonly exchange: Exchange<"dropdown">;
  private readonly running: Running;
  private readonly labels: string[] = [];
  private lastOthers: Choice[] = [];
  private open: boolean;
  private filtered = false;

  constructor(
    { exchange, ready }: Armed<"dropdown">,
    private readonly target: Target,
  ) {
    this.exchange = exchange;
    this.running = exchange.running;
    this.open = ready.open;
  }

  /** Returns the labels chosen. An op's `values` replace the choice, as far as can be; its `value` adds to it. */
  async choose(values: string[]): Promise<string[]> {
    await this.chooseAll(values);
    if (this.running.op.values) await this.dropOthers(values);
    await this.confirmAll();
    return this.labels;
  }

  private async chooseAll(values: string[]): Promise<void> {
    this.unoffered.length = 0;
    for (const [index, value] of values.entries()) {
      if (this.exchange.left) {
        throw new Failure("not_applied", `the page moved on before ${quote(value)} was chosen; select it again`);
      }
      this.labels[index] = await this.chooseOne(value, index === values.length - 1);
    }
  }

  /** This comes after choosing, so that a value that is refused costs nothing that was chosen. */
  private async dropOthers(values: string[]): Promise<void> {
    const ticked = (await this.others()).filter((other) => other.ticked);
    for (const { label } of ticked) await this.untick(label);
    // One option may have taken more with it, as "All" does.
    if (ticked.length && !this.exchange.left) await this.chooseAll(values);
    await this.close();
    const kept = this.exchange.left ? this.lastOthers : await this.others();
    if (!kept.length) return;
    const names = named(kept.map(({ label }) => label));
    this.running.effects.notes.push(
      this.exchange.left
        ? `the page left, and these may still be chosen: ${names}`
        : `still chosen as well: ${names}; remove what you do not want with the widget's own controls`,
    );
  }

  private async untick(label: string): Promise<void> {
    const isTicked = async () => (await this.others()).some((other) => other.ticked && other.label === label);
    const find = async () => {
      await this.reopen();
      return this.seek(label);
    };
    try {
      const option = (await isTicked()) ? await find() : undefined;
      if (!option?.chosen) return;
      await this.click(option, label);
      await this.checkOpen();
      // A list that closes at the click shows its ticks only when it is opened again.
      if (await isTicked()) await find();
    } catch (error) {
      // An option that is disabled or cannot be singled out stays, and the line names it.
      if (!failsAs(error, "not_actionable", "not_found", "ambiguous")) throw error;
    }
  }

  /** What is chosen besides the op's `values`. It is kept, in case the page leaves. */
  private async others(): Promise<Choice[]> {
    const { values } = this.running.op;
    if (!values || this.exchange.left) return [];
    this.lastOthers = await this.exchange.ask("otherChoices", [...values, ...this.labels]);
    return this.lastOthers;
  }

  /** Each choice held when it was made, but in some lists a later click replaces it. */
  private async confirmAll(): Promise<void> {
    const labels = [...new Set(this.labels)];
    if (labels.length < 2) return;
    const shown = this.exchange.left ? [] : await Promise.all(labels.map((label) => this.shows(label)));
    const unshown = labels.filter((_, index) => !shown[index]);
    if (!unshown.length) return;
    if (!this.exchange.left) await this.reopen();
    const lost: string[] = [];
    const unread: string[] = [];
    for (const label of unshown) {
      const standing = this.exchange.left ? "absent" : await this.exchange.ask("standingOf", label);
      if (standing === "unmarked" || (standing === "absent" && shown.includes(true))) lost.push(label);
      else if (standing !== "marked") unread.push(label);
    }
    await this.close();
    if (lost.length) {
      throw new Failure(
        "not_applied",
        `${this.target.name} no longer shows ${named(lost)} as chosen: a click there may replace the choice. Select one value, or click the options with a modifier key`,
      );
    }
    if (unread.length) this.running.effects.notes.push(`${named(unread)} could not be read back after the last choice`);
  }

  private async chooseOne(value: string, last: boolean, again = false): Promise<string> {
    await this.reopen();
    const option = await this.seek(value);
    if (!option) {
      this.unoffered.push(value);
      return value;
    }
    const { label } = option;
    const shownBefore = await this.shows(label);
    // The click may send the page away.
    await this.others();
    if (!option.chosen) await this.click(option, value);
    if (this.exchange.left) return label;

    const [mark] = await Promise.all([this.exchange.ask("mark"), this.others()]);
    const marked = mark === "ticked" || (mark === "highlighted" && !shownBefore);
    this.open = await this.exchange.ask("isOpen");
    const more = !last || this.lastOthers.some((other) => other.ticked);
    if (more && (marked || (!shownBefore && (await this.shows(label))))) return label;
    await this.close();
    if (this.exchange.left || marked || (await this.shows(label))) return label;
    // The list is one of toggles that bear no mark, and the click undid a choice that was already made.
    if (shownBefore && !again) return this.chooseOne(value, last, true);
    throw new Failure(
      "not_applied",
      `the option ${quote(label)} was clicked, but ${this.target.name} does not show it as chosen; look at the page`,
    );
  }

  private shows(label: string): Promise<boolean> {
    return this.exchange.ask("shows", label, this.filtered && this.open);
  }

  private async reopen(): Promise<void> {
    if (this.open) return;
    const opener = await this.exchange.ask("opener", this.target.handle);
    if (!opener) return;
    await clickOn(this.exchange, { ...this.target, handle: opener }).catch((error) => {
      // Seeking the dropdown again would start over, with some values chosen already.
      if (!(error instanceof Slipped) || !this.labels.length) throw error;
      const chosen = this.labels.map(quote).join(", ");
      throw new Failure("not_applied", `${this.target.name} was replaced after ${chosen}; select the rest again`);
    });
    await this.exchange.ask("awaitOptions");
    this.open = true;
  }

  private pick(value: string): Promise<Pick> {
    return this.exchange.ask("pick", value).catch(async (error) => {
      // An ambiguous value leaves the list open, for the agent to click in.
      if (failsAs(error, "not_actionable")) await this.close();
      throw error;
    });
  }

  /** Returns nothing for a value that the list leaves out because it is chosen already. */
  private async seek(value: string): Promise<Option | undefined> {
    const { exchange, target } = this;
    let pick = await this.pick(value);
    const filter = "filter" in pick ? pick.filter : undefined;
    const earlier = filter && (await exchange.ask("content", filter))?.text;
    if (filter) {
      this.filtered = true;
      await fillField(exchange, filter, target.name, value);
      pick = await this.pick(value);
    }
    // A list may open at its current choice.
    if (!("option" in pick) && (await exchange.ask("scrollList", "start"))) pick = await this.pick(value);
    for (let screens = 0; !("option" in pick) && screens < MOST_SCREENS; screens++) {
      if (!(await exchange.ask("scrollList", "next"))) break;
      pick = await this.pick(value);
    }
    if ("option" in pick) return pick;
    if (filter) await fillField(exchange, filter, target.name, earlier ?? "");
    await this.close();
    if (await exchange.ask("showsUnoffered", value)) return undefined;
    return exchange.ask("refuse", value);
  }

  /** Toggles the option, unless it is drawn again as toggled already. */
  private async click(first: Option, value: string): Promise<void> {
    let option: Option | undefined = first;
    for (let tries = 0; option && option.chosen === first.chosen; tries++) {
      try {
        const name = `the option ${quote(option.label)}`;
        await clickOn(this.exchange, { handle: option.option, name });
        break;
      } catch (error) {
        if (!(error instanceof Slipped)) throw error;
        if (tries === 2) throw new Failure("not_applied", error.message);
        option = await this.seek(value);
      }
    }
  }

  /** Some lists take a choice only as they close. Escape comes last, since it may close a dialog too. */
  private async close(): Promise<void> {
    const ways = [
      () => this.exchange.ask("blur"),
      () => this.clickShut().catch(skipFrame),
      () => this.exchange.tab.driver.input.press(parseChord("Escape")),
    ];
    for (const way of ways) {
      if (!(await this.checkOpen())) return;
      await way();
      await this.running.settle();
    }
    await this.checkOpen();
  }

  private async clickShut(): Promise<void> {
    try {
      await clickOn(this.exchange, this.target);
    } catch (error) {
      // A control that is labelled by its choice no longer reads as it did.
      if (!failsAs(error, "stale_ref")) throw error;
      const opener = await this.exchange.ask("opener", this.target.handle);
      if (opener) await clickOn(this.exchange, { ...this.target, handle: opener });
    }
  }

  private async checkOpen(): Promise<boolean> {
    this.open = !this.exchange.left && (await this.exchange.ask("isOpen"));
    return this.open;
  }
}
