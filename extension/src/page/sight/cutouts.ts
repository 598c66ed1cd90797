// The shapes of `clip` and `clip-path`, as points in the element's own coordinates. A hollow counts as filled.

import { type Box, cornersOf, heightOf, isEmpty, type Point, pointAt, widthOf } from "../../shared/geometry";
import { ownBox } from "./placement";

const ROUND_STEPS = 24;
const PATH_STEPS = 64;
const TERM = /calc\([^()]*\)|[^\s,]+/g;
const SIZE = String.raw`-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?:px|%)?`;
const LENGTH = new RegExp(String.raw`^(?:${SIZE}|calc\(${SIZE}(?: [-+] ${SIZE})*\))$`);

/** A computed length: pixels, a percentage, or a sum of the two. Anything else, such as `min()`, is NaN. */
function lengthOf(term: string, whole: number): number {
  if (!LENGTH.test(term)) return Number.NaN;
  return [...term.matchAll(/(- )?(-?[\d.]+(?:e[-+]?\d+)?)(%?)/g)].reduce(
    (sum, [, minus, size, share]) => sum + (minus ? -1 : 1) * Number(size) * (share ? whole / 100 : 1),
    0,
  );
}

const cornersUnlessEmpty = (box: Box): Point[] => (isEmpty(box) ? [] : cornersOf(box));

/** With an edge that is not known, the others cannot tell that the box is empty. */
const cornersIfKnown = (box: Box): Point[] | undefined =>
  Number.isFinite(widthOf(box) + heightOf(box)) ? cornersUnlessEmpty(box) : undefined;

export function clipPoints(clip: string, box: Box): Point[] | undefined {
  const edges = clip.slice("rect(".length, -1).split(", ");
  const edge = (index: number, auto: number) => (edges[index] === "auto" ? auto : lengthOf(edges[index] ?? "", 0));
  return cornersIfKnown({
    top: edge(0, 0),
    right: edge(1, box.right),
    bottom: edge(2, box.bottom),
    left: edge(3, 0),
  });
}

export const ellipsePoints = (centre: Point, across: number, down: number): Point[] =>
  Array.from({ length: ROUND_STEPS }, (_, step) => {
    const angle = (2 * Math.PI * step) / ROUND_STEPS;
    return { x: centre.x + across * Math.cos(angle), y: centre.y + down * Math.sin(angle) };
  });

export function pointsAlong(shape: SVGGeometryElement, steps: number): DOMPoint[] {
  const length = shape.getTotalLength();
  return length
    ? Array.from({ length: steps }, (_, step) => shape.getPointAtLength((length * (step + 0.5)) / steps))
    : [];
}

/** Undefined for a shape that cannot be worked out, which is then taken to cut nothing off. */
export function clipPathPoints(element: Element, clipPath: string, box: Box): Point[] | undefined {
  const [, form, inside = ""] = /^([a-z]+)\((.*)\)/.exec(clipPath) ?? [];
  if (!form) return cornersOf(box);
  if (form === "url") return referencedPoints(element, inside.slice(2, -1), box);
  const points = shapePoints(form, inside, widthOf(box), heightOf(box));
  if (!points || points.some(({ x, y }) => !Number.isFinite(x + y))) return undefined;
  return points.map(({ x, y }) => ({ x: box.left + x, y: box.top + y }));
}

function shapePoints(form: string, inside: string, width: number, height: number): Point[] | undefined {
  const termsOf = (text = ""): string[] => text.match(TERM) ?? [];
  switch (form) {
    case "inset": {
      const [top = "", right = top, bottom = top, left = right] = termsOf(inside.split(" round ")[0]);
      return cornersIfKnown({
        left: lengthOf(left, width),
        top: lengthOf(top, height),
        right: width - lengthOf(right, width),
        bottom: height - lengthOf(bottom, height),
      });
    }
    case "polygon":
      return inside
        .replace(/^(evenodd|nonzero), /, "")
        .split(",")
        .map(termsOf)
        .map(([x = "", y = ""]) => ({ x: lengthOf(x, width), y: lengthOf(y, height) }));
    case "circle":
    case "ellipse": {
      const [radii, place] = inside.split(/(?:^| )at /);
      const [atX = "50%", atY = "50%"] = termsOf(place);
      const [x, y] = [lengthOf(atX, width), lengthOf(atY, height)];
      const radius = (term = "closest-side", whole: number, sides: number[]) =>
        term.endsWith("-side")
          ? Math[term === "closest-side" ? "min" : "max"](...sides.map(Math.abs))
          : lengthOf(term, whole);
      const [across, down] = termsOf(radii);
      if (form === "ellipse")
        return ellipsePoints({ x, y }, radius(across, width, [x, width - x]), radius(down, height, [y, height - y]));
      const round = radius(across, Math.hypot(width, height) / Math.SQRT2, [x, width - x, y, height - y]);
      return ellipsePoints({ x, y }, round, round);
    }
    case "path": {
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      path.setAttribute("d", inside.split('"')[1] ?? "");
      return pointsAlong(path, PATH_STEPS);
    }
    default:
      return undefined;
  }
}

function referencedPoints(element: Element, id: string, box: Box): Point[] | undefined {
  const source = (element.getRootNode() as Document | ShadowRoot).getElementById(id);
  if (!(source instanceof SVGClipPathElement) || source.hasAttribute("transform")) return undefined;
  const parts = [...source.children].filter((part) => part instanceof SVGGraphicsElement);
  if (parts.some((part) => part.hasAttribute("transform") || !part.checkVisibility())) return undefined;
  const points = parts.flatMap((part) => cornersUnlessEmpty(ownBox(part, false)));
  if (source.getAttribute("clipPathUnits") !== "objectBoundingBox") return points;
  return points.map(({ x, y }) => pointAt(box, x, y));
}
