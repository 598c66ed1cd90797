// Pointer capture for the imitated mouse. The browser's own throws for a pointer that it has not seen go down.
import { MOUSE_ID } from "./mouse-events";
import { standIn } from "./stand-ins";

export class PointerCapture {
  /** What the page has asked for. It takes hold before the next event. */
  private wanted: Element | undefined;
  private held: Element | undefined;
  private down = true;

  /** Pages release a capture after the button is up too, so the stand-ins stay until the op ends. */
  constructor(until: AbortSignal) {
    const answer = (name: string, act: (element: Element) => unknown) =>
      standIn<Element>(Element.prototype, name, until, (proceed, element, [id]) =>
        id === MOUSE_ID && element.isConnected ? act(element) : proceed(),
      );
    answer("setPointerCapture", (element) => {
      if (this.down) this.wanted = element;
    });
    answer("releasePointerCapture", (element) => {
      if (this.wanted === element) this.wanted = undefined;
    });
    answer("hasPointerCapture", (element) => this.wanted === element);
  }

  press(): void {
    this.down = true;
  }

  release(): void {
    this.down = false;
    this.wanted = undefined;
  }

  /** Tells the page of a change, and returns the element that has the pointer now. */
  update(send: (target: EventTarget, type: string) => void): Element | undefined {
    if (!this.wanted?.isConnected) this.wanted = undefined;
    const { held, wanted } = this;
    this.held = wanted;
    if (held && held !== wanted) send(held.isConnected ? held : document, "lostpointercapture");
    if (wanted && held !== wanted) send(wanted, "gotpointercapture");
    return wanted;
  }
}
