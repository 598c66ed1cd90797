// The File System Access pickers. The debugger can keep them shut but not answer them, so a file input stands in.
import type { PromptKind } from "../shared/hook-events";
import { apply, quietly, replace } from "./patch";
import type { Reporter } from "./reporter";

/** An upload that has given no files by now has failed. */
const UPLOAD_MS = 60_000;

const PICKERS: Record<string, PromptKind> = {
  showOpenFilePicker: "openFile",
  showSaveFilePicker: "saveFile",
  showDirectoryPicker: "folder",
};

interface PickerOptions {
  multiple?: boolean;
  excludeAcceptAllOption?: boolean;
  types?: { accept?: Record<string, string | string[]> }[];
}

const wasIntercepted = (error: unknown) => String(error).includes("setInterceptFileChooserDialog");

/** A handle that reads the file, as one does whose user declines to let the page change it. */
function readOnlyHandle(file: File): FileSystemFileHandle {
  const state = async (options?: { mode?: string }) => (options?.mode === "readwrite" ? "denied" : "granted");
  const members = {
    kind: "file",
    name: file.name,
    getFile: async () => file,
    queryPermission: state,
    requestPermission: state,
    isSameEntry: async (other: unknown) => other === handle,
    createWritable: () => Promise.reject(new DOMException("The file was opened to be read", "NotAllowedError")),
  };
  const methods = Object.create(FileSystemFileHandle.prototype, Object.getOwnPropertyDescriptors(members));
  // With no functions of its own it can be cloned, as pages do to list their recent files.
  const handle: FileSystemFileHandle = Object.create(methods);
  return handle;
}

function pickByInput({ multiple = false, excludeAcceptAllOption, types = [] }: PickerOptions): Promise<unknown[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple });
  if (excludeAcceptAllOption) input.accept = types.flatMap(({ accept = {} }) => Object.entries(accept).flat(2)).join();
  return new Promise((resolve) => {
    input.addEventListener("change", () => resolve([...(input.files ?? [])].map(readOnlyHandle)));
    input.click();
  });
}

/** A real chooser keeps its input alive. With that shut, one that is in no document would be collected unanswered. */
function keepChoosingInput(): void {
  const kept: { input?: HTMLInputElement } = {};
  const keep: Parameters<typeof replace>[2] = (native, self, args) => {
    quietly(() => {
      if (self instanceof HTMLInputElement && self.type === "file") kept.input = self;
    });
    return apply(native, self, args);
  };
  replace(HTMLElement.prototype, "click", keep);
  replace(HTMLInputElement.prototype, "showPicker", keep);
}

export function watchPickers(reporter: Reporter): void {
  keepChoosingInput();
  for (const [name, kind] of Object.entries(PICKERS)) {
    replace(window, name, (native, self, args) => {
      const answer = apply(native, self, args) as Promise<unknown>;
      const never = () => false;
      void reporter.follow({ kind }, answer.then(never, never));
      return answer.catch((error) => {
        if (!wasIntercepted(error)) throw error;
        return new Promise((resolve, reject) => {
          const drop = () => reject(new DOMException("The user aborted a request.", "AbortError"));
          const pick = () => {
            pickByInput(args[0] ?? {}).then(resolve, reject);
            void reporter.pause(UPLOAD_MS).then(drop);
          };
          void reporter.hold(kind, { show: kind === "openFile" ? pick : drop, drop });
        });
      });
    });
  }
}
