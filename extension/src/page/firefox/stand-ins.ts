// Functions of ours in the page's own world, for as long as an op lasts.

import { UNHOOKING_EVENT } from "../../shared/liaison";
import { whenEnded } from "../ending";

type Native = (...args: unknown[]) => unknown;
type Members = Record<string, unknown>;

declare function exportFunction(work: Native, into: object): Native;

/** The object as the page's scripts see it, with all that they have changed. Nothing read from it can be trusted. */
export const asPageSees = <T extends object>(object: T): T & Members =>
  (object as T & { wrappedJSObject: T & Members }).wrappedJSObject;

/** `call` gets a function that makes the page's call as it was meant. Does nothing where the function is missing or frozen. */
export function standIn<Self>(
  owner: object | undefined,
  name: string,
  until: AbortSignal,
  call: (proceed: () => unknown, self: Self, args: unknown[]) => unknown,
): void {
  const members = owner && asPageSees(owner);
  const native = members && Object.getOwnPropertyDescriptor(members, name)?.value;
  if (!members || typeof native !== "function") return;
  const exported = exportFunction(function (this: Self, ...args) {
    const proceed = () => Reflect.apply(native, this, args);
    // The page may have kept hold of it.
    return until.aborted ? proceed() : call(proceed, this, args);
  }, window);
  if (!Reflect.set(members, name, exported)) return;
  const placed = members[name];
  const remove = () => members[name] === placed && Reflect.set(members, name, native);
  whenEnded(until, remove);
  addEventListener(UNHOOKING_EVENT, remove, { signal: until });
}
