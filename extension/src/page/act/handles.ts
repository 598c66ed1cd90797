// Elements that the worker has in hand.

import { setNewest } from "../../shared/bounded";
import { Failure } from "../../shared/failure";
import { currentContexts } from "../model/context";
import type { Face } from "../model/hit";
import { type Identity, identify } from "../model/identity";
import { surfaceOf } from "../model/surface";
import { documentToken } from "../token";

const MOST_HELD = 24;

export interface Held {
  element: Element;
  identity: Identity;
  /** How messages call it. */
  name: string;
  /** The words to aim at, where the op names the element by them. */
  words?: Range[];
}

/** Until the batch reports. */
const held = new Map<string, Held>();

export const hold = (element: Element, name = "the element", identity?: Identity): string =>
  holdAs(String(Math.random()), element, name, identity);

/** Replaces what was last held in this slot, so that a long search does not push other handles out. */
export function holdAs(slot: string, element: Element, name: string, identity?: Identity): string {
  const handle = `${documentToken}:${slot}`;
  setNewest(
    held,
    handle,
    { element, name, identity: identity ?? identify(element, currentContexts()).identity },
    MOST_HELD,
  );
  return handle;
}

export function heldBy(handle: string): Held {
  const found = held.get(handle);
  if (!found) throw new Failure("stale_ref", "the page was replaced during the op; look at it again");
  return found;
}

export const elementOf = (handle: string): Element => heldBy(handle).element;
export const faceOf = (element: Element): Face => ({ element, surface: surfaceOf(element) ?? element });
export const releaseAll = (): void => held.clear();
