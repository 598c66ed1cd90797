// The page's side of an upload, including the way that needs no access to file URLs.
import { Failure } from "../../shared/failure";
import { centreOf } from "../../shared/geometry";
import { quote } from "../../shared/text";
import { declaredKind, isFileInput } from "../model/controls";
import { elementAt } from "../model/hit";
import { asInput } from "../watch/mutations";
import { announceChange } from "./field";
import { elementOf, faceOf } from "./handles";

export interface FileFacts {
  name: string;
  type: string;
  size: number;
}

let staged: { facts: FileFacts; parts: BlobPart[] }[] = [];
let received: FileFacts[] | undefined;

const filesIn = (input: HTMLInputElement): FileFacts[] =>
  [...(input.files ?? [])].map(({ name, type, size }) => ({ name, type, size }));

export function uploadRoute(handle: string): "input" | "chooser" | "drop" {
  const element = elementOf(handle);
  if (isFileInput(element)) return "input";
  return declaredKind(element) || getComputedStyle(element).cursor === "pointer" || element.querySelector("button")
    ? "chooser"
    : "drop";
}

/** Refuses files that the input would not take, and starts listening for those that it gets. */
export function expectFiles(handle: string, files: FileFacts[]): void {
  const input = elementOf(handle) as HTMLInputElement;
  if (files.length > 1 && !input.multiple)
    throw new Failure("value_refused", "this input takes one file; give one path");
  const accepted = input.accept
    .toLowerCase()
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
  for (const { name, type } of files) {
    const fits = (rule: string) =>
      rule.startsWith(".")
        ? name.toLowerCase().endsWith(rule)
        : rule === "*/*" || rule === type || (rule.endsWith("/*") && type.startsWith(rule.slice(0, -1)));
    const unknown = type === "" || type === "application/octet-stream";
    if (accepted.length && !accepted.some((rule) => fits(rule) || (unknown && !rule.startsWith(".")))) {
      throw new Failure(
        "value_refused",
        `this input accepts ${quote(input.accept)}, which ${quote(name)} is not; give such a file`,
      );
    }
  }
  received = undefined;
  // Pages empty the input in their own listener, so the files are noted on the way down.
  const note = () => {
    received ??= filesIn(input);
  };
  for (const target of new Set<EventTarget>([input.getRootNode(), input]))
    target.addEventListener("input", note, { capture: true, once: true });
}

export const receivedFiles = (handle: string): FileFacts[] =>
  received ?? filesIn(elementOf(handle) as HTMLInputElement);

export function stageFiles(files: FileFacts[]): void {
  staged = files.map((facts) => ({ facts, parts: [] }));
}

export function stageBytes(index: number, base64: string): void {
  staged[index]?.parts.push(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
}

function takeStaged(): DataTransfer {
  const data = new DataTransfer();
  for (const { facts, parts } of staged) data.items.add(new File(parts, facts.name, { type: facts.type }));
  staged = [];
  return data;
}

export function giveStaged(handle: string): void {
  const input = elementOf(handle) as HTMLInputElement;
  asInput(() => {
    input.files = takeStaged().files;
    announceChange(input);
  });
}

/** Returns whether the page took the drop. */
export function dropStaged(handle: string): boolean {
  const { surface } = faceOf(elementOf(handle));
  const { x, y } = centreOf(surface.getBoundingClientRect());
  const init = { dataTransfer: takeStaged(), bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y };
  const under = elementAt({ x, y });
  const target = under && surface.contains(under) ? under : surface;
  return asInput(() => {
    target.dispatchEvent(new DragEvent("dragenter", init));
    const welcome = !target.dispatchEvent(new DragEvent("dragover", init));
    const taken = !target.dispatchEvent(new DragEvent(welcome ? "drop" : "dragleave", init));
    return welcome && taken;
  });
}
