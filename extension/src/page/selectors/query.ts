// Runs selectors in this frame.

import { isElement } from "../dom";
import { CssQuery, checkCss, isVisible } from "./match-css";
import { queryLabel, queryRole } from "./match-role";
import { queryText } from "./match-text";
import { parseSelector, type Step } from "./parse";
import { Scan, type Scope } from "./scan";
import { badSelector } from "./syntax";

/** Every match, hidden ones included, except that `role=` skips what assistive technology would. */
export const queryAll = (selector: string): Element[] => queryWithin(new Scan(), document, selector);

export function queryWithin(scan: Scan, scope: Scope, selector: string): Element[] {
  const { steps, returned } = parseSelector(selector);
  for (const step of steps) {
    if (step.engine === "css") checkCss(step.list);
    if (step.engine === "xpath") evaluateXPath(document.createElement("p"), step.path);
  }
  const [leading, trailing] = [steps.slice(0, returned + 1), steps.slice(returned + 1)];
  const run = (from: Scope, chain: Step[]) => chain.reduce((scopes, step) => advance(scan, scopes, step), [from]);
  return run(scope, leading)
    .filter(isElement)
    .filter((element) => run(element, trailing).length > 0);
}

function advance(scan: Scan, scopes: Scope[], step: Step): Scope[] {
  const within = (search: (scope: Scope) => Element[]) => [...new Set(scopes.flatMap(search))];
  switch (step.engine) {
    case "nth":
      return [scopes.at(step.index) ?? []].flat();
    case "visible":
      return scopes.filter((scope) => isElement(scope) && isVisible(scope) === step.visible);
    case "css":
      return within((scope) => new CssQuery(scan, scope).all(step.list));
    case "text":
      return within((scope) => queryText(scan, scope, step.match));
    case "label":
      return within((scope) => queryLabel(scan, scope, step.match));
    case "role":
      return within((scope) => queryRole(scan, scope, step.query));
    case "attribute":
      return within((scope) => scan.select(scope, `[${step.name}="${CSS.escape(step.value)}"]`));
    case "xpath":
      return within((scope) => evaluateXPath(scope, step.path));
  }
}

function evaluateXPath(scope: Scope, path: string): Element[] {
  const relative = scope === document ? path : path.replace(/^(\(*)\//, "$1./");
  let result: XPathResult;
  try {
    result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch {
    throw badSelector(path, 'this is not an XPath to elements, such as //button[.="Save"]');
  }
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes.filter((node) => node !== null).filter(isElement);
}
