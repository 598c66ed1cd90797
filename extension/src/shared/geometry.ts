export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const EVERYWHERE: Box = { left: -1e9, top: -1e9, right: 1e9, bottom: 1e9 };
export const NOWHERE: Box = { left: 1e9, top: 1e9, right: -1e9, bottom: -1e9 };

export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const isEmpty = (box: Box): boolean => widthOf(box) <= 0 || heightOf(box) <= 0;
export const areaOf = (box: Box): number => (isEmpty(box) ? 0 : widthOf(box) * heightOf(box));
export const centreOf = (box: Box): Point => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });
export const pointAt = (box: Box, across: number, down: number): Point => ({
  x: box.left + widthOf(box) * across,
  y: box.top + heightOf(box) * down,
});
export const plainBox = ({ left, top, right, bottom }: Box): Box => ({ left, top, right, bottom });

export const intersect = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

export const overlaps = (a: Box, b: Box): boolean =>
  a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;

export const encloses = (outer: Box, inner: Box): boolean =>
  outer.left <= inner.left + 0.5 &&
  outer.top <= inner.top + 0.5 &&
  outer.right >= inner.right - 0.5 &&
  outer.bottom >= inner.bottom - 0.5;

/** The gap between two boxes; 0 when they touch. */
export const gapBetween = (a: Box, b: Box): number =>
  Math.max(0, a.top - b.bottom, b.top - a.bottom) + Math.max(0, a.left - b.right, b.left - a.right);

export const cornersOf = ({ left, top, right, bottom }: Box): Point[] => [
  { x: left, y: top },
  { x: right, y: top },
  { x: right, y: bottom },
  { x: left, y: bottom },
];

export function boundsOf(points: Point[]): Box {
  if (!points.length) return NOWHERE;
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

export const grown = ({ left, top, right, bottom }: Box, by: number): Box => ({
  left: left - by,
  top: top - by,
  right: right + by,
  bottom: bottom + by,
});

export const shifted = ({ left, top, right, bottom }: Box, { x, y }: Point): Box => ({
  left: left + x,
  top: top + y,
  right: right + x,
  bottom: bottom + y,
});

type Triple = [number, number, number];

/** Where a box's own coordinates lie in outer ones: a projective matrix, by rows, since CSS has perspective. */
export type Placement = [Triple, Triple, Triple];

export const placedAt = (x: number, y: number, scale = 1): Placement => [
  [scale, 0, x],
  [0, scale, y],
  [0, 0, 1],
];

export const UNMOVED = placedAt(0, 0);

const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c]: Triple, [d, e, f]: Triple): Triple => [b * f - c * e, c * d - a * f, a * e - b * d];
const transposed = ([a, b, c]: Placement): Placement => [
  [a[0], b[0], c[0]],
  [a[1], b[1], c[1]],
  [a[2], b[2], c[2]],
];
const applied = ([a, b, c]: Placement, to: Triple): Triple => [dot(a, to), dot(b, to), dot(c, to)];

export function inverted([a, b, c]: Placement): Placement {
  const size = dot(a, cross(b, c)) || 1;
  return transposed([cross(b, c), cross(c, a), cross(a, b)]).map((row) => row.map((n) => n / size)) as Placement;
}

export const nest = (inner: Placement, outer: Placement): Placement =>
  outer.map((row) => applied(transposed(inner), row)) as Placement;

export function pointOutward(point: Point, at: Placement): Point {
  const [x, y, depth] = applied(at, [point.x, point.y, 1]);
  // What lies past the horizon is infinitely far away, not mirrored.
  const divisor = Math.max(depth, 1e-9);
  return { x: x / divisor, y: y / divisor };
}

export const pointInward = (point: Point, at: Placement): Point => pointOutward(point, inverted(at));

export const quadOutward = (box: Box, at: Placement): Point[] => cornersOf(box).map((point) => pointOutward(point, at));
export const boxOutward = (box: Box, at: Placement): Box => boundsOf(quadOutward(box, at));
export const boxInward = (box: Box, at: Placement): Box => boxOutward(box, inverted(at));

/** The placement that takes four points, no three of them in line, to four others. */
export function placementBetween(from: Point[], to: Point[]): Placement {
  const basis = (points: Point[]): Placement => {
    const [a, b, c, last] = points.map(({ x, y }) => [x, y, 1]) as [Triple, Triple, Triple, Triple];
    const columns = transposed([a, b, c]);
    const [p, q, r] = applied(inverted(columns), last);
    return columns.map(([x, y, z]) => [x * p, y * q, z * r]) as Placement;
  };
  return nest(inverted(basis(from)), basis(to));
}
