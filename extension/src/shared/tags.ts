// Where a picture's labels go, so that none hides a small control or another label.
import { areaOf, type Box, encloses, overlaps } from "./geometry";

/** A tag may lie in its own control if it hides no more than this share of it. */
const MOST_HIDDEN = 0.2;
/** In a control of fewer tags' area than this, that is a last resort. */
const ROOMY = 15;
/** How many tag heights a tag may stand off from its control. */
const FARTHEST = 3;

interface Tagged {
  box: Box;
  width: number;
  height: number;
}

interface Tag {
  box: Box;
  /** The line that ties it to its control, if it stands off. */
  leader?: Box;
}

function beside({ box, width, height }: Tagged, gap: number): Tag[] {
  const at = (left: number, top: number): Box => ({ left, top, right: left + width, bottom: top + height });
  const upright = (left: number, top: number): Box => ({ left, top, right: left + 1, bottom: top + gap });
  const level = (left: number): Box => ({ left, top: box.top, right: left + gap, bottom: box.top + 1 });
  const [above, below] = [box.top - gap - height, box.bottom + gap];
  const tags: Required<Tag>[] = [
    { box: at(box.left, above), leader: upright(box.left, box.top - gap) },
    { box: at(box.right - width, above), leader: upright(box.right - 1, box.top - gap) },
    { box: at(box.left - gap - width, box.top), leader: level(box.left - gap) },
    { box: at(box.right + gap, box.top), leader: level(box.right) },
    { box: at(box.left, below), leader: upright(box.left, box.bottom) },
    { box: at(box.right - width, below), leader: upright(box.right - 1, box.bottom) },
  ];
  return gap ? tags : tags.map((tag) => ({ box: tag.box }));
}

function within({ box, width, height }: Tagged): Tag[] {
  return [box.top, box.bottom - height]
    .flatMap((top) =>
      [box.right - width, box.left].map((left) => ({ left, top, right: left + width, bottom: top + height })),
    )
    .filter((place) => encloses(box, place))
    .map((place) => ({ box: place }));
}

/** A tag for each control that has room for one. `clutter` says how much of the picture a place would hide. */
export function placeTags(controls: Tagged[], picture: Box, clutter: (place: Box) => number): (Tag | undefined)[] {
  const taken: Box[] = [];
  const tags = new Map<Tagged, Tag>();

  function isFree(own: Tagged, { box: place, leader }: Tag): boolean {
    const parts = leader ? [place, leader] : [place];
    if (!encloses(picture, place) || taken.some((other) => parts.some((part) => overlaps(other, part)))) return false;
    // A tag on another control would seem to be that one's, unless its own lies in that control too.
    const mayLieOn = ({ box }: Tagged) => encloses(box, own.box) && areaOf(place) <= MOST_HIDDEN * areaOf(box);
    return controls.every((other) => !parts.some((part) => overlaps(other.box, part)) || mayLieOn(other));
  }

  function place(control: Tagged, candidates: Tag[]): void {
    const free = candidates.filter((tag) => isFree(control, tag)).map((tag) => ({ tag, cost: clutter(tag.box) }));
    const tag = free.sort((a, b) => a.cost - b.cost)[0]?.tag;
    if (!tag) return;
    tags.set(control, tag);
    taken.push(tag.box, ...(tag.leader ? [tag.leader] : []));
  }

  // Small controls have the fewest places, and so choose first.
  const bySize = controls.toSorted((a, b) => areaOf(a.box) - areaOf(b.box));
  for (const control of bySize) {
    const roomy = areaOf(control.box) >= ROOMY * control.width * control.height;
    place(control, [...(roomy ? within(control) : []), ...beside(control, 0)]);
    if (!tags.has(control)) place(control, within(control));
  }
  for (let steps = 1; steps <= FARTHEST; steps++)
    for (const control of bySize) if (!tags.has(control)) place(control, beside(control, steps * control.height));
  return controls.map((control) => tags.get(control));
}
