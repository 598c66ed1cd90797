// The hand of the op `type`.
import { editorText } from "../../shared/typed-text";
import { focusedElement } from "../dom";
import { isField } from "../model/controls";
import { refuseDrift } from "../model/ledger";
import { isEditorInlet } from "../model/surface";
import { watchActivity } from "../watch/changes";
import { asInput } from "../watch/mutations";
import { nextFrame } from "../watch/quiet";
import { announceChange, contentOf, type FieldKind, kindOf, refuseUnfit } from "./field";
import { focus, hasFocus, pause } from "./focus";
import { describe } from "./locate";
import { type Taken, Writing } from "./writing";

/** An editor may clean a paste in a worker or on its server before it shows any of it. */
const SLOWEST_PASTE_MS = 2000;

interface ReadyToType extends Taken {
  kind: FieldKind;
  /** Whether the text needs the field's whole row of boxes. */
  overflows: boolean;
  /** Whether the element only takes the keys, for a widget that draws its text elsewhere. */
  inlet?: boolean;
  /** What has the focus, where the op names no element. */
  on?: ReturnType<typeof describe>;
}

export class Typing extends Writing<{ text: string }> {
  private kind: FieldKind = "keys";
  private overflows = false;
  /** The plain field that had the focus, where the op names no element. */
  private focusedField: Element | undefined;

  override check(): boolean {
    if (!this.scene.target) return false;
    this.kind = kindOf(this.target);
    this.overflows = /plain|picker/.test(this.kind) && refuseUnfit(this.target, this.args.text);
    return true;
  }

  async arm(): Promise<ReadyToType> {
    const { target, run } = this.scene;
    const { kind, overflows } = this;
    if (target) {
      refuseDrift(target.name, target.element, target.identity);
      const inlet = isEditorInlet(target.element);
      return { kind, overflows, inlet, ...(await this.takeField(target.element, this.args.text)) };
    }
    const focused = focusedElement();
    if (focused && isField(focused) && !isEditorInlet(focused)) this.focusedField = focused;
    this.expect(undefined, this.args.text);
    const before = this.focusedValue() ?? "";
    return { kind, overflows, focus: "held", before, smallPage: false, on: describe(run, focused) };
  }

  /** What the field that had the focus holds, while it still has it. */
  focusedValue(): string | undefined {
    const field = this.focusedField;
    return field && hasFocus(field) ? contentOf([field]).text : undefined;
  }

  /** Sets a picker, and returns the value as the field spells it. */
  setValue(): string {
    const field = this.target.element as HTMLInputElement;
    this.entry.end();
    focus(field);
    return asInput(() => {
      field.value = this.args.text;
      const stored = field.value;
      this.scene.tell({ entered: this.args.text.length, held: stored });
      announceChange(field);
      return stored;
    });
  }

  /** Editors learn of a new selection, and draw a change, a moment later. */
  async redrawn(): Promise<void> {
    await nextFrame();
    await pause();
  }

  /**
   * Offers the text as a paste, which editors take with no indenting or formatting of their own. The real clipboard
   * is not touched. Returns false if the page left the offer alone, or took it and changed nothing in all that time.
   */
  async paste(): Promise<boolean> {
    const { element } = this.target;
    if (!hasFocus(element)) return false;
    const drawn = () => contentOf([element]).text;
    const [activity, before] = [watchActivity(), drawn()];
    const taken = this.offer("paste", this.args.text).defaultPrevented;
    // Much else stirs in a page, so only an editor that draws its text elsewhere is judged by that.
    const shows = () => drawn() !== before || (taken && editorText(before) === editorText(this.args.text));
    const answered = isEditorInlet(element) ? () => activity !== watchActivity() : shows;
    await this.redrawn();
    const patience = performance.now() + SLOWEST_PASTE_MS;
    while (taken && !answered() && performance.now() < patience) await this.redrawn();
    return answered() || (taken && activity !== watchActivity());
  }

  /** What the editor would copy. It draws only some lines, but copies all that is selected. */
  copied(): string | undefined {
    const { clipboardData, defaultPrevented } = this.offer("copy");
    const { element } = this.target;
    const text = clipboardData?.getData("text/plain");
    if (text || (defaultPrevented && clipboardData?.types.includes("text/plain"))) return text;
    return isField(element) ? element.value : undefined;
  }

  private offer(type: "paste" | "copy", data?: string): ClipboardEvent {
    const clipboardData = new DataTransfer();
    if (data) clipboardData.setData("text/plain", data);
    // Firefox takes the text itself, and hides from the page what a content script puts in a DataTransfer.
    const init = { clipboardData, dataType: "text/plain", data, bubbles: true, cancelable: true, composed: true };
    const event = new ClipboardEvent(type, init);
    asInput(() => (focusedElement() ?? this.target.element).dispatchEvent(event));
    return event;
  }
}
