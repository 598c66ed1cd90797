// Rows of boxes that hold one value between them, such as a code or the parts of a phone number.
import { isDisabled, isReadOnly } from "../aria/state";
import { isRendered, parentOf } from "../dom";
import { isField } from "../model/controls";
import { descendants } from "./locate";

export type Field = HTMLInputElement | HTMLTextAreaElement;

const MOST_LEVELS = 6;
const MOST_BOXES = 16;

/** The field, and the like ones that follow it on its line. */
export function rowFrom(field: Field): Field[] {
  const { top, height } = field.getBoundingClientRect();
  const isLike = (other: Field): boolean => {
    const box = other.getBoundingClientRect();
    const level = Math.abs(box.top - top) < height / 2 && Math.abs(box.height - height) < 8;
    return level && other.type === field.type && !isReadOnly(other) && !isDisabled(other);
  };
  let row = [field];
  let around = field instanceof HTMLInputElement ? parentOf(field) : null;
  for (let level = 0; around && level < MOST_LEVELS; level++, around = parentOf(around)) {
    const fields = descendants(around).filter((each) => isField(each) && isRendered(each)) as Field[];
    const rest = fields.slice(fields.indexOf(field)).slice(0, MOST_BOXES);
    const end = rest.findIndex((other) => !isLike(other));
    if (rest[0] !== field) break;
    row = end < 0 ? rest : rest.slice(0, Math.max(end, 1));
    if (end >= 0) break;
  }
  return row;
}
