// The hands of the ops that only press and point.
import { elementAt, reaches } from "../model/hit";
import { hear, withhold } from "./events";
import { Hand } from "./hand";
import { faceOf } from "./handles";
import { type Mention, mention } from "./locate";

export class Clicking extends Hand {
  arm(): void {
    this.guardPress(this.target);
  }
}

/** A click at a point, which belongs to whatever is there when it arrives. */
export class Pointing extends Hand {
  private pressed: Mention | undefined;

  arm(): void {
    this.guardPress("anywhere");
    hear(["pointerdown"], this.scene.signal, ({ clientX: x, clientY: y }) => {
      const hit = elementAt({ x, y });
      if (hit && hit !== document.body && hit !== document.documentElement)
        this.pressed ??= mention(this.scene.run, hit);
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

export class Hovering extends Hand {
  private arrived = false;
  private strayed = false;

  arm(): void {
    const face = faceOf(this.target.element);
    hear(["pointerover", "pointermove"], this.scene.signal, (event) => {
      if (this.arrived) return;
      const [deepest] = event.composedPath();
      const hits = [deepest, elementAt({ x: event.clientX, y: event.clientY })];
      this.arrived = hits.some((hit) => hit instanceof Element && reaches(face, hit));
      this.strayed = !this.arrived;
      if (this.arrived) this.scene.tell({ arrived: true });
    });
  }

  finish(): { strayed: boolean } {
    // A listener of the page's may have kept the events from ours.
    if (faceOf(this.target.element).surface.matches(":hover")) this.scene.tell({ arrived: true });
    return { strayed: this.strayed };
  }
}
