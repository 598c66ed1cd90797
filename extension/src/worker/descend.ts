// Follows a point, or the focus, down through frames. Entering each one holds it to the site rules.
import { Failure } from "../shared/failure";
import { type Point, pointInward } from "../shared/geometry";
import { type Answer, TOP } from "./tab/frames";
import type { Work } from "./work";

interface Descent {
  /** The innermost frame, and the element there. */
  frame: number;
  found: Answer<"under">;
  /** Where the point lies in each frame on the way. */
  points: Map<number, Point>;
}

export const closedFrame = (point?: Point): Failure =>
  new Failure(
    "site_denied",
    point
      ? "that point lies in a frame that cannot be read or that the site rules deny; aim elsewhere"
      : "the focus is in a frame that cannot be read or that the site rules deny; click elsewhere first",
  );

/** With no point, it follows the focus. */
export async function descend({ tab: { frames }, call: { run } }: Work, point?: Point): Promise<Descent> {
  const points = new Map<number, Point>();
  for (let frame = TOP, inner = point; ; ) {
    if (inner) points.set(frame, inner);
    const found: Answer<"under"> = await (inner
      ? frames.call(frame, "under", run, inner)
      : frames.call(frame, "focused", run));
    if (!found?.frame) return { frame, found, points };
    const child: number | undefined = found.frame.frameId ?? (await frames.heldIn(frame, found.handle));
    if (child === undefined) throw closedFrame(point);
    [frame, inner] = [child, inner && pointInward(inner, found.frame.at)];
  }
}
