// Why a page did not load, in words.
import type { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { ShownFailure } from "../link";
import { refuseSite } from "../sites";
import type { Work } from "../work";

export function loadFailure(work: Work, url: string, error: string): Failure {
  refuseSite(work.call, url);
  const message = `${quote(clip(work.tab.logs.maskAddress(url), 200))} failed to load: ${error}; check the address and that its server is up`;
  return new ShownFailure(message, { kind: "load_failed", url });
}
