import type { DrivenTab, Input } from "../driver/driver";
import { unbuilt } from "./unbuilt";

export class Keyboard implements Pick<Input, "press" | "insert"> {
  constructor(readonly tab: DrivenTab) {}
  press = unbuilt;
  insert = unbuilt;
}
