// A list that scrolls by script alone: it hears the wheel, and no box of the browser's moves.

import { ancestorsOf } from "../dom";
import { rangeOf, scrolls } from "../model/scrolling";
import { type Line, rectOfLine } from "./source";
import { LEAST_RANGE } from "./track";

export const FAR_TURN = 1e7;
const MOST_LEVELS = 8;
const MOST_DRAWN = 300;

export class Wheel {
  /** Set if turning it scrolls the box, which then says exactly how far. */
  scrollsBox = false;
  private turned = 0;
  /** The last turn, with how the list looked before it. */
  private last: { distance: number; from: string } | undefined;

  private constructor(readonly box: Element) {}

  /** For rows that fill a box which cuts them off, and has no bar. */
  static around(body: Line[]): Wheel | undefined {
    const last = body.at(-1);
    if (!last || body.length > MOST_DRAWN) return undefined;
    const around = [...ancestorsOf(last.parts[0])].slice(1, MOST_LEVELS);
    if (around.some((box) => box !== document.scrollingElement && scrolls(box, "y") && rangeOf(box, "y") > LEAST_RANGE))
      return undefined;
    const { bottom, height } = rectOfLine(last);
    const cuts = (box: Element) => /hidden|clip/.test(getComputedStyle(box).overflowY) && box.clientHeight > height;
    const [box] = around.filter(cuts).sort((a, b) => a.clientHeight - b.clientHeight);
    return box && box.getBoundingClientRect().bottom < bottom + height ? new Wheel(box) : undefined;
  }

  /** Without a box that scrolls, this is how far it was turned. The list may have moved by less. */
  get offset(): number {
    return this.scrollsBox ? this.box.scrollTop : this.turned;
  }

  /** Takes back a turn that moved nothing, or equal rows at the list's end would pass for new ones for ever. */
  checkTurn(glance: () => string): void {
    if (this.last?.from === glance()) this.turned -= this.last.distance;
    this.last = undefined;
  }

  /** The event is ours, since a real wheel would scroll the page if the list did not take it. */
  turn(row: Line | undefined, deltaY: number, glance: string): void {
    const { left, top, width, height } = this.box.getBoundingClientRect();
    const where = { clientX: left + width / 2, clientY: top + height / 2 };
    const event = new WheelEvent("wheel", {
      deltaY,
      ...where,
      bubbles: true,
      cancelable: true,
      composed: true,
      view: window,
    });
    (row?.parts[0].isConnected ? row.parts[0] : this.box).dispatchEvent(event);
    this.turned += deltaY;
    this.last = { distance: deltaY, from: glance };
  }
}
