// The listeners that the hook saw the page add. They are kept here so that a look can read them, and outlast the hook.
import { cached } from "../shared/cached";

interface Added {
  listener: object;
  capture: boolean;
}

export class Registry {
  readonly byTarget = new WeakMap<EventTarget, Map<string, Added[]>>();
  /** Unset once the page's scripts have run with no hook to see them. */
  types: Set<string> | undefined = document.documentElement ? undefined : new Set();

  note(target: EventTarget, type: string, listener: object, capture: boolean, added: boolean): void {
    const byType = cached(this.byTarget, target, () => new Map<string, Added[]>());
    const all = byType.get(type) ?? [];
    const index = all.findIndex((each) => each.listener === listener && each.capture === capture);
    if (added && index < 0) all.push({ listener, capture });
    if (!added && index >= 0) all.splice(index, 1);
    if (all.length) byType.set(type, all);
    else byType.delete(type);
    this.types?.add(type);
  }
}
