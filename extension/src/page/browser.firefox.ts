import { imitatedCount, isImitated } from "./firefox/dispatch";
import { pageTransfer } from "./firefox/transfer";

export const closedRootOf = (element: HTMLElement): ShadowRoot | null =>
  (element as HTMLElement & { openOrClosedShadowRoot: ShadowRoot | null }).openOrClosedShadowRoot;

export const isInput = (event: Event): boolean => event.isTrusted || isImitated(event);

export const inputCount = imitatedCount;

export const transferOf = (files: File[]): DataTransfer => pageTransfer([], files);
