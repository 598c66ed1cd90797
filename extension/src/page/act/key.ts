// The hand of the op `key`.
import { Failure } from "../../shared/failure";
import { focusedElement } from "../dom";
import { refuseDrift } from "../model/ledger";
import { countUnheard, hear, tellPasswords, withhold } from "./events";
import { focusAndPause, hasFocus, hasLostFocusAbroad } from "./focus";
import { Hand } from "./hand";
import { describe } from "./locate";
import { untrustedKey, untrustedText } from "./untrusted";

type Picker = HTMLSelectElement | HTMLInputElement;

/** A list or calendar that the browser draws takes the keys itself, and the page hears none. */
const pickerState = (picker: Picker): string => `${picker.matches(":open")} ${picker.value}`;

export class Keying extends Hand<{ key: string }> {
  private before: Element | null = null;
  private arrived = false;
  private withheld = false;
  private readonly unheard = countUnheard("keydown", this.scene.signal);
  private picker: { element: Picker; state: string } | undefined;

  override check(): boolean {
    return this.scene.target !== undefined && !hasFocus(this.scene.target.element);
  }

  /** With no element, it says what has the focus. */
  async arm() {
    const { target, run, signal } = this.scene;
    if (target) refuseDrift(target.name, target.element, target.identity);
    const focused = !target || ((await focusAndPause(target.element)) && !hasLostFocusAbroad(target.element));
    this.before = focusedElement();
    if (this.before?.matches(":is(select,input):open"))
      this.picker = { element: this.before as Picker, state: pickerState(this.before as Picker) };
    tellPasswords(this.scene);
    hear(["keydown", "keyup"], signal, (event) => this.checkKey(event));
    return { focused, on: target ? undefined : describe(run, this.before) };
  }

  private checkKey(event: KeyboardEvent): void {
    if (this.arrived || event.key !== this.args.key) return;
    const { target } = this.scene;
    this.withheld ||= event.type === "keydown" && target !== undefined && !hasFocus(target.element);
    this.arrived = !this.withheld;
    if (this.withheld) withhold(event);
    else this.scene.tell({ arrived: true });
  }

  finish(): { withheld: boolean } {
    const { picker } = this;
    if (!this.arrived && !this.withheld && this.unheard()) this.scene.tell({ arrived: true });
    else if (picker && !this.arrived) {
      if (pickerState(picker.element) === picker.state)
        throw new Failure(
          "outcome_unknown",
          "the key went to the browser's own open list, which does not show what it did; use select or type on the field",
        );
      this.scene.tell({ arrived: true });
    }
    // The user's own keys must get through from here on.
    this.arrived = true;
    return { withheld: this.withheld };
  }

  imitate(init: KeyboardEventInit, text: string | undefined): void {
    const { target } = this.scene;
    this.withheld = target !== undefined && !hasFocus(target.element);
    if (this.withheld) return;
    this.arrived = true;
    this.scene.tell({ arrived: true });
    if (text === undefined) untrustedKey(init);
    else untrustedText(text);
  }

  focusMoved(): boolean {
    return focusedElement() !== this.before;
  }
}
