// Runs before each unit test: what the browser has and an older Node lacks.

Object.defineProperty(globalThis, "navigator", { value: { userAgent: "Linux" } });
// Enough for the worker's modules to load. A unit test calls no browser API.
Object.defineProperty(globalThis, "chrome", { value: {} });

URL.parse ??= (address) => (URL.canParse(address) ? new URL(address) : null);
Set.prototype.intersection ??= function (other) {
  return new Set([...this].filter((member) => other.has(member)));
};
String.prototype.toWellFormed ??= function () {
  return Buffer.from(this).toString();
};
String.prototype.isWellFormed ??= function () {
  return this.toWellFormed() === String(this);
};
Map.groupBy ??= (items, keyOf) => {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
};
Promise.withResolvers ??= () => {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
};
