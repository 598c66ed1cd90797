// The `text=` engine and the text pseudo-classes.

import { cached } from "../../shared/cached";
import { squash } from "../../shared/text";
import { containing, type Scan, type Scope } from "./scan";
import type { TextMatch } from "./syntax";

const tests = new WeakMap<TextMatch, (text: string) => boolean>();

/** Whether the text satisfies the match or, for an exact match, has a part that might. */
export function mentions(text: string, match: TextMatch): boolean {
  if (match.kind === "pattern") return match.pattern.test(text);
  return cached(tests, match, () => containing(match.text))(text);
}

/** Whether this is the smallest element with the text or, for an exact match, has it as a run of its own. */
export function bearsText(scan: Scan, element: Element, match: TextMatch): boolean {
  const text = scan.text(element);
  if (!mentions(text, match) || document.head?.contains(element)) return false;
  if (match.kind !== "equals") return !scan.children(element).some((child) => mentions(scan.text(child), match));
  const wanted = squash(match.text);
  return wanted ? scan.ownTexts(element).some((run) => squash(run) === wanted) : !squash(text);
}

/** The elements that bear the text, the scope itself included. */
export function queryText(scan: Scan, scope: Scope, match: TextMatch): Element[] {
  const found: Element[] = [];
  const visit = (element: Element): void => {
    // An anchored pattern can match a child although it does not match the parent.
    if (match.kind !== "pattern" && !mentions(scan.text(element), match)) return;
    if (bearsText(scan, element, match)) found.push(element);
    for (const child of scan.children(element)) visit(child);
  };
  const root = scope instanceof Document ? scope.firstElementChild : scope;
  if (root) visit(root);
  return found;
}
