import type { DrivenTab, Input } from "../driver/driver";
import { unbuilt } from "./unbuilt";

export class Mouse implements Omit<Input, "press" | "insert"> {
  constructor(readonly tab: DrivenTab) {}
  move = unbuilt;
  click = unbuilt;
  wheel = unbuilt;
  grab = unbuilt;
  giveFiles = async () => false;
  interceptChooser(): void {}
  arrives = async () => undefined;
}
