// A control's label: its accessible name, or else the best hint there is.
import { clip, squash } from "../../shared/text";
import { withoutGlyphs } from "../aria/generated";
import { nameOf } from "../aria/name";
import { isElement, isRendered, isText, parentOf } from "../dom";
import { textOf } from "../read/text";
import { DECLARED, declaredKind, isEditorRoot, isField, isToggle } from "./controls";

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|glyphicon|icon|ion|octicon|lucide|ti|ri|pi|codicon|[a-z]+-icon)-([a-z][\w-]*)/g;
const ICON_STYLE =
  /^(solid|regular|light|brands|fw|lg|sm|xs|\dx|spin|pulse|stack.*|inverse|only|wrapper|button|left|right)$/;
const TELLING_WORD =
  /^(prev|previous|next|close|remove|delete|clear|add|edit|search|menu|toggle|toggler|expand|collapse|up|down|back|forward|play|pause|handle|month|year|sort|filter|settings|more|copy|increment|decrement|plus|minus|resize)$/;
const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

/** The shown text inside an element, without what is typed in its fields. */
export function captionOf(element: Element, limit = 200): string {
  const skip = (inner: Element) => inner.localName === "select";
  return clip(squash(textOf(element, { limit: limit + 1, mostElements: 400, skip })), limit);
}

const hasWords = (text: string): boolean => /[^\s\p{Co}]/u.test(text);

export function labelOf(element: Element): string {
  const name = nameOf(element);
  if (hasWords(name)) return squash(withoutGlyphs(name));
  const kind = declaredKind(element);
  const takesValue =
    (kind !== undefined && kind !== "click") || isToggle(element) || element.getAttribute("role") === "slider";
  const hints = takesValue
    ? [placeholderOf, nearbyLabel, attributeHint, classHint]
    : [contentHint, innerName, iconName, attributeHint, classHint, linkHint, nearbyLabel];
  for (const hint of hints) {
    const text = squash(hint(element) ?? "");
    if (hasWords(text)) return text;
  }
  if (isEditorRoot(element)) return "editor";
  return kind === "select" && !(element instanceof HTMLSelectElement) ? captionOf(element, 60) : "";
}

const firstAttribute = (element: Element, names: string[]): string | undefined =>
  names.map((name) => element.getAttribute(name)).find(Boolean) ?? undefined;

const contentHint = (element: Element): string => withoutGlyphs(captionOf(element, 120));

function placeholderOf(element: Element): string | undefined {
  const names = ["placeholder", "aria-placeholder", "data-placeholder"];
  const inner = isField(element) ? null : element.querySelector("input[placeholder]");
  return firstAttribute(element, names) ?? (inner ? firstAttribute(inner, names) : undefined);
}

function innerName(element: Element): string | undefined {
  const tips = [
    "aria-label",
    "title",
    "alt",
    "data-tooltip",
    "data-tooltip-content",
    "data-original-title",
    "data-bs-title",
    "data-tip",
  ];
  const named = element.querySelector("[aria-label],[title],img[alt]");
  return (
    firstAttribute(element, tips) ??
    (named ? firstAttribute(named, tips) : undefined) ??
    element.querySelector("svg title")?.textContent ??
    undefined
  );
}

function iconName(element: Element): string | undefined {
  for (const icon of [element, ...[...element.querySelectorAll("*")].slice(0, 8)]) {
    const fromClass = [...(icon.getAttribute("class") ?? "").matchAll(ICON_CLASS)]
      .map((match) => match[1] ?? "")
      .find((word) => !ICON_STYLE.test(word));
    const name =
      fromClass ??
      firstAttribute(icon, ["data-icon", "data-lucide", "data-feather", "icon"]) ??
      (icon.localName.endsWith("icon") ? icon.getAttribute("name") : undefined) ??
      (icon.localName === "use" ? firstAttribute(icon, ["href", "xlink:href"])?.split("#")[1] : undefined) ??
      (icon instanceof HTMLImageElement ? /([\w-]+)\.\w+(\?|$)/.exec(icon.getAttribute("src") ?? "")?.[1] : undefined);
    if (name) return name.replace(/[-_]+/g, " ");
  }
  return undefined;
}

function attributeHint(element: Element): string | undefined {
  const id = /^[a-z][a-z_-]{2,}$/i.test(element.id) ? element.id : undefined;
  return firstAttribute(element, [...TEST_IDS, "name", "data-action"]) ?? id;
}

function classHint(element: Element): string | undefined {
  for (const name of element.classList) {
    const words = name
      .split(/[-_]+|(?=[A-Z])/)
      .map((word) => word.toLowerCase())
      .filter((word) => TELLING_WORD.test(word));
    if (words.length) return words.join(" ");
  }
  return undefined;
}

function linkHint(element: Element): string | undefined {
  const href = element.getAttribute("href");
  return href && !/^(#$|javascript:|data:)/.test(href) ? clip(href.replace(/\?.*/, ""), 60) : undefined;
}

/** Text beside the control that a person would take for its label. */
function nearbyLabel(element: Element): string | undefined {
  const wordsOf = (node: Node): string | undefined => {
    if (isText(node)) return squash(node.data) || undefined;
    if (!isElement(node) || !isRendered(node)) return undefined;
    if (node.matches(DECLARED) || node.querySelector(DECLARED))
      return node.getBoundingClientRect().height > 2 && node.getAttribute("role") !== "toolbar" ? "" : undefined;
    return captionOf(node, 80) || undefined;
  };
  const scan = (from: Node, step: "previousSibling" | "nextSibling"): string | undefined => {
    for (let node = from[step], tried = 0; node && tried < 6; node = node[step], tried++) {
      const text = wordsOf(node);
      if (text !== undefined) return text;
    }
    return undefined;
  };
  const after = isToggle(element) ? scan(element, "nextSibling") : undefined;
  if (after) return clip(after, 80);
  let at: Element | null = element;
  for (let level = 0; at && at !== document.body && level < 4; level++, at = parentOf(at)) {
    const before = scan(at, "previousSibling");
    if (before !== undefined) return before.length < 80 ? before : undefined;
  }
  return undefined;
}
