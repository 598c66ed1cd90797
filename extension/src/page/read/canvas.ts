// What can be said of a canvas, whose pixels are not text.
import { heightOf, widthOf } from "../../shared/geometry";
import { squash } from "../../shared/text";
import type { Seen } from "../sight/visibility";

/** A smaller one is an icon or a sparkline. */
const LEAST = { width: 200, height: 60 };

export const CANVAS_MARK = "(canvas: take a screenshot to see what it shows)";

export const isTellingCanvas = (seen: Seen): boolean =>
  seen.element instanceof HTMLCanvasElement &&
  seen.shows &&
  widthOf(seen.box) >= LEAST.width &&
  heightOf(seen.box) >= LEAST.height;

/** A grid that is painted keeps a table of the rows in view inside its canvas, for screen readers. */
export const rowsBehind = (canvas: Element): string[][] =>
  [...canvas.querySelectorAll("tr,[role=row]")].map((row) =>
    [...row.children].map((cell) => squash(cell.textContent ?? "")),
  );
