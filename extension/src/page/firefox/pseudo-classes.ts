// Makes the page's `:hover` and `:focus` rules apply where imitated input is. The selectors are widened to name those
// elements by their place, so that the document itself is not changed.
import { cached } from "../../shared/cached";
import { shadowOf } from "../dom";
import { onStandDown } from "../stand-down";
import { onMutations } from "../watch/mutations";
import { adoptedBy } from "./adopted";

type PseudoClass = "hover" | "focus" | "focus-within";
type Root = Document | ShadowRoot;

/** The pseudo-class, and the class, id or tag just before it, which spares most rules from being touched. */
const USE = /(?:([.#](?:\\.|[\w-])+)|(?<=^|[\s>+~,(])([a-z][\w-]*))?(?<!\\):(hover|focus-within|focus)(?![\w-])/g;

interface Rule {
  rule: CSSStyleRule;
  written: string;
}

const indexes = new WeakMap<CSSStyleSheet, { count: number; rules: Rule[] }>();
const marked = new Map<PseudoClass, Element[]>();
const widened = new Map<Rule, string>();
/** Where the marked elements stood when the rules were widened. */
let places = "";
let following: AbortController | undefined;

function rulesUnder(list: CSSRuleList): Rule[] {
  return [...list].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? rulesOf(rule.styleSheet) : [];
    const inner = (rule as CSSGroupingRule).cssRules;
    const written = (rule as CSSStyleRule).selectorText as string | undefined;
    const own =
      written && /:(hover|focus)/.test(written)
        ? [cached(known, rule, () => ({ rule: rule as CSSStyleRule, written }))]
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
    // It is still loading.
    return [];
  }
}

function sheetsOf(root: Root): CSSStyleSheet[] {
  return [...root.styleSheets, ...adoptedBy(root)];
}

function placeOf(element: Element): string {
  const parent = element.parentElement;
  if (!parent && !(element.parentNode instanceof ShadowRoot)) return ":root";
  let position = 1;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling) position++;
  return `${parent ? placeOf(parent) : ":host"}>:nth-child(${position})`;
}

function widen({ written }: Rule, root: Root, placed: Map<Element, string>): string {
  return written.replace(
    USE,
    (use, name: string | undefined, tag: string | undefined, pseudo: PseudoClass, at: number) => {
      const subject = name ?? tag ?? "";
      const elements = marked.get(pseudo) ?? [];
      if (/:host\([^)]*$/.test(written.slice(0, at)))
        return root instanceof ShadowRoot && elements.includes(root.host) ? `${subject}:is(:${pseudo},*)` : use;
      const mine = elements.filter((element) => placed.has(element) && (!subject || element.matches(subject)));
      // `:where` adds nothing to a rule's weight.
      return mine.length ? `${subject}:is(:${pseudo},:where(${mine.map((element) => placed.get(element))}))` : use;
    },
  );
}

const allMarked = (): Element[] => [...new Set([...marked.values()].flat())].filter(({ isConnected }) => isConnected);

function apply(): void {
  const elements = allMarked();
  const placed = elements.map((element): [Element, string] => [element, placeOf(element)]);
  places = placed.map(([, place]) => place).join();
  const wanted = new Map<Rule, string>();
  const roots = elements.flatMap((element) => [element.getRootNode() as Root, shadowOf(element) ?? []].flat());
  for (const root of new Set(roots)) {
    const within = new Map(placed.filter(([element]) => element.getRootNode() === root));
    for (const rule of sheetsOf(root).flatMap(rulesOf)) {
      const selector = widen(rule, root, within);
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

/** Has the pseudo-class apply to just these elements, besides those that the browser gives it. */
export function markAs(pseudo: PseudoClass, elements: Element[]): void {
  marked.set(pseudo, elements);
  apply();
  if (following) return;
  following = new AbortController();
  onMutations((records) => {
    if (records.some(({ type }) => type === "childList") && places !== allMarked().map(placeOf).join()) apply();
  }, following.signal);
}

onStandDown(() => {
  following?.abort();
  following = undefined;
  marked.clear();
  apply();
});
