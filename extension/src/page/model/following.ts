// Whether a control and its row are still the same after an op on it, which may have changed what they say.
import { fold } from "../../shared/text";
import { areStates, isConsumer, isPager, isStepper, serialsIn, steady, withoutNumbers } from "../naming/wording";
import { looksLikeTime } from "../watch/volatility";
import { Contexts } from "./context";
import { isOnlyRowWith } from "./drift";
import { type Identified, identify, inRowAsSeen } from "./identity";
import { labelOf } from "./label";
import { controlTextsOf, hasLetter, type RowFacts, same, textsOf } from "./row";

/** `unsure` is a row that has changed, with nothing to show whether it is the same one. */
export type Fate = "kept" | "unsure" | "lost";

type Reading = (text: string) => string;

/** The shortest beginning of the row that no neighbour shares. */
function leadOf(texts: string[], row: RowFacts, contexts: Contexts, read: Reading): string[] | undefined {
  const first = texts.findIndex((text) => /\p{L}{2}/u.test(text));
  if (first < 0) return undefined;
  for (let end = first + 1; end <= Math.min(texts.length, first + 2); end++) {
    const lead = texts.slice(first, end).map(read);
    if (isOnlyRowWith(row, lead, contexts, read)) return lead;
  }
  return undefined;
}

/** In a list whose items have nothing but their labels, a new label is a new item. */
function bearsAnotherName(element: Element, was: string): boolean {
  const [before, now] = [fold(was), fold(labelOf(element))];
  return element.isConnected && !now.includes(before) && !before.includes(now) && !areStates(before, now);
}

/** Call before the op. The function that it returns judges the row at any later time, or that of the control's heir. */
export function watchRow(seen: Identified, edits: boolean, before: Contexts): (heir?: Element) => Fate {
  const { element, identity, row } = seen;
  if (!row) return () => (identity.listed && bearsAnotherName(element, identity.own) ? "lost" : "kept");
  const texts = textsOf(row.pieces);
  const steps = isStepper(identity.own);
  const leads = [String, steps ? withoutNumbers : steady].map((read: Reading) => ({
    read,
    lead: leadOf([...identity.captions, ...texts], row, before, read),
  }));
  const alone = !before.neighboursOf(row).length;
  const surroundings = (of: RowFacts, contexts: Contexts): string[] => [
    String(of.element.parentElement?.childElementCount),
    ...contexts.neighboursOf(of).flatMap((each) => textsOf(each.pieces)),
  ];
  const around = surroundings(row, before);
  /** What must still be there, beside the lead. */
  const stands = (text: string, all: string[]): boolean => {
    if (all.includes(text) || looksLikeTime(text) || identity.own.includes(text)) return true;
    if (isConsumer(identity.own)) return false;
    const read = (steps || edits) && !/\d{3}/.test(text) ? withoutNumbers : steady;
    // A row with no neighbours has nothing to be told from, so all that it said must stand.
    const needed = (alone && hasLetter(text)) || (serialsIn(text).length > 0 && (alone || !(edits || steps)));
    return !needed || all.map(read).includes(read(text));
  };
  return (heir) => {
    const after = new Contexts();
    const found = heir && inRowAsSeen(identity, identify(heir, after, identity.bySurroundings), after);
    const now = found ? found.row : after.again(row);
    if (!now || now.key !== row.key) return "lost";
    // A pager turns what its box says, and another for the same pages counts along. One that moves its row on shifts the list.
    if (isPager(identity.own) && !identity.item && same(around.map(steady), surroundings(now, after).map(steady)))
      return "kept";
    const nowTexts = textsOf(now.pieces);
    const all = [...nowTexts, ...controlTextsOf(now)];
    const led = leads.some(
      ({ lead, read }) => lead?.every((text) => all.map(read).includes(text)) && isOnlyRowWith(now, lead, after, read),
    );
    if (led && texts.every((text) => stands(text, all))) return "kept";
    const named = [...identity.captions, ...identity.entries].every((name) => all.includes(name));
    if (edits && named && nowTexts.join() === texts.join()) return "kept";
    // A stepper that shows nothing but its count has no lead.
    const bare = [texts, nowTexts].every((each) => each.length <= 1 && !each.some(hasLetter));
    if (steps && bare && named && same(around, surroundings(now, after))) return "kept";
    const saysAll = texts.every((text) => !hasLetter(text) || all.includes(text));
    return element.isConnected && !(named && saysAll) ? "lost" : "unsure";
  };
}
