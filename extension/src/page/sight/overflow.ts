// What a box does with content that does not fit it, and which positioned boxes count as its content.
import { type Box, centreOf, cornersOf, grown, type Point } from "../../shared/geometry";
import { mayHaveAutoHeight } from "../browser";
import { isDrawing } from "./placement";

/** `scroll` includes `overflow: hidden`, which the keyboard's focus and a page's own scroll bars move. */
export type Overflow = "visible" | "cut" | "scroll";

const UNCLIPPED = /^(inline|contents|ruby.*|table-(row|column|header|footer).*)$/;
const CONTAINS_PAINT = /paint|strict|content/;
const HOLDING_PROPERTIES = ["transform", "translate", "rotate", "scale", "perspective", "offsetPath"] as const;

/** Undefined where only containment could clip. */
export function overflowOf(element: Element, style: CSSStyleDeclaration, display: string): Overflow | undefined {
  if (element instanceof SVGElement) {
    const frames = element instanceof SVGForeignObjectElement || !(isDrawing(element) || element.ownerSVGElement);
    return frames && style.overflow !== "visible" ? "cut" : "visible";
  }
  if (UNCLIPPED.test(display) || element === document.documentElement) return "visible";
  const { overflow } = style;
  if (overflow === "visible" || givesOverflowToViewport(element)) return undefined;
  return /auto|scroll|hidden/.test(overflow) ? "scroll" : "cut";
}

export const containsPaint = (style: CSSStyleDeclaration, contentVisibility = style.contentVisibility): boolean =>
  contentVisibility !== "visible" || CONTAINS_PAINT.test(style.contain);

const givesOverflowToViewport = (element: Element): boolean =>
  element === document.body && getComputedStyle(document.documentElement).overflow === "visible";

/** Until it nears the view, a box with `content-visibility: auto` has a size that says nothing of its content. */
export const awaitsLayout = (element: Element, style: CSSStyleDeclaration): boolean =>
  style.contentVisibility === "auto" &&
  mayHaveAutoHeight(element) &&
  !element.firstElementChild?.checkVisibility({ contentVisibilityAuto: true });

/** The opening through which a clipping box shows its content, in its own coordinates. */
export function openingOf(element: Element, style: CSSStyleDeclaration, own: Box, overflow: Overflow): Box {
  if (element instanceof SVGElement) return own;
  const { clientLeft: left, clientTop: top } = element;
  // In quirks mode the body reports the viewport's size as its own.
  const inner =
    element === document.body
      ? own
      : { left, top, right: left + element.clientWidth, bottom: top + element.clientHeight };
  if (overflow === "scroll") return inner;
  const both = containsPaint(style) || style.overflow === "clip";
  if (both) return grown(inner, Number.parseFloat(style.overflowClipMargin) || 0);
  // Under perspective, a much longer opening could reach past the horizon.
  const far = Math.max(element.scrollWidth, element.scrollHeight, innerWidth);
  return style.overflowX === "clip" ? { ...inner, top: -far, bottom: far } : { ...inner, left: -far, right: far };
}

/** How far the opening can travel over the content from where it is now: the four extremes, if it can. */
export function travelOf(box: Element, styled = box): Point[] | undefined {
  let [across, down] = [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
  if (across <= 0 && down <= 0) return undefined;
  const style = getComputedStyle(styled);
  const isPage = box === document.scrollingElement;
  if (!isPage && style.overflowX === "clip") across = 0;
  if (!isPage && style.overflowY === "clip") down = 0;
  const { scrollLeft, scrollTop } = box;
  const backwards = startsAtFarEnd(style, !isPage);
  const left = -scrollLeft - (scrollLeft < 0 || (!scrollLeft && backwards.x) ? across : 0);
  const top = -scrollTop - (scrollTop < 0 || (!scrollTop && backwards.y) ? down : 0);
  return cornersOf({ left, top, right: left + across, bottom: top + down });
}

/** How far a sticky box rises before it sticks to the top of `port`, or the page, and how long its parent lets it stay. */
export function stickingOf(
  element: Element,
  style: CSSStyleDeclaration,
  parent: Element,
  port?: Element,
): { rise: number; slack: number } | undefined {
  if (!(element instanceof HTMLElement) || element.currentCSSZoom !== 1 || !style.top.endsWith("px")) return undefined;
  const sum = (...lengths: string[]) => lengths.reduce((total, length) => total + Number.parseFloat(length), 0);
  // Its centre is where it was laid out, however it is scaled or turned.
  const top = centreOf(element.getBoundingClientRect()).y - element.offsetHeight / 2;
  const portTop = port ? port.getBoundingClientRect().top + port.clientTop : 0;
  const { paddingBottom, borderBottomWidth } = getComputedStyle(parent);
  const end = parent.getBoundingClientRect().bottom - sum(paddingBottom, borderBottomWidth, style.marginBottom);
  return { rise: top - portTop - sum(style.top), slack: Math.max(0, end - top - element.offsetHeight) };
}

/** The axes along which scrolling starts at the right or the bottom. */
function startsAtFarEnd(style: CSSStyleDeclaration, mayFlex: boolean): { x: boolean; y: boolean } {
  const { writingMode } = style;
  let [inline, block] = [(style.direction === "rtl") !== (writingMode === "sideways-lr"), writingMode.endsWith("-rl")];
  if (mayFlex && style.display.endsWith("flex")) {
    const [main, cross] = [style.flexDirection.endsWith("reverse"), style.flexWrap === "wrap-reverse"];
    const row = style.flexDirection.startsWith("row");
    [inline, block] = [inline !== (row ? main : cross), block !== (row ? cross : main)];
  }
  return writingMode === "horizontal-tb" ? { x: inline, y: block } : { x: block, y: inline };
}

/** Whether the element is the containing block of the fixed boxes in it, and so of the absolute ones. */
export function holdsFixed(element: Element, style: CSSStyleDeclaration, display: string): boolean {
  if (display === "contents" || element === document.documentElement) return false;
  if (element instanceof SVGForeignObjectElement) return true;
  const { willChange } = style;
  if (style.filter !== "none" || style.backdropFilter !== "none" || willChange.includes("filter")) return true;
  if (display === "inline") return false;
  return (
    HOLDING_PROPERTIES.some((name) => style[name] !== "none") ||
    /transform(?!-)|translate|rotate|scale|perspective(?!-)|contain/.test(willChange) ||
    style.transformStyle === "preserve-3d" ||
    style.contain.includes("layout") ||
    containsPaint(style)
  );
}
