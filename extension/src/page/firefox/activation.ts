// What a click does that the browser keeps for a person's own: opening a tab, a file chooser or a picker.

import type { Activated, FormRules } from "../../shared/activated";
import { cached } from "../../shared/cached";
import type { Scene } from "../act/hand";
import { hold } from "../act/handles";
import { ancestorsOf, focusedElement, isSameOrigin, windowsIn } from "../dom";
import { isFileInput } from "../model/controls";
import { isImitated } from "./dispatch";
import { scrutinyOf } from "./scrutiny";
import { asPageSees } from "./stand-ins";

const XLINK = "http://www.w3.org/1999/xlink";
/** The innermost of these takes a click for itself. */
const ACTIVATES = "a[*|href],area[href],button,input";
/** The address of a link that is there only for its listeners. */
const NOWHERE = /^\s*(#|javascript:[\s;]*(void[\s(]*0[\s);]*)?)$/i;

interface Watching {
  roots: WeakSet<EventTarget>;
  followed: WeakSet<Event>;
  /** The element that input was last given to. Only its own form may open a tab. */
  given: Node | undefined;
  /** As with a person's, one input opens one tab. */
  mayOpen: boolean;
}

const watching = new WeakMap<Scene, Watching>();
const watchingOf = (scene: Scene): Watching =>
  cached(watching, scene, () => ({ roots: new WeakSet(), followed: new WeakSet(), given: undefined, mayOpen: false }));

let telling: Promise<unknown> = Promise.resolve();

/** Resolves once the worker has acted on what clicks have activated so far. */
export const activationsTold = (): Promise<unknown> => telling;

function tell(activated: Activated): Promise<unknown> {
  const told = chrome.runtime.sendMessage({ activated }).catch(() => false);
  telling = Promise.all([telling, told]).then(() => {});
  return told;
}

export function offerChooser(input: HTMLInputElement): void {
  void tell({ chooser: hold(input) });
}

function isNamed(frame: Window, name: string): boolean {
  try {
    // A window of another origin shows no name, but its parent knows it by that.
    if (isSameOrigin(frame)) return frame.name === name;
    const { parent } = frame;
    return Reflect.get(isSameOrigin(parent) ? asPageSees(parent) : parent, name) === frame;
  } catch {
    return false;
  }
}

const hasFrameNamed = (name: string): boolean =>
  [...windowsIn(top ?? window)].slice(1).some((frame) => isNamed(frame, name));

/** Whether a link's or form's `target` stands for a new tab. */
export function opensTab(target: string | null): boolean {
  const name = target ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
  if (/^(|_self|_top|_parent)$/i.test(name)) return false;
  return /^_blank$/i.test(name) || !(name === window.name || hasFrameNamed(name));
}

/** Acts after the page's last listener and before the browser, unless the page cancels the event. */
function afterPage(event: Event, scene: Scene, act: () => void): void {
  const over = new AbortController();
  const finish = () => {
    if (over.signal.aborted) return;
    over.abort();
    if (!event.defaultPrevented && !scene.signal.aborted) act();
  };
  const path = event.composedPath();
  const last = event.bubbles ? path.at(-1) : path[0];
  for (const node of path) {
    for (const capture of [true, false]) {
      const hear = (heard: Event) => heard === event && (event.cancelBubble || (node === last && !capture)) && finish();
      node.addEventListener(event.type, hear, { capture, signal: over.signal });
    }
  }
  // A listener may have kept the event from all that follow it.
  queueMicrotask(() => (event.eventPhase ? over.abort() : finish()));
}

async function openTab(url: URL | null, scene: Scene, form?: FormRules): Promise<void> {
  // A page with no origin of its own is in a sandbox, whose rules for popups only a frame's element tells.
  const isSandboxed = window === top && self.origin === "null";
  const watch = watchingOf(scene);
  const allowed = watch.mayOpen && url && /^https?:$/.test(url.protocol) && !isSandboxed;
  watch.mayOpen = false;
  if (!allowed || !(await tell({ tab: url.href, form }))) scene.tell({ gesture: "popup" });
}

function followLink(link: Element, event: MouseEvent, scene: Scene): void {
  const href = link.getAttribute("href") ?? link.getAttributeNS(XLINK, "href");
  const url = href === null ? null : URL.parse(href, link.baseURI);
  if (!url || (link as HTMLElement).isContentEditable) return;
  if (!NOWHERE.test(href ?? "")) scrutinyOf(scene).noteDefault();
  const isDownload = link.hasAttribute("download") && (url.origin === self.origin || url.protocol === "data:");
  const forced = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey;
  if (forced ? url.protocol === "javascript:" : isDownload || !opensTab(link.getAttribute("target"))) return;
  if (!isImitated(event)) {
    scene.tell({ gesture: "popup" });
    return;
  }
  event.preventDefault();
  void openTab(url, scene);
}

function submitForm(form: HTMLFormElement, event: SubmitEvent, scene: Scene): void {
  const { submitter } = event;
  const setting = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const method = setting("method")?.toLowerCase();
  if (method === "dialog" || !opensTab(setting("target"))) return;
  const { given } = watchingOf(scene);
  const within = [given, focusedElement()].some((node) => node && (form.contains(node) || submitter?.contains(node)));
  // A tab cannot be opened with a POST.
  if (method === "post" || !within) {
    scene.tell({ gesture: "popup" });
    return;
  }
  event.preventDefault();
  const url = URL.parse(setting("action") || location.href, form.baseURI);
  const query = new URLSearchParams();
  new FormData(form, submitter).forEach((value, name) => {
    query.append(name, typeof value === "string" ? value.replace(/\r?\n/g, "\r\n") : value.name);
  });
  if (url) url.search = query.toString();
  const metas = document.querySelectorAll<HTMLMetaElement>("head meta[http-equiv=content-security-policy i]");
  void openTab(url, scene, { origin: self.origin, policies: [...metas].map(({ content }) => content) });
}

function clickInput(input: HTMLInputElement, event: Event, scene: Scene): void {
  if (input.type === "color") scene.tell({ gesture: "picker" });
  if (!isFileInput(input)) return;
  event.preventDefault();
  scrutinyOf(scene).noteDefault();
  offerChooser(input);
}

function follow(event: Event, scene: Scene): void {
  const { followed } = watchingOf(scene);
  // The user's own input is the browser's to follow.
  if (followed.has(event) || (event.isTrusted && navigator.userActivation.isActive)) return;
  const act = actionOf(event, scene);
  if (!act) return;
  followed.add(event);
  afterPage(event, scene, act);
}

function actionOf(event: Event, scene: Scene): (() => void) | undefined {
  const path = event.composedPath();
  const [form] = path;
  if (event instanceof SubmitEvent && event.isTrusted && form instanceof HTMLFormElement)
    return () => submitForm(form, event, scene);
  if (!(event instanceof MouseEvent) || event.button > 1) return undefined;
  const taker = path.find((node) => node instanceof Element && node.matches(ACTIVATES)) as Element | undefined;
  if (taker instanceof HTMLInputElement) return event.button ? undefined : () => clickInput(taker, event, scene);
  const link = path.find((node) => node instanceof Element && node.matches("a[*|href],area[href]"));
  const submits = taker instanceof HTMLButtonElement && taker.form !== null && taker.type !== "button";
  return link && !submits ? () => followLink(link as Element, event, scene) : undefined;
}

function watchRoot(root: EventTarget, scene: Scene): void {
  const watch = watchingOf(scene);
  if (watch.roots.has(root)) return;
  watch.roots.add(root);
  const options = { capture: true, signal: scene.signal };
  for (const type of ["click", "auxclick", "submit"])
    root.addEventListener(type, (event) => follow(event, scene), options);
}

/** Makes ready for a click on the element, whoever makes it. */
export function watchClickOn(node: Node, scene: Scene): void {
  watchRoot(node.isConnected ? window : node, scene);
  for (const at of ancestorsOf(node)) if (at.parentNode instanceof ShadowRoot) watchRoot(at.parentNode, scene);
}

/** Makes ready for what our input to the element may activate. */
export function watchActivations(target: Node, scene: Scene): void {
  const watch = watchingOf(scene);
  if (watch.given !== target) watchClickOn(target, scene);
  watch.given = target;
  watch.mayOpen = true;
}
