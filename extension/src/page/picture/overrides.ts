/** Styles that hold for a moment. They are animations, so the page sees no mutation and starts no transition. */
export class Overrides {
  private readonly animations = new Map<Element, Animation>();

  get any(): boolean {
    return this.animations.size > 0;
  }

  set(element: Element, style: Keyframe): void {
    this.drop(element);
    this.animations.set(element, element.animate([style, style], { fill: "forwards" }));
  }

  drop(element: Element): void {
    this.animations.get(element)?.cancel();
    this.animations.delete(element);
  }

  clear(): void {
    for (const element of this.animations.keys()) this.drop(element);
  }
}
