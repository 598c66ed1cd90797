// What keys do to the browser's own radio buttons, lists, ranges and numbers.
import { fold } from "../../shared/text";
import { isRendered } from "../dom";
import { dispatch } from "./dispatch";

/** Letters this close together spell one name in a list. */
const SPELLING_MS = 1000;
const LIST_PAGE = 19;

let spelling = { list: undefined as WeakRef<Element> | undefined, letters: "", at: 0 };

function tellChanged(control: Element, input = new Event("input", { bubbles: true, composed: true })): void {
  dispatch(control, input);
  dispatch(control, new Event("change", { bubbles: true }));
}

/** +1 for the arrow that points the way of the text, and for the one given. 0 for any other key. */
function arrowWay(control: Element, key: string, ahead: "ArrowUp" | "ArrowDown"): number {
  const across = getComputedStyle(control).direction === "rtl" ? -1 : 1;
  if (key === "ArrowLeft" || key === "ArrowRight") return key === "ArrowRight" ? across : -across;
  return key.startsWith("Arrow") ? (key === ahead ? 1 : -1) : 0;
}

export function radiosWith(radio: HTMLInputElement): HTMLInputElement[] {
  if (!radio.name) return [radio];
  const all = (radio.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("input[type=radio i]");
  return [...all].filter(({ name, form }) => name === radio.name && form === radio.form);
}

/** The button that an arrow key chooses. */
export function radioBeside(radio: HTMLInputElement, key: string): HTMLInputElement | undefined {
  const group = radiosWith(radio).filter((each) => each === radio || (!each.matches(":disabled") && isRendered(each)));
  const way = arrowWay(radio, key, "ArrowDown");
  return way ? group.at((group.indexOf(radio) + way) % group.length) : undefined;
}

/** The value that many steps on, by the browser's own rules, with the field left as it is. */
function stepped(field: HTMLInputElement, steps: number): string {
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"])
    if (field.hasAttribute(name)) trial.setAttribute(name, field.getAttribute(name) as string);
  trial.value = field.value;
  if (field.step.toLowerCase() !== "any") trial.stepUp(steps);
  else {
    const step = field.type === "range" ? (Number(field.max || 100) - Number(field.min)) / 100 : 1;
    const wanted = Number((Number(field.value) + steps * step).toPrecision(15));
    trial.value = String(wanted);
    if (trial.validity.rangeUnderflow) trial.value = field.min;
    if (trial.validity.rangeOverflow) trial.value = field.max;
  }
  return trial.value;
}

export function stepNumber(field: HTMLInputElement, key: string): boolean {
  if (key !== "ArrowUp" && key !== "ArrowDown") return false;
  const data = stepped(field, key === "ArrowUp" ? 1 : -1);
  if (field.readOnly || data === field.value) return true;
  const init = { bubbles: true, composed: true, inputType: "insertReplacementText", data };
  dispatch(field, new InputEvent("beforeinput", init));
  field.value = data;
  tellChanged(field, new InputEvent("input", init));
  return true;
}

export function slideRange(range: HTMLInputElement, key: string): boolean {
  const { value: before } = range;
  const [min, max] = [Number(range.min), Number(range.max || 100)];
  const way = arrowWay(range, key, "ArrowUp");
  if (way) range.value = stepped(range, way);
  else if (key === "Home" || key === "End") range.value = String(key === "Home" ? min : max);
  else if (key === "PageUp" || key === "PageDown")
    range.valueAsNumber += (key === "PageUp" ? 1 : -1) * Math.max(Number(range.step) || 1, (max - min) / 10);
  else return false;
  if (range.value !== before) tellChanged(range);
  return true;
}

const isSpelling = (list: Element): boolean =>
  spelling.list?.deref() === list && performance.now() - spelling.at < SPELLING_MS;

/** One letter, even if it is repeated, goes on to the next option that starts with it. */
function spelled(list: HTMLSelectElement, options: HTMLOptionElement[], at: number, letter: string) {
  const letters = (isSpelling(list) ? spelling.letters : "") + letter.toLowerCase();
  spelling = { list: new WeakRef(list), letters, at: performance.now() };
  const cycles = new Set(letters).size === 1;
  const from = Math.max(0, at + Number(cycles));
  const start = cycles ? letter.toLowerCase() : letters;
  return [...options.slice(from), ...options.slice(0, from)].find(({ label }) => fold(label).startsWith(start));
}

/** Returns false for a key that a list has no use for, or that would open it. */
export function chooseInList(list: HTMLSelectElement, key: string): boolean {
  const isOffered = (option: HTMLOptionElement) =>
    !option.matches(":disabled") && getComputedStyle(option).display !== "none";
  const options = [...list.options].filter((option) => option.selected || isOffered(option));
  const at = options.findIndex((option) => option.selected);
  const page = list.size > 1 ? list.size - 1 : LIST_PAGE;
  const moves: Record<string, number> = { Home: -Infinity, End: Infinity, PageUp: -page, PageDown: page };
  const by = moves[key] ?? arrowWay(list, key, "ArrowDown");
  if (!by && ([...key].length > 1 || (key === " " && !isSpelling(list)))) return false;
  const wanted = by ? options[Math.max(0, Math.min(at + by, options.length - 1))] : spelled(list, options, at, key);
  if (!wanted || !isOffered(wanted) || (wanted.selected && list.selectedOptions.length === 1)) return true;
  list.selectedIndex = wanted.index;
  tellChanged(list);
  return true;
}
