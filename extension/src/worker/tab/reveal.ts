// Scrolls the frames around a frame until one point of it shows.
import type { Region } from "../../page/sight/region";
import type { Point } from "../../shared/geometry";
import type { Frames } from "./frames";

export interface Passage {
  /** The part of the frame that scrolling could show, in its own coordinates. */
  reach: Region | undefined;
  reveal(point: Point): Promise<void>;
}

export async function passageTo(frames: Frames, frame: number): Promise<Passage> {
  const steps: { child: number; parent: number; reach: Region | undefined }[] = [];
  let reach: Region | undefined;
  for (const { child, parent } of (await frames.stepsOut(frame)).reverse()) {
    steps.unshift({ child, parent, reach });
    reach = await frames.call(parent, "reachOfFrame", child, reach);
  }
  return {
    reach,
    async reveal(inner) {
      let point = inner;
      for (const step of steps) point = await frames.call(step.parent, "revealInFrame", step.child, point, step.reach);
    },
  };
}
