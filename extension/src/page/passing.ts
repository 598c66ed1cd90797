// What is learnt of the page's markup, and holds only until the page's scripts may run.
import { cached } from "../shared/cached";

const answers = new Map<unknown, Map<unknown, unknown>>();

/** Call when our own work has made the page's scripts run. */
export const forgetPassing = (): void => answers.clear();

/** `find`, worked out once for each key until our own work yields. */
export function untilWeYield<Key, Value>(find: (key: Key) => Value): (key: Key) => Value {
  return (key) => {
    if (!answers.size) queueMicrotask(forgetPassing);
    const known = cached(answers, find, () => new Map()) as Map<Key, Value>;
    return cached(known, key, () => find(key));
  };
}
