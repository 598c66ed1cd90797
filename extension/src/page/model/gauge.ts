// Where a slider or a spin button stands, as its markup tells.
import { squash } from "../../shared/text";

export interface Gauge {
  /** Its position between `min` and `max`. Each is null where the page does not say. */
  now: number | null;
  min: number | null;
  max: number | null;
  /** What it calls that position, such as "$40" or "large". */
  text: string;
  /** The number that a person reads on it, which is not `now` on a scale of options or of percentages. */
  amount: number | null;
}

export const isRange = (element: Element): element is HTMLInputElement & { type: "range" } =>
  element instanceof HTMLInputElement && element.type === "range";

const numberOf = (text: string | null): number | null =>
  text?.trim() && Number.isFinite(Number(text)) ? Number(text) : null;

/** A rounded amount, such as "$1.5k". */
const ABRIDGED = /\d[kKMB]\b/;

/** The only number in a text such as "$1,200" or "50 %". */
export const amountIn = (text: string): number | null =>
  ABRIDGED.test(text)
    ? null
    : numberOf(/^[^\d-]*?(-?\d+(?:,\d{3})*(?:\.\d+)?|-?\.\d+)\D*$/.exec(text)?.[1]?.replaceAll(",", "") ?? null);

export function gaugeOf(element: Element): Gauge {
  const stated = isRange(element)
    ? [element.value, element.min || "0", element.max || "100"]
    : [element.ariaValueNow, element.ariaValueMin, element.ariaValueMax];
  const [now = null, min = null, max = null] = stated.map(numberOf);
  const text = squash(element.ariaValueText ?? "") || String(now ?? "");
  // Some languages write 1200 as 1.200.
  const spellsNow = now !== null && !text.includes("%") && text.replace(/\D/g, "") === String(now).replace(/\D/g, "");
  return { now, min, max, text, amount: spellsNow ? now : (amountIn(text) ?? now) };
}
