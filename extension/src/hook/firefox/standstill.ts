// Within a dialog, printing or a synchronous request Firefox runs other tasks. The page must not be entered by them.
import { apply, quietly, replace } from "../patch";
import type { Reporter } from "../reporter";
import { withLiaison } from "./liaison";

let depth = 0;

export const standsStill = (): boolean => depth > 0;

export function standingStill<T>(call: () => T): T {
  if (depth++ === 0) withLiaison((liaison) => liaison.standStill(true));
  try {
    return call();
  } finally {
    if (--depth === 0) withLiaison((liaison) => liaison.standStill(false));
  }
}

export function followSynchronousRequests(): void {
  const synchronous = new WeakSet<object>();
  replace(XMLHttpRequest.prototype, "open", (native, self, args) => {
    quietly(() => synchronous[args.length > 2 && !args[2] ? "add" : "delete"](self as object));
    return apply(native, self, args);
  });
  replace(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const send = () => apply(native, self, args);
    return synchronous.has(self as object) ? standingStill(send) : send();
  });
}

export function followPrinting(reporter: Reporter): void {
  replace(window, "print", (native, self, args) => {
    const close = reporter.opened("print");
    try {
      return standingStill(() => apply(native, self, args));
    } finally {
      close();
    }
  });
}
