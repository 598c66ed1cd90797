// A frame knows its own listeners, from its hook, and so has no question to put.
import type { Asking } from "../../page/model/listeners";
import type { DrivenTab, Listening, Question } from "../driver/driver";
import { inFrame } from "./page";

export class Listeners implements Listening {
  constructor(private readonly tab: DrivenTab) {}

  reading<T extends object>(_: number, read: (asking: Asking) => Promise<T | Question>): Promise<T> {
    return read({ ask: "never" }) as Promise<T>;
  }

  forTyping(handle: string, frame: number): Promise<boolean> {
    return inFrame(this.tab, frame, "hearsTyping", handle);
  }
}
