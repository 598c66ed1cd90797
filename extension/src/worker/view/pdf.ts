// A PDF as prose, with a heading for each page.
import type { About } from "../../page/document";
import type { Block } from "../../page/read/block";
import { type LinkPDFParams, type LinkPDFResult, LinkPDFText } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { link } from "../link";
import { TOP } from "../tab/frames";
import type { Tab } from "../tab/tab";
import { ignore, unless } from "../time";
import type { Work } from "../work";

const FETCH_MS = 15_000;
/** The viewer is an application of its own, which takes many seconds to start on a busy machine. */
const VIEWER_MS = 30_000;
const MOST_VIEWER_CHARS = 4_000_000;
/** A PDF marks no paragraphs, so `find` is given pieces of about this length. */
const PASSAGE_CHARS = 500;

interface PdfProse {
  blocks: Block[];
  /** What the reader must know of the text. */
  note: string;
  /** The block at which the page named by the address's fragment starts. */
  start: number;
}

/** Each tab's latest PDF, so that reading on does not fetch it again. */
const latest = new WeakMap<Tab, { document: string; prose: PdfProse }>();

function passagesOf(text: string): Block[] {
  const passages: string[] = [];
  let open = false;
  // PDFium marks a hyphen at a line's end with one of these.
  for (const line of text.replace(/[\p{Noncharacter_Code_Point}\cB]/gu, "-").split(/\r\n?|\n/)) {
    if (!line.trim()) continue;
    const passage: string = open ? `${passages.pop()}\n${line}` : line;
    passages.push(passage);
    open = passage.length < (/[.!?。]\s*$/.test(line) ? PASSAGE_CHARS / 2 : PASSAGE_CHARS * 2);
  }
  // Only we write headings.
  return passages.map((passage) => ({ text: passage.replace(/^(?=#+ Page )/gm, "\\") }));
}

const NO_TEXT = "it may be a scan; take a screenshot to see it";

function byPage({ pages = [], total, fault }: LinkPDFResult, url: string): PdfProse {
  if (fault === "encrypted")
    throw new Failure("restricted_page", "the PDF is encrypted, and opens only with its password; ask the user");
  if (fault) throw new Failure("load_failed", "the PDF is damaged, and no page of it can be read");
  const count = total === 1 ? "1 page" : `${total} pages`;
  const cut = pages.length < total ? `, of which only the first ${pages.length} could be read` : "";
  const sections = pages.map(passagesOf);
  if (!sections.some((section) => section.length))
    return { blocks: [], start: 0, note: `PDF of ${count}${cut}, with no text: ${NO_TEXT}` };
  const headed = sections.map((section, index): Block[] => [
    { text: `## Page ${index + 1}${section.length ? "" : " (no text; blank or a scan)"}`, level: 2 },
    ...section,
  ]);
  const first = Number(/#(?:.*&)?page=(\d+)/.exec(url)?.[1] ?? 1);
  const start = first > 1 && first <= pages.length ? headed.slice(0, first - 1).flat().length : 0;
  return { blocks: headed.flat(), start, note: `PDF of ${count}${cut}` };
}

/** For a file that cannot be had a second time, for the reason given. */
async function fromViewer({ tab }: Work, frame: number, reason: string): Promise<PdfProse> {
  const text = await tab.frames.callFor(VIEWER_MS, frame, "viewerText", VIEWER_MS);
  if (text === undefined)
    throw new Failure(
      "load_failed",
      `the PDF cannot be read: ${reason}, and the browser's viewer gives no text, as when it wants a password; take a screenshot`,
    );
  if (!text.trim()) return { blocks: [], start: 0, note: `PDF with no text: ${NO_TEXT}` };
  const cut = text.length > MOST_VIEWER_CHARS ? "; only its start could be read" : "";
  const blocks = passagesOf(text.slice(0, MOST_VIEWER_CHARS));
  return { blocks, start: 0, note: `PDF, with its pages not told apart, since ${reason}${cut}` };
}

/** The file that a frame shows, in base64. It fails as `load_failed`, with a reason, if that cannot be had again. */
export async function fetchShownPdf({ tab }: Work, frame: number, url: string): Promise<string> {
  // Its address alone might give another document.
  const entry = () => tab.driver.navigation.entry(0).catch(ignore);
  if (tab.loading.wasPosted(url) ?? (frame === TOP && tab.loading.mayBePost(await entry())))
    throw new Failure("load_failed", "it came of a form, which is not sent again");
  return tab.frames.callFor(FETCH_MS, frame, "fetchPdf", FETCH_MS);
}

async function readPdf(work: Work, frame: number, url: string): Promise<PdfProse> {
  let data: string;
  try {
    data = await fetchShownPdf(work, frame, url);
  } catch (error) {
    if (!(error instanceof Failure && error.kind === "load_failed")) throw error;
    return fromViewer(work, frame, error.message);
  }
  return readFile(work, data, url);
}

async function readFile(work: Work, data: string, url: string): Promise<PdfProse> {
  const reading = link.request<LinkPDFResult>(LinkPDFText, { data } satisfies LinkPDFParams);
  return byPage(await unless(work.signal, reading), url);
}

/** `file` is for one that the driver has kept. */
export async function pdfProse(
  work: Work,
  frame: number,
  { document, url }: About,
  file?: () => Promise<string>,
): Promise<PdfProse> {
  const known = latest.get(work.tab);
  if (known?.document === document) return known.prose;
  const prose = await (file ? readFile(work, await file(), url) : readPdf(work, frame, url));
  if (prose.blocks.length) latest.set(work.tab, { document, prose });
  return prose;
}
