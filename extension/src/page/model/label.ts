// A control's label: its accessible name, or else what the control itself shows of its purpose.
import { centreOf, overlaps } from "../../shared/geometry";
import { clip, squash } from "../../shared/text";
import { generatedText, withoutGlyphs } from "../aria/generated";
import { labelsPointingAt, nameOf } from "../aria/name";
import { isHovered } from "../browser";
import { isOnlyChild } from "../dom";
import { className, classVerb, fileName, firstAttribute, iconName, MOST_PARTS, partsOf } from "../naming/icon";
import { columnOf } from "../naming/place";
import { colourOf, shapeName, tintOf } from "../naming/shape";
import { textOf } from "../read/text";
import { currentVisibility, type Visibility } from "../sight/visibility";
import { declaredKind, isEditorRoot, isField, isToggle } from "./controls";

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const TIPS = [
  "aria-label",
  "title",
  "alt",
  "data-tooltip",
  "data-tooltip-content",
  "data-original-title",
  "data-bs-title",
  "data-tip",
];
const OWN_DATA = ["data-color", "data-name", "data-code"];
const MOST_DRAWN_TEXTS = 200;
const PLACEHOLDERS = ["placeholder", "aria-placeholder", "data-placeholder"];
/** An id or a name that only says what kind of element it is. */
const KIND_WORD = /^(input|field|button|control|checkbox|select|textarea|base|label)$/i;

export interface Naming {
  text: string;
  /**
   * `words` were written for people to read. A `sign` is an icon's name or an attribute. `looks` are a class, a file
   * or a colour, which the pointer may change by resting on the control.
   */
  source: "words" | "sign" | "looks";
}

type Evidence = [Naming["source"], (element: Element, parts: Element[], visibility: Visibility) => string | undefined];

const OF_A_FIELD: Evidence[] = [
  ["words", (element, _, visibility) => labelPointingAt(element, visibility)],
  ["words", placeholderOf],
  ["sign", (element, _, visibility) => columnOf(element, visibility)],
  ["sign", attributeOf],
  ["sign", (_, parts) => classVerb(parts)],
];

const OF_A_BUTTON: Evidence[] = [
  ["words", contentOf],
  ["words", tipOf],
  ["sign", (element, _, visibility) => textOn(element, visibility)],
  ["sign", (element, parts) => tinted(element, parts, iconName(parts))],
  ["words", drawnText],
  ["looks", (_, parts) => fileName(parts)],
  ["sign", attributeOf],
  ["sign", (_, parts) => classVerb(parts)],
  ["sign", addressOf],
  ["looks", looksOf],
  ["sign", (element, _, visibility) => columnOf(element, visibility)],
];

/** The shown text inside an element, without what is typed in its fields. */
export function captionOf(element: Element, limit = 200, visibility = currentVisibility()): string {
  const skip = (inner: Element) => inner.localName === "select";
  return clip(squash(textOf(element, { limit: limit + 1, mostElements: 400, skip, visibility })), limit);
}

const hasWords = (text: string): boolean => /[^\s\p{Co}]/u.test(text);

export function takesValue(element: Element): boolean {
  const kind = declaredKind(element);
  return (
    (kind !== undefined && kind !== "click") ||
    /^(slider|checkbox|radio|switch)$/.test(element.role ?? "") ||
    isToggle(element)
  );
}

export function namingOf(element: Element, visibility = currentVisibility()): Naming {
  const name = isNamedByItsChoice(element) ? "" : nameOf(element);
  if (hasWords(name)) return { text: saidOnce(element, name), source: "words" };
  // A drawn radio button or switch may be a swatch or an icon.
  const field =
    takesValue(element) && (isToggle(element) || declaredKind(element) !== "click" || element.role === "slider");
  const parts = element instanceof HTMLInputElement ? [element] : partsOf(element);
  for (const [source, read] of field ? OF_A_FIELD : OF_A_BUTTON) {
    const text = squash(read(element, parts, visibility) ?? "");
    if (hasWords(text)) return { text, source };
  }
  if (isEditorRoot(element)) return { text: "editor", source: "sign" };
  const choice = declaredKind(element) === "select" && !(element instanceof HTMLSelectElement);
  return { text: choice ? captionOf(element, 60) : "", source: "sign" };
}

export const labelOf = (element: Element): string => namingOf(element).text;

/** Text that assistive tools are not told of counts too, such as an icon font's ligature. */
function contentOf(element: Element, parts: Element[], visibility: Visibility): string {
  const worded =
    parts.length > MOST_PARTS ||
    parts.some(
      (part) =>
        part.textContent?.trim() || part.shadowRoot || part.matches("input,slot") || part.localName.includes("-"),
    );
  return worded ? withoutGlyphs(captionOf(element, 120, visibility)) : "";
}

/** An emoji or a word that CSS draws. A single letter is more likely an icon font's picture. */
function drawnText(_: Element, parts: Element[]): string {
  const drawn = parts.slice(0, 3).map((part) => generatedText(part, "::before") + generatedText(part, "::after"));
  return withoutGlyphs(drawn.join("")).replace(/^\s*[a-z]\s*$/i, "");
}

/** The one text of a drawing that is written on this shape. */
function textOn(element: Element, visibility: Visibility): string | undefined {
  if (!(element instanceof SVGGeometryElement)) return undefined;
  const texts = element.ownerSVGElement?.getElementsByTagName("text") ?? [];
  const inward = texts.length <= MOST_DRAWN_TEXTS && element.getScreenCTM()?.inverse();
  if (!inward) return undefined;
  const bounds = visibility.of(element).box;
  const [text, another] = [...texts].filter((each) => {
    const { box, shows } = visibility.of(each);
    const { x, y } = centreOf(box);
    return overlaps(box, bounds) && shows && element.isPointInFill(new DOMPoint(x, y).matrixTransform(inward));
  });
  return text && !another ? captionOf(text, 60, visibility) : undefined;
}

/** A name that is put together from two sources, such as a picture and its caption, may be the same words twice. */
function saidOnce(element: Element, name: string): string {
  const half = name.slice(0, name.length >> 1);
  if (name !== `${half} ${half}`) return name;
  const sources = [...(element.ariaLabelledByElements ?? []), ...element.querySelectorAll("img")];
  return sources.some((source) => (source.ariaLabel ?? source.getAttribute("alt")) === half) ? half : name;
}

/** A dropdown that points at its chosen option would change its name with its value. */
const isNamedByItsChoice = (element: Element): boolean =>
  element.role === "combobox" && (element.ariaLabelledByElements?.map(({ role }) => role).join() ?? "") === "option";

/** To the browser, a label names only a native control. */
function labelPointingAt(element: Element, visibility: Visibility): string | undefined {
  const [label] = "labels" in element ? [] : labelsPointingAt(element);
  return label ? captionOf(label, 120, visibility) : undefined;
}

function placeholderOf(element: Element): string | undefined {
  const inner = isField(element) ? null : element.querySelector("input[placeholder]");
  return firstAttribute(element, PLACEHOLDERS) ?? (inner ? firstAttribute(inner, PLACEHOLDERS) : undefined);
}

function tipOf(element: Element, parts: Element[]): string | undefined {
  const named = element.querySelector("[aria-label],[title],img[alt]");
  return (
    firstAttribute(element, TIPS) ??
    (named ? firstAttribute(named, TIPS) : undefined) ??
    parts.find((part) => part instanceof SVGTitleElement)?.textContent ??
    undefined
  );
}

/** A web component's control is named by the attributes of its host. */
function attributeOf(element: Element): string | undefined {
  const root = element.getRootNode();
  for (const holder of root instanceof ShadowRoot ? [element, root.host] : [element]) {
    // The regions of a map or a chart have ids that end in their names.
    const id = (holder instanceof SVGElement ? /[a-z]{2}[a-z_-]*$/i : /^[a-z][a-z_-]{2,}$/i).exec(holder.id)?.[0];
    const ownValue = isToggle(holder) && !/^(on|true|1)$/.test(holder.value) ? ["value"] : [];
    const choice = isToggle(holder) || declaredKind(holder) === "fill" ? ownValue : OWN_DATA;
    const name = firstAttribute(holder, [...choice, ...TEST_IDS, "name", "data-action"]) ?? id;
    if (name && !KIND_WORD.test(name)) return name;
  }
  return undefined;
}

function addressOf(element: Element): string | undefined {
  const href = element.getAttribute("href");
  return href && !/^(#$|javascript:|data:)/.test(href) ? clip(href.replace(/\?.*/, ""), 60) : undefined;
}

/** The like element next to this one, or next to its wrapper. */
function fellowsOf(element: Element): Element[] {
  const wrapper = isOnlyChild(element) ? element.parentElement : undefined;
  return [(wrapper ?? element).previousElementSibling, (wrapper ?? element).nextElementSibling]
    .flatMap((other) => (wrapper ? other?.firstElementChild : other) ?? [])
    .filter((other) => other.localName === element.localName);
}

/** An icon that its neighbour repeats in another colour is a swatch. */
function tinted(element: Element, parts: Element[], icon: string | undefined): string | undefined {
  if (!icon || !/^(square|circle|dot|stop)\b/.test(icon)) return icon;
  const repeated = fellowsOf(element).some((other) => iconName(partsOf(other)) === icon);
  return repeated ? `${tintOf(parts.at(-1) ?? element)} ${icon}` : icon;
}

function looksOf(element: Element, parts: Element[]): string | undefined {
  const value = element.getAttribute("data-value");
  if (value && !/^#|^rgb/.test(value) && value.length < 30) return value;
  if (element instanceof HTMLCanvasElement) return "canvas";
  const name = className(parts);
  if (!name) return shapeName(parts);
  const colour = colourOf(element);
  const telling =
    element instanceof SVGElement ||
    /background/.test(element.getAttribute("style") ?? "") ||
    fellowsOf(element).some(
      (other) => colourOf(other) !== colour && !isHovered(other) && className(partsOf(other)) === name,
    );
  return telling && !name.includes(colour) ? `${colour} ${name}` : name;
}
