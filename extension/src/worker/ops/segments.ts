// `type` on a date or time that is made of segments: each gets its own part of the text, and all are read back.
import type { Part } from "../../page/act/adjust";
import { Failure } from "../../shared/failure";
import { characterKey } from "../../shared/keys";
import { clip, fold, quote } from "../../shared/text";
import { unlessClosed, unlessGone } from "./exchange";
import type { Armed } from "./running";

const ISO_DATE = /^\d{4}-\d\d?-\d\d?(?!\d)/;

interface Filling {
  index: number;
  word: string;
}

const isNumber = (word: string): boolean => /^\d+$/.test(word);

/** A month may yet get longer, and a clock that counts from 0 to 11 shows a 12. */
const mostOf = ({ max }: Part): number => (max === 11 ? 12 : max && max >= 28 && max < 31 ? 31 : (max ?? Infinity));

const holds = ({ shown, now }: Part, word: string): boolean =>
  isNumber(word) ? Number(/\d+/.exec(shown)?.[0] ?? now) === Number(word) : fold(shown) === fold(word);

/** The segments in the order that the words come in: year first for an ISO date, and otherwise as they are drawn. */
function orderFor(text: string, parts: Part[], own: number, count: number): number[] {
  const drawn = parts.map((_, index) => index);
  if (!ISO_DATE.test(text)) return drawn.slice(count > parts.length - own ? 0 : own);
  // A range has two dates in one field.
  const years = parts.filter((part) => mostOf(part) > 999).length;
  const length = Math.ceil(parts.length / Math.max(years, 1));
  const first = drawn.slice(own - (own % length)).slice(0, 3);
  if (!years || parts.some(({ max }, index) => first.includes(index) && max === null)) return [];
  const [year, day, month] = first.toSorted((a, b) => mostOf(parts[b] as Part) - mostOf(parts[a] as Part));
  if (year === undefined || month === undefined || day === undefined) return [];
  return [year, month, day, ...drawn.slice(Math.max(...first) + 1)];
}

function planOf({ parts, own }: Armed<"adjust">["ready"], name: string, text: string): Filling[] {
  const words = text.replace(/(?<=\d)T(?=\d)/, " ").match(/\d+|\p{L}+/gu) ?? [];
  const order = orderFor(text, parts, own, words.length);
  const plan = words.map((word, place) => ({ index: order[place] ?? -1, word }));
  const fits = ({ index, word }: Filling) => {
    const part = parts[index];
    return part && (isNumber(word) ? Number(word) <= mostOf(part) : !isNumber(part.shown));
  };
  if (plan.length && plan.every(fits)) return plan;
  throw new Failure(
    "value_refused",
    `${name} would reject ${quote(clip(text, 60))}: its field has the parts ${shownBy(parts)}. Nothing was typed; give a value for that part, or for each in that order`,
  );
}

const shownBy = (parts: Part[]): string => quote(clip(parts.map(({ shown }) => shown).join(" "), 80));

/** Returns what the field shows in the end, or nothing if it went away with the value. */
export async function fillSegments({ exchange, ready }: Armed<"adjust">, name: string, text: string) {
  const plan = planOf(ready, name, text);
  const read = () => (exchange.left ? undefined : exchange.ask("read").catch(unlessGone));
  let parts: Part[] | undefined = ready.parts;
  for (const { index, word } of plan) {
    if (!parts || exchange.leaving)
      throw new Failure("not_applied", `${name} was replaced when only some parts had been typed; look at the page`);
    await exchange.ask("enter", index, index === plan[0]?.index);
    for (const character of word) {
      await exchange.tab.driver.input.press(characterKey(character)).catch(unlessClosed);
      parts = await read();
      // One letter may settle a word such as PM.
      if (!parts || (!isNumber(word) && holds(parts[index] as Part, word))) break;
    }
  }
  await exchange.running.settle();
  const settled = await read();
  if (!exchange.receipt.arrived) throw await exchange.unreceived("the text", settled !== undefined);
  const last = settled ?? parts;
  if (last && !plan.every(({ index, word }) => holds(last[index] as Part, word)))
    throw new Failure(
      "not_applied",
      `${name} did not keep the text: its field shows ${shownBy(last)}. Give the text in the form that the field takes`,
    );
  return settled?.map(({ shown }) => shown).join(" ");
}
