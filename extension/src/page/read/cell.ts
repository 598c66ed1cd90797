// What one cell of a grid shows: its text, and the state of its controls.

import { checkedOf, pressedOf } from "../aria/state";
import { isField, isFileInput, isToggle } from "../model/controls";
import { isEditorInlet, surfaceOf } from "../model/surface";
import type { Seen } from "../sight/visibility";
import { fieldValue } from "../snapshot/describe";
import type { Marker } from "./inline";
import { EDGE, GAP, type Piece, readable, words } from "./layout";
import { type Reader, walkElement, walkInside } from "./walk";

const tick = (state: boolean | "mixed"): string => (state === "mixed" ? "(mixed)" : state ? "✓" : "☐");

/** `whole` is for a cell that may itself be a control. */
export function cellText(cell: Seen, mark?: Marker, whole = false): string {
  const reader = new CellReader(mark);
  if (whole || cell.element.hasAttribute("aria-checked")) reader.element(cell);
  else walkInside(cell, reader);
  return readable(reader.pieces);
}

class CellReader implements Reader {
  readonly pieces: Piece[] = [];
  /** Inside a widget that has given its state, the input that carries that state says nothing more. */
  private stated = false;

  constructor(private readonly mark?: Marker) {}

  add(piece: Piece): void {
    this.pieces.push(piece === EDGE ? GAP : piece);
  }

  absent(element: Element): void {
    if (isToggle(element)) this.addInput(element, false);
  }

  element(seen: Seen): void {
    const { element } = seen;
    const tag = element.localName;
    if ((tag === "input" || tag === "textarea") && (isToggle(element) || isField(element) || isFileInput(element))) {
      this.addInput(element, seen.shows);
      return;
    }
    const state = this.stated ? undefined : widgetState(element);
    if (state !== undefined && seen.shows) {
      this.pieces.push(GAP, words(state), GAP);
      this.stated = true;
      // A meter's own words would only repeat its value.
      if (!(element.hasAttribute("aria-valuenow") && element.textContent?.includes(state))) walkElement(seen, this);
      this.stated = false;
    } else if (!this.mark?.(seen, this)) walkElement(seen, this);
  }

  private addInput(input: HTMLInputElement | HTMLTextAreaElement, shows: boolean): void {
    if (this.stated || !(shows || (input.ariaHidden !== "true" && surfaceOf(input)))) return;
    this.pieces.push(GAP, { text: inputState(input), spacing: "preserve" }, GAP);
  }
}

function inputState(input: HTMLInputElement | HTMLTextAreaElement): string {
  const checked = input instanceof HTMLInputElement ? checkedOf(input) : undefined;
  if (checked !== undefined) return tick(checked);
  return isEditorInlet(input) ? "" : (fieldValue(input) ?? "");
}

function widgetState(element: Element): string | undefined {
  if (element instanceof HTMLProgressElement)
    return element.position < 0 ? undefined : `${Math.round(element.position * 100)}%`;
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (!element.hasAttributes() || !element.matches("[role],[aria-checked],[aria-pressed]")) return undefined;
  const state = checkedOf(element) ?? pressedOf(element);
  return state === undefined ? (element.ariaValueText ?? element.ariaValueNow ?? undefined) : tick(state);
}
