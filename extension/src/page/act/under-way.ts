// The op that is under way in this frame, for those who are not its hand.
import type { Scene } from "./hand";

let latest: Scene | undefined;

export function noteUnderWay(scene: Scene): void {
  latest = scene;
}

export const underWay = (): Scene | undefined => (latest?.signal.aborted ? undefined : latest);
