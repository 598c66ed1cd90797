// The parts of the page that a snapshot's `find` shows.

import { fold } from "../../shared/text";
import { roleOf, WIDGET_ROLES } from "../aria/role";
import { isPassword } from "../aria/state";
import { closest, contains, parentOf } from "../dom";
import { FRAMES } from "../frames";
import { isFrame } from "../model/controls";
import { isPressable } from "../model/surface";
import { TextSearch } from "../read/search";
import { textOf } from "../read/text";
import { bearersOf } from "../selectors/text";
import { fieldValue, isPresented } from "./describe";

export const MAX_MATCHES = 200;

/** A row or item with more text than this is no longer a match's context, but a part of the page. */
const MAX_CONTEXT = 400;
const NAMING_ATTRIBUTES = ["aria-label", "alt", "placeholder", "title"];
const MAYBE_NAMED = `input,textarea,${NAMING_ATTRIBUTES.map((name) => `[${name}]`).join(",")}`;

interface Matches {
  /** The rows, controls and passages whose text, name or value holds the phrase. None is inside another. */
  parts: Element[];
  /** The frames outside those, which are yet to be searched. */
  frames: Element[];
}

export function matchesIn(root: Element, phrase: string): Matches {
  const search = new TextSearch(root);
  const wanted = fold(phrase);
  const holds = (text: string | null | undefined) => !!text && fold(text).includes(wanted);
  const holdsValue = (element: Element) =>
    "value" in element && holds(String(element.value)) && !isPassword(element) && holds(fieldValue(element));
  const named = search.scan
    .select(root, MAYBE_NAMED)
    .values()
    .filter((element) => NAMING_ATTRIBUTES.some((name) => holds(element.getAttribute(name))) || holdsValue(element))
    .filter((element) => isPresented(search.visibility.of(element)))
    .take(MAX_MATCHES);

  const bearers = bearersOf(search, phrase, MAX_MATCHES);
  const parts = new Set(
    [...bearers.flatMap(withLabelled), ...named].map((hit) => {
      const context = contextOf(hit);
      return contains(root, context) ? context : hit;
    }),
  );
  const isInPart = (element: Element | null) => element && closest(element, (at) => parts.has(at));
  const isShown = (frame: Element) => isFrame(frame) && isPressable(search.visibility.of(frame));
  return {
    parts: [...parts].filter((part) => contains(root, part) && !isInPart(parentOf(part))),
    frames: search.scan.select(root, FRAMES).filter((frame) => isShown(frame) && !isInPart(frame)),
  };
}

function withLabelled(element: Element): Element[] {
  const control = element.closest("label")?.control;
  return control ? [element, control] : [element];
}

function contextOf(hit: Element): Element {
  const item = closest(hit, (at) => ["article", "listitem", "row"].includes(roleOf(at)));
  if (item && textOf(item, { limit: MAX_CONTEXT }).replace(/\s+/g, "").length < MAX_CONTEXT) return item;
  const isWhole = (at: Element) => WIDGET_ROLES.has(roleOf(at)) || getComputedStyle(at).display !== "inline";
  return closest(hit, (at) => at.matches("a[href],button")) ?? closest(hit, isWhole) ?? hit;
}
