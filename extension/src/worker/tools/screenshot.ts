import type { ScreenshotParams, ScreenshotResult } from "../../protocol.gen";
import { findNamed } from "../ops/target";
import { forReply, takePicture } from "../picture/take";
import { resultOf } from "../view/page";
import { tabLine, titleLine } from "../view/table";
import type { Work } from "../work";
import { begin } from "./begin";

export async function screenshot(work: Work, params: ScreenshotParams): Promise<ScreenshotResult> {
  await begin(work);
  const { ref, selector, full_page, labels = true } = params;
  return work.looking({ op: "screenshot", ref, selector, full_page }, async () => {
    const target = await findNamed(work, params, Date.now() + work.call.wait_ms);
    const framing = { target, whole: full_page ?? false, labels, saved: false, lossless: false };
    const { canvas, about, facts } = await takePicture(work, framing);
    const line = tabLine(work, ...(target ? [target.name] : []), ...facts);
    return { ...resultOf(work, about, [titleLine(work, about), line]), ...(await forReply(canvas)) };
  });
}
