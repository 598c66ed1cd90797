// Buttons with data-post. One with data-question asks first. None loads the page again, so the person's place stays.
import { byId, parsePage } from "./dom";
import { backToList, type Place, placeAt, returnTo } from "./place";
import { refresh } from "./refresh";
import { toast } from "./toast";

/** A copy of a button's data, since a refresh may change or remove the button while the question stands. */
interface Request {
  data: DOMStringMap;
  place: Place;
}

const dialog = byId<HTMLDialogElement>("confirm");
const yes = byId<HTMLButtonElement>("confirm-yes");
let asked: Request | undefined;

/** Gives the reason for a failure. */
async function post(address: string): Promise<string | undefined> {
  const response = await fetch(address, { method: "POST", redirect: "manual" }).catch(() => undefined);
  if (!response) return "The service is not answering, so this may not have been done.";
  if (response.type === "opaqueredirect") return undefined;
  const { body } = await parsePage(response);
  return (body.querySelector("main p")?.parentElement ?? body).textContent.trim().replace(/\s*\n\s*/, ". ");
}

async function carryOut(request: Request): Promise<void> {
  const { data, place } = request;
  const failure = await post(data.post as string);
  if (!failure && "leaves" in data) return backToList(data.done, true);
  await refresh();
  // Closing takes a moment, while recordings are packed, and the person may have moved on.
  const waiting = dialog.open && asked === request;
  if (waiting && failure) {
    byId("confirm-failure").textContent = failure;
    yes.disabled = false;
    return;
  }
  if (waiting) {
    dialog.close();
    returnTo(place);
  }
  toast(failure ?? data.done ?? "");
}

function ask(request: Request): void {
  asked = request;
  for (const part of ["question", "name", "id", "detail", "failure"])
    byId(`confirm-${part}`).textContent = request.data[part] ?? "";
  Object.assign(yes, { textContent: request.data.verb, disabled: false });
  dialog.showModal();
}

export function serveButtons(): void {
  document.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest<HTMLElement>("[data-post]");
    if (!button) return;
    const request = { data: { ...button.dataset }, place: placeAt(button) };
    if (request.data.question) ask(request);
    else void carryOut(request);
  });
  yes.addEventListener("click", () => {
    yes.disabled = true;
    if (asked) void carryOut(asked);
  });
  // The Back button may bring the page back as it was left.
  addEventListener("pagehide", () => dialog.close());
}
