/** Adds the keys that `order` lacks, each after the key that it follows in `keys`. */
export function mergeOrder(order: string[], keys: Iterable<string>): void {
  let previous = -1;
  for (const key of keys) {
    const known = order.indexOf(key);
    if (known < 0) order.splice(++previous, 0, key);
    else previous = known;
  }
}
