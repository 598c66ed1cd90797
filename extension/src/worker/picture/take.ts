// A picture of the viewport, an element or the whole page, and what a later point in it means.
import type { About } from "../../page/api";
import { MaxScreenshotBytes, MaxScreenshotSide, type Picture } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { areaOf } from "../../shared/geometry";
import type { Target } from "../ops/target";
import { skipFrame, TOP } from "../tab/frames";
import { BLANK, ifBlank, screenOf, steadily } from "../view/gather";
import { memoryOf } from "../view/refs";
import type { Work } from "../work";
import { compose, type Layout } from "./compose";
import { drawLabels } from "./labels";
import { rememberPicture } from "./points";
import { shoot, type Taking } from "./shot";
import { sweep } from "./sweep";

/** Keeps a saved picture's canvas within 256 MB. */
const MOST_SAVED_PIXELS = 64e6;
/** In a picture that is shrunk further, labels would bury the page. */
const LEAST_LABELLED = 0.4;

interface Framing extends Taking {
  target: Target | undefined;
  whole: boolean;
  /** A file has no need to be small. */
  saved: boolean;
}

interface Taken {
  canvas: OffscreenCanvas;
  about: About;
  /** Its size, and what a reader must know of it. */
  facts: string[];
}

/** Lets an op at a point tell whether what lies there has scrolled since the picture. */
async function markScrolls(work: Work): Promise<void> {
  const { frames } = work.tab;
  const mark = (frame: number) => frames.call(frame, "markScrolls", work.call.run).catch(skipFrame);
  await Promise.all((await frames.list()).map(mark));
}

async function viewportLayout(work: Work, taking: Taking): Promise<Layout> {
  const shot = await shoot(work, taking);
  // A blank page has no script to tell its size.
  const { width, height } = shot.about.width ? shot.about : await createImageBitmap(shot.image);
  const from = screenOf({ ...shot.about, width, height });
  return { width, height, pieces: [{ shot, from, to: { x: 0, y: 0 } }], notes: [], altered: false };
}

export async function takePicture(work: Work, { target, whole, saved, ...taking }: Framing): Promise<Taken> {
  const { tab } = work;
  tab.dialogs.refuse();
  await tab.requireDriver();
  const before = await steadily(work, () => tab.frames.call(TOP, "about")).catch(ifBlank(BLANK));
  if (whole && before.pdf)
    throw new Failure("not_actionable", "a PDF is pictured only as far as it is in view; scroll it, or read its text");
  const shrinkOf = (width: number, height: number) =>
    Math.min(1, saved ? Math.sqrt(MOST_SAVED_PIXELS / (width * height)) : MaxScreenshotSide / Math.max(width, height));
  const legible = (width: number, height: number) => shrinkOf(width, height) >= LEAST_LABELLED;

  // Should this picture fail, the last one must not be judged by the new marks.
  const last = memoryOf(work).screenshot;
  if (last) last.document = "";
  await markScrolls(work);
  const aimed = { frame: target?.frame ?? TOP, handle: target?.handle, name: target?.name ?? "the page", whole };
  const swept = before.document && (target || whole) ? await sweep(work, aimed, taking, legible) : undefined;
  const layout = swept ?? (await viewportLayout(work, taking));

  const { width, height, pieces, notes, altered } = layout;
  const shots = pieces.map(({ shot }) => shot);
  const about = shots.at(-1)?.about ?? before;
  const shrink = shrinkOf(width, height);
  const { canvas, pen, labels } = await compose(layout, shrink);
  // The element that is pictured needs no label, and a small one has no room for it.
  const others = labels.filter(({ box }) => !target || areaOf(box) < 0.9 * canvas.width * canvas.height);
  const unlabelled = drawLabels(pen, others);
  const { from, to } = pieces[0] as Layout["pieces"][0];
  const size = { width: canvas.width, height: canvas.height };
  rememberPicture(work, {
    ...(altered ? before : about),
    scale: 1 / shrink,
    origin: { x: from.left - to.x - about.left, y: from.top - to.y - about.top },
    size,
    altered,
  });

  const secrets = shots.flatMap((shot) => shot.secrets);
  const facts = [
    `${size.width}×${size.height} px`,
    swept &&
      shrink < 1 &&
      `shrunk to ${Math.round(shrink * 100)}%${saved ? "" : "; for full size, save it by the op's path"}`,
    ...notes,
    swept && taking.labels && !labels.length && !legible(width, height) && "too small for labels",
    unlabelled > 0 && `no room for ${unlabelled} of the labels`,
    shots.some(({ denied }) => denied.length) && "frames of denied sites are greyed out",
    secrets.some(({ silent }) => !silent) && "a password is greyed out",
    secrets.some(({ silent }) => silent) && "a frame that did not answer is greyed out, as it may show a password",
  ];
  return { canvas, about, facts: facts.filter((fact) => typeof fact === "string") };
}

/** A JPEG that is small enough for a reply. */
export async function forReply(canvas: OffscreenCanvas): Promise<Picture> {
  for (let quality = 0.8; ; quality *= 0.6) {
    const blob = await canvas.convertToBlob({ type: "image/jpeg", quality });
    // The limit holds for the base64 text, which is what a client counts.
    if ((blob.size * 4) / 3 <= MaxScreenshotBytes || quality < 0.02)
      return { data: (await blob.bytes()).toBase64(), mimeType: blob.type, width: canvas.width, height: canvas.height };
  }
}
