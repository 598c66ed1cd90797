// The child frames that have stopped answering. Each is waited for once, and then passed over until it answers.
import { Failure } from "../../shared/failure";
import { within } from "../time";

const silent = () =>
  new Failure("page_blocked", "a frame of the page does not answer: it is busy or hung. Try again, or reload the page");

export class Silence {
  private readonly overdue = new Map<number, Promise<unknown>>();

  async bounded<T>(frame: number, ms: number, ask: () => Promise<T>): Promise<T> {
    if (this.overdue.has(frame)) throw silent();
    const answer = ask();
    return within(ms, answer, () => {
      this.overdue.set(frame, answer);
      const lift = () => this.overdue.get(frame) === answer && this.overdue.delete(frame);
      answer.then(lift, lift);
      throw silent();
    });
  }
}
