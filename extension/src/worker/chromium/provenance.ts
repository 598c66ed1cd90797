// Which sites stand behind each frame. A srcdoc, blob, data or blank document has no address to judge it by.

import type { Protocol } from "devtools-protocol";
import { cached } from "../../shared/cached";
import { Source } from "../driver/source";
import type { DebuggerEvent } from "./debugger";

const MOST_FRAMES = 1000;

export class Provenance {
  private readonly sources = new Map<string, Source>();
  topFrame = "";

  /** An event that names no frame is put down to the page. */
  of(frameId = this.topFrame): Source {
    return cached(this.sources, frameId, () => new Source());
  }

  /** For an event that may be of any frame of the page, and tells of the `named` addresses. */
  ofAnyFrame(named: string[]): { readonly sites: string[] } {
    const page = this.of();
    const frames = [...this.sources.values()].filter((source) => !source.parent || source.top === page);
    return {
      get sites() {
        return [...named, ...frames.flatMap((frame) => [...frame.addresses])];
      },
    };
  }

  /** Learns the frames that a debugger session had before we came. */
  survey({ frame, childFrames = [] }: Protocol.Page.FrameTree, sessionId?: string): void {
    this.note(frame, sessionId);
    for (const child of childFrames) this.survey(child, sessionId);
  }

  private note({ id, parentId, url, unreachableUrl }: Protocol.Page.Frame, sessionId?: string): void {
    if (parentId) this.of(id).parent ??= this.of(parentId);
    else if (!sessionId) this.topFrame = id;
    this.of(id).addresses.add((unreachableUrl ?? url).slice(0, 2000));
  }

  clear(): void {
    this.sources.clear();
  }

  onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method === "Page.frameAttached") {
      this.of(params.frameId).parent = this.of(params.parentFrameId);
    } else if (method === "Page.frameNavigated") {
      const { frame } = params;
      // The frames of earlier pages are kept for a while, since going back revives them without a word.
      if (!frame.parentId && !sessionId && this.sources.size > MOST_FRAMES) this.clear();
      this.sources.set(frame.id, new Source(this.of(frame.id).parent));
      this.note(frame, sessionId);
    } else if (method === "Page.frameDetached") {
      if (params.reason === "remove") this.sources.delete(params.frameId);
    } else if (method === "Runtime.executionContextCreated") {
      const { origin, auxData } = params.context;
      if (auxData?.isDefault) this.of(auxData.frameId).addresses.add(origin);
    }
  }
}
