// Selectors for recorded flows, which should outlive changes to ids, classes and order.

import { squash } from "../../shared/text";
import { isNamedByContent, labelTextsOf, nameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { textOf } from "../read/text";
import { seenOf } from "../sight/visibility";
import { isVisible } from "./match-css";
import { TEST_ID_ATTRIBUTES } from "./parse";
import { queryWithin } from "./query";
import { Scan, type Scope, sourceParent } from "./scan";
import { literal } from "./syntax";

const MAX_TEXT = 120;
const MAX_LEVELS = 10;
const MAX_CAPTIONS = 4;
const MAX_CAPTION_SEARCH = 60;
const GROUPS = "article,aside,dialog,fieldset,footer,form,header,li,main,nav,section,tr";

const usable = (text: string | null | undefined): text is string =>
  !!text && text.length <= MAX_TEXT && text === squash(text);

/** A selector that picks this element, and no other visible one, in this frame now. */
export function lastingSelector(element: Element): string | undefined {
  const scan = new Scan();
  // Ops choose among visible matches, so a hidden element must be the only match of all.
  const counts = isVisible(element) ? isVisible : () => true;
  const isUniqueIn = (scope: Scope, selector: string): boolean => {
    const found = queryWithin(scan, scope, selector).filter(counts);
    return found.length === 1 && found[0] === element;
  };
  const isUnique = (selector: string): boolean => isUniqueIn(document, selector);

  const ancestors = sourceAncestorsOf(element);
  const telling = ownSelectors(scan, element);
  // Asking the neighbours first spares naming every row of a long table.
  const neighbours = ancestors.flatMap((at) => [at.previousElementSibling ?? [], at.nextElementSibling ?? []]).flat();
  const repeats = (selector: string) => neighbours.some((other) => queryWithin(scan, other, selector).some(counts));
  const alone = telling.find((selector) => !repeats(selector) && isUnique(selector));
  if (alone) return alone;

  const own = [...telling, ...kindSelectors(element)];
  for (const ancestor of ancestors) {
    const inner = own.find((selector) => isUniqueIn(ancestor, selector));
    if (!inner) break;
    const placed = contextSelectors(scan, ancestor, element).map((context) => `${context} >> ${inner}`);
    const unique = placed.find(isUnique);
    if (unique) return unique;
  }

  const fragile = [...attributeSelectors(element, ["id"]), ...kindSelectors(element)].find(isUnique);
  if (fragile) return fragile;
  for (const selector of own) {
    const index = queryWithin(scan, document, selector).indexOf(element);
    if (index >= 0) return `${selector} >> nth=${index}`;
  }
  return undefined;
}

function sourceAncestorsOf(element: Element): Element[] {
  const ancestors: Element[] = [];
  for (let at = sourceParent(element); at && at !== document.body; at = sourceParent(at)) ancestors.push(at);
  return ancestors.slice(0, MAX_LEVELS);
}

const tagOf = (element: Element): string => CSS.escape(element.localName);

function hasRole(element: Element): boolean {
  return !["generic", "none"].includes(roleOf(element));
}

function attributeSelectors(element: Element, names: string[]): string[] {
  return names.flatMap((name) => {
    const value = element.getAttribute(name);
    if (!usable(value)) return [];
    return TEST_ID_ATTRIBUTES.includes(name)
      ? `${name}=${literal(value)}`
      : `${tagOf(element)}[${name}=${literal(value)}]`;
  });
}

function namedSelectors(element: Element): string[] {
  const name = nameOf(element);
  return hasRole(element) && usable(name) ? [`role=${roleOf(element)}[name=${literal(name)}]`] : [];
}

/** Selectors that say which element this is, the most lasting first. */
function ownSelectors(scan: Scan, element: Element): string[] {
  const texts = element.matches(":read-write") ? [] : captionsOf(scan, element).slice(0, 1);
  return [
    ...namedSelectors(element),
    ...labelTextsOf(element)
      .filter(usable)
      .map((label) => `label=${literal(label)}`),
    ...attributeSelectors(element, TEST_ID_ATTRIBUTES),
    ...texts.flatMap(({ text, depth }) =>
      depth ? holding(element, text, depth) : [`text=${literal(text)}`, `${tagOf(element)}:text-is(${literal(text)})`],
    ),
    ...attributeSelectors(element, ["placeholder", "name", "title", "alt", "href"]),
  ];
}

/** Selectors that say only what kind of element this is. */
function kindSelectors(element: Element): string[] {
  return [
    ...(hasRole(element) ? [`role=${roleOf(element)}`] : []),
    ...attributeSelectors(element, ["type", "contenteditable"]),
    `css=${tagOf(element)}`,
  ];
}

/** Selectors for the row, card or section around the target. Texts are whole, so "Item 1" never finds "Item 10". */
function contextSelectors(scan: Scan, context: Element, target: Element): string[] {
  const captions = captionsOf(scan, context, target);
  const selectors = [
    ...(isNamedByContent(context) ? [] : namedSelectors(context)),
    ...captions.flatMap(({ text, depth }) => holding(context, text, depth)),
  ];
  if (captions.length > 1) {
    selectors.push(tagOf(context) + captions.map(({ text, depth }) => textAtDepth(text, depth)).join(""));
  }
  const landmark = context.matches("aside,dialog,footer,header,main,nav,[role=dialog]") && hasRole(context);
  return [
    ...selectors,
    ...attributeSelectors(context, TEST_ID_ATTRIBUTES),
    ...(landmark ? [`role=${roleOf(context)}`] : []),
  ];
}

function textAtDepth(text: string, depth: number): string {
  const exact = `:text-is(${literal(text)})`;
  return depth ? `:has(${"> * ".repeat(depth - 1)}> ${exact})` : exact;
}

function holding(element: Element, text: string, depth: number): string[] {
  const role = element.getAttribute("role");
  const group = usable(role) ? `[role=${literal(role)}]` : element.matches(GROUPS) && tagOf(element);
  const placed = tagOf(element) + textAtDepth(text, depth);
  return group && depth ? [`${group}:has(:text-is(${literal(text)}))`, placed] : [placed];
}

interface Caption {
  text: string;
  /** How many levels below the element the text's own element is. */
  depth: number;
}

/** The first texts that a person sees in the element. Bare numbers come last, since they often count rows. */
function captionsOf(scan: Scan, element: Element, except?: Element): Caption[] {
  const captions: Caption[] = [];
  let budget = MAX_CAPTION_SEARCH;
  const visit = (at: Element, depth: number): void => {
    if (budget-- <= 0 || at === except || at.matches("select,:read-write") || seenOf(at).absent) return;
    if (depth && except && at.matches("button,[role=button]")) return;
    const text = scan.ownTexts(at).map(squash).find(usable);
    if (text && textOf(at, { limit: MAX_TEXT }).trim()) captions.push({ text, depth });
    for (const child of scan.children(at)) visit(child, depth + 1);
  };
  visit(element, 0);
  const wordless = ({ text }: Caption) => Number(!/\p{L}/u.test(text));
  return captions.sort((a, b) => wordless(a) - wordless(b)).slice(0, MAX_CAPTIONS);
}
