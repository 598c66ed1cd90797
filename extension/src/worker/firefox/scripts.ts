import type { Scripts } from "../driver/driver";
import { unbuilt } from "./unbuilt";

export class PageScripts implements Scripts {
  run = unbuilt;
  tellHooks(): void {}
}
