/** One document of a frame. What is known of it may still grow after it has logged or fetched something. */
export class Source {
  readonly addresses = new Set<string>();

  constructor(public parent?: Source) {}

  get top(): Source {
    return this.parent?.top ?? this;
  }

  /** Its address and origin, and those of every document around it. */
  get sites(): string[] {
    return [...this.addresses, ...(this.parent?.sites ?? [])];
  }
}
