// What a point of the run's last picture means.
import type { About } from "../../page/api";
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { memoryOf, type Pictured } from "../view/refs";
import type { Work } from "../work";

const mappingOf = (picture: Pictured | undefined): string =>
  [picture?.origin.x ?? 0, picture?.origin.y ?? 0, picture?.scale ?? 1, picture?.altered ?? false].join();

export function rememberPicture(work: Work, picture: Pictured): void {
  const memory = memoryOf(work);
  const { id } = work.call;
  // The points in the rest of this call were chosen on the last picture.
  if (memory.screenshot?.unseenIn === id || mappingOf(memory.screenshot) !== mappingOf(picture)) picture.unseenIn = id;
  memory.screenshot = picture;
}

/** With no picture, a point is one of the screen. */
export function pointInViewport(work: Work, { x, y }: Point, screen: About): Point {
  const { origin = { x: 0, y: 0 }, scale = 1, size = screen, altered, unseenIn } = memoryOf(work).screenshot ?? {};
  if (altered)
    throw new Failure(
      "stale_ref",
      "the last screenshot does not show the page as it now lies; use a ref, or scroll there and take a plain screenshot",
    );
  if (unseenIn === work.call.id)
    throw new Failure(
      "stale_ref",
      "this batch took a screenshot that is framed unlike the one before; look at it, and give the point in another call",
    );
  if (x < 0 || y < 0 || x >= size.width || y >= size.height)
    throw new Failure(
      "invalid_params",
      `${x}, ${y} is outside the ${size.width} by ${size.height} view; give a point in the screenshot`,
    );
  return { x: screen.left + origin.x + x * scale, y: screen.top + origin.y + y * scale };
}
