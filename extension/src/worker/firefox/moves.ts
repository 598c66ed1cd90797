// Makes plain navigations of what webNavigation says. It calls a load aborted when it only changes process, commits
// an error page like any other, passes through blank pages of its own, and says nothing of a download or a crash.
import { keepNewest } from "../../shared/bounded";
import { headerOf, refreshOf } from "../../shared/headers";
import type { DrivenTab } from "../driver/driver";
import type { DriverEvent, Request, Response } from "../driver/events";
import type { LoadCause, LoadError } from "../driver/moves";
import { ABORTED, errorPageAt, loadErrorOf } from "./load-errors";
import { probe } from "./probe";
import type { FrameDetails, Provenance } from "./provenance";

const BLANK = "about:blank";
/**
 * How long after a failure its error page may come. An address that no application takes gets none if the page itself
 * asked for it, nor need an unknown failure.
 */
const ERROR_PAGE_MS: Partial<Record<LoadCause, number>> = { badRedirect: 300, unknown: 1500 };
const SURE_ERROR_PAGE_MS = 8000;
const MOST_FRAMES = 1000;

export interface Navigated extends FrameDetails {
  error?: string;
  transitionType?: string;
  transitionQualifiers?: string[];
}

/** What is known of the request for a document. */
export interface Load {
  request: Request;
  response?: Response;
}

interface Journey {
  /** Where it leads, from its start until its end has been told. */
  url?: string | undefined;
  load?: Load | undefined;
  error?: LoadError | undefined;
  challenged?: boolean;
  /** The commit of an error with no content, which an error page is about to replace. */
  doubtful?: Navigated | undefined;
}

/** The document that a frame shows, and how it came. */
export interface Shown {
  document: string | undefined;
  load?: Load | undefined;
  error?: LoadError | undefined;
  /** The address that failed, if that was told as its error page came. */
  failedAt?: string | undefined;
  /** The same of the document before, whose error page may be said to be parsed under this one's id. */
  failedBefore?: string | undefined;
  /** The look for a refresh order in it, once it is parsed. */
  look?: Promise<void>;
}

const isEmptyError = ({ status, headers }: Response): boolean =>
  status >= 400 && headerOf(headers, "content-length") === "0";

/** The old page, too, may complete while the next is on its way. An error with no content is followed by an error page. */
function isEndOf(journey: Journey | undefined, url: string): boolean {
  const { request, response } = journey?.load ?? {};
  return (
    response !== undefined && !isEmptyError(response) && (url === journey?.url || url.split("#")[0] === request?.url)
  );
}

export class Moves {
  /** How many navigations have begun, within a document or not. */
  begun = 0;
  /** How many have failed since the result of a form was not kept. */
  unkeptForms = 0;
  /** While the top frame has no page yet, or has lost it, the blank ones that Firefox puts there are no news. */
  vacant = true;
  /** Whether it had a page, and lost that by a crash or by being discarded. */
  dormant = false;
  private wantsBlank = false;
  private readonly journeys = new Map<number, Journey>();
  private readonly shown = new Map<number, Shown>();
  /** By document, for those that come back from the history with no request. */
  private readonly loads = new Map<string | undefined, Load>();
  /** What the tab showed when it was last let go. */
  private left: Shown | undefined;
  private refresh: { url: string; ms: number } | undefined;

  constructor(
    private readonly tab: DrivenTab,
    private readonly provenance: Provenance,
  ) {}

  shownIn(frame: number): Shown | undefined {
    return this.shown.get(frame);
  }

  isUnderWay(frame: number): boolean {
    const journey = this.journeys.get(frame);
    return (journey?.url ?? journey?.error) !== undefined;
  }

  hasFailed(frame: number): boolean {
    const { url, error, load } = this.journeys.get(frame) ?? {};
    return url !== undefined && (error !== undefined || (load?.response !== undefined && isEmptyError(load.response)));
  }

  /** Call before sending the tab anywhere. */
  expect(url: string | undefined): void {
    this.wantsBlank = url === BLANK;
  }

  /** Learns of a frame that was there before we came. */
  found(frame: FrameDetails): void {
    const { frameId, documentId: document, url } = frame;
    if (this.shown.has(frameId)) return;
    const left = frameId === 0 ? this.left : undefined;
    this.shown.set(frameId, left && left.document === document ? left : { document });
    this.provenance.note(frame);
    if (!left || left.document === document) return;
    this.tab.hangUp();
    this.tab.onMove({ type: "committed", frame: 0, url });
  }

  /** Learns that a frame shows an error page, which no failure announced. */
  foundError(url: string, error: LoadError, frame = 0): void {
    Object.assign(this.shown.get(frame) ?? {}, { error });
    this.tab.onMove({ type: "failed", frame, url, error });
  }

  clear(): void {
    // A challenge that stood in the page's place ends with the attachment.
    this.left = this.journeys.get(0)?.challenged ? { document: undefined } : this.shown.get(0);
    for (const frame of this.journeys.keys()) this.giveUp(frame);
    for (const known of [this.shown, this.loads]) known.clear();
    this.vacant = true;
  }

  private journeyOf(frame: number): Journey {
    const journey = this.journeys.get(frame) ?? {};
    keepNewest(this.journeys.set(frame, journey), MOST_FRAMES);
    return journey;
  }

  onBeforeNavigate({ frameId, url }: Navigated): void {
    if (frameId !== 0 || url !== BLANK || this.wantsBlank) this.start(frameId, url);
  }

  start(frame: number, url: string): void {
    const journey = this.journeyOf(frame);
    // A change of process starts it again, even after it has failed.
    if (journey.url === url) return;
    Object.assign(journey, { url, error: undefined, doubtful: undefined });
    this.begun++;
    this.tab.onMove({ type: "started", frame, url });
    this.tell({ type: "headingFor", url, source: this.provenance.of(frame) });
  }

  /** Call for each hop of a document's request. It may be heard of before its navigation is. */
  requested(frame: number, request: Request): void {
    Object.assign(this.journeyOf(frame), { load: { request }, error: undefined, doubtful: undefined });
  }

  answered(frame: number, request: Request, response: Response): void {
    const load = this.journeys.get(frame)?.load;
    if (load?.request === request) load.response = response;
  }

  /** Only its request tells that a navigation was truly given up. */
  cancelled(frame: number, request: Request): void {
    const journey = this.journeys.get(frame);
    if (journey?.load?.request !== request || (journey.load.response && isEmptyError(journey.load.response))) return;
    if (journey.url?.split("#")[0] === request.url || journey.url === request.documentUrl) this.giveUp(frame);
  }

  /** Ends the top frame's navigation for now, as its request waits for a password. */
  challenged(url: string): void {
    Object.assign(this.journeyOf(0), { url: undefined, challenged: true });
    this.tab.onMove({ type: "failed", frame: 0, url, error: { cause: "signIn", code: "HTTP 401" } });
  }

  private giveUp(frame: number): void {
    const url = this.journeys.get(frame)?.url;
    this.journeys.delete(frame);
    if (url !== undefined) this.tab.onMove({ type: "failed", frame, url, error: ABORTED });
  }

  onErrorOccurred({ frameId, error: text = "" }: Navigated): void {
    const error = loadErrorOf(text);
    if (error.cause === "aborted") return;
    if (error.cause === "formNotKept") this.unkeptForms++;
    const journey = Object.assign(this.journeyOf(frameId), { error });
    const isOver = () => this.journeys.get(frameId) !== journey || journey.error !== error;
    const ms = ERROR_PAGE_MS[journey.url === undefined ? "unknown" : error.cause] ?? SURE_ERROR_PAGE_MS;
    setTimeout(() => isOver() || this.giveUp(frameId), ms);
  }

  onCommitted(event: Navigated): void {
    const { frameId, url, documentId } = event;
    const journey = this.journeyOf(frameId);
    if (frameId === 0 && this.vacant) {
      // A discarded tab shows its old address over a blank page before it loads anything.
      const isPrelude = url === BLANK ? !this.wantsBlank : this.dormant && journey.url === undefined;
      if (isPrelude) {
        this.shown.set(0, { document: documentId });
        this.provenance.note(event);
        return;
      }
    }
    const { load, error, doubtful } = journey;
    if (!error && !doubtful && load?.response && isEmptyError(load.response)) journey.doubtful = event;
    else this.arrive(event, journey);
  }

  private arrive(event: Navigated, { url: heading, load: latest, error }: Journey): void {
    const { frameId: frame, url, documentId: document } = event;
    const top = frame === 0;
    const isOwn = latest?.request.url === url.split("#")[0];
    const load = this.loads.get(document) ?? (isOwn ? latest : undefined);
    const failures = { failedAt: error && url, failedBefore: this.shown.get(frame)?.failedAt };
    if (heading === undefined) this.start(frame, url);
    this.journeys.delete(frame);
    if (top) {
      for (const known of [this.journeys, this.shown]) known.clear();
      this.vacant = this.dormant = this.wantsBlank = false;
      this.refresh = undefined;
      if (load) keepNewest(this.loads.set(document, load), 20);
    }
    keepNewest(this.shown.set(frame, { document, load, error, ...failures }), MOST_FRAMES);
    this.provenance.note(event);
    this.tell({ type: "committed", url, top, load: load?.request.load ?? "" });
    this.tab.onMove(error ? { type: "failed", frame, url, error } : { type: "committed", frame, url });
  }

  onDOMContentLoaded({ frameId: frame, url, documentId }: Navigated): void {
    const shown = this.shown.get(frame);
    const error = errorPageAt(url);
    const address = (error && URL.parse(url)?.searchParams.get("u")) ?? url;
    if (error && shown && !shown.error && shown.document === documentId && address !== shown.failedBefore)
      this.foundError(address, error, frame);
    else if (frame === 0 && !error) {
      const look = this.lookAtPage(url, documentId !== shown?.document);
      if (shown) shown.look = look;
    }
  }

  /** Resolves once any refresh that the page orders has been told. Firefox may be slow to say that it is parsed. */
  async catchUp(): Promise<void> {
    const shown = this.shown.get(0);
    if (shown?.load && !shown.error) await (shown.look ?? this.lookAtPage(shown.load.request.url, false));
  }

  /** `unannounced` is for a document that no commit told of, as is what Firefox puts in a crashed page's place. */
  private async lookAtPage(url: string, unannounced: boolean): Promise<void> {
    const shown = this.shown.get(0);
    const page = await probe(this.tab);
    if (shown !== this.shown.get(0) || this.isUnderWay(0)) return;
    if (typeof page === "object") {
      this.provenance.of().addresses.add(page.origin);
      const header = headerOf(shown?.load?.response?.headers ?? {}, "refresh");
      this.refresh = refreshOf(header || page.refresh, url, page.base);
      if (this.refresh) this.tell({ type: "refreshOrdered", ...this.refresh });
    } else if (page === "silent" && unannounced && !this.vacant && url.startsWith("about:")) this.crashed();
  }

  crashed(): void {
    this.vacant = this.dormant = true;
    this.tell({ type: "crashed" });
  }

  onCompleted({ frameId, url, documentId }: Navigated): void {
    const journey = this.journeys.get(frameId);
    const isOldPage = documentId === this.shown.get(frameId)?.document;
    if (journey?.doubtful) this.arrive(journey.doubtful, journey);
    // It has been answered and is complete, yet the old page is there still: a download.
    else if (isOldPage && isEndOf(journey, url)) this.giveUp(frameId);
    if (frameId !== 0 || this.vacant) return;
    // The wait starts only now.
    if (this.refresh && !this.isUnderWay(0)) this.tell({ type: "refreshOrdered", ...this.refresh });
    this.tell({ type: "pageLoaded" });
  }

  onStayed({ frameId: frame, url }: Navigated): void {
    this.begun++;
    const journey = this.journeys.get(frame);
    if (journey?.url === url && !journey.load) this.journeys.delete(frame);
    // The page may rewrite its own address just as it is loaded again.
    if (this.journeys.get(frame)?.url !== url) this.tab.onMove({ type: "stayed", frame, url });
  }

  private tell(event: DriverEvent): void {
    this.tab.onEvent(event);
  }
}
