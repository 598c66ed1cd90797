// The places where a text could be selected: as whole words on the page, or in a field's value.
import { isPassword } from "../aria/state";
import { isField } from "../model/controls";
import { surfaceOf } from "../model/surface";
import { patternFor, wordMatches, wordsIn } from "./words";

export interface Stretch {
  element: Element;
  /** As it is written there. */
  written: string;
  words?: Range[];
  field?: { element: HTMLInputElement | HTMLTextAreaElement; from: number; to: number };
}

function inField(element: Element, text: string): Stretch[] {
  if (!isField(element) || isPassword(element) || element.selectionStart === null) return [];
  const { value } = element;
  const breaksAt = (at: number) => (wordsIn(value).containing(at)?.index ?? at) === at;
  return [...value.matchAll(patternFor(text))]
    .filter(({ index, 0: written }) => breaksAt(index) && breaksAt(index + written.length) && surfaceOf(element))
    .map(({ index, 0: written }) => ({
      element,
      written,
      field: { element, from: index, to: index + written.length },
    }));
}

/** Of several, those that are in the text's own letter case, if any is. */
export function stretchesOf(text: string, root?: Element): Stretch[] {
  const fields = root && isField(root) ? [root] : [...(root ?? document).querySelectorAll("input,textarea")];
  const all: Stretch[] = [
    ...wordMatches(text, root)
      .filter(({ words }) => words.length)
      .map(({ element, words }) => ({ element, words, written: words.join("") })),
    ...fields.flatMap((field) => inField(field, text)),
  ];
  const exact = all.filter(({ written }) => written.replace(/\s/g, "") === text.replace(/\s/g, ""));
  return exact.length ? exact : all;
}
