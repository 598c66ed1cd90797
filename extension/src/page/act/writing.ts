// What the hands that enter text have in common.
import { Failure } from "../../shared/failure";
import { isField } from "../model/controls";
import { isEditorInlet } from "../model/surface";
import { Entry, type Progress } from "./entry";
import { type Content, contentOf } from "./field";
import { focusAndPause, hasFocus } from "./focus";
import { Hand } from "./hand";
import { elementOf } from "./handles";

/** On a larger page, asking whether it listens for keys costs more than pressing them. */
const SMALL_PAGE = 1500;

export interface Taken {
  /** `gone`: the page replaced the field as it got the focus. */
  focus: "held" | "refused" | "gone";
  /** What the field held. */
  before: string;
  smallPage: boolean;
}

export abstract class Writing<Args> extends Hand<Args> {
  static override readonly edits = true;
  private current: Entry | undefined;

  protected get entry(): Entry {
    if (!this.current) throw new Failure("internal", "no text is being entered; please report this");
    return this.current;
  }

  /** Gives a field the focus and selects a plain one's content, so that the text replaces it. */
  take(handle: string, text: string): Promise<Taken> {
    return this.takeField(elementOf(handle), text);
  }

  protected async takeField(field: Element, text: string): Promise<Taken> {
    await focusAndPause(field);
    const held = hasFocus(field);
    if (held && isField(field) && field.value && !isEditorInlet(field)) field.select();
    this.expect(field, text);
    if (!held) this.entry.end();
    return {
      focus: held ? "held" : field.isConnected ? "refused" : "gone",
      before: contentOf([field]).text,
      smallPage: document.getElementsByTagName("*").length < SMALL_PAGE,
    };
  }

  protected expect(field: Element | undefined, text: string): void {
    this.current?.end();
    this.current = new Entry(field, text, this.scene);
  }

  pace(): Promise<Progress> {
    return this.entry.pace();
  }

  imitateText(): void {
    this.entry.imitateRest();
  }

  /** Ends the entry. */
  finish(): { entered: number; content: Content | undefined } {
    this.entry.end();
    return { entered: this.entry.entered, content: this.content() };
  }

  /** What the text's fields hold, or else another one. A node that has gone to another row says nothing of ours. */
  content(handle?: string): Content | undefined {
    const boxes = handle ? [elementOf(handle)] : this.entry.boxes;
    return boxes.some((box) => this.scene.lostItsRow(box)) ? undefined : contentOf(boxes);
  }
}
