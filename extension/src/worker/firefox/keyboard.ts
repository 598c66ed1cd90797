// Imitated keys. The frame that has the focus makes their events and does what the browser would.

import type { Unimitated } from "../../page/firefox/key-defaults";
import type { Crossing, Keystroke, Struck } from "../../page/firefox/keyboard";
import { failsAs } from "../../shared/failure";
import { commandOf, isShortcut } from "../../shared/key-commands";
import { type Key, modifiersIn } from "../../shared/keys";
import { quote } from "../../shared/text";
import type { DrivenTab, Input, Stroke } from "../driver/driver";
import { lacking } from "../lacking";
import { ignore } from "../time";
import { inFrame, unlessReplaced } from "./page";

const TOP = 0;

const WOULD: Record<Unimitated, string> = {
  clipboard: "use the clipboard",
  list: "open the list or choose several in it, as the op select does",
  suggestions: "open the field's suggestions, any of which the op type enters",
  date: "edit a part of the date, which the op type sets whole",
  player: "work the player's own controls",
  editing: "edit the text in the system's own way",
  shortcut: "go to the browser's own window",
};

const keystroke = (stroke: Stroke): Keystroke =>
  "key" in stroke ? { key: stroke.key, command: commandOf(stroke.key), shortcut: isShortcut(stroke.key) } : stroke;

function unlessClosedToUs(error: unknown): "closed" {
  if (failsAs(error, "site_denied", "restricted_page", "load_failed", "not_found", "stale_ref")) return "closed";
  throw error;
}

export class Keyboard implements Pick<Input, "press" | "insert" | "run"> {
  constructor(private readonly tab: DrivenTab) {}

  press = (key: Key): Promise<unknown> => this.strikeAtFocus({ key });

  insert = (piece: string, composed?: boolean): Promise<unknown> => this.strikeAtFocus({ piece, composed });

  run = async (frame: number, strokes: Stroke[]): Promise<number> => {
    const strike = () => inFrame(this.tab, frame, "strike", strokes.map(keystroke)).catch(unlessReplaced);
    let struck = await strike();
    // A frame of another origin cannot see for itself that the user left the focus in it.
    if (struck?.count === 0 && frame !== TOP && (await this.atFocus([])).frame === frame) struck = await strike();
    if (struck?.count) await this.conclude(frame, strokes[struck.count - 1] as Stroke, struck);
    return struck?.count ?? 0;
  };

  /** Gives input with these modifier keys going down before it and coming up after it. */
  async holding<T>(modifiers: number, input: () => Promise<T>): Promise<T> {
    if (!modifiers) return input();
    const move = (down: boolean) => this.descend((frame) => inFrame(this.tab, frame, "moveModifiers", modifiers, down));
    await move(true);
    return input().finally(() => move(false).catch(ignore));
  }

  private async descend(
    ask: (frame: number) => Promise<Struck>,
  ): Promise<{ frame: number; struck?: Struck | undefined }> {
    for (let frame = TOP; ; ) {
      const struck: Struck | undefined = await ask(frame).catch(unlessReplaced);
      if (struck?.inner === undefined) return { frame, struck };
      if (struck.inner < 0) return { frame };
      frame = struck.inner;
    }
  }

  private atFocus(strokes: Stroke[]) {
    return this.descend((frame) => inFrame(this.tab, frame, "strikeAtFocus", strokes.map(keystroke)));
  }

  private async strikeAtFocus(stroke: Stroke): Promise<void> {
    const { frame, struck } = await this.atFocus([stroke]);
    if (struck) await this.conclude(frame, stroke, struck);
  }

  private async conclude(frame: number, stroke: Stroke, { crossing, unimitated }: Struck): Promise<void> {
    if (!("key" in stroke)) return;
    const { key } = stroke;
    if (crossing) await this.goOnTabbing(frame, key, crossing);
    if (!unimitated) return;
    // A key that types may be part of a secret.
    const name = key.text ? "a typed key" : quote([...modifiersIn(key.modifiers), key.key].join("+"));
    throw lacking("keys", `the page heard ${name} and left it to the browser, where it would ${WOULD[unimitated]}`);
  }

  private async goOnTabbing(start: number, key: Key, first: Crossing): Promise<void> {
    const { tab } = this;
    for (let frame = start, crossing: Crossing | undefined = first; crossing; ) {
      const from = frame;
      if (crossing === "out") {
        frame = (await chrome.webNavigation.getFrame({ tabId: tab.id, frameId: from }))?.parentFrameId ?? TOP;
        crossing = await inFrame(tab, frame, "goOnTabbing", key, from);
        continue;
      }
      frame = crossing.into;
      const next: Crossing | undefined | "closed" =
        frame < 0 ? "closed" : await inFrame(tab, frame, "goOnTabbing", key, undefined).catch(unlessClosedToUs);
      if (next === "closed") return inFrame(tab, from, "focusFrame", frame);
      crossing = next;
    }
  }
}
