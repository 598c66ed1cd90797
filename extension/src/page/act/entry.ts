// A text on its way into the page, key by key or in one piece. It follows the focus where the page
// passes the text on, and lets none of it go anywhere else.

import { isPassword } from "../aria/state";
import { focusedElement } from "../dom";
import { whenEnded } from "../ending";
import { isField } from "../model/controls";
import { rowFrom } from "./boxes";
import { hear, tellPasswords, withhold, withholdKeysElsewhere } from "./events";
import { focus, hasFocus, isFocusAbroad, pause } from "./focus";
import type { Scene } from "./hand";
import { untrustedText } from "./untrusted";

const TYPING_KEY = /^(.|Enter|Tab|Backspace)$/su;
const MOST_TAKEN_BACK = 2;

export interface Progress {
  /** How much of the text has been let through. */
  entered: number;
  /** Whether any of it has been kept back since the last pause. */
  withheld: boolean;
  /** Whether the focus is somewhere that the rest must not go. */
  astray: boolean;
}

export class Entry {
  entered = 0;
  /** The fields that the text has gone to, in order. */
  readonly boxes: Element[];
  private keyDown = false;
  private withholding = false;
  private irregular = false;
  private blurred = false;
  private takenBack = 0;
  private readonly ending = new AbortController();

  /** With no field, the text belongs to whatever has the focus. */
  constructor(
    field: Element | undefined,
    private readonly text: string,
    private readonly scene: Scene,
  ) {
    this.boxes = field ? [field] : [];
    const { signal } = this.ending;
    whenEnded(scene.signal, () => this.end(), signal);
    if (!field) tellPasswords(scene);
    hear(["keydown"], signal, (event) => this.onKeyDown(event));
    hear(["beforeinput"], signal, (event) => this.onEdit(event));
    hear(["input"], signal, () => this.onEdited());
    hear(["keyup"], signal, (event) => this.onKeyUp(event));
    hear(["blur"], signal, (event) => event.target === window && this.onWindowBlur());
  }

  end(): void {
    this.ending.abort();
  }

  /** Waits as a person does between two keys. */
  async pace(): Promise<Progress> {
    await pause();
    if (this.blurred && isFocusAbroad()) return { entered: this.entered, withheld: false, astray: true };
    const [only, second] = this.boxes;
    // A page that is still starting up may take the focus away, and a person would put it back.
    if (!this.follow() && only?.isConnected && !second && this.takenBack++ < MOST_TAKEN_BACK) focus(only);
    const withheld = this.withholding;
    this.withholding = !this.follow();
    return { entered: this.entered, withheld, astray: this.withholding };
  }

  /** Enters what has not arrived yet, with made-up events. */
  imitateRest(): void {
    const box = this.boxes.at(-1);
    if (box && !hasFocus(box)) focus(box);
    const rest = this.text.slice(this.entered);
    if (!this.follow() || (this.entered && !rest)) return;
    untrustedText(rest);
    this.entered = Math.max(this.text.length, 1);
  }

  private get held(): string {
    return this.boxes.map((box) => (isField(box) ? box.value : "")).join("");
  }

  /** Whether the focus is where the text may go on. */
  private follow(): boolean {
    const box = this.boxes.at(-1);
    const focused = focusedElement();
    if (!box || hasFocus(box)) return true;
    if (!this.entered || !isField(box) || !focused || !isField(focused)) return false;
    if (isPassword(box) && !isPassword(focused)) return false;
    if (box.isConnected && rowFrom(box)[1] === focused) {
      this.boxes.push(focused);
      if (focused.value) focused.select();
    } else if (focused.value !== "" && focused.value === box.value) {
      // The page has drawn the field again, or has handed the text to another.
      this.boxes.splice(-1, 1, focused);
    } else return false;
    return true;
  }

  /** One key that strays holds back the later ones too, or the text would have a gap. */
  private admit(event: Event): boolean {
    this.withholding ||= !this.follow();
    if (this.withholding) {
      withhold(event);
      this.scene.tell({ irregular: true, withheld: true });
    }
    return !this.withholding;
  }

  private count(length: number): void {
    const first = this.entered === 0;
    this.entered += length;
    if (first || this.entered >= this.text.length) this.scene.tell({ entered: this.entered });
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (!this.admit(event) || event.ctrlKey || event.metaKey || !TYPING_KEY.test(event.key)) return;
    this.keyDown = true;
    this.count(1);
  }

  private onEdit(event: InputEvent): void {
    if (this.admit(event) && !this.keyDown) this.count(event.data?.length ?? 1);
  }

  private onEdited(): void {
    if (this.entered >= this.text.length) this.scene.tell({ held: this.held });
    // Typing may be cut off at any key, and the start of a password is as secret as the whole.
    if (this.boxes.some(isPassword)) this.scene.tell({ passwords: [this.held] });
  }

  private onKeyUp(event: KeyboardEvent): void {
    if (this.withholding && !this.keyDown) withhold(event);
    this.keyDown = false;
    const box = this.boxes.at(-1);
    if (box && (!hasFocus(box) || (isField(box) && this.held !== this.text.slice(0, this.entered))))
      this.noteIrregular();
  }

  private onWindowBlur(): void {
    this.noteIrregular();
    if (!this.blurred) withholdKeysElsewhere(this.ending.signal);
    this.blurred = true;
  }

  private noteIrregular(): void {
    if (!this.irregular) this.scene.tell({ irregular: true });
    this.irregular = true;
  }
}
