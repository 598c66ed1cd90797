// A control's state as the table prints it.

import { clip, HIDDEN, quote, squash } from "../../shared/text";
import { labelsOf } from "../aria/name";
import {
  checkedOf,
  expandedOf,
  isDisabled,
  isPassword,
  isReadOnly,
  isRequired,
  pressedOf,
  selectedOf,
} from "../aria/state";
import { namedBy, parentOf } from "../dom";
import { trimLines } from "../read/layout";
import { listingKind } from "../read/listing";
import { shownTextsIn, textOf } from "../read/text";
import { type Reader, walkInside } from "../read/walk";
import { seenOf } from "../sight/visibility";
import { isField, isFileInput } from "./controls";
import { gaugeOf, isRange } from "./gauge";
import { isEditorInlet } from "./surface";
import type { Control } from "./survey";

const MOST_OPTIONS = 8;
const OPTION_LENGTH = 40;
const VALUE_LENGTH = 120;
const NOTE_LENGTH = 160;
const MOST_ELEMENTS = 400;
const NOT_A_CHOICE = "select,button,[role=listbox],[role=menu],:has([role=option]),[aria-live]";

const FORMATS: Record<string, string> = {
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};

export function formatOf(element: Element): string | undefined {
  if (!(element instanceof HTMLInputElement)) return undefined;
  if (element.type !== "range") return FORMATS[element.type];
  const step = Number(element.step) && Number(element.step) !== 1 ? ` step ${Number(element.step)}` : "";
  return `${Number(element.min) || 0}..${element.max ? Number(element.max) : 100}${step}`;
}

/** A slider's ends, unless the numbers that it shows are on another scale. */
function scaleOf(slider: Element): string | undefined {
  const { now, min, max, amount } = gaugeOf(slider);
  return amount !== now || min === null || max === null ? undefined : (formatOf(slider) ?? `${min}..${max}`);
}

export function flagsOf(element: Element): string {
  const checked = checkedOf(element) ?? pressedOf(element);
  const expanded = element instanceof HTMLSelectElement ? undefined : expandedOf(element);
  const current = (element.getAttribute("aria-current") ?? "false") !== "false";
  return (
    (checked === undefined ? "" : checked === true ? "✓" : "·") +
    (expanded === undefined ? "" : expanded ? "▾" : "▸") +
    (selectedOf(element) || current ? "◉" : "")
  );
}

/** What the control holds. A password holds nothing, as far as this goes. */
export function valueIn({ element, surface, kind }: Control): string {
  if (isPassword(element)) return "";
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => squash(option.label)).join(", ");
  if (isFileInput(element)) return [...(element.files ?? [])].map((file) => file.name).join(", ");
  if (kind === "fill" && isEditorInlet(element)) return linesIn(screenIn(surface));
  if (isRange(element)) return gaugeOf(element).text;
  if (isField(element)) return element.value || choiceBeside(element);
  const aria = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  if (aria !== null) return aria;
  if (checkedOf(element) === "mixed") return "mixed";
  if (kind === "fill") return linesIn(element);
  return kind === "select" ? wordsIn(element) : "";
}

/** The part of a code editor or a terminal that holds its lines, and not their numbers. */
function screenIn(widget: Element): Element {
  const listings: Element[] = [];
  const reader: Reader = {
    add() {},
    element: (seen) => void (listingKind(seen) ? listings.push(seen.element) : walkInside(seen, reader)),
  };
  reader.element?.(seenOf(widget));
  return (
    listings.find((listing) => /[^\d\s]/.test(linesIn(listing))) ?? listings.findLast(linesIn) ?? listings[0] ?? widget
  );
}

const shownIn = (element: Element, limit: number): string =>
  textOf(element, { limit, mostElements: MOST_ELEMENTS, skip: (inner) => inner.localName === "select" });
const linesIn = (editor: Element): string => trimLines(shownIn(editor, VALUE_LENGTH + 1));
const wordsIn = (element: Element): string => squash(shownIn(element, NOTE_LENGTH + 1));

function isBordered(element: Element): boolean {
  const { borderBottomWidth, boxShadow } = getComputedStyle(element);
  return Number.parseFloat(borderBottomWidth) > 0 || boxShadow.includes("inset");
}

/** The boxes around a dropdown's search field, out to the frame in which it draws its choice. */
function boxesAround(search: Element): Element[] {
  const boxes: Element[] = [];
  if (!isField(search) || search.role !== "combobox") return boxes;
  for (let inner: Element = search, box = parentOf(search); box && boxes.length < 3; inner = box, box = parentOf(box)) {
    if (isBordered(inner) || box.getBoundingClientRect().height > 120) break;
    if (box.closest("label") || box.querySelector("label")) break;
    boxes.push(box);
  }
  return boxes;
}

/** The frame whose text is a labelled dropdown's value, and so says nothing of which control it is. */
export const choiceFrameOf = (search: Element): Element | undefined =>
  isField(search) && search.role === "combobox" && labelsOf(search).length
    ? boxesAround(search).find(isBordered)
    : undefined;

function choiceBeside(search: Element): string {
  const wordsOf = (part: Node): string => {
    if (part instanceof Text) return shownTextsIn(part, 1).length ? squash(part.data) : "";
    return part instanceof Element && !part.contains(search) && !part.matches(NOT_A_CHOICE) ? wordsIn(part) : "";
  };
  for (const box of boxesAround(search)) {
    const text = [...box.childNodes].map(wordsOf).filter(Boolean).join(", ");
    if (text) return text;
  }
  return "";
}

/** `▸ "value"` and `opts{…}`, which come before the row's context. */
export function holdingsOf(control: Control, label: string): string {
  const { element } = control;
  const value = valueIn(control);
  let text = value && (value !== label || isField(element)) ? ` ▸ ${quote(clip(value, VALUE_LENGTH))}` : "";
  if (isPassword(element) && isField(element) && element.value) text = ` ▸ ${HIDDEN}`;
  const list = element instanceof HTMLInputElement ? element.list : undefined;
  const options = (element instanceof HTMLSelectElement ? element : list)?.options;
  if (!options?.length) return text;
  const labels = [...options].slice(0, MOST_OPTIONS).map((option) => squash(option.label || option.value));
  const isTelling = new Set(labels.map((each) => clip(each, OPTION_LENGTH))).size === new Set(labels).size;
  const shown = labels.map((each) => bare(clip(each, isTelling ? OPTION_LENGTH : VALUE_LENGTH)));
  if (options.length > MOST_OPTIONS) shown.push(`+${options.length - MOST_OPTIONS} more`);
  return `${text} opts{${shown.join(" | ")}}`;
}

/** An option goes unquoted unless it could be mistaken for the table's own marks. */
const bare = (text: string): string => (/^[\p{L}\p{N}][\p{L}\p{N} .,'&/:%-]*$/u.test(text) ? text : quote(text));

/** The suffixes that come after the row's context. */
export function conditionsOf({ element, kind }: Control): string {
  const format = element.role === "slider" || isRange(element) ? scaleOf(element) : formatOf(element);
  const warning = warningOf(element);
  return (
    (format ? ` fmt{${format}}` : "") +
    (isRequired(element) ? " (required)" : "") +
    (isDisabled(element) ? " (disabled)" : "") +
    (kind === "fill" && isReadOnly(element) ? " (readonly)" : "") +
    (warning ? ` ⚠ ${quote(clip(warning, NOTE_LENGTH))}` : "")
  );
}

function warningOf(element: Element): string {
  if ((element.getAttribute("aria-invalid") ?? "false") !== "false") {
    const notes = namedBy(
      element,
      element.hasAttribute("aria-errormessage") ? "aria-errormessage" : "aria-describedby",
    );
    return squash(notes.map(wordsIn).join(" ")) || (element as HTMLInputElement).validationMessage || "invalid";
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLSelectElement || isField(element))) return "";
  // An empty required field is not wrong until someone has tried to send it.
  return element.validity.valueMissing && !element.matches(":user-invalid") ? "" : element.validationMessage;
}
