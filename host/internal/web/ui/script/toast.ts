import { byId, setText } from "./dom";

const TOAST_MS = 4000;

let fading: number | undefined;

export function toast(text: string): void {
  const box = Object.assign(byId("toast"), { hidden: !text, textContent: text });
  clearTimeout(fading);
  fading = setTimeout(() => {
    box.hidden = true;
  }, TOAST_MS);
}

/** Stays until it is called with no text. */
export function showTrouble(text: string): void {
  byId("offline").hidden = !text;
  setText(byId("offline"), text);
}
