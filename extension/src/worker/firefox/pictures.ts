import type { Pictures } from "../driver/driver";
import { unbuilt } from "./unbuilt";

export class Capturing implements Pictures {
  take = unbuilt;
  print = unbuilt;
  film = unbuilt;
  stopFilming(): void {}
  glance = unbuilt;
}
