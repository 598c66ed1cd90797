/** Tells its listeners of something, in the order in which they began to listen. */
export class Emitter<Args extends unknown[]> {
  private readonly listeners = new Set<(...args: Args) => unknown>();

  /** Listens until the returned function is called. */
  listen(listener: (...args: Args) => unknown): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  tell(...args: Args): void {
    for (const listener of this.listeners) listener(...args);
  }
}
