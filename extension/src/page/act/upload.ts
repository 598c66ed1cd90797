// The hand of the op `upload`, including the way that needs no access to file URLs.

import { Failure } from "../../shared/failure";
import { centreOf } from "../../shared/geometry";
import { quote } from "../../shared/text";
import { transferOf } from "../browser";
import { handOver } from "../hand-over";
import { declaredKind, isFileInput } from "../model/controls";
import { elementAt } from "../model/hit";
import { surfaceOf } from "../model/surface";
import { asInput } from "../watch/mutations";
import { announceChange } from "./field";
import { Hand } from "./hand";
import { elementOf, faceOf } from "./handles";
import { eventAt } from "./untrusted";

export interface FileFacts {
  name: string;
  type: string;
  size: number;
}

const filesIn = (input: HTMLInputElement): FileFacts[] =>
  [...(input.files ?? [])].map(({ name, type, size }) => ({ name, type, size }));

function routeOf(element: Element): "input" | "chooser" | "drop" {
  if (isFileInput(element)) return "input";
  return declaredKind(element) || getComputedStyle(element).cursor === "pointer" || element.querySelector("button")
    ? "chooser"
    : "drop";
}

function refuseUnfit(input: HTMLInputElement, files: FileFacts[]): void {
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
}

export class Uploading extends Hand<{ files: FileFacts[] }> {
  static override readonly edits = true;
  private parts: BlobPart[][] = [];
  private received: FileFacts[] | undefined;
  private orphaned = false;

  override check(): boolean {
    const { element } = this.target;
    return routeOf(element) !== "chooser" && surfaceOf(element) !== undefined;
  }

  arm() {
    return routeOf(this.target.element);
  }

  /** Refuses files that the input would not take, and starts listening for those that it gets. */
  expectFiles(handle: string): void {
    const input = elementOf(handle) as HTMLInputElement;
    refuseUnfit(input, this.args.files);
    // Pages empty the input in their own listener, so the files are noted on the way down.
    const note = () => {
      // A script may keep an input of its own making, but the one that the op names must still be in the page.
      if (!this.received) this.orphaned = input === this.target.element && !input.isConnected;
      this.received ??= filesIn(input);
      this.scene.tell({ arrived: true });
    };
    for (const target of new Set<EventTarget>([input.getRootNode(), input]))
      target.addEventListener("input", note, { capture: true, once: true, signal: this.scene.signal });
  }

  receivedFiles(handle: string): FileFacts[] {
    if (this.orphaned)
      throw new Failure("stale_ref", "the page removed the input before the files came; look at the page again");
    return this.received ?? filesIn(elementOf(handle) as HTMLInputElement);
  }

  stage(index: number, base64: string): void {
    this.parts[index] ??= [];
    this.parts[index].push(new Blob([Uint8Array.fromBase64(base64)]));
  }

  private takeStaged(): DataTransfer {
    const files = this.args.files.map(({ name, type }, index) => new File(this.parts[index] ?? [], name, { type }));
    this.parts = [];
    return transferOf(files);
  }

  giveStaged(handle: string): void {
    const input = elementOf(handle) as HTMLInputElement;
    asInput(() => {
      input.files = this.takeStaged().files;
      announceChange(input);
    });
  }

  /** Returns whether the page took the drop. */
  dropStaged(): boolean {
    const { surface } = faceOf(this.target.element);
    const point = centreOf(surface.getBoundingClientRect());
    const init = { ...eventAt(point), dataTransfer: this.takeStaged() };
    const under = elementAt(point);
    const target = under && surface.contains(under) ? under : surface;
    return asInput(() => {
      target.dispatchEvent(new DragEvent("dragenter", init));
      const welcome = !target.dispatchEvent(new DragEvent("dragover", init));
      const taken = !handOver(target, new DragEvent(welcome ? "drop" : "dragleave", init));
      return welcome && taken;
    });
  }
}
