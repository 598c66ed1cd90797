// The hand of `type` on what holds a value and no text: a slider, a spin button, or the segments of a date or time.
import { Failure } from "../../shared/failure";
import { closest, isRendered } from "../dom";
import { type Gauge, gaugeOf, isRange } from "../model/gauge";
import { textOf } from "../read/text";
import { asInput } from "../watch/mutations";
import { hear, withhold } from "./events";
import { refuseUnfit } from "./field";
import { blur, focus, hasFocus, hasLostFocusAbroad, pause } from "./focus";
import { Hand } from "./hand";

const SEGMENT = "[role=spinbutton]";

export interface Part extends Gauge {
  /** The text that is drawn in it. */
  shown: string;
}

/** Where any value will do, an arrow key moves a hundredth of the way. */
const stepOf = ({ step, min, max }: HTMLInputElement): number =>
  step === "any" ? (Number(max || 100) - Number(min)) / 100 : Number(step) || 1;

/** The spin buttons that make one field with this one. */
function segmentsAround(segment: Element): Element[] {
  let levels = 3;
  const field = closest(segment, (at) => at.role === "group" || at.querySelectorAll(SEGMENT).length > 1 || !levels--);
  const segments = [...(field?.querySelectorAll(SEGMENT) ?? [])].filter(isRendered);
  return segments.includes(segment) ? segments : [segment];
}

export class Adjusting extends Hand<{ text: string; segmented: boolean }> {
  static override readonly edits = true;
  private current = this.target.element;
  private readonly parts = this.args.segmented ? segmentsAround(this.current) : [this.current];

  override check(): boolean {
    const { now, amount, text } = gaugeOf(this.current);
    const named = Number.isNaN(Number(this.args.text)) && Number.isNaN(Number(text));
    if (isRange(this.current) && amount === now && !named) refuseUnfit(this.target, this.args.text);
    return false;
  }

  /** `own` is the op's element among the parts, and `step` that of a native range. */
  arm(): { parts: Part[]; own: number; step: number | undefined } {
    const { current, scene } = this;
    hear(["keydown"], scene.signal, (event) =>
      hasFocus(this.current) ? scene.tell({ arrived: true }) : withhold(event),
    );
    // The change may send the page away.
    hear(["input"], scene.signal, () => scene.tell({ held: String(gaugeOf(this.current).now) }));
    const step = isRange(current) ? stepOf(current) : undefined;
    return { parts: this.describe(), own: this.parts.indexOf(current), step };
  }

  private describe(): Part[] {
    return this.parts.map((part) => ({ ...gaugeOf(part), shown: textOf(part).trim() }));
  }

  /** Nothing, once the page has drawn the parts again or given them to another row. */
  async read(): Promise<Part[] | undefined> {
    await pause();
    if (!this.parts.every((part) => part.isConnected && !this.scene.lostItsRow(part))) return undefined;
    if (hasLostFocusAbroad(this.current))
      throw new Failure(
        "outcome_unknown",
        `the page moved the focus from ${this.target.name} to another frame, so no more keys were sent; look at what it holds`,
      );
    return this.describe();
  }

  /** A segment that kept the focus would add the digits to those typed before. Leaving the field would commit it. */
  async enter(index: number, afresh: boolean): Promise<void> {
    this.current = this.parts[index] as Element;
    if (afresh && hasFocus(this.current)) {
      const other = this.parts.find((part) => part !== this.current);
      if (!other || !focus(other)) blur();
      // A framework that saw no move would not select the segment's text again.
      await pause();
    }
    focus(this.current);
    await pause();
    if (!hasFocus(this.current))
      throw new Failure("not_applied", `a part of ${this.target.name} does not take the focus; look at the page`);
  }

  /** Puts a native range where one key will finish the move. `aloud` is for a page that keeps the value itself. */
  async place(position: number, aloud: boolean): Promise<void> {
    const range = this.current as HTMLInputElement;
    asInput(() => {
      range.value = String(position);
      if (aloud) range.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    });
    if (aloud) await pause();
  }
}
