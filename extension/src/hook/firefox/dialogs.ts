// Answers the dialogs that an op sets off. Nothing can answer one once it is shown, so any other is only told of.
import type { DialogReport } from "../../shared/liaison";
import { apply, replace } from "../patch";
import { answers, isDriven, tell } from "./liaison";
import { standingStill } from "./standstill";

/** Set while a dialog is handed on, perhaps to the functions of an earlier hook. */
let showing = false;

function show(report: Omit<DialogReport, "state">, open: () => unknown): unknown {
  showing = true;
  tell({ ...report, state: "open" });
  try {
    return standingStill(open);
  } finally {
    showing = false;
    tell({ ...report, state: "closed" });
  }
}

export function answerDialogs(view: Window): void {
  for (const dialog of ["alert", "confirm", "prompt"] as const) {
    replace(view, dialog, (native, self, args) => {
      const open = () => apply(native, self, args);
      if (showing || !isDriven() || isSandboxed()) return open();
      const [said = "", offered = ""] = args;
      const report = { dialog, message: `${said}` };
      const given = answers();
      if (!given) return show(report, open);
      tell({ ...report, state: given.accept || dialog === "alert" ? "accepted" : "dismissed" });
      if (dialog === "prompt") return given.accept ? (given.text ?? `${offered}`) : null;
      return dialog === "confirm" ? given.accept : undefined;
    });
  }
}

/** The browser shows no dialog for such a frame, so there is none to agree to. */
function isSandboxed(): boolean {
  const holder = frameElement as HTMLIFrameElement | null;
  return holder?.hasAttribute("sandbox") === true && !holder.sandbox.contains("allow-modals");
}
