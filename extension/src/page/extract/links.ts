// Links as rows.
import type { Cells } from "../../shared/overlap";
import { squash } from "../../shared/text";
import { nameOf } from "../aria/name";
import { textOf } from "../read/text";
import { type Reader, walkInside } from "../read/walk";
import { seenOf } from "../sight/visibility";
import type { Column } from "./source";

type Link = HTMLAnchorElement | HTMLAreaElement;

export const LINK_COLUMNS: Column[] = [
  { key: "text", name: "text" },
  { key: "url", name: "url" },
];

const isLink = (element: Element): element is Link =>
  (element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement) &&
  element.href !== "" &&
  element.protocol !== "javascript:";

/** The links that show in an element, itself included, in reading order. Each of `skipped` stands in for its own. */
export function linksIn(root: Element): Link[];
export function linksIn(root: Element, skipped: Set<Element>): Element[];
export function linksIn(root: Element, skipped?: Set<Element>): Element[] {
  const links: Element[] = [];
  const reader = {
    add() {},
    element(seen) {
      if (skipped?.has(seen.element) || (isLink(seen.element) && seen.shows)) links.push(seen.element);
      else walkInside(seen, reader);
    },
  } satisfies Reader;
  reader.element(seenOf(root));
  return links;
}

export const linkRow = (link: Element): Cells =>
  new Map([
    ["text", squash(textOf(link)) || nameOf(link)],
    ["url", (link as Link).href],
  ]);
