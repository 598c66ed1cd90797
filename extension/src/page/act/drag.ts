// The hand of the op `drag`, in the frame of what is dragged and in that of its goal.
import type { Point } from "../../shared/geometry";
import { sleep } from "../../shared/sleep";
import { parentOf } from "../dom";
import { nextFrame } from "../watch/quiet";
import { changesByItself } from "../watch/volatility";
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

/** Whether a drag did anything is judged by where things are and what the page says. */
function stateOf(element: Element): string {
  const { left, top } = faceOf(element).surface.getBoundingClientRect();
  let [x, y] = [left, top];
  for (let at = parentOf(element); at; at = parentOf(at)) [x, y] = [x + at.scrollLeft, y + at.scrollTop];
  const value = element.getAttribute("aria-valuenow") ?? (element as HTMLInputElement).value;
  let hash = 0;
  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode as Text;
    // A clock that ticks meanwhile must not pass for the drag's doing.
    if (parentElement && changesByItself(parentElement)) continue;
    for (let index = 0; index < data.length; index++) hash = (hash * 31 + data.charCodeAt(index)) | 0;
  }
  const fields = [...document.querySelectorAll("input")]
    .slice(0, 200)
    .map((input) => input.value.length + input.valueAsNumber || input.value.length);
  return JSON.stringify([
    element.isConnected,
    Math.round(x),
    Math.round(y),
    value,
    hash,
    fields,
    document.getElementsByTagName("*").length,
  ]);
}

export class Dragging extends Hand {
  private before: string | undefined;
  private dropped = false;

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
  finish(): { moved: boolean; dropped: boolean; canvas: boolean } {
    const element = this.scene.target?.element;
    return {
      moved: element !== undefined && stateOf(element) !== this.before,
      dropped: this.dropped,
      canvas: element instanceof HTMLCanvasElement,
    };
  }
}
