// Accessible names, after the W3C computation, with Chromium's choices where that leaves room.

import { cached } from "../../shared/cached";
import { squash } from "../../shared/text";
import { childrenOf, isElement, isRendered, isText } from "../dom";
import { untilWeYield } from "../passing";
import { generatedText, withoutGlyphs } from "./generated";
import { roleOf, wordSet } from "./role";
import { isPassword, masksText } from "./state";

const NAMED_BY_CONTENT = wordSet(`
  button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row
  rowheader switch tab tooltip treeitem`);

/** Containers whose content is no part of the name of what holds them, such as a menu item's submenu. */
const SEALED_ROLES = wordSet(`
  alertdialog application banner complementary contentinfo dialog document feed grid img listbox log main marquee menu
  menubar navigation radiogroup search tablist tabpanel toolbar tree treegrid`);

const RANGE_ROLES = wordSet("meter progressbar scrollbar slider spinbutton");
const WORDLESS_TAGS = wordSet("audio desc iframe noscript object script style template title video");
const CAPTIONS = new Map([
  ["fieldset", "legend"],
  ["figure", "figcaption"],
  ["svg", "title"],
  ["table", "caption"],
]);

/** A name is never read from more nodes than this, so that a link around a whole page stays cheap. */
const MAX_NODES = 400;

let names: Map<Element, string> | undefined;

/** Runs one synchronous pass over a page that does not change meanwhile, naming each element once. */
export function withNameCache<T>(work: () => T): T {
  if (names) return work();
  names = new Map();
  try {
    return work();
  } finally {
    names = undefined;
  }
}

/** The element's `<label>`s, in document order. `element.labels` would walk the whole page for each element. */
export function labelsOf(element: Element): Element[] {
  if (!("labels" in element) && !element.localName.includes("-")) return [];
  const labels = [...labelsPointingAt(element)];
  for (let label = element.closest("label"); label; label = label.parentElement?.closest("label") ?? null) {
    if (!label.hasAttribute("for")) labels.push(label);
  }
  return labels
    .filter((label) => label instanceof HTMLLabelElement && label.control === element)
    .sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

/** The labels whose `for` is the element's id, whether or not it can have a label. */
export const labelsPointingAt = (element: Element): Element[] =>
  (element.id && labelsById(element.getRootNode()).get(element.id)) || [];

const labelsById = untilWeYield((root: Node) => {
  // The browser keeps the live collection until the page changes; a query would walk the page every time.
  const labels =
    root instanceof Document ? root.getElementsByTagName("label") : (root as ShadowRoot).querySelectorAll("label");
  return Map.groupBy(labels, (label) => label.htmlFor);
});

/** Whether an `aria-labelledby` lists the element. */
export const namesAnother = (element: Element): boolean =>
  element.id !== "" && labellingIds(element.getRootNode() as ParentNode).has(element.id);

const labellingIds = untilWeYield((root: ParentNode) => {
  const labelled = [...root.querySelectorAll("[aria-labelledby]")];
  return new Set(labelled.flatMap((element) => element.getAttribute("aria-labelledby")?.split(/\s+/) ?? []));
});

/** The element's accessible name, on one line. It never holds a password or an icon font's glyph. */
export const nameOf = (element: Element): string =>
  withNameCache(() => cached(names as Map<Element, string>, element, () => tidy(ownName(element, newWalk(element)))));

/** Whether the element's name merely repeats what is inside it. */
export const isNamedByContent = (element: Element): boolean =>
  takesNameFromContent(element) && !statedName(element, newWalk(element));

/** Text that the element's name is sure to contain, found without styles. It may be empty. */
export function knownPartOfName(element: Element): string {
  if (element.ariaLabelledByElements?.length) return "";
  const label = attribute(element, "aria-label");
  if (label) return tidy(label);
  const first = element.firstChild;
  const plain = first && isText(first) && element.matches("a,button:not([id],label *),td,th") && !element.role;
  return plain && takesNameFromContent(element) ? tidy(first.data) : "";
}

/** The texts that label the element: `aria-labelledby`, else `aria-label`, else each `<label>`. */
export function labelTextsOf(element: Element): string[] {
  const aria = ariaName(element, newWalk(element));
  const texts = aria ? [aria] : labelsOf(element).map((label) => referencedText(label, newWalk(element)));
  return texts.map(tidy).filter(Boolean);
}

export function descriptionOf(element: Element): string {
  const described = joinReferenced(element.ariaDescribedByElements ?? [], newWalk(element));
  const title = tidy(element.getAttribute("title") ?? "");
  return (
    tidy(described || (element.getAttribute("aria-description") ?? "")) || (title === nameOf(element) ? "" : title)
  );
}

interface Walk {
  /** The element being named. */
  subject: Element;
  seen: Set<Node>;
  /** Inside `aria-labelledby`, which is not followed twice and reads any container. */
  referenced: boolean;
  /** Inside something hidden, where hidden content counts. */
  hidden: boolean;
}

const newWalk = (subject: Element): Walk => ({
  subject,
  seen: new Set([subject]),
  referenced: false,
  hidden: !isRendered(subject),
});

const tidy = (text: string): string => squash(withoutGlyphs(text));
const filled = (text: string | null | undefined): string => (text?.trim() ? text : "");
const attribute = (element: Element, name: string): string => filled(element.getAttribute(name));

const takesNameFromContent = (element: Element): boolean =>
  element.localName === "summary" || NAMED_BY_CONTENT.has(roleOf(element));

function ownName(element: Element, walk: Walk): string {
  return (
    statedName(element, walk) ||
    (takesNameFromContent(element) ? filled(tidy(contentText(element, walk))) : "") ||
    attribute(element, "title") ||
    attribute(element, "placeholder") ||
    attribute(element, "aria-placeholder")
  );
}

const statedName = (element: Element, walk: Walk): string => ariaName(element, walk) || nativeName(element, walk);

function ariaName(element: Element, walk: Walk): string {
  const sources = walk.referenced ? null : element.ariaLabelledByElements;
  return (sources && joinReferenced(sources, walk)) || attribute(element, "aria-label");
}

function joinReferenced(sources: readonly Element[], walk: Walk): string {
  const texts = sources.map((source) => referencedText(source, { ...walk, referenced: true, seen: new Set() }));
  for (const source of sources) walk.seen.add(source);
  return filled(texts.join(" "));
}

const referencedText = (source: Element, walk: Walk): string =>
  partText(source, { ...walk, hidden: !isRendered(source) || source.ariaHidden === "true" });

function nativeName(element: Element, walk: Walk): string {
  const labels = labelsOf(element).map((label) => referencedText(label, walk));
  const labelled = filled(labels.join(" "));
  if (labelled) return labelled;
  if (element instanceof HTMLInputElement) return buttonLabel(element);
  if (element.matches("img,area")) return attribute(element, "alt");
  if (element.matches("option,optgroup")) return attribute(element, "label");
  const tag = element instanceof SVGElement ? "title" : CAPTIONS.get(element.localName);
  for (let child = tag ? element.firstElementChild : null; child; child = child.nextElementSibling) {
    if (child.localName === tag) return filled(tag === "title" ? child.textContent : contentText(child, walk));
    // A table's caption leads it; its rows are not worth searching.
    if (child.localName === "tr") break;
  }
  return "";
}

function buttonLabel(input: HTMLInputElement): string {
  switch (input.type) {
    case "button":
      return filled(input.value);
    case "submit":
      return input.hasAttribute("value") ? filled(input.value) : "Submit";
    case "reset":
      return input.hasAttribute("value") ? filled(input.value) : "Reset";
    case "image":
      return attribute(input, "alt") || attribute(input, "value") || attribute(input, "title") || "Submit";
    case "file":
      return attribute(input, "title") || (input.multiple ? "Choose Files" : "Choose File");
    default:
      return "";
  }
}

function contentText(element: Element, walk: Walk): string {
  const style = getComputedStyle(element);
  if (masksText(style)) return "";
  const showsText = walk.hidden || style.visibility === "visible";
  const closed = !walk.hidden && element instanceof HTMLDetailsElement && !element.open;
  let text = generatedText(element, "::before");
  for (const child of childrenOf(element)) {
    if (walk.seen.size > MAX_NODES) break;
    if (closed && child.nodeName !== "SUMMARY") continue;
    if (isElement(child)) text += partText(child, walk);
    else if (showsText && isText(child)) text += child.data;
  }
  return text + generatedText(element, "::after");
}

/** What an element adds to the name of another. */
function partText(element: Element, walk: Walk): string {
  if (walk.seen.has(element) || WORDLESS_TAGS.has(element.localName)) return "";
  walk.seen.add(element);
  if (element.localName === "br") return " ";
  const { display, visibility } = getComputedStyle(element);
  if (!walk.hidden && display === "none") return "";
  const gap = display === "inline" || display === "contents" ? "" : " ";
  if (!walk.hidden && element.ariaHidden === "true") return display.startsWith("inline") ? "" : gap;
  if (!walk.hidden && visibility !== "visible") return gap + contentText(element, walk) + gap;

  const role = roleOf(element);
  const value = element === walk.subject ? undefined : embeddedValue(element, role);
  const stated = filled(value) || (role === "none" ? "" : statedName(element, walk));
  if (stated) return ` ${stated} `;
  const branch = role === "group" && roleOf(walk.subject) === "treeitem";
  const sealed =
    value !== undefined || element.localName === "textarea" || (!walk.referenced && (branch || SEALED_ROLES.has(role)));
  const content = sealed ? "" : contentText(element, walk);
  const title = content.trim() || role === "none" ? "" : attribute(element, "title");
  return title ? ` ${title} ` : gap + content + gap;
}

/** The value of a control that sits inside a label, as in "Repeat [3] times". */
function embeddedValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(" ");
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (field && isPassword(element)) return "";
  if (RANGE_ROLES.has(role)) {
    return element.ariaValueText ?? element.ariaValueNow ?? ("value" in element ? String(element.value) : "");
  }
  return field && ["combobox", "searchbox", "textbox"].includes(role) ? element.value : undefined;
}
