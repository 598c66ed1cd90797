// Convex parts of the plane. Nearly all are upright boxes, which need no outline.
import {
  type Box,
  boundsOf,
  cornersOf,
  intersect,
  NOWHERE,
  type Placement,
  type Point,
  pointOutward,
} from "../../shared/geometry";

export interface Region extends Box {
  /** Clockwise. Absent when the region is its whole box. */
  outline?: Point[];
}

const outlineOf = (region: Region): Point[] => region.outline ?? cornersOf(region);

/** Positive when the point is on the inner side of a clockwise edge. */
const sideOf = (from: Point, to: Point, { x, y }: Point): number =>
  (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);

const edgesOf = (outline: Point[]): [Point, Point][] =>
  outline.map((point, index) => [outline.at(index - 1) as Point, point]);

/** The smallest region that holds the points. */
export function regionAround(points: Point[]): Region {
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  const half = (run: Point[]): Point[] => {
    const hull: Point[] = [];
    for (const point of run) {
      while (hull.length > 1 && sideOf(hull.at(-2) as Point, hull.at(-1) as Point, point) <= 0) hull.pop();
      hull.push(point);
    }
    return hull.slice(0, -1);
  };
  const outline = [...half(sorted), ...half(sorted.toReversed())];
  if (outline.length < 3) return NOWHERE;
  const upright = edgesOf(outline).every(([a, b]) => Math.min(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) < 0.01);
  return upright ? boundsOf(outline) : { ...boundsOf(outline), outline };
}

export function common(a: Region, b: Region): Region {
  const box = intersect(a, b);
  if (box.right <= box.left || box.bottom <= box.top) return NOWHERE;
  if (!a.outline && !b.outline) return box;
  let kept = outlineOf(a);
  for (const [from, to] of edgesOf(outlineOf(b))) {
    kept = edgesOf(kept).flatMap(([start, end]) => {
      const [before, after] = [sideOf(from, to, start), sideOf(from, to, end)];
      const share = before / (before - after);
      const crossing = { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share };
      return [...(before < 0 !== after < 0 ? [crossing] : []), ...(after < 0 ? [] : [end])];
    });
  }
  return regionAround(kept);
}

/** Whether a closed outline, convex or not, goes around the point. */
export const surrounds = (outline: Point[], point: Point): boolean =>
  edgesOf(outline).filter(([a, b]) => a.y > point.y !== b.y > point.y && sideOf(a, b, point) > 0 === b.y > a.y).length %
    2 ===
  1;

export const holdsPoint = (region: Region, point: Point): boolean => surrounds(outlineOf(region), point);

export function middleOf(region: Region): Point {
  const outline = outlineOf(region);
  const mean = (axis: keyof Point) => outline.reduce((sum, point) => sum + point[axis], 0) / outline.length;
  return { x: mean("x"), y: mean("y") };
}

export const placed = (region: Region, at: Placement): Region =>
  regionAround(outlineOf(region).map((point) => pointOutward(point, at)));

/** All that the region passes over when it is moved by these offsets, and by any between them. */
export const swept = (region: Region, offsets: Point[]): Region =>
  regionAround(outlineOf(region).flatMap(({ x, y }) => offsets.map((by) => ({ x: x + by.x, y: y + by.y }))));

/** Nothing can be made out through a gap of one pixel, which is how text is hidden from all but screen readers. */
export const isSlit = (box: Box): boolean => box.right - box.left <= 1.01 || box.bottom - box.top <= 1.01;
