// Draws the parts of shots as one picture.
import {
  type Box,
  boundsOf,
  boxOutward,
  cornersOf,
  gapBetween,
  grown,
  heightOf,
  intersect,
  isEmpty,
  overlaps,
  type Point,
  placedAt,
  widthOf,
} from "../../shared/geometry";
import type { Label } from "./labels";
import type { Shot } from "./shot";

const GREY = "#777";
/** How much of a margin is looked at for its colour. */
const SAMPLED_ROWS = 200;

/** A part of a shot's viewport, and its place in the picture. Lengths are CSS pixels. */
export interface Piece {
  shot: Shot;
  from: Box;
  to: Point;
}

export interface Layout {
  width: number;
  height: number;
  /** Each is drawn over those before it. */
  pieces: Piece[];
  /** Parts that no shot shows, and that go on in the colour above them. */
  margins?: Box[];
  notes: string[];
  /** Whether the page was scrolled or changed for it, so that its points are not the viewport's. */
  altered: boolean;
}

const rounded = ({ left, top, right, bottom }: Box): Box => ({
  left: Math.round(left),
  top: Math.round(top),
  right: Math.round(right),
  bottom: Math.round(bottom),
});

const spanOf = (box: Box) => [box.left, box.top, widthOf(box), heightOf(box)] as const;

function commonestColour(pen: OffscreenCanvasRenderingContext2D, box: Box): string {
  const { data } = pen.getImageData(...spanOf(box));
  const counts = new Map<number, number>();
  for (const pixel of new Uint32Array(data.buffer)) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  const [commonest] = [...counts].reduce((most, each) => (each[1] > most[1] ? each : most));
  return `rgb(${new Uint8Array(Uint32Array.of(commonest).buffer).slice(0, 3).join()})`;
}

/** Returns the labels too, in the picture's pixels, for the caller to draw. */
export async function compose({ width, height, pieces, margins = [] }: Layout, shrink: number) {
  const side = (length: number) => Math.max(1, Math.round(length * shrink));
  const canvas = new OffscreenCanvas(side(width), side(height));
  const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  pen.imageSmoothingQuality = "high";
  pen.fillStyle = GREY;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  let labels: Label[] = [];
  for (const { shot, from, to } of pieces.filter((piece) => !isEmpty(piece.from))) {
    const at = placedAt((to.x - from.left) * shrink, (to.y - from.top) * shrink, shrink);
    const placed = (box: Box) => rounded(boxOutward(intersect(box, from), at));
    const image = await createImageBitmap(shot.image);
    const { left, top } = shot.about;
    const density = image.width / (shot.about.width || image.width);
    const [source, target] = [
      rounded(boxOutward(from, placedAt(-left * density, -top * density, density))),
      placed(from),
    ];
    pen.drawImage(image, ...spanOf(source), ...spanOf(target));
    image.close();
    for (const box of [...shot.denied, ...shot.secrets.map(({ box }) => box)].map((each) => grown(each, 1 / shrink)))
      if (overlaps(box, from)) pen.fillRect(...spanOf(placed(box)));

    labels = labels.filter(({ box }) => !overlaps(grown(box, -1), target));
    for (const { ref, box: shown } of shot.labels.filter((label) => overlaps(label.box, from))) {
      const box = placed(shown);
      const earlier = labels.find((label) => label.ref === ref);
      if (!earlier) labels.push({ ref, box });
      else if (gapBetween(earlier.box, box) <= 1)
        earlier.box = boundsOf([...cornersOf(earlier.box), ...cornersOf(box)]);
    }
  }
  for (const margin of margins.map((box) => rounded(boxOutward(box, placedAt(0, 0, shrink))))) {
    if (isEmpty(margin) || margin.top < 1) continue;
    pen.fillStyle = commonestColour(pen, {
      ...margin,
      top: Math.max(0, margin.top - SAMPLED_ROWS),
      bottom: margin.top,
    });
    pen.fillRect(...spanOf(margin));
  }
  return { canvas, pen, labels };
}
