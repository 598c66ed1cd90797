// The hand of the op `drag`, in the frame of what is dragged and in that of its goal.
import type { Point } from "../../shared/geometry";
import { sleep } from "../../shared/sleep";
import { parentOf } from "../dom";
import { inputInHand, onMutations } from "../watch/mutations";
import { nextFrame } from "../watch/quiet";
import { dropPoint } from "./aim";
import { hear } from "./events";
import { Hand } from "./hand";
import { faceOf, heldBy } from "./handles";

const REST_MS = 130;
const LONGEST_SLIDE_MS = 400;

const isSliding = (): boolean =>
  document
    .getAnimations()
    .some(({ playState, effect }) => playState === "running" && Number(effect?.getComputedTiming().endTime) < 1000);

/** Where the element lies, however its boxes are scrolled, and what it is set to. */
function stateOf(element: Element): string {
  const { left, top } = faceOf(element).surface.getBoundingClientRect();
  let [x, y] = [left, top];
  for (let at = parentOf(element); at; at = parentOf(at)) [x, y] = [x + at.scrollLeft, y + at.scrollTop];
  const value = element.getAttribute("aria-valuenow") ?? (element as HTMLInputElement).value;
  return JSON.stringify([element.isConnected, Math.round(x), Math.round(y), value]);
}

export class Dragging extends Hand {
  private before: string | undefined;
  private dropped = false;
  /** Whether the page changed as it handled the release. What the pointer's passing shows, such as a tooltip, is no answer. */
  private answered = false;

  /** The goal is brought into view first, so the worker does the aiming. */
  override check(): boolean {
    return false;
  }

  arm(): void {
    hear(["pointerup", "drop", "dragend"], this.scene.signal, ({ type }) => {
      // The browser sends a drop only to an element that asked for it.
      this.dropped ||= type === "drop";
      this.scene.tell({ arrived: true });
    });
    onMutations((records) => {
      const rebuilt = records.some(({ attributeName }) => attributeName !== "class");
      this.answered ||= rebuilt && /^(pointerup|mouseup)$/.test(inputInHand() ?? "");
    }, this.scene.signal);
  }

  dropPoint(handle: string): Promise<Point> {
    return dropPoint(heldBy(handle));
  }

  /**
   * Lists look at the pointer on a timer of the page's, so a rest is taken by the page's clock.
   * They misplace an item that is moved over others while those still slide aside.
   */
  async keepUp(rests: boolean): Promise<void> {
    if (rests) await sleep(REST_MS);
    for (const end = performance.now() + LONGEST_SLIDE_MS; isSliding() && performance.now() < end; ) await nextFrame();
  }

  noteStart(): void {
    this.before = stateOf(this.target.element);
  }

  /** A canvas answers a drag only in its pixels. */
  finish(): { moved: boolean; dropped: boolean; answered: boolean; canvas: boolean } {
    const element = this.scene.target?.element;
    return {
      moved: element !== undefined && stateOf(element) !== this.before,
      dropped: this.dropped,
      answered: this.answered,
      canvas: element instanceof HTMLCanvasElement,
    };
  }
}
