// Uploads, by input, by file chooser or by drop zone.
import type { FileFacts } from "../../page/act/upload";
import { type LinkFile, LinkReadFile, type LinkReadResult } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { documentOf } from "../../shared/page-message";
import { quote } from "../../shared/text";
import { isUnderRoot } from "../../shared/upload-roots";
import { link } from "../link";
import type { Tab } from "../tab/tab";
import { type Exchange, unlessGone } from "./exchange";
import { clickOn } from "./pointer";
import type { Perform, Running } from "./running";
import type { Target } from "./target";

const factsOf = ({ name, mime_type, size }: LinkFile): FileFacts => ({ name, type: mime_type, size });
const namesAndSizes = (files: { name: string; size: number }[]): string =>
  files.map(({ name, size }) => `${name} ${size}`).join();

function allowedFiles({ work: { call }, op }: Running): LinkFile[] {
  return (op.paths ?? []).map((path) => {
    const file = call.files && Object.hasOwn(call.files, path) ? call.files[path] : undefined;
    if (!file || file.refusal)
      throw new Failure("upload_refused", file?.refusal ?? `${quote(path)} cannot be uploaded by this caller`);
    const roots = call.upload_roots ?? [];
    if (roots.some((root) => isUnderRoot(file.path, root))) return file;
    throw new Failure(
      "upload_refused",
      `${quote(path)} is outside the upload roots (${roots.map(quote).join(", ")}); move it there, or ask the user to set TABWIRE_UPLOAD_ROOTS`,
    );
  });
}

/** Copies the files' bytes into the frame, which works without access to file URLs. */
async function stage(exchange: Exchange<"upload">, files: LinkFile[]): Promise<void> {
  const { work } = exchange.running;
  for (const [index, { path, size }] of files.entries()) {
    let offset = 0;
    let sent: Promise<unknown> = Promise.resolve();
    while (offset < size) {
      work.signal.throwIfAborted();
      const [{ data }] = await Promise.all([
        link.request<LinkReadResult>(LinkReadFile, { call: work.call.id, path, offset }),
        sent,
      ]);
      if (!data) break;
      offset += (data.length / 4) * 3 - (data.endsWith("==") ? 2 : Number(data.endsWith("=")));
      sent = exchange.ask("stage", index, data);
    }
    await sent;
    if (offset !== size)
      throw new Failure("upload_refused", `${quote(path)} changed while it was being read; try again`);
  }
}

/** By path the events are trusted and no bytes pass through us, but the file keeps the name that it has on disk. */
async function giveByPath(tab: Tab, handle: string, files: LinkFile[]): Promise<boolean> {
  if (!tab.attached || files.some(({ path, name }) => path.split(/[\\/]/).at(-1) !== name)) return false;
  const paths = files.map(({ path }) => path);
  return tab.driver.input.giveFiles(handle, paths);
}

async function giveToInput(exchange: Exchange<"upload">, handle: string, files: LinkFile[]): Promise<void> {
  await exchange.ask("expectFiles", handle);
  if (!(await giveByPath(exchange.tab, handle, files))) {
    await stage(exchange, files);
    await exchange.ask("giveStaged", handle).catch(unlessGone);
  }
  // The page may submit its form at once.
  const received = await exchange.settling(exchange.ask("receivedFiles", handle));
  if (!received && !exchange.receipt.arrived) throw await exchange.unreceived("the upload", false);
  if (received && namesAndSizes(received) !== namesAndSizes(files))
    throw new Failure("not_applied", "the input did not take the files; see what the page says");
}

/** Clicks the target and returns the input whose chooser that opens, if it opens one. */
async function openChooser(exchange: Exchange<"upload">, target: Target): Promise<string | undefined> {
  const { tab } = exchange;
  if (!(await tab.insist())) return undefined;
  return tab.chooser.openedBy(() => clickOn(exchange, target), documentOf(target.handle));
}

export const upload: Perform = async (running) => {
  const files = allowedFiles(running);
  return running.on("upload", { files: files.map(factsOf) }, { purpose: "upload" }, async (aimed) => {
    const { exchange, target, ready: route } = aimed;
    const input =
      route === "input" ? target.handle : route === "chooser" ? await openChooser(exchange, target) : undefined;
    if (input) await giveToInput(exchange, input, files);
    else {
      await stage(exchange, files);
      const taken = await exchange.settling(exchange.ask("dropStaged"));
      if (taken === undefined) throw await exchange.unreceived("the drop", false);
      if (!taken) {
        const clicked = route === "chooser" ? "was clicked but opened no file chooser, and " : "";
        throw new Failure(
          "not_applied",
          `${target.name} ${clicked}takes no dropped files; name the file input, its button or the drop zone`,
        );
      }
    }
    return `${input ? "uploaded" : "dropped"} ${files.map(({ name }) => quote(name)).join(", ")} ${input ? "to" : "on"} ${target.name}`;
  });
};
