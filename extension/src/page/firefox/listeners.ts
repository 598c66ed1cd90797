// What the page listens for: the listeners that the hook saw added, and the handlers that can be read off a node.
import { liaison } from "../../shared/liaison";
import { LISTENS_FOR, type Listening, listeningFor, TYPING } from "../../shared/listening";
import { parentOf } from "../dom";
import { asPageSees } from "./stand-ins";

const POINTING = Object.keys(LISTENS_FOR);

/** The functions in a node's `on…` properties, by type. The page's getters may throw. */
function handlersOn(target: EventTarget, types: readonly string[]): Map<string, unknown> {
  const seen = asPageSees(target);
  const found = new Map<string, unknown>();
  for (const type of types) {
    try {
      const handler = seen[`on${type}`];
      if (typeof handler === "function") found.set(type, handler);
    } catch {}
  }
  return found;
}

export function heardOf(element: Element): Listening | undefined {
  const added = liaison()?.listenersOf(element)?.keys() ?? [];
  return listeningFor(new Set([...added, ...handlersOn(element, POINTING).keys()]));
}

/** The text of the functions that hear an event at a node or window, as far as they are known. */
export function listenerSources(target: EventTarget, type: string): string[] {
  const added = (liaison()?.listenersOf(target)?.get(type) ?? []).map(({ listener }) =>
    typeof listener === "function" ? asPageSees(listener) : asPageSees(listener).handleEvent,
  );
  return [...handlersOn(target, [type]).values(), ...added].flatMap((each) =>
    typeof each === "function" ? Function.prototype.toString.call(each) : [],
  );
}

/** Whether the page may hear typing in this element. */
export function hearsTyping(element: Element): boolean {
  const ever = liaison()?.everListenedFor();
  if (!ever || TYPING.some((type) => ever.has(type))) return true;
  const path: EventTarget[] = [window, document];
  for (let at: Element | null | undefined = element; at; at = parentOf(at)) path.push(at);
  return path.some((target) => handlersOn(target, TYPING).size > 0);
}
