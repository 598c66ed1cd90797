// Walks of the whole page, kept quick by entering only those list items that mention a word.
import { fold } from "../../shared/text";
import { labelsPointingAt } from "../aria/name";
import { namedBy } from "../dom";
import type { Opening } from "../sight/room";
import { isControl, survey } from "./survey";
import { type Walk, walk } from "./walk";

const TELLING_ATTRIBUTES = new Set(["aria-label", "title", "alt", "placeholder", "name", "data-testid", "class"]);
const FRAMES = new Set(["iframe", "object", "embed"]);

/** Walks everything but the items of long lists that lack one of the words. */
export function walkMentioning(words: string[], opening?: Opening): Walk {
  const wanted = words.map(fold).filter(Boolean);
  return walk({ opening, whole: (item) => mayMention(item, wanted) });
}

function mayMention(item: Element, words: string[]): boolean {
  const text = fold(item.textContent ?? "");
  const missing = words.filter((word) => !text.includes(word));
  if (!missing.length) return true;
  let hidden = "";
  const parts = new Set([item]);
  for (const part of parts) {
    if (part !== item) hidden += ` ${part.textContent}`;
    for (let element: Element | null = part; element; element = nextWithin(part, element)) {
      const tag = element.localName;
      // What a shadow root or a frame holds cannot be told from here.
      if (element.shadowRoot || tag.includes("-") || FRAMES.has(tag)) return true;
      const names = element.hasAttributes() ? element.getAttributeNames() : [];
      const labels = names.includes("id") ? [...labelsPointingAt(element)] : [];
      if (names.includes("aria-labelledby")) labels.push(...namedBy(element, "aria-labelledby"));
      for (const label of labels) if (!part.contains(label)) parts.add(label);
      if (tag === "input" || tag === "textarea") {
        // The text beside a field that stands in the list itself is its caption, unless a label says all.
        const isLabelled = labels.some((label) => label.textContent?.trim()) && !names.includes("placeholder");
        if (element === item && !isLabelled) return true;
        hidden += ` ${(element as HTMLInputElement).value}`;
      }
      for (const name of names) if (TELLING_ATTRIBUTES.has(name)) hidden += ` ${element.getAttribute(name)}`;
    }
  }
  const folded = fold(hidden);
  return missing.every((word) => folded.includes(word));
}

/** The next element in document order. Over thousands of items, this is far quicker than a query for each. */
function nextWithin(root: Element, from: Element): Element | null {
  let next = from.firstElementChild;
  for (let at = from; !next && at !== root; at = at.parentElement as Element) next = at.nextElementSibling;
  return next;
}

/** The controls of the whole page that could bear all of these texts. */
export function controlsMentioning(texts: string[]): Element[] {
  const words = texts.flatMap((text) => text.split(" ")).slice(0, 12);
  return survey(walkMentioning(words))
    .found.filter(isControl)
    .map((control) => control.element);
}
