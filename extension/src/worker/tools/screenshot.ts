// The viewport as a JPEG. Labels are drawn on the picture, never in the page.
import {
  MaxScreenshotBytes,
  MaxScreenshotSide,
  type ScreenshotParams,
  type ScreenshotResult,
} from "../../protocol.gen";
import { type Box, heightOf, isEmpty, overlaps, widthOf } from "../../shared/geometry";
import { deniedBoxes } from "../denied-frames";
import { skipFrame, TOP } from "../tab/frames";
import { gather, type Placed } from "../view/gather";
import { resultOf } from "../view/page";
import { giveRefs, memoryOf } from "../view/refs";
import { refOf, titleLine } from "../view/table";
import type { Work } from "../work";
import { begin } from "./begin";

const INK = "#c2185b";
const TAG_HEIGHT = 13;

function drawLabels(pen: OffscreenCanvasRenderingContext2D, rows: Placed[]): void {
  pen.font = "bold 11px sans-serif";
  pen.textBaseline = "middle";
  pen.strokeStyle = INK;
  for (const box of rows.map(({ shown }) => shown.box))
    pen.strokeRect(box.left + 0.5, box.top + 0.5, widthOf(box) - 1, heightOf(box) - 1);
  const taken: Box[] = [];
  for (const row of rows) {
    const { box } = row.shown;
    const text = refOf(row);
    const width = pen.measureText(text).width + 4;
    const places = [
      [box.left, box.top - TAG_HEIGHT + 2],
      [box.right - width, box.top - TAG_HEIGHT + 2],
      [box.left, box.bottom - 2],
      [box.left, box.top],
    ].map(([left = 0, top = 0]) => ({ left, top, right: left + width, bottom: top + TAG_HEIGHT }));
    const tag =
      places.find((place) => place.top >= 0 && place.left >= 0 && !taken.some((other) => overlaps(other, place))) ??
      (places.at(-1) as Box);
    taken.push(tag);
    pen.fillStyle = INK;
    pen.fillRect(tag.left, tag.top, width, TAG_HEIGHT);
    pen.fillStyle = "#fff";
    pen.fillText(text, tag.left + 2, tag.top + TAG_HEIGHT / 2 + 1);
  }
}

async function encode(canvas: OffscreenCanvas): Promise<string> {
  for (let quality = 0.8; ; quality *= 0.6) {
    const blob = await canvas.convertToBlob({ type: "image/jpeg", quality });
    // The limit holds for the base64 text, which is what a client counts.
    if ((blob.size * 4) / 3 <= MaxScreenshotBytes || quality < 0.02) return (await blob.bytes()).toBase64();
  }
}

/** Lets `click_xy` tell whether what lies under its point has scrolled since the picture. */
async function markScrolls(work: Work): Promise<void> {
  const { frames } = work.tab;
  // Should this picture fail, the last one must not be judged by the new marks.
  const last = memoryOf(work).screenshot;
  if (last) last.document = "";
  const mark = (frame: number) => frames.call(frame, "markScrolls", work.call.run).catch(skipFrame);
  await Promise.all((await frames.list()).map(mark));
}

export async function screenshot(work: Work, { labels = true }: ScreenshotParams): Promise<ScreenshotResult> {
  await begin(work);
  const { tab } = work;
  return work.looking({ op: "screenshot" }, async () => {
    tab.dialogs.refuse();
    await tab.requireDriver();
    const { about, rows } = await gather(work);
    const masked = await deniedBoxes(work);
    await markScrolls(work);
    const shot = await tab.driver.pictures.take(90);
    // Asking again holds the picture to the site rules, had the page moved on meanwhile.
    const after = about.document ? await tab.frames.call(TOP, "about") : about;
    const picture = await createImageBitmap(await (await fetch(`data:image/jpeg;base64,${shot}`)).blob());
    const [width, height] = [about.width || picture.width, about.height || picture.height];
    const shrink = Math.min(1, MaxScreenshotSide / Math.max(width, height));
    const canvas = new OffscreenCanvas(Math.round(width * shrink), Math.round(height * shrink));
    const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
    pen.scale(shrink, shrink);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(picture, 0, 0, width, height);
    picture.close();
    pen.translate(-about.left, -about.top);

    // A frame may have come or moved while the picture was taken.
    masked.push(...(await deniedBoxes(work)));
    pen.fillStyle = "#777";
    for (const box of masked) pen.fillRect(box.left - 1, box.top - 1, widthOf(box) + 2, heightOf(box) + 2);
    const labelled =
      labels && after.document === about.document
        ? rows.filter(({ shown }) => !shown.place && !shown.covered && !isEmpty(shown.box))
        : [];
    await giveRefs(work, labelled);
    drawLabels(pen, labelled);
    memoryOf(work).screenshot = { ...after, scale: 1 / shrink };
    const facts = `tab ${tab.id} · ${canvas.width}×${canvas.height} px${masked.length ? " · frames of denied sites are greyed out" : ""}`;
    return {
      ...resultOf(work, after, [titleLine(work, after), facts]),
      data: await encode(canvas),
      mimeType: "image/jpeg",
      width: canvas.width,
      height: canvas.height,
    };
  });
}
