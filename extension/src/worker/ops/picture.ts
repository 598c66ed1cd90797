// The ops that copy how the page looks: screenshot and pdf.
import { Failure, failsAs } from "../../shared/failure";
import { hasDeniedFrame } from "../denied-frames";
import { need } from "../lacking";
import { forReply, takePicture } from "../picture/take";
import { DocumentGone, ShowsPdf, skipFrame, TOP } from "../tab/frames";
import { ignore } from "../time";
import { aboutClosed } from "../view/gather";
import { fetchShownPdf } from "../view/pdf";
import type { Work } from "../work";
import type { Perform } from "./running";
import { type Draft, endingOf, save } from "./saving";

const SAVED_QUALITY = 0.92;
const PRINT_MS = 50_000;

export const screenshot: Perform = async (running) => {
  const { work, op, step } = running;
  const ending = endingOf(op);
  const target = await running.lookAt();
  await running.begin();
  const [saved, lossless, whole] = [ending !== undefined, ending === ".png", op.full_page ?? false];
  const { canvas, facts } = await takePicture(work, { target, whole, saved, lossless, labels: op.labels ?? !saved });
  const line = `screenshot of ${target?.name ?? (whole ? "the page" : "the view")}`;
  if (!saved) {
    step.picture = await forReply(canvas);
    return [line, ...facts].join(" · ");
  }
  const blob = await canvas.convertToBlob({ type: lossless ? "image/png" : "image/jpeg", quality: SAVED_QUALITY });
  return [`${line} ${await save(running, async (file) => file.write(await blob.bytes()))}`, ...facts].join(" · ");
};

/** Paper lays the page out anew, so nothing says where a frame would have to be covered. */
async function refuseDeniedFrames(work: Work): Promise<void> {
  if (await hasDeniedFrame(work))
    throw new Failure(
      "site_denied",
      "the page holds a frame of a site that the rules deny, which a PDF would show; save a screenshot with full_page",
    );
}

export const pdf: Perform = async (running) => {
  const { work, op } = running;
  const { tab } = work;
  await tab.requireDriver();
  let fetchFile: (() => Promise<string>) | undefined;
  const about = await tab.frames.call(TOP, "about").catch((error) => {
    if (!(error instanceof ShowsPdf)) throw error;
    fetchFile = error.file;
    return aboutClosed(error);
  });
  await running.begin();
  if (about.pdf) {
    const data = await (fetchFile?.() ?? fetchShownPdf(work, TOP, about.url)).catch((error) => {
      if (!failsAs(error, "load_failed")) throw error;
      throw new Failure("load_failed", `the tab's PDF cannot be saved: ${error.message}; read its text instead`);
    });
    return `the tab's PDF ${await save(running, (file) => file.write(Uint8Array.fromBase64(data)))}`;
  }
  need("pdf");
  await refuseDeniedFrames(work);
  const frames = await tab.frames.list();
  const print = async (file: Draft) => {
    await tab.prompts.whilePrinting(() => tab.driver.pictures.print(file.write, op.timeout_ms || PRINT_MS));
    if ((await tab.frames.call(TOP, "about")).document !== about.document) throw new DocumentGone();
    await refuseDeniedFrames(work);
  };
  try {
    const [boxed] = await Promise.all(frames.map((frame) => tab.frames.call(frame, "beginPrint").catch(skipFrame)));
    const cut =
      " · the page's content scrolls in a box, which paper may cut off; a screenshot with full_page has it all";
    return `PDF ${await save(running, print)}${boxed ? cut : ""}`;
  } finally {
    for (const frame of frames) tab.frames.housekeep(frame, "endPrint").catch(ignore);
  }
};
