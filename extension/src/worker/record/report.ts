// Sends what is recorded to the service, and knows what is still on its way.

import { LinkRecord, type LinkRecordParams } from "../../protocol.gen";
import { link } from "../link";

/** A page that logs or fetches in a tight loop loses lines rather than fill the worker's memory. */
const MOST_PENDING = 5000;

export type Origin = Pick<LinkRecordParams, "run" | "tab">;
type Content = Omit<LinkRecordParams, keyof Origin>;

const pending = new Map<Promise<unknown>, string>();

export function report(origin: Origin, content: Content): void {
  link.notify(LinkRecord, { ...origin, ...content });
}

export function reportWhenReady(origin: Origin, make: () => Promise<Content | undefined>): void {
  if (pending.size >= MOST_PENDING) return;
  track(
    origin.run,
    make().then((content) => content && report(origin, content)),
  );
}

/** Makes `reported` wait for this work. */
export function track(run: string, work: Promise<unknown>): void {
  const done: Promise<unknown> = work.catch(console.warn).then(() => pending.delete(done));
  pending.set(done, run);
}

/** Settles once what a run has pending now is sent. */
export const reported = (run: string): Promise<unknown> =>
  Promise.all([...pending].filter(([, owner]) => owner === run).map(([work]) => work));
