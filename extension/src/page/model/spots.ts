// The points at which a control is worth trying, best first.
import {
  type Box,
  cornersOf,
  encloses,
  grown,
  heightOf,
  isEmpty,
  type Point,
  pointAt,
  pointInward,
  pointOutward,
  widthOf,
} from "../../shared/geometry";
import { pointsAlong } from "../sight/cutouts";
import { areaOutline, paintedBox } from "../sight/painted";
import { isDrawing, ownBox, placementOf } from "../sight/placement";
import { common, holdsPoint, middleOf, type Region, surrounds } from "../sight/region";
import type { Seen } from "../sight/visibility";

/** Fractions of a box's width and height: the centre first, then outwards. */
const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.08, 0.5],
  [0.92, 0.5],
  [0.15, 0.15],
  [0.85, 0.15],
  [0.15, 0.85],
  [0.85, 0.85],
  [0.5, 0.04],
  [0.5, 0.96],
  [0.02, 0.5],
  [0.98, 0.5],
] as const;
const GRID = 11;
const MOST_SHAPES = 8;
const MOST_PER_SHAPE = 16;

const between = (from: Point, to: Point, share: number): Point => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

export function* spotsIn(region: Region): Generator<Point> {
  const { outline } = region;
  if (!outline) {
    for (const [across, down] of SPOTS) yield pointAt(region, across, down);
    return;
  }
  const centre = middleOf(region);
  yield centre;
  const corners = outline.filter((_, index) => index % Math.ceil(outline.length / 8) === 0);
  for (const share of [0.5, 0.85]) for (const corner of corners) yield between(centre, corner, share);
}

/** The middles of what a cover leaves of a region on each of its sides. */
export function spotsBeside(region: Region, cover: Box): Point[] {
  const all = grown(region, 1);
  return [
    { ...all, right: cover.left },
    { ...all, left: cover.right },
    { ...all, bottom: cover.top },
    { ...all, top: cover.bottom },
  ]
    .map((side) => common(region, side))
    .filter((rest) => widthOf(rest) >= 2 && heightOf(rest) >= 2)
    .map(middleOf);
}

/** The points of a grid that pass a test, those deepest among the others first. */
function spotsWhere(box: Box, isInside: (point: Point) => boolean): Point[] {
  const cells = Array.from({ length: GRID * GRID }, (_, index) => {
    const [column, row] = [index % GRID, Math.floor(index / GRID)];
    const point = pointAt(box, (column + 0.5) / GRID, (row + 0.5) / GRID);
    return { column, row, point, inside: isInside(point) };
  });
  const outside = cells.filter(({ inside }) => !inside);
  return cells
    .filter(({ inside }) => inside)
    .map(({ column, row, point }) => {
      const gaps = outside.map((other) => Math.hypot(other.column - column, other.row - row));
      return { point, depth: Math.min(column + 1, row + 1, GRID - column, GRID - row, ...gaps) };
    })
    .sort((a, b) => b.depth - a.depth)
    .map(({ point }) => point);
}

/** A few from all along a list, its first among them. */
const fewOf = <T>(all: T[]): T[] => all.filter((_, index) => index % Math.ceil(all.length / MOST_PER_SHAPE) === 0);

/** Points on the fills and strokes of a drawing, of whose box they may be a very small part. */
function* spotsOnDrawing(drawing: Element, visible: Region): Generator<Point> {
  const parts = [drawing, ...drawing.querySelectorAll("*")].filter(
    (part): part is SVGGraphicsElement =>
      part instanceof SVGGraphicsElement && /^(?!(g|a|svg|switch)$)/.test(part.localName) && part.checkVisibility(),
  );
  let tried = 0;
  for (const part of parts) {
    const shown = common(paintedBox(part), visible);
    if (isEmpty(shown)) continue;
    if (tried++ === MOST_SHAPES) return;
    if (!(part instanceof SVGGeometryElement)) {
      yield* spotsIn(shown);
      continue;
    }
    const at = placementOf(part);
    const shows = (point: Point) => holdsPoint(visible, pointOutward(point, at));
    const { fill, pointerEvents, strokeWidth } = getComputedStyle(part);
    if (fill !== "none" || /^(all|visible|(visible)?fill)$/i.test(pointerEvents)) {
      yield* spotsIn(shown).filter((point) => part.isPointInFill(pointInward(point, at)));
      const filled = spotsWhere(ownBox(part, false), (point) => shows(point) && part.isPointInFill(point));
      for (const point of fewOf(filled)) yield pointOutward(point, at);
    }
    // Where an edge cuts a stroke lengthwise, only a side of it shows.
    const side = (Number.parseFloat(strokeWidth) || 0) / 4;
    const isOn = (point: Point) => shows(point) && part.isPointInStroke(point);
    const along = pointsAlong(part, 4 * MOST_PER_SHAPE).flatMap(
      ({ x, y }) => [{ x, y }, ...cornersOf(grown({ left: x, top: y, right: x, bottom: y }, side))].find(isOn) ?? [],
    );
    const half = along.length >> 1;
    for (const point of fewOf([...along.slice(half), ...along.slice(0, half)])) yield pointOutward(point, at);
  }
}

/** Whether the element's shape may be any part of its box. */
export const isShaped = (element: Element): boolean => isDrawing(element) || element instanceof HTMLAreaElement;

/** Whether a region that overlaps the element's box holds any of the element itself. */
export const hasSpotIn = (seen: Seen, region: Region): boolean =>
  !isShaped(seen.element) || (!region.outline && encloses(region, seen.box)) || !spotsOnShape(seen, region).next().done;

export function* spotsOnShape({ element, outline }: Seen, visible: Region): Generator<Point> {
  if (!(element instanceof HTMLAreaElement)) return yield* spotsOnDrawing(element, visible);
  const [corners, shown] = [areaOutline(element), common(outline, visible)];
  if (!isEmpty(shown))
    yield* fewOf(spotsWhere(shown, (point) => surrounds(corners, point) && holdsPoint(shown, point)));
}
