// Refs drawn on a picture, never in the page.
import { type Box, grown, heightOf, widthOf } from "../../shared/geometry";
import { placeTags } from "../../shared/tags";

/** Neighbours differ, so that a tag between two controls is known by its colour. */
const INKS = ["#c2185b", "#1545c0", "#1b6e20", "#a84300", "#6a1b9a"];
const TAG_HEIGHT = 13;
const SHARP_STEP = 40;

export interface Label {
  ref: string;
  /** In the picture's pixels. */
  box: Box;
}

/** Counts the sharp edges in a place, which text has many of. A few, as of a border, count for none. */
function clutterOf(pen: OffscreenCanvasRenderingContext2D, place: Box): number {
  const { data, width } = pen.getImageData(place.left, place.top, widthOf(place), heightOf(place));
  let edges = 0;
  for (let green = 5; green < data.length; green += 4)
    if ((green >> 2) % width && Math.abs((data[green] as number) - (data[green - 4] as number)) > SHARP_STEP) edges++;
  return Math.floor(edges / TAG_HEIGHT);
}

/** Returns how many found no room. */
export function drawLabels(pen: OffscreenCanvasRenderingContext2D, labels: Label[]): number {
  pen.font = "bold 11px sans-serif";
  pen.textBaseline = "middle";
  const controls = labels.map(({ ref, box }) => ({
    box,
    width: Math.ceil(pen.measureText(ref).width) + 4,
    height: TAG_HEIGHT,
  }));
  const picture = { left: 0, top: 0, right: pen.canvas.width, bottom: pen.canvas.height };
  const tags = placeTags(controls, picture, (place) => clutterOf(pen, place));
  const inkOf = (index: number) => INKS[index % INKS.length] as string;
  for (const [index, { box }] of labels.entries()) {
    const outline = grown(box, 0.5);
    pen.strokeStyle = inkOf(index);
    pen.strokeRect(outline.left, outline.top, widthOf(outline), heightOf(outline));
  }
  for (const [index, { ref }] of labels.entries()) {
    const tag = tags[index];
    if (!tag) continue;
    pen.fillStyle = inkOf(index);
    for (const part of [tag.box, tag.leader ?? tag.box])
      pen.fillRect(part.left, part.top, widthOf(part), heightOf(part));
    pen.fillStyle = "#fff";
    pen.fillText(ref, tag.box.left + 2, tag.box.top + TAG_HEIGHT / 2 + 1);
  }
  return tags.filter((tag) => !tag).length;
}
