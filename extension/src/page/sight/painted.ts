// The box in which an element is painted, where that is not its layout box: strokes, and the areas of image maps.
import { type Box, boundsOf, cornersOf, grown, type Point, plainBox, pointOutward } from "../../shared/geometry";
import { mapsFromBorder } from "../browser";
import { untilWeYield } from "../passing";
import { ellipsePoints } from "./cutouts";
import { contentPlacement, isDrawing, ownBox, placementOf } from "./placement";
import { surrounds } from "./region";

/** A group thinner than this may owe most of its size to its strokes. */
const THIN = 8;

export function paintedBox(element: Element): Box {
  if (element instanceof HTMLAreaElement) return boundsOf(areaOutline(element));
  const box = plainBox(element.getBoundingClientRect());
  if (!isDrawing(element)) return box;
  if (element instanceof SVGGeometryElement || element instanceof SVGUseElement)
    return grown(box, strokeOf(element) / 2);
  if (Math.min(box.right - box.left, box.bottom - box.top) >= THIN) return box;
  const parts = [...element.children].filter((part) => isDrawing(part) && part.checkVisibility());
  return parts.length ? boundsOf(parts.slice(0, 50).map(paintedBox).flatMap(cornersOf)) : box;
}

/** The stroke's width on the screen. */
function strokeOf(shape: SVGGraphicsElement): number {
  const { stroke, strokeWidth, vectorEffect } = getComputedStyle(shape);
  if (stroke === "none") return 0;
  const { a, b, c, d } = (vectorEffect === "none" && shape.getScreenCTM()) || new DOMMatrix();
  return (Number.parseFloat(strokeWidth) || 0) * Math.sqrt(Math.abs(a * d - b * c));
}

export function areasOf(image: HTMLImageElement): HTMLAreaElement[] {
  const name = CSS.escape(image.useMap.slice(1));
  const map = name && (image.getRootNode() as ParentNode).querySelector(`map[name="${name}"],map[id="${name}"]`);
  return map ? [...map.querySelectorAll("area")] : [];
}

/** The first image on the page that uses the area's map. */
export const imageOf = (area: HTMLAreaElement): HTMLImageElement | undefined => {
  const map = area.closest("map");
  return (map && imageUsing(map)) ?? undefined;
};

const imageUsing = untilWeYield((map: HTMLMapElement) => {
  const images = (map.getRootNode() as ParentNode).querySelectorAll<HTMLImageElement>("img[usemap]");
  const uses = (image: HTMLImageElement) => [map.name, map.id].includes(image.useMap.slice(1));
  return [...images].find((image) => uses(image) && image.checkVisibility({ visibilityProperty: true })) ?? null;
});

export const areaAt = (image: HTMLImageElement, point: Point): HTMLAreaElement | undefined =>
  areasOf(image).find((area) => imageOf(area) === image && surrounds(areaOutline(area), point));

/** The area's corners in the viewport. */
export function areaOutline(area: HTMLAreaElement): Point[] {
  const image = imageOf(area);
  if (!image) return [];
  const [at, own] = mapsFromBorder
    ? [placementOf(image), ownBox(image, true)]
    : [contentPlacement(image), { left: 0, top: 0, right: image.width, bottom: image.height }];
  return ownOutline(area, own).map(({ x, y }) =>
    pointOutward({ x: Math.min(Math.max(x, 0), own.right), y: Math.min(Math.max(y, 0), own.bottom) }, at),
  );
}

function ownOutline({ shape, coords }: HTMLAreaElement, image: Box): Point[] {
  const numbers = coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const points = numbers.flatMap((y, index) => (index % 2 ? { x: numbers[index - 1] as number, y } : []));
  const [centre] = points;
  const radius = numbers[2] ?? 0;
  if (/^default$/i.test(shape)) return cornersOf(image);
  if (/^circ/i.test(shape)) return centre ? ellipsePoints(centre, radius, radius) : [];
  return /^poly/i.test(shape) ? points : points.length > 1 ? cornersOf(boundsOf(points.slice(0, 2))) : [];
}
