// A frame that slides under the pointer would take the press in its own document, where no guard hears it.
import type { Point } from "../../shared/geometry";
import { embeds } from "../frames";
import { elementAt } from "../model/hit";
import { onMutations } from "../watch/mutations";
import { hear } from "./events";

/**
 * Lets presses fall through any frame that comes under the pointer, until the signal ends it. `exempt` is asked first.
 * Returns a function that tells whether one came.
 */
export function screenIntruders(signal: AbortSignal, exempt: () => boolean): () => boolean {
  let pointer: Point | undefined;
  let came = false;
  const screen = () => {
    // Without frames the page is spared the layout that a hit test forces.
    const hit = pointer && window.length > 0 && !exempt() && elementAt(pointer);
    if (!hit || !embeds(hit)) return;
    came = true;
    // An animation changes no attribute, so the page and our own watch hear nothing.
    const screening = hit.animate({ pointerEvents: ["none", "none"] }, { fill: "forwards" });
    signal.addEventListener("abort", () => screening.cancel());
  };
  hear(["pointerover", "pointermove"], signal, ({ clientX: x, clientY: y }) => {
    pointer = { x, y };
    screen();
  });
  onMutations(screen, signal);
  return () => came;
}
