// The hook's way to its liaison.
import { HOOK_BINDING } from "../../shared/hook-events";
import type { Answers, FirefoxReport, ForHook, Natives } from "../../shared/liaison";
import { restore } from "../patch";

const { parse, stringify } = JSON;
let liaison: ForHook;
export let natives: Natives;

/** Returns false in a document that has its hook already, for which the liaison leaves nothing. */
export function takeLiaison(): boolean {
  liaison = Reflect.get(window, HOOK_BINDING);
  Reflect.deleteProperty(window, HOOK_BINDING);
  if (!liaison) return false;
  const { native } = liaison;
  natives = {
    navigation: native("navigation"),
    scheduler: native("scheduler"),
    Event: native("Event"),
    CustomEvent: native("CustomEvent"),
    Node: native("Node"),
  };
  return true;
}

/** The liaison goes without a word when the extension is turned off, and the hook then removes itself. */
export function withLiaison<T>(ask: (liaison: ForHook) => T): T | undefined {
  try {
    return ask(liaison);
  } catch {
    restore();
    return undefined;
  }
}

/** A page may keep one of our functions after the hook is removed, or use it again under the next. */
export const isDriven = (): boolean => withLiaison((each) => each.isDriven()) === true;

export const send = (json: string): void => withLiaison((each) => each.report(json));

export const tell = (report: FirefoxReport): void => send(stringify(report));

export function answers(): Answers | undefined {
  const json = withLiaison((each) => each.answers());
  return json ? parse(json) : undefined;
}
