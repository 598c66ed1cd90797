// The text that a person can see, read from the rendered tree.

import { masksText } from "../aria/state";
import { closest, isElement, isRendered, isText, parentOf, shadowOf } from "../dom";
import { buttonValue } from "../selectors/scan";

/** Elements whose children are a fallback, a value or a tooltip, and so are not drawn as text. */
const OPAQUE = new Set("audio canvas defs desc iframe noscript script style textarea title video".split(" "));

/** Whether the style hides the element and all inside it: by removing, fading, collapsing or moving it away. */
export function conceals(element: Element, style: CSSStyleDeclaration): boolean {
  const { display } = style;
  if (display === "none" || display === "") return true;
  if (display === "contents") return false;
  const { position } = style;
  if (style.opacity === "0") {
    // Content that waits to fade in when it is scrolled to is part of the page.
    const fadesIn = style.transitionDuration !== "0s" && position !== "fixed";
    if (!fadesIn || element.getBoundingClientRect().top < innerHeight) return true;
  }
  const clips = display !== "inline" && style.overflowY !== "visible" && !element.matches("html,body");
  const placed = position === "absolute" || position === "fixed";
  if (!clips && !placed) return false;
  const box = element.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) return !holdsEscapingBox(element, style);
  const farAway = (style.direction === "ltr" && box.right + scrollX < -500) || box.bottom + scrollY < -500;
  return placed && (style.clip === "rect(0px, 0px, 0px, 0px)" || (farAway && !isScrolledAway(element)));
}

/** A collapsed box does not clip a child that is positioned against something outside it. */
function holdsEscapingBox(element: Element, style: CSSStyleDeclaration): boolean {
  const escaping = style.position === "static" ? ["absolute", "fixed"] : ["fixed"];
  return [...element.children].some((child) => escaping.includes(getComputedStyle(child).position));
}

const isScrolledAway = (element: Element): boolean =>
  closest(element, (at) => at !== document.scrollingElement && (at.scrollTop > 0 || at.scrollLeft > 0)) !== null;

/** Whether text directly inside an element of this style can be read. */
export const showsOwnText = (style: CSSStyleDeclaration): boolean =>
  style.visibility === "visible" && style.fontSize !== "0px" && !masksText(style);

export const flowsInline = (style: CSSStyleDeclaration): boolean => /^(inline|contents|ruby|math)/.test(style.display);

/** The words on a control that has no text nodes to show them. */
export function wordsOn(element: Element): string | undefined {
  if (!(element instanceof HTMLSelectElement)) return buttonValue(element);
  const listed = element.multiple || element.size > 1 ? element.options : element.selectedOptions;
  return [...listed].map((option) => option.label).join(" ");
}

/** The first or last node drawn inside the element. */
export function edgeChild(element: Element, backwards = false): Node | null {
  if (OPAQUE.has(element.localName)) return null;
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelector(":scope > summary");
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes().at(backwards ? -1 : 0) : undefined;
  const holder = shadowOf(element) ?? element;
  return assigned ?? (backwards ? holder.lastChild : holder.firstChild);
}

/** The node drawn next to this one in its rendered parent. It costs the same however long the list is. */
export function nextChild(parent: Element, node: Node, backwards = false): Node | null {
  if (parent instanceof HTMLDetailsElement && !parent.open) return null;
  const step = (from: Node) => (backwards ? from.previousSibling : from.nextSibling);
  if (!(parent instanceof HTMLSlotElement) || node.parentNode === parent) return step(node);
  const assigned = parent.assignedNodes();
  return assigned[assigned.indexOf(node) + (backwards ? -1 : 1)] ?? null;
}

/** Whether the element's text, if it has any, can be seen. `known` spares ancestors that were already judged. */
export function isShown(element: Element, known = new Map<Element, boolean>()): boolean {
  const isOpen = (at: Element | null): boolean => {
    if (!at) return true;
    let open = known.get(at);
    if (open === undefined) {
      open = !conceals(at, getComputedStyle(at)) && isOpen(parentOf(at));
      known.set(at, open);
    }
    return open;
  };
  return isRendered(element) && isOpen(element);
}

const isApart = (element: Element, style: CSSStyleDeclaration): boolean =>
  !flowsInline(style) || element.matches("br,button,input,select,textarea");

/** Gathers shown text in either direction, until it has enough. */
class Reader {
  private readonly runs: string[] = [];

  constructor(
    private wanted: number,
    private readonly backwards: boolean,
  ) {}

  get satisfied(): boolean {
    return this.wanted <= 0;
  }

  get text(): string {
    return (this.backwards ? this.runs.toReversed() : this.runs).join("");
  }

  add(run: string): void {
    this.runs.push(run);
    this.wanted -= run.replace(/\s+/g, "").length;
  }

  readElement(element: Element): void {
    const style = getComputedStyle(element);
    if (conceals(element, style)) return;
    const apart = isApart(element, style);
    if (apart) this.add(" ");
    const face = wordsOn(element);
    if (face === undefined) this.readFrom(element, style, edgeChild(element, this.backwards));
    else if (showsOwnText(style)) this.add(face);
    if (apart) this.add(" ");
  }

  readFrom(parent: Element, style: CSSStyleDeclaration, first: Node | null): void {
    if (style.contentVisibility === "hidden") return;
    for (let node = first; node && !this.satisfied; node = nextChild(parent, node, this.backwards)) {
      if (isElement(node)) this.readElement(node);
      else if (isText(node) && showsOwnText(style)) this.add(node.data);
    }
  }
}

/** The text shown inside the element, with spaces between blocks. Reading stops soon after `limit` characters. */
export function shownText(element: Element, limit = Number.POSITIVE_INFINITY): string {
  const reader = new Reader(limit, false);
  reader.readElement(element);
  return reader.text;
}

function textBeside(element: Element, reach: number, backwards: boolean): string {
  const reader = new Reader(reach, backwards);
  let node = element;
  for (let parent = parentOf(node); parent && !reader.satisfied; parent = parentOf(node)) {
    const style = getComputedStyle(parent);
    reader.readFrom(parent, style, nextChild(parent, node, backwards));
    if (isApart(parent, style)) reader.add(" ");
    node = parent;
  }
  return reader.text;
}

/** The element's shown text, with at least `reach` characters of what is shown before and after it. */
export const textAround = (element: Element, reach: number): string =>
  textBeside(element, reach, true) + shownText(element) + textBeside(element, reach, false);
