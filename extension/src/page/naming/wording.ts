// What a change of words means: the same thing in another state, or another thing. Nothing here touches the DOM.
import { fold } from "../../shared/text";

const NUMBER = /\d+([-/.])\d+\1\d+|\d+:\d\d|\d+(?:[.,]\d+)*/g;
const COUNTING_WORD =
  /^(qty|quantity|count|total|subtotal|sum|score|page|of|to|showing|x|clicked|likes|votes|views|points|children)$/i;

/** Whether a number counts or measures, as in "3 likes" and "£5", rather than names, as in "Order 7" and "5 March". */
function counts(number: string, before: string, after: string): boolean {
  if (/:|\d([-/.])\d+\1\d/.test(number) || /#\s?$/.test(before) || /^ \p{Lu}/u.test(after)) return false;
  if (/\p{Sc}\s?$/u.test(before) || /^\s?[%\p{Sc}]/u.test(after)) return true;
  const word = /(\p{L}+)\.?[ -]?$/u.exec(before)?.[1];
  const long = /^\d{3,}$/.test(number);
  if (!word) return !long || /^ \p{Ll}/u.test(after) || COUNTING_WORD.test(/(\p{L}+):\s?$/u.exec(before)?.[1] ?? "");
  // "Delete 3 items" counts, and "Order 7 for Ada" does not.
  const things =
    /^ (\p{Ll}{2,}s|item|file|row|selected|left|more)\b/u.test(after) && !/^ (is|was|has|needs)\b/.test(after);
  const one = /^1 (like|vote|view|point|comment)\b/.test(number + after);
  return COUNTING_WORD.test(word) || one || (!long && (things || /\p{L}{2}[^s]s$/u.test(word)));
}

const singular = (text: string): string => text.replace(/(# \p{Ll}+)s\b/gu, "$1");

/** The text without the numbers that count or measure. Those that name something stay. */
export function steady(text: string): string {
  if (!/\d/.test(text)) return text;
  const bare = text.replace(/\s*\(\d{1,3}\)/g, "");
  return singular(
    bare.replace(NUMBER, (number, _, at: number) => {
      const end = at + number.length;
      return counts(number, bare.slice(Math.max(0, at - 20), at), bare.slice(end, end + 20)) ? "#" : number;
    }),
  );
}

export const withoutNumbers = (text: string): string => singular(text.replace(/\d+([.,]\d+)*/g, "#"));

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
