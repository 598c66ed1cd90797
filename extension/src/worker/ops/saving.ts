// Saves an op's `path` through the service, which alone touches the disk.
import { LinkWriteFile, type LinkWriteResult, type Op, type SavedFile } from "../../protocol.gen";
import { quote } from "../../shared/text";
import { link } from "../link";
import type { Running } from "./running";

const PIECE_BYTES = 512 << 10;

export const fileOf = ({ path }: Op): string | undefined => (typeof path === "string" ? path : undefined);

/** Such as `.png`. The service has checked that it is one of the op's own. */
export const endingOf = (op: Op): string | undefined => /\.[^.]*$/.exec(fileOf(op) ?? "")?.[0].toLowerCase();

/** A file on its way. Await each write, and no more than one piece is ever under way. */
export interface Draft {
  write(bytes: Uint8Array): Promise<void>;
  writeText(text: string): Promise<void>;
}

const sizeInWords = (size: number): string =>
  size < 1000 ? `${size} bytes` : size < 999_500 ? `${Math.round(size / 1000)} KB` : `${(size / 1e6).toFixed(1)} MB`;

/** Returns the words for the op's line once the file is on disk. If `fill` throws, no file is touched. */
export async function save({ work, op, step }: Running, fill: (file: Draft) => Promise<void>): Promise<string> {
  const { call, signal } = work;
  let offset = 0;
  const send = (piece: Uint8Array, last: boolean): Promise<LinkWriteResult> => {
    signal.throwIfAborted();
    const params = { call: call.id, path: fileOf(op), offset, data: piece.toBase64(), last };
    offset += piece.length;
    return link.request(LinkWriteFile, params);
  };
  const write = async (bytes: Uint8Array): Promise<void> => {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) await send(bytes.subarray(at, at + PIECE_BYTES), false);
  };
  await fill({ write, writeText: (text) => write(new TextEncoder().encode(text)) });
  const { file, uploads } = await send(new Uint8Array(), true);
  const { path, url, size } = file as SavedFile;
  if (uploads) call.files = uploads;
  step.file = file as SavedFile;
  return `saved to ${url ?? quote(path ?? "")} (${sizeInWords(size)})`;
}
