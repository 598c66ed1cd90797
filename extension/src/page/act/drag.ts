// The hand of the op `drag`, in the frame of what is dragged and in that of its goal.
import type { Point } from "../../shared/geometry";
import { sleep } from "../../shared/sleep";
import { closest, parentOf } from "../dom";
import { elementAt } from "../model/hit";
import { selectedText } from "../selection";
import { inputInHand, onMutations } from "../watch/mutations";
import { nextFrame } from "../watch/quiet";
import { dropPoint } from "./aim";
import { DragTraces } from "./drag-traces";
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

export interface Dragged {
  moved: boolean;
  dropped: boolean;
  /** Whether the page changed as it handled the release. A tooltip is no answer, nor is tidying up. */
  answered: boolean;
  /** Whether anything changed from the press on. */
  followed: boolean;
  /** Whether the browser took a finger's move for scrolling. */
  swiped: boolean;
  /** A canvas answers a drag only in its pixels. */
  canvas: boolean;
}

/** What is dragged is the op's element, or else whatever lies at a point. */
export class Dragging extends Hand<Point | undefined> {
  private start: { element: Element; state: string; selected: string } | undefined;
  private pressed = false;
  private followed = false;
  private swiped = false;
  private dropped = false;
  private readonly traces = new DragTraces();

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
    hear(["pointerdown", "pointercancel"], this.scene.signal, ({ type, pointerType }) => {
      this.pressed = true;
      this.swiped = type === "pointercancel" && pointerType === "touch";
      if (this.swiped) this.scene.tell({ arrived: true });
    });
    onMutations((records) => {
      this.followed ||= this.pressed;
      if (this.pressed) this.traces.note(records, /^(pointerup|mouseup)$/.test(inputInHand() ?? ""));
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

  guardAnywhere(): void {
    this.guardPress("anywhere");
  }

  /** Returns whether it takes a mouse, as HTML drag-and-drop does. */
  noteStart(): boolean {
    const element = this.args ? elementAt(this.args) : this.target.element;
    if (element) this.start = { element, state: stateOf(element), selected: selectedText() };
    return element !== null && closest(element, (at) => at.getAttribute("draggable") === "true") !== null;
  }

  finish(): Dragged {
    const { start, dropped, swiped } = this;
    return {
      moved: start !== undefined && stateOf(start.element) !== start.state,
      dropped,
      answered: this.traces.answered,
      followed: this.followed || (start !== undefined && selectedText() !== start.selected),
      swiped,
      canvas: start?.element instanceof HTMLCanvasElement,
    };
  }
}
