// What a change of words means: the same thing in another state, or another thing. Nothing here touches the DOM.
import { fold } from "../../shared/text";

/** A date, a time, or a number that follows `#` or a word, as in "Order 7". */
const NAMING_NUMBER = /\d+([-/.])\d+\1\d+|\d+:\d\d|#\s?\d+|(?<![\p{L}\d])(\p{L}+)\.?[ -]?\d[\d,.]*(?: \p{Ll}+)?/u;
const NUMBER = new RegExp(`${NAMING_NUMBER.source}|\\d+(?:[.,]\\d+)*`, "gu");
const COUNTING_WORD =
  /^(qty|quantity|count|total|subtotal|sum|score|page|of|to|showing|x|clicked|\p{L}{2,}[^s]s|children)$/iu;

/** The text without the numbers that count or measure. Those that name something stay. */
export function steady(text: string): string {
  if (!/\d/.test(text) || /^\d{3,}$/.test(text)) return text;
  return text
    .replace(/\s*\(\d+\)/g, "")
    .replace(NUMBER, (number, _, word: string | undefined) => {
      const names = word
        ? !COUNTING_WORD.test(word) && !/\d \p{Ll}/u.test(number)
        : /^#|:|\d([-/.])\d+\1\d/.test(number);
      return names ? number : number.replace(/\d+([.,]\d+)*/g, "#");
    })
    .replace(/(# \p{Ll}+)s\b/gu, "$1");
}

export const withoutNumbers = (text: string): string =>
  text.replace(/\d+([.,]\d+)*/g, "#").replace(/(# \p{Ll}+)s\b/gu, "$1");

/** The numbers in a text that name something. */
export const serialsIn = (text: string): string[] => steady(text).match(/\d+/g) ?? [];

const PAGER =
  /^(?:[‹«<←◀◄❮›»>→▶►❯]{1,2}$|\P{L}*(?:go to )?(?:prev|previous|next|older|newer)(?: \p{L}+)?\P{L}*$|(?:chevron|angles?|arrow|caret|navigate)(?: double)? (?:left|right|before|next)$)/iu;
const STEPPER = /^(?:[-+−–＋▲▼]\s?\d*$|(?:plus|minus|increase|decrease|increment|decrement|more|less|fewer)\b)/i;
const CONSUMER =
  /^[×✕✖x]$|🗑|\b(?:delete|remove|trash|bin|discard|dismiss|archive|erase|close|times|xmark|approve|reject)\b/iu;

/** Whether a label says that its control turns to other content, so that what stands around it is meant to change. */
export const isPager = (label: string): boolean => label.length < 30 && PAGER.test(label);
/** Whether it says that its control changes a number. */
export const isStepper = (label: string): boolean => STEPPER.test(label);
/** Whether it says that its control does away with its item, so that what is left in its place is another. */
export const isConsumer = (label: string): boolean => CONSUMER.test(label);

/** Each line is the states of one switch. */
const STATES = `play pause resume stop start
on off
show hide
more less fewer
expand collapse
open close
enable disable enabled disabled
light dark sun moon
up down right asc desc ascending descending ▲ ▼ ▶ ►
plus minus + − -
edit save done
enter exit
yes no`
  .split("\n")
  .map((line) => line.split(" "));

const stemsOf = (label: string): string =>
  fold(withoutNumbers(label) === steady(label) ? withoutNumbers(label) : steady(label))
    .split(" ")
    .filter((word) => !/^(#|o|slash|fill(ed)?|outlined?|border)$/.test(word))
    .map((word) => STATES.find((states) => states.includes(word))?.[0] ?? word.replace(/^(un|dis|de)|(ing|ed|e)$/g, ""))
    .join(" ");

/** Whether two labels are plainly states of one switch, as "Follow Ada" and "Unfollow Ada" are. */
export function areStates(one: string, other: string): boolean {
  const stems = stemsOf(one);
  return stems !== "" && stems === stemsOf(other);
}

/** Whether a control that now reads `after` offers its action on something else, or has stopped being a pager. */
export function turnsToAnother(before: string, after: string): boolean {
  if (areStates(before, after)) return false;
  if (isPager(before)) return !isPager(after);
  if (serialsIn(before).join() !== serialsIn(after).join()) return true;
  const [verb = "", ...object] = fold(before).split(" ");
  return object.length > 0 && fold(after).startsWith(`${verb} `) && (!verb.endsWith(":") || isConsumer(verb));
}
