import { liaison } from "../shared/liaison";
import { imitatedCount, imitatedPointerTarget, isImitated } from "./firefox/dispatch";

import { idOfFrame } from "./firefox/frame-id";
import { pageTransfer } from "./firefox/transfer";

export const closedRootOf = (element: HTMLElement): ShadowRoot | null =>
  (element as HTMLElement & { openOrClosedShadowRoot: ShadowRoot | null }).openOrClosedShadowRoot;

export const isInput = (event: Event): boolean => event.isTrusted || isImitated(event);

export const inputCount = imitatedCount;

export const transferOf = (files: File[]): DataTransfer => pageTransfer([], files);

export function toldFrameId(frame: Element): number | undefined {
  if (!/^(i?frame|object|embed)$/.test(frame.localName)) return undefined;
  const id = idOfFrame(frame);
  return id > 0 ? id : undefined;
}

/** Firefox tells a script only the height that resulted. */
export const mayHaveAutoHeight = (_element: Element): boolean => true;

export const withoutOverlaidBars: Keyframe | undefined = { scrollbarColor: "transparent transparent" };

export const mapsFromBorder = false;

export function isHovered(element: Element): boolean {
  let at = imitatedPointerTarget() as Node | null | undefined;
  while (at && at !== element) at = at.parentNode ?? (at as ShadowRoot).host;
  return at === element;
}

export const pagesTurn = (): Promise<void> | undefined => liaison()?.standstill();

export { adoptedBy } from "./firefox/adopted";
