// Whole words as something to click: where they stand, which of several is meant, and a point on them.

import { Failure } from "../../shared/failure";
import { centreOf, encloses, intersect, isEmpty, pointAt } from "../../shared/geometry";
import { clip, fold, quote, squash } from "../../shared/text";
import { ancestorsOf, closest, contains } from "../dom";
import { declaredKind } from "../model/controls";
import { elementAt, type Face, freePoint, type Reach, reaches } from "../model/hit";
import { wasInferred } from "../model/survey";
import { type Passage, rangesIn } from "../read/layout";
import { TextSearch } from "../read/search";
import { passageAround, passageOf, textOf } from "../read/text";
import { bearersOf } from "../selectors/text";
import { viewport } from "../sight/screen";

const MOST_BEARERS = 2000;
const REACH = 20;
/** Made when it is needed, since the first in a process costs more than all else that the script sets up. */
let segmenter: Intl.Segmenter | undefined;

export function wordsIn(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return segmenter.segment(text);
}

interface WordMatch {
  element: Element;
  /** Empty where no Text node draws them, as on an input button. */
  words: Range[];
}

const controlOf = (element: Element): Element | null =>
  closest(element, (at) => declaredKind(at) === "click" || wasInferred(at) || at instanceof HTMLLabelElement);

/** Whether a word may begin or end here. Text runs together where elements meet, as before a badge. */
function isBreak({ text, runs }: Passage, at: number): boolean {
  const from = Math.max(0, at - REACH);
  if (at <= 0 || at >= text.length) return true;
  if (wordsIn(text.slice(from, at + REACH)).containing(at - from)?.index === at - from) return true;
  const [before, after] = [at - 1, at].map((index) => runs.find(({ start, end }) => start <= index && index < end));
  if (before === after) return false;
  const controls = [before, after].map((run) => run?.node.parentElement && controlOf(run.node.parentElement));
  return controls[0] !== controls[1] || !/^(\p{L}\p{Ll}|\p{Lu}{2}|\d\d)$/u.test(text.slice(at - 1, at + 1));
}

function matchesIn(element: Element, pattern: RegExp, search: TextSearch): WordMatch[] {
  const own = passageOf(element, { visibility: search.visibility });
  const around = passageAround(element, REACH, search.visibility);
  const [first] = own.runs;
  const twin = first && around.runs.find(({ node }) => node === first.node);
  const shift = first && twin ? twin.start - first.start : undefined;
  const breaksAt = (at: number) => {
    const atEdge = at === 0 || at === own.text.length;
    return atEdge && shift !== undefined ? isBreak(around, at + shift) : isBreak(own, at);
  };
  return [...own.text.matchAll(pattern)]
    .filter(({ index, 0: written }) => breaksAt(index) && breaksAt(index + written.length))
    .map(({ index, 0: written }) => ({ element, words: rangesIn(own, index, index + written.length) }));
}

export function patternFor(text: string): RegExp {
  const parts = squash(text).split(" ");
  return new RegExp(parts.map(RegExp.escape).join("\\s+"), "giu");
}

/** Every place where the text is shown as whole words, in any letter case. */
export function wordMatches(text: string, root?: Element): WordMatch[] {
  const search = new TextSearch(root);
  const pattern = patternFor(text);
  const found = new Map<Element, WordMatch[]>();
  const bears = (element: Element) =>
    (!root || contains(root, element)) &&
    Boolean(found.set(element, matchesIn(element, pattern, search)).get(element)?.length);
  return bearersOf(search, text, MOST_BEARERS, bears).flatMap((element) => found.get(element) ?? []);
}

/** An icon or an arrow beside a control's words does not make them inexact. */
const bare = (text: string): string => fold(text).replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "") || fold(text);

/** Of several matches, those that are all that a control says. Failing those, all of them. */
export function bestMatches(matches: WordMatch[], text: string): WordMatch[] {
  if (matches.length < 2) return matches;
  const says = ({ element }: WordMatch) => {
    const control = controlOf(element) ?? (getComputedStyle(element).cursor === "pointer" ? element : null);
    return control ? textOf(control, { limit: text.length + REACH }) : "";
  };
  const tests = [
    (match: WordMatch) => fold(says(match)) === fold(text),
    (match: WordMatch) => bare(says(match)) === bare(text),
  ];
  return tests.map((test) => matches.filter(test)).find((exact) => exact.length) ?? matches;
}

/** In one control any of them will do. In plain text each is another place, and no ref tells them apart. */
export function refuseRepeats(matches: WordMatch[], text: string): void {
  const [first, second] = matches;
  if (!first || !second || controlOf(first.element)) return;
  throw new Failure(
    "ambiguous",
    `the text ${quote(clip(text, 60))} stands ${matches.length} times in ${quote(clip(squash(textOf(first.element)), 80))}; give more of the words around it`,
  );
}

/** A control's own overlay may hide its words, and then any part of it will do. */
export function pointOnWords(face: Face, words: Range[], skip = 0): Reach {
  const boxes = words.flatMap((range) => [...range.getClientRects()]).map((box) => intersect(box, viewport()));
  const points = boxes
    .filter((box) => !isEmpty(box))
    .flatMap((box) => [0.5, 0.2, 0.8].map((part) => pointAt(box, part, 0.5)));
  const hits = points.map(elementAt);
  const point = points.filter((_, index) => hits[index] && reaches(face, hits[index]))[skip];
  if (point) return { point };
  return declaredKind(face.element) === "click"
    ? freePoint(face, viewport(), skip)
    : { cover: hits.find(Boolean) ?? null };
}

/** Words in a long text may still be out of view when their element is in it. Returns whether anything moved. */
export function scrollToWords([range]: Range[]): boolean {
  if (!range) return false;
  const before = range.getBoundingClientRect();
  for (const box of ancestorsOf(range.startContainer)) {
    const view = box === document.scrollingElement ? viewport() : box.getBoundingClientRect();
    const words = range.getBoundingClientRect();
    const [here, there] = [centreOf(words), centreOf(view)];
    if (!encloses(view, words)) box.scrollBy({ left: here.x - there.x, top: here.y - there.y, behavior: "instant" });
  }
  const after = range.getBoundingClientRect();
  return after.top !== before.top || after.left !== before.left;
}
