// A frame that a script makes and uses in one task has no hook of its own yet.
import { HOOK_EVENT, type HookMessage } from "../../shared/hook-events";
import { apply, quietly, replaceGetter } from "../patch";

export function reachBlankFrames(patch: (view: Window) => void): void {
  const seen = new WeakSet<Document>();
  const reach = (view: Window | null) => {
    // A window of another origin shows no prototype.
    if (!view || !Object.getPrototypeOf(view) || view.location.href !== "about:blank" || seen.has(view.document))
      return;
    seen.add(view.document);
    if (view.dispatchEvent(new CustomEvent<HookMessage>(HOOK_EVENT, { detail: "ping", cancelable: true }))) patch(view);
  };
  replaceGetter(HTMLIFrameElement.prototype, "contentWindow", (native, self) => {
    const view = apply(native, self, []) as Window | null;
    quietly(() => reach(view));
    return view;
  });
}
