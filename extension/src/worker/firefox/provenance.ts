// Which sites stand behind each frame. A frame's own `ancestorOrigins` is not enough: a referrer policy blanks it.
import { keepNewest } from "../../shared/bounded";
import { cached } from "../../shared/cached";
import { Source } from "../driver/source";

const MOST_DOCUMENTS = 2000;

export interface FrameDetails {
  frameId: number;
  parentFrameId: number;
  documentId?: string | undefined;
  url: string;
}

export class Provenance {
  private readonly frames = new Map<number, Source>();
  private readonly documents = new Map<string, Source>();

  of(frame = 0): Source {
    return cached(this.frames, frame, () => new Source());
  }

  ofDocument(id: string | undefined): Source | undefined {
    return id === undefined ? undefined : this.documents.get(id);
  }

  around(frame: number): string[] {
    return this.frames.get(frame)?.parent?.sites ?? [];
  }

  /** Call for each document that a frame is found to have. One that comes back from the history is known already. */
  note({ frameId, parentFrameId, documentId = "", url }: FrameDetails): void {
    const parent = parentFrameId < 0 ? undefined : this.of(parentFrameId);
    const source = cached(this.documents, documentId, () => new Source(parent));
    source.addresses.add(url.slice(0, 2000));
    this.frames.delete(frameId);
    this.frames.set(frameId, source);
    // The page itself is the oldest, and must stay.
    const top = this.of();
    for (const known of [this.frames, this.documents]) keepNewest<unknown>(known, MOST_DOCUMENTS);
    this.frames.set(0, top);
  }

  clear(): void {
    this.frames.clear();
    this.documents.clear();
  }
}
