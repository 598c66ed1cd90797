// The hands of the ops that only press and point.
import type { Point } from "../../shared/geometry";
import { isHovered } from "../browser";
import { elementAt, reaches } from "../model/hit";
import { hear, withhold } from "./events";
import { Hand } from "./hand";
import { faceOf } from "./handles";
import { type Mention, mention } from "./locate";

/** Input lands on whole pixels of the screen, which may be several of a shrunken page's. */
const NEAR_PX = 6;

/** How long the press lasts, if it is a long one. */
type HoldMs = number | undefined;

function mentionAt(run: string, { clientX: x, clientY: y }: MouseEvent): Mention | undefined {
  const hit = elementAt({ x, y });
  return hit && hit !== document.body && hit !== document.documentElement ? mention(run, hit) : undefined;
}

export class Clicking extends Hand<HoldMs> {
  arm(): void {
    this.guardPress(this.target, this.args ?? 0);
  }
}

/** A click at a point, which belongs to whatever is there when it arrives. */
export class Pointing extends Hand<HoldMs> {
  private pressed: Mention | undefined;

  arm(): void {
    this.guardPress("anywhere", this.args ?? 0);
    hear(["pointerdown"], this.scene.signal, (event) => {
      this.pressed ??= mentionAt(this.scene.run, event);
    });
  }

  whatWasPressed(): Mention | undefined {
    return this.pressed;
  }
}

/** In a frame around the op's own, every press or key is a stray one. */
export class Bystanding extends Hand<"presses" | "keys"> {
  arm(): void {
    if (this.args === "keys") hear(["keydown", "beforeinput"], this.scene.signal, withhold);
    else this.guardPress("nowhere");
  }
}

/** Over the op's element, or else at a point. */
export class Hovering extends Hand<Point | undefined> {
  private under: Mention | undefined;
  private arrived = false;
  private strayed = false;

  arm(): void {
    const { args: point, scene } = this;
    const face = scene.target && faceOf(scene.target.element);
    hear(["pointerover", "pointermove"], this.scene.signal, (event) => {
      if (this.arrived) return;
      const [deepest] = event.composedPath();
      const hits = [deepest, elementAt({ x: event.clientX, y: event.clientY })];
      if (face) this.arrived = hits.some((hit) => hit instanceof Element && reaches(face, hit));
      else if (point) this.arrived = Math.hypot(event.clientX - point.x, event.clientY - point.y) < NEAR_PX;
      if (point && this.arrived) this.under = mentionAt(scene.run, event);
      this.strayed = !this.arrived;
      if (this.arrived) this.scene.tell({ arrived: true });
    });
  }

  finish(): { strayed: boolean; under: Mention | undefined } {
    const { target } = this.scene;
    // A listener of the page's may have kept the events from ours.
    if (target && isHovered(faceOf(target.element).surface)) this.scene.tell({ arrived: true });
    return { strayed: this.strayed, under: this.under };
  }
}
