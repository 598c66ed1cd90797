import { asPageSees } from "./stand-ins";

declare function XPCNativeWrapper<T>(object: T): T;

/** A content script cannot go through this list, but the page's view of it can be read. */
export function adoptedBy(root: Document | ShadowRoot): CSSStyleSheet[] {
  const sheets = asPageSees(root).adoptedStyleSheets;
  return Array.from({ length: sheets.length }, (_, index) => XPCNativeWrapper(sheets[index] as CSSStyleSheet));
}
