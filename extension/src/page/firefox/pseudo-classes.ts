// Makes the page's `:hover` and `:focus` rules apply where imitated input is. The selectors are widened to name those
// elements by their place, so that the document itself is not changed.
import { firstIndex } from "../../shared/bisect";
import { cached } from "../../shared/cached";
import { shadowOf } from "../dom";
import { onStandDown } from "../stand-down";
import { onMutations } from "../watch/mutations";
import { adoptedBy } from "./adopted";
import { type PseudoClass, type Use, usesIn, withAlternatives } from "./pseudo-uses";

type Root = Document | ShadowRoot;

interface Rule {
  rule: CSSStyleRule;
  written: string;
  uses: Use[];
}

const indexes = new WeakMap<CSSStyleSheet, { count: number; rules: Rule[] }>();
const marked = new Map<PseudoClass, Element[]>();
const widened = new Map<Rule, string>();
/** The selectors that the widened rules know elements by. */
const places = new Map<Element, string>();
let following: AbortController | undefined;

function rulesUnder(list: CSSRuleList): Rule[] {
  return [...list].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? rulesOf(rule.styleSheet) : [];
    const inner = (rule as CSSGroupingRule).cssRules;
    const written = (rule as CSSStyleRule).selectorText as string | undefined;
    const own =
      written && /:(hover|focus)/.test(written)
        ? [cached(known, rule, () => ({ rule: rule as CSSStyleRule, written, uses: usesIn(written) }))]
        : [];
    return inner?.length ? [...own, ...rulesUnder(inner)] : own;
  });
}

/** A rule that is met again may be widened just now. */
const known = new WeakMap<CSSRule, Rule>();

function rulesOf(sheet: CSSStyleSheet): Rule[] {
  try {
    const count = sheet.cssRules.length;
    if (indexes.get(sheet)?.count !== count) indexes.set(sheet, { count, rules: rulesUnder(sheet.cssRules) });
    return indexes.get(sheet)?.rules ?? [];
  } catch {
    // It is still loading, or from another origin.
    return [];
  }
}

function sheetsOf(root: Root): CSSStyleSheet[] {
  return [...root.styleSheets, ...adoptedBy(root)];
}

function placeOf(element: Element): string {
  return cached(places, element, () => {
    const { parentElement, parentNode } = element;
    if (!parentNode || parentNode === document) return ":root";
    const { children } = parentNode;
    const isBefore = (index: number) =>
      Boolean(element.compareDocumentPosition(children[index] as Element) & Node.DOCUMENT_POSITION_PRECEDING);
    const position = firstIndex(children.length, (index) => !isBefore(index)) + 1;
    return `${parentElement ? placeOf(parentElement) : ":host"}>:nth-child(${position})`;
  });
}

const namesOf = ({ localName, id, classList }: Element): string[] => [
  "",
  localName,
  `#${CSS.escape(id)}`,
  ...[...classList].map((name) => `.${CSS.escape(name)}`),
];

/** The marked elements that each use of a pseudo-class would name, by the root whose rules can name them. */
function usesByRoot(): Map<Root, Map<string, Element[]>> {
  const roots = new Map<Root, Map<string, Element[]>>();
  for (const [pseudo, elements] of marked) {
    for (const element of elements.filter(({ isConnected }) => isConnected)) {
      const own = shadowOf(element);
      for (const root of [element.getRootNode() as Root, ...(own ? [own] : [])]) {
        const uses = cached(roots, root, () => new Map<string, Element[]>());
        for (const name of namesOf(element)) cached(uses, `${name}:${pseudo}`, () => []).push(element);
      }
    }
  }
  return roots;
}

function widen({ written }: Rule, root: Root, uses: Map<string, Element[]>): string {
  const host = root instanceof ShadowRoot ? root.host : undefined;
  return withAlternatives(written, ({ key, ofHost }) => {
    const named = uses.get(key)?.filter((element) => (element === host) === ofHost) ?? [];
    if (!named.length) return undefined;
    // `:where` adds nothing to a rule's weight.
    return ofHost ? "*" : `:where(${named.map(placeOf)})`;
  });
}

function apply(): void {
  places.clear();
  const wanted = new Map<Rule, string>();
  for (const [root, uses] of usesByRoot()) {
    for (const rule of sheetsOf(root).flatMap(rulesOf)) {
      const selector = rule.uses.some(({ key }) => uses.has(key)) ? widen(rule, root, uses) : rule.written;
      if (selector !== rule.written) wanted.set(rule, selector);
    }
  }
  for (const rule of new Set([...widened.keys(), ...wanted.keys()])) {
    const selector = wanted.get(rule);
    if (selector !== widened.get(rule)) rule.rule.selectorText = selector ?? rule.written;
    if (selector) widened.set(rule, selector);
    else widened.delete(rule);
  }
}

/** Whether a rule that now applies under the pointer shows or hides something. */
export const hoverShows = (): boolean =>
  [...widened.keys()].some(
    ({ written, rule }) => written.includes(":hover") && /display|visibility|opacity/.test(rule.cssText),
  );

/** Has the pseudo-class apply to just these elements, besides those that the browser gives it. */
export function markAs(pseudo: PseudoClass, elements: Element[]): void {
  if (!elements.length && !marked.get(pseudo)?.length) return;
  marked.set(pseudo, elements);
  apply();
  if (following) return;
  following = new AbortController();
  onStandDown(unmarkAll);
  onMutations((records) => {
    const moved = ([element, place]: [Element, string]) => !element.isConnected || !element.matches(place);
    // A class that the pointer's coming sets may bring further rules into play.
    const restyled = ({ attributeName, target }: MutationRecord) =>
      attributeName === "class" && [...marked.values()].some((each) => each.includes(target as Element));
    if (records.some(restyled) || (records.some(({ type }) => type === "childList") && [...places].some(moved)))
      apply();
  }, following.signal);
}

function unmarkAll(): void {
  following?.abort();
  following = undefined;
  marked.clear();
  apply();
}
