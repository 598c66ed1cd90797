import { isImitated } from "./firefox/dispatch";

export const closedRootOf = (element: HTMLElement): ShadowRoot | null =>
  (element as HTMLElement & { openOrClosedShadowRoot: ShadowRoot | null }).openOrClosedShadowRoot;

export const isInput = (event: Event): boolean => event.isTrusted || isImitated(event);
