// A form's fields hide nothing from Firefox's content scripts. But each global is found by way of a proxy for the window,
// which costs more than most of what is then done with it. So those that a walk needs are put on our own global.

const view = window;
const define = (name: string, how: PropertyDescriptor) =>
  Reflect.defineProperty(globalThis, name, { ...how, configurable: true });

for (const tag of ["", "Area", "Canvas", "Image", "Input", "Label", "Select", "Slot", "TextArea"])
  define(`HTML${tag}Element`, { value: Reflect.get(view, `HTML${tag}Element`) });
for (const name of ["Element", "Node", "ShadowRoot", "SVGElement", "Text"])
  define(name, { value: Reflect.get(view, name) });
for (const name of ["innerHeight", "innerWidth"] as const) define(name, { get: () => view[name] });
define("document", { get: () => view.document });
define("getComputedStyle", { value: view.getComputedStyle.bind(view) });

export {};
