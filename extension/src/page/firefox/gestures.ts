// Notices when the page asks for something that the browser grants only to a person's own click or key.

import type { Gesture } from "../../shared/page-message";
import { OPENED_EVENT, UNOPENED_EVENT } from "../../shared/popup-events";
import type { Scene } from "../act/hand";
import { isRendered } from "../dom";
import { isFileInput } from "../model/controls";
import { offerChooser, opensTab, watchClickOn } from "./activation";
import { standIn } from "./stand-ins";

/** A sound this short accompanies what a click does, and is not its purpose. */
const SOUND_EFFECT_S = 10;

const ALWAYS_GATED: [owner: string, method: string, Gesture][] = [
  ["Clipboard", "write", "clipboard"],
  ["Clipboard", "writeText", "clipboard"],
  ["Clipboard", "read", "clipboard"],
  ["Clipboard", "readText", "clipboard"],
  ["Element", "requestFullscreen", "fullscreen"],
  ["Element", "mozRequestFullScreen", "fullscreen"],
  ["Element", "requestPointerLock", "pointerLock"],
  ["HTMLSelectElement", "showPicker", "picker"],
  ["MediaDevices", "getDisplayMedia", "share"],
  ["Serial", "requestPort", "picker"],
  ["Navigator", "share", "share"],
];

const prototypeOf = (name: string): object | undefined => Reflect.get(window, name)?.prototype;

const mayPlay = (media: HTMLMediaElement): boolean =>
  (navigator as Navigator & { getAutoplayPolicy(media: Element): string }).getAutoplayPolicy(media) === "allowed" ||
  media.muted ||
  media.volume === 0;

export function watchGestures(scene: Scene): void {
  const { signal } = scene;
  const refused = (gesture: Gesture) => scene.tell({ gesture });
  // The user may have clicked in the page a moment ago.
  const gated = (gesture: Gesture) => navigator.userActivation.isActive || refused(gesture);

  for (const [owner, method, gesture] of ALWAYS_GATED)
    standIn(prototypeOf(owner), method, signal, (proceed) => {
      gated(gesture);
      return proceed();
    });
  document.addEventListener("fullscreenerror", () => gated("fullscreen"), { capture: true, signal });

  const noteUnopened = (event: Event) =>
    opensTab(String((event as CustomEvent).detail) || "_blank") && refused("popup");
  addEventListener(UNOPENED_EVENT, noteUnopened, { signal });
  const noteOpened = (event: Event) =>
    opensTab(String((event as CustomEvent).detail) || "_blank") && void chrome.runtime.sendMessage({ opening: true });
  addEventListener(OPENED_EVENT, noteOpened, { signal });
  standIn<HTMLFormElement>(HTMLFormElement.prototype, "submit", signal, (proceed, form) => {
    if (opensTab(form.getAttribute("target"))) refused("popup");
    return proceed();
  });
  standIn(Document.prototype, "execCommand", signal, (proceed, _, [command]) => {
    const done = proceed();
    if (!done && typeof command === "string" && /^(copy|cut|paste)$/i.test(command)) gated("clipboard");
    return done;
  });
  standIn<HTMLMediaElement>(HTMLMediaElement.prototype, "play", signal, (proceed, media) => {
    if (!mayPlay(media) && (isRendered(media) || media.duration > SOUND_EFFECT_S)) gated("sound");
    return proceed();
  });
  standIn<Element>(HTMLInputElement.prototype, "showPicker", signal, (proceed, input) => {
    if (isFileInput(input)) return void offerChooser(input);
    gated("picker");
    return proceed();
  });

  // A click on what is in no document, or in a closed root, cannot be heard from the window.
  standIn<Element>(HTMLElement.prototype, "click", signal, (proceed, element) => {
    watchClickOn(element, scene);
    return proceed();
  });
  standIn(EventTarget.prototype, "dispatchEvent", signal, (proceed, target) => {
    if (target instanceof HTMLInputElement || target instanceof HTMLAnchorElement) watchClickOn(target, scene);
    return proceed();
  });
}
