// Where an element's own coordinates lie in the viewport, under any transform.
import {
  type Box,
  centreOf,
  cornersOf,
  grown,
  heightOf,
  inverted,
  nest,
  type Placement,
  type Point,
  placedAt,
  placementBetween,
  widthOf,
} from "../../shared/geometry";
import { closest } from "../dom";

const MEASURING = "tabwire-measure";

/** Whether the element's own style does more than shift it. */
export function warps(element: Element, { transform, rotate, scale, offsetPath }: CSSStyleDeclaration): boolean {
  if (element instanceof SVGForeignObjectElement || rotate !== "none" || scale !== "none") return true;
  return offsetPath !== "none" || !(transform === "none" || transform.startsWith("matrix(1, 0, 0, 1,"));
}

const isWarped = (element: Element): boolean => closest(element, (at) => warps(at, getComputedStyle(at))) !== null;

/** An element that is drawn in an `svg`'s coordinates, and has no CSS box. */
export const isDrawing = (element: Element): element is SVGGraphicsElement =>
  element instanceof SVGGraphicsElement && element.ownerSVGElement !== null;

/** The border box in the element's own coordinates, or a drawing's bounds in its own. `measured` spares measuring it again. */
export function ownBox(element: Element, warped: boolean, measured?: Box): Box {
  if (isDrawing(element)) {
    const { x, y, width, height } = element.getBBox();
    return { left: x, top: y, right: x + width, bottom: y + height };
  }
  if (warped) {
    const [right, bottom] =
      element instanceof HTMLElement
        ? [element.offsetWidth, element.offsetHeight]
        : [element.clientWidth + 2 * element.clientLeft, element.clientHeight + 2 * element.clientTop];
    return { left: 0, top: 0, right, bottom };
  }
  const [rect, zoom] = [measured ?? element.getBoundingClientRect(), element.currentCSSZoom];
  return { left: 0, top: 0, right: widthOf(rect) / zoom, bottom: heightOf(rect) / zoom };
}

export function placementOf(element: Element, warped?: boolean, measured?: Box): Placement {
  if (isDrawing(element)) return drawingPlacement(element);
  const rect = measured ?? element.getBoundingClientRect();
  if (!(warped ?? isWarped(element))) return placedAt(rect.left, rect.top, element.currentCSSZoom);
  const side = Math.min(widthOf(rect), heightOf(rect));
  if (side === 0) return placedAt(rect.left, rect.top, 0);
  const { x, y } = centreOf(rect);
  const points = cornersOf(grown({ left: x, top: y, right: x, bottom: y }, side / 4));
  return placementBetween(
    points.map((point) => ownPoint(element, point)),
    points,
  );
}

const flat = ({ a, b, c, d, e, f }: DOMMatrixReadOnly): Placement => [
  [a, c, e],
  [b, d, f],
  [0, 0, 1],
];

/** A drawing's own matrix leaves out any perspective on its `svg`. */
function drawingPlacement(drawing: SVGGraphicsElement): Placement {
  const onScreen = flat(drawing.getScreenCTM() ?? new DOMMatrix());
  let root = drawing.ownerSVGElement;
  while (root?.ownerSVGElement) root = root.ownerSVGElement;
  if (!root || !closest(root, (at) => getComputedStyle(at).transform.startsWith("matrix3d"))) return onScreen;
  const inRoot = nest(onScreen, inverted(flat(root.getScreenCTM() ?? new DOMMatrix())));
  return nest(nest(inRoot, flat(root.getCTM() ?? new DOMMatrix())), contentPlacement(root));
}

/** The browser undoes transforms only for a pointer event's offset. No page listens for one of this name. */
function ownPoint(element: Element, { x, y }: Point): Point {
  const event = new PointerEvent(MEASURING, { clientX: x, clientY: y });
  const zoom = element.currentCSSZoom;
  const { borderLeftWidth, borderTopWidth } = getComputedStyle(element);
  let own = { x, y };
  const read = () => {
    own = {
      x: event.offsetX / zoom + Number.parseFloat(borderLeftWidth),
      y: event.offsetY / zoom + Number.parseFloat(borderTopWidth),
    };
  };
  element.addEventListener(MEASURING, read, { once: true });
  element.dispatchEvent(event);
  return own;
}

/** The placement of what a frame or an `svg` shows, which starts inside its border and padding. */
export function contentPlacement(element: Element): Placement {
  const { paddingLeft, paddingTop } = getComputedStyle(element);
  const inset = placedAt(
    element.clientLeft + Number.parseFloat(paddingLeft),
    element.clientTop + Number.parseFloat(paddingTop),
  );
  return nest(inset, placementOf(element));
}
