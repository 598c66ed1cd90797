// Picks the controls out of a walk, each once.
import { areaOf, type Box, intersect, isEmpty, overlaps } from "../../shared/geometry";
import { labelsOf, namesAnother } from "../aria/name";
import type { Opening } from "../sight/room";
import type { Seen } from "../sight/visibility";
import { type ControlKind, isFrame, isToggle } from "./controls";
import type { Face } from "./hit";
import { listeningOf } from "./listeners";
import { isEditorInlet, isPressable, seenSurfaceOf, surfaceOf } from "./surface";
import { isVisit, type Visit, type Walk } from "./walk";

export interface Control extends Face {
  kind: ControlKind;
  /** How its shape is seen. */
  seen: Seen;
  rect: Box;
  clip: Box;
  draggable: boolean;
}

export interface FrameSighting {
  frame: HTMLIFrameElement;
  rect: Box;
  clip: Box;
  opening: Opening | undefined;
}

export interface Survey {
  /** Controls and frames, in reading order. */
  found: (Control | FrameSighting)[];
  /** Role-less elements that would be controls if they listened for the pointer. */
  unsure: Element[];
}

export const isControl = (item: Control | FrameSighting): item is Control => "kind" in item;

const DRAG_CURSOR = /^(grab|grabbing|move|all-scroll|(col|row|ew|ns)-resize)$/;
const FILE_WORDS = /drop|upload|attach|\bfiles?\b/i;
const SCROLL_BAR_WIDTH = 20;
const NEVER = new Set(["html", "body", "form", "main", "slot", "table", "thead", "dialog"]);

/** Role-less elements that the latest surveys took for controls, for as long as each lives. */
const inferred = new WeakSet<Element>();
export const wasInferred = (element: Element): boolean => inferred.has(element);

interface Around {
  cursor: string;
  /** The control that this lies in. */
  within?: "declared" | "editor" | "inferred" | undefined;
  /** Set on the items of a list that listens on their behalf. */
  delegated?: "click" | "drag" | undefined;
  inert?: boolean;
}

export function survey(walk: Walk, everywhere = false): Survey {
  const found: Survey["found"] = [];
  const unsure: Element[] = [];
  const viewArea = innerWidth * innerHeight;

  /** Returns whether the visit shows text that belongs to no control inside it. */
  function take(visit: Visit, around: Around): boolean {
    const { element, rect, seen } = visit;
    // A modal dialog stays usable wherever it is.
    if (element.hasAttribute("inert") || (around.inert && !element.matches("dialog:modal"))) {
      for (const item of visit.content.filter(isVisit)) take(item, { cursor: visit.cursor, inert: true });
      return false;
    }
    if (isFrame(element)) {
      if (isPressable(seen) && rect.right - rect.left > 4 && rect.bottom - rect.top > 4)
        found.push({ frame: element, rect, clip: seen.clip, opening: seen.frameOpening });
      return false;
    }
    const mayInfer = !visit.kind && around.within !== "editor" && !isEmpty(rect) && !NEVER.has(element.localName);
    if (mayInfer && around.within !== "declared" && (everywhere || isInView(visit, walk.view))) unsure.push(element);
    const delegated = mayInfer ? delegation(visit) : undefined;
    const sign = mayInfer && !delegated ? hintOf(visit, around) : undefined;
    const hint = sign && isPressable(seen) ? sign : undefined;
    const within = visit.kind === "fill" ? "editor" : visit.kind ? "declared" : (around.within ?? (hint && "inferred"));
    const at = found.length;
    let ownText = false;
    for (const item of visit.content) {
      ownText = !isVisit(item) || take(item, { cursor: visit.cursor, within, delegated }) || ownText;
    }
    const inside = found.slice(at).filter(isControl);
    const editor = inside.find((each) => isEditorNear(each, seen));
    if (editor) {
      // The layers in which an editor draws its text all listen, and so do its scroll bars, but they are the editor.
      const isPart = (each: Control) =>
        inferred.has(each.element) && (editor.surface === element || isScrollBar(each, rect));
      found.push(...found.splice(at).filter((each) => !isControl(each) || !isPart(each)));
      if (editor.surface === element) return false;
    }

    if (visit.kind) {
      const control = declared(visit, visit.kind, inside, around);
      if (control) found.splice(at, 0, control);
      return false;
    }
    if (!hint || !standsAlone(visit, hint, inside, ownText, viewArea)) {
      if (mayInfer) inferred.delete(element);
      return ownText;
    }
    inferred.add(element);
    const kind = hint === "drop" ? "upload" : "click";
    found.splice(at, 0, { element, surface: element, seen, kind, rect, clip: seen.clip, draggable: hint === "drag" });
    return false;
  }

  take(walk.root, { cursor: "" });
  return { found, unsure };
}

const isInView = (visit: Visit, view: Box): boolean =>
  overlaps(visit.rect, view) && overlaps(visit.rect, intersect(view, visit.seen.clip));

/** Whether the control is an editor or a terminal that is drawn in this element, or in a child of it. */
const isEditorNear = ({ element, surface, kind, seen }: Control, holder: Seen): boolean =>
  kind === "fill" &&
  surface !== element &&
  (surface === holder.element || seen.parent?.element === holder.element) &&
  isEditorInlet(element);

const isScrollBar = ({ element, rect, seen }: Control, around: Box): boolean =>
  seen.position === "absolute" &&
  !element.firstChild &&
  (around.right - rect.left <= SCROLL_BAR_WIDTH || around.bottom - rect.top <= SCROLL_BAR_WIDTH);

function declared(visit: Visit, kind: ControlKind, inside: Control[], around: Around): Control | undefined {
  const { element } = visit;
  if (around.within === "editor" && kind === "click" && element.localName === "a") return undefined;
  // A role on a mere wrapper of the real field would list that field twice.
  const wraps =
    !(element instanceof HTMLElement && element.isContentEditable) && inside.some((each) => each.kind === "fill");
  if (kind === "fill" && wraps) return undefined;
  const seen = seenSurfaceOf(visit.seen);
  if (!seen) return undefined;
  const draggable =
    element.getAttribute("draggable") === "true" ||
    DRAG_CURSOR.test(visit.cursor) ||
    element.getAttribute("role") === "slider" ||
    around.delegated === "drag";
  const shape = element instanceof HTMLAreaElement ? visit.seen : seen;
  return { element, surface: seen.element, seen: shape, kind, rect: shape.box, clip: shape.clip, draggable };
}

const COMPOSITE = /^(menu|menubar|listbox|tablist|tree|radiogroup)$/;

/** With no role, its markup still says that it is operated: it opens something, has a state, or is an item of a menu. */
function isMarked(element: Element): boolean {
  if (!element.hasAttributes()) return false;
  if ((element.ariaHasPopup ?? "false") !== "false") return true;
  if (!element.hasAttribute("tabindex") || element.hasAttribute("role")) return false;
  return (
    element.matches("[aria-expanded],[aria-pressed],[aria-checked],[aria-selected]") ||
    COMPOSITE.test(element.parentElement?.role ?? "")
  );
}

type Hint = "marked" | "pointer" | "listener" | "delegated" | "drag" | "drop";

function hintOf({ element, cursor }: Visit, around: Around): Hint | undefined {
  const listening = listeningOf(element);
  if (element instanceof HTMLLabelElement && (element.control || namesAnother(element))) return undefined;
  if (around.within === "declared") {
    const parent = element.parentElement;
    // An icon with a cursor of its own, beside the control's words, such as the cross of a chip.
    if (cursor === "pointer" && around.cursor !== "pointer" && !element.textContent && parent?.textContent?.trim())
      return "pointer";
    // A submenu lies inside the item that opens it.
    return COMPOSITE.test(parent?.role ?? "") && isMarked(element) ? "marked" : undefined;
  }
  if (element.getAttribute("draggable") === "true" || around.delegated === "drag") return "drag";
  if (listening.drop && FILE_WORDS.test(`${element.className} ${element.id} ${element.textContent?.slice(0, 200)}`))
    return "drop";
  if (listening.drag) return "drag";
  if (cursor !== around.cursor && DRAG_CURSOR.test(cursor)) return "drag";
  if (cursor === "pointer" && (around.cursor !== "pointer" || around.delegated)) return "pointer";
  if (isMarked(element)) return "marked";
  if (listening.click || listening.press || listening.drop) return "listener";
  // What is hidden from screen readers among a run of items only parts them, as the slashes of a date do.
  return around.delegated && element.ariaHidden !== "true" ? "delegated" : undefined;
}

/** A container that listens for a run of like items makes each of them a control. */
function delegation({ element, content, cursor }: Visit): Around["delegated"] {
  const { click, press, drop } = listeningOf(element);
  // A list that takes drops, and not for uploading, has items that can be picked, whoever listens for that.
  const picks = cursor === "pointer" || (drop && !FILE_WORDS.test(`${element.className} ${element.id}`));
  if (!click && !press && !(picks && /^(ul|ol|tbody)$/.test(element.localName))) return undefined;
  const [first] = content;
  if (content.length < 2 || !first || !isVisit(first)) return undefined;
  const listed = /^(li|tr)$/.test(first.element.localName);
  const mark = first.element.classList[0];
  const isLike = ({ localName, classList }: Element) =>
    localName === first.element.localName && (listed || classList[0] === mark);
  const alike = content.every((item) => isVisit(item) && isLike(item.element));
  if (!alike || !(listed || mark || content.length > 2)) return undefined;
  return press && (drop || !click) && first.cursor !== "pointer" ? "drag" : "click";
}

/** Whether the element is the picture of a hidden checkbox, which is listed itself. */
function drawsToggle(element: Element): boolean {
  const input = element.previousElementSibling;
  if (!input || !isToggle(input) || element.textContent) return false;
  const surface = surfaceOf(input);
  return surface !== undefined && surface !== input;
}

/** Whether a role-less element is a control of its own, rather than a wrapper of others. */
function standsAlone(visit: Visit, hint: Hint, inside: Control[], ownText: boolean, viewArea: number): boolean {
  const { element, rect } = visit;
  if (rect.right - rect.left < 3 || rect.bottom - rect.top < 3) return false;
  if (inside.some((each) => each.surface === element) || drawsToggle(element)) return false;
  const only = inside.length === 1 ? inside[0]?.element : undefined;
  if (hint === "pointer" && only instanceof HTMLInputElement && labelsOf(only).length) return false;
  if (hint === "pointer" && inside.some((each) => each.kind === "fill" && each.element.role === "combobox"))
    return false;
  // The button that is all there is to a drop zone stands for it.
  if (hint === "drop" && !ownText && inside.length === 1) return false;
  // Editors and grids listen for drags over all their parts, only to tame them.
  const tames = !ownText || (listeningOf(element).drag && !DRAG_CURSOR.test(visit.cursor));
  if (hint === "drag" && !element.hasAttribute("draggable") && tames && inside.length > 4) return false;
  if (hint === "drag" || hint === "drop")
    return areaOf(rect) < 0.7 * viewArea && !inside.some((each) => each.kind === "upload");
  // A list that listens for its items' buttons does not make the items clickable.
  if (hint === "delegated" && inside.some((each) => !inferred.has(each.element))) return false;
  if (hint === "pointer" || hint === "marked") return ownText || inside.length === 0;
  if (areaOf(rect) > 0.4 * viewArea && element.localName !== "canvas") return false;
  return inside.length === 0 || (ownText && inside.length <= 4 && !inside.some((each) => each.kind !== "click"));
}
