// The PDF that this document shows. The browser's viewer keeps the file to itself.

import { MaxPDFBytes } from "../protocol.gen";
import { Failure } from "../shared/failure";
import { closedRootOf } from "./browser";

const VIEWER = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai";

/** Fetches the file again as the document itself would, so with its cookies and sign-in. Gives it in base64. */
async function fetchPdf(limitMs: number): Promise<string> {
  const refuse = (why: string) => new Failure("load_failed", why);
  try {
    const response = await fetch(location.href, {
      cache: "force-cache",
      redirect: "manual",
      signal: AbortSignal.timeout(limitMs),
    });
    if (response.type === "opaqueredirect") throw refuse("its address now leads elsewhere");
    if (!response.ok) throw refuse(`its address now gives HTTP ${response.status}`);
    let size = 0;
    const bounded = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        size += chunk.length;
        if (size > MaxPDFBytes) stream.error();
        else stream.enqueue(chunk);
      },
    });
    const bytes = await new Response(response.body?.pipeThrough(bounded))
      .bytes()
      .catch((error) => Promise.reject(size > MaxPDFBytes ? refuse(`it is over ${MaxPDFBytes >> 20} MiB`) : error));
    if (!new TextDecoder().decode(bytes.subarray(0, 1024)).includes("%PDF-"))
      throw refuse("its address now gives something other than a PDF");
    return bytes.toBase64();
  } catch (error) {
    throw error instanceof Failure ? error : refuse("it could not be fetched again in time");
  }
}

/** Has the viewer select all its text and hand that over, with no word of where pages end. */
async function viewerText(limitMs: number): Promise<string | undefined> {
  const holder = (closedRootOf(document.body) ?? document).querySelector("iframe, embed");
  const viewer = holder instanceof HTMLIFrameElement ? holder.contentWindow : (holder as unknown as Window | null);
  if (!viewer?.postMessage) return undefined;
  const { promise, resolve } = Promise.withResolvers<string | undefined>();
  const hear = ({ origin, data }: MessageEvent) => {
    if (origin === VIEWER && data?.type === "getSelectedTextReply") resolve(String(data.selectedText));
  };
  const ask = () => {
    for (const type of ["selectAll", "getSelectedText"]) viewer.postMessage({ type }, "*");
  };
  addEventListener("message", hear);
  // It hears nothing until it has started.
  const asking = setInterval(ask, 300);
  const limit = setTimeout(resolve, limitMs);
  ask();
  return promise.finally(() => {
    removeEventListener("message", hear);
    clearInterval(asking);
    clearTimeout(limit);
  });
}

export const pdfCalls = { fetchPdf, viewerText };
