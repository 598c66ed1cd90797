// The room that a box has to show in, as its ancestors narrow it and let it scroll.
import {
  type Box,
  EVERYWHERE,
  inverted,
  isEmpty,
  NOWHERE,
  type Placement,
  type Point,
  UNMOVED,
} from "../../shared/geometry";
import { travelOf } from "./overflow";
import { common, isSlit, placed, type Region, swept } from "./region";
import { isPanned } from "./screen";

/** The part of a frame that shows now, and the part that scrolling the frames around it could show. */
export interface Opening {
  clip: Region;
  reach: Region;
}

/** A box that moves its content, and the next such around it. */
export interface Scroller {
  box: Element;
  placement: Placement;
  /** In its own coordinates: where its content can be made to show, and how far that opening travels over the content. */
  opening: Region;
  travel: Point[];
  outer: Scroller | undefined;
}

/** The cutout of an ancestor that these boxes scroll, over a box that they do not: a window on a fixed footer, say. */
export interface Shutter {
  cutout: Region;
  scrollers: Scroller[];
}

export interface Room {
  /** What the boxes around it leave open now, the viewport aside. */
  clip: Region;
  /** Where it may lie and still be brought into view. */
  reach: Region;
  /** Set where content may run out of reach: behind an edge that does not scroll. */
  cut: boolean;
  scroller?: Scroller | undefined;
  shutters?: Shutter[] | undefined;
}

const NO_ROOM: Room = { clip: NOWHERE, reach: NOWHERE, cut: true };

export function narrowed(room: Room, opening: Region | null): Room {
  if (!opening) return room;
  const reach = common(room.reach, opening);
  return isSlit(reach) ? NO_ROOM : { ...room, clip: common(room.clip, opening), reach, cut: true };
}

/** The moves that scrolling can make of the content. */
export const movesOf = ({ travel }: Scroller): Point[] => travel.map(({ x, y }) => ({ x: -x, y: -y }));

/** The room of a positioned box under the cutout of an ancestor that it escapes, and which `mover` scrolls. */
export function shuttered(room: Room, cutout: Region, mover: Scroller | undefined): Room {
  const scrollers: Scroller[] = [];
  for (let at = mover; at && at.box !== room.scroller?.box; at = at.outer) scrollers.push(at);
  if (!scrollers.length || isSlit(cutout)) return narrowed(room, cutout);
  const sweep = (region: Region, by: Scroller) =>
    placed(swept(placed(region, inverted(by.placement)), movesOf(by)), by.placement);
  return {
    ...narrowed(room, scrollers.reduce(sweep, cutout)),
    clip: common(room.clip, cutout),
    shutters: [...(room.shutters ?? []), { cutout, scrollers }],
  };
}

/** The room of a sticky box, which stays behind for `slack` pixels once it has risen by `rise`. */
export function stuck(room: Room, { opening, travel, placement }: Scroller, rise: number, slack: number): Room {
  const followed = travel.map(({ x, y }) => ({ x, y: Math.max(Math.min(y, Math.max(rise, 0)), y - slack) }));
  return { ...room, reach: common(room.reach, placed(swept(opening, followed), placement)) };
}

function viewportWithoutBars(): Box {
  const page = isPanned() ? null : document.scrollingElement;
  // A frame that reads from right to left has its bar on the left.
  const right = page && (window === top || getComputedStyle(page).direction === "ltr") ? page.clientWidth : innerWidth;
  return { left: 0, top: 0, right, bottom: page?.clientHeight ?? innerHeight };
}

export function outermostRoom(fixed: boolean, opening: Opening | undefined): Room {
  const bare = viewportWithoutBars();
  const screen = opening ? common(bare, opening.reach) : bare;
  // In a frame, what lies beyond its own viewport is out of its box rather than out of view.
  const clip = window === top ? EVERYWHERE : common(bare, opening?.clip ?? EVERYWHERE);
  const page = document.scrollingElement ?? document.documentElement;
  const travel = fixed || isEmpty(screen) ? undefined : travelOf(page, document.body ?? page);
  if (!travel) return { clip, reach: screen, cut: false };
  const scroller = { box: page, placement: UNMOVED, opening: screen, travel, outer: undefined };
  return { clip, reach: swept(screen, travel), cut: false, scroller };
}

/** The room behind a scrolling box's opening. */
export function scrolled(room: Room, opening: Region, box: Element, placement: Placement): Room {
  const behind = narrowed(room, opening);
  if (behind === NO_ROOM) return behind;
  const travel = travelOf(box);
  if (!travel) return { ...behind, cut: room.cut };
  const own = placed(behind.reach, inverted(placement));
  const scroller = { box, placement, opening: own, travel, outer: room.scroller };
  return { ...behind, reach: placed(swept(own, travel), placement), cut: room.cut, scroller };
}
