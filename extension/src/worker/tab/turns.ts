// Keeps the calls to a page's many frames from crowding each other, so that a frame's patience is spent on its own work.

export class Turns {
  private readonly waiting = new Set<() => void>();

  constructor(
    private free: number,
    private readonly patienceMs: number,
    private readonly tooLate: () => Error,
  ) {}

  /** Begins the work at once if there is room, and else in the order of asking, or never. */
  async take<T>(work: () => Promise<T>): Promise<T> {
    if (this.free > 0) this.free--;
    else await this.wait();
    try {
      return await work();
    } finally {
      const [next] = this.waiting;
      if (next) next();
      else this.free++;
    }
  }

  private wait(): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.waiting.delete(begin);
        reject(this.tooLate());
      }, this.patienceMs);
      const begin = () => {
        this.waiting.delete(begin);
        clearTimeout(timer);
        resolve();
      };
      this.waiting.add(begin);
    });
  }
}
