// The costly half of a look: which controls to list, what each one is, and whether it can be reached.

import { type Box, encloses, gapBetween, intersect, overlaps } from "../../shared/geometry";
import { fold } from "../../shared/text";
import { common, isSlit } from "../sight/region";
import { viewport } from "../sight/screen";
import { Contexts } from "./context";
import { reachTester } from "./cover";
import type { Reach } from "./hit";
import { identify } from "./identity";
import { mainScroller, virtualLists } from "./scrolling";
import { type Draft, draftsOf } from "./showing";
import { hasSpotIn } from "./spots";
import { type Control, type FrameSighting, isControl, type Survey } from "./survey";
import { valueIn } from "./values";
import { isVisit, type Visit, type Walk } from "./walk";

const NEAREST_FEW = 6;
const MOST_FOUND = 400;

export type Place = "" | "above" | "below" | "boxed";

export interface Listed extends Control {
  place: Place;
  /** Tested only for those in view. */
  reach: Reach | undefined;
}

export interface Study {
  walked: Walk;
  /** In reading order. */
  items: (Listed | FrameSighting)[];
  /** One for each control among the items. */
  drafts: Draft[];
  more: number;
  lists: string[];
  scroller: Element | undefined;
}

export function study(walked: Walk, found: Survey["found"], find: string): Study {
  const { view } = walked;
  const contexts = new Contexts();
  const controls = found.filter(isControl);
  const wanted = find ? matching(controls, find, contexts) : controls;
  const listed = new Set(find ? wanted.slice(0, MOST_FOUND) : nearView(controls, view));
  const inView = [...listed].filter((control) => !placeOf(control, view));
  const reachOf = reachTester(walked, inView, intersect(view, viewport()));
  const items = found.flatMap<Listed | FrameSighting>((item) => {
    if (!isControl(item)) return find || gapBetween(item.rect, view) < 2 * innerHeight ? item : [];
    if (!listed.has(item)) return [];
    const place = placeOf(item, view);
    return { ...item, place, reach: place ? undefined : reachOf(item) };
  });
  return {
    walked,
    items,
    drafts: draftsOf(
      [...listed].map((control) => control.element),
      contexts,
    ),
    more: wanted.length - listed.size + (find ? 0 : walked.unvisited),
    lists: virtualLists(walked.scrollers, declaredLists(walked.root)),
    scroller: mainScroller(walked.scrollers, "y"),
  };
}

function placeOf({ rect, clip, seen }: Control, view: Box): Place {
  const open = common(view, clip);
  if (!open.outline && encloses(open, rect)) return "";
  if (overlaps(rect, open) && !isSlit(common(seen.outline, open)) && hasSpotIn(seen, open)) return "";
  if (!overlaps(rect, clip)) return "boxed";
  return rect.bottom <= view.top + 1 ? "above" : rect.top >= view.bottom - 1 ? "below" : "boxed";
}

function nearView(controls: Control[], view: Box): Control[] {
  const gap = ({ rect, clip }: Control) => gapBetween(rect, overlaps(view, clip) ? intersect(view, clip) : view);
  const outside = controls.filter((control) => placeOf(control, view)).sort((a, b) => gap(a) - gap(b));
  const left = new Set(outside.slice(NEAREST_FEW));
  return controls.filter((control) => !left.has(control));
}

/** Controls that bear the whole phrase, or failing that all of its words. */
function matching(controls: Control[], phrase: string, contexts: Contexts): Control[] {
  const texts = controls.map((control) => {
    const { label, nearby, captions, row, values, repeats, section } = identify(control.element, contexts).identity;
    return fold(
      [label, nearby, valueIn(control), ...captions, ...row, values ?? "", repeats && !row.length ? section : ""].join(
        " ",
      ),
    );
  });
  const whole = controls.filter((_, index) => texts[index]?.includes(phrase));
  const words = phrase.split(" ");
  return whole.length ? whole : controls.filter((_, index) => words.every((word) => texts[index]?.includes(word)));
}

/** A virtual list may give each item a wrapper of its own. */
const listAround = (holder: Element): Element =>
  holder.childElementCount === 1 && /^(presentation|none|)$/.test(holder.role ?? "") && holder.parentElement
    ? listAround(holder.parentElement)
    : holder;

function declaredLists(root: Visit): Element[] {
  const lists = new Set<Element>();
  const gather = ({ element, content }: Visit): void => {
    if (element.hasAttribute("aria-rowcount")) lists.add(element);
    else if (element.hasAttribute("aria-setsize") && element.parentElement)
      lists.add(listAround(element.parentElement));
    else for (const item of content) if (isVisit(item)) gather(item);
  };
  gather(root);
  return [...lists];
}
