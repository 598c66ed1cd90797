// What a person presses for a control: the control itself, or the visible widget that stands for a hidden one.
import { areaOf, type Box, heightOf, widthOf } from "../../shared/geometry";
import { labelsOf } from "../aria/name";
import { childrenOf, isElement, isText } from "../dom";
import { type Seen, seenOf } from "../sight/visibility";
import { DECLARED, declaredKind, hasEditContext, isField, isFileInput, isToggle } from "./controls";
import { isRange } from "./gauge";
import { hasSpotIn } from "./spots";

const LARGEST_WIDGET = 150_000;
const MOST_PARTS = 40;

const isTiny = (box: Box): boolean => widthOf(box) <= 2 || heightOf(box) <= 2;
const isSpeck = (box: Box): boolean => widthOf(box) <= 2 && heightOf(box) <= 2;
const isPage = ({ element }: Seen): boolean => element.matches("html,body,main");

/** Whether a person could find the element and point at it. */
export const isPressable = (seen: Seen): boolean =>
  seen.exposed &&
  !isSpeck(seen.box) &&
  areaOf(seen.box) > 0 &&
  (!seen.faded || isFoundByPointing(seen)) &&
  hasSpotIn(seen, seen.reach);

/** A transparent control counts as part of something visible, which it lies over or in which it appears on hover. */
function isFoundByPointing(seen: Seen): boolean {
  if (seen.style.pointerEvents === "none") return false;
  let veil = seen;
  while (veil.parent?.faded) veil = veil.parent;
  const { parent, element } = veil;
  if (veil === seen && element.matches("input,select") && (isRange(element) || !isField(element))) return true;
  return veil.position !== "fixed" && parent !== undefined && !isPage(parent) && paints(parent);
}

/** Whether anything of the element shows: its own colours, text, a picture or such a descendant. */
function paints(seen: Seen, budget = { left: MOST_PARTS }): boolean {
  if (seen.absent || seen.faded || budget.left-- <= 0) return false;
  const { element, style } = seen;
  const drawn =
    element.matches("img,svg,canvas,video,input,button,select") ||
    style.backgroundColor !== "rgba(0, 0, 0, 0)" ||
    style.backgroundImage !== "none" ||
    style.borderWidth !== "0px" ||
    ["::before", "::after"].some((part) => getComputedStyle(element, part).content !== "none");
  if (drawn && seen.shows) return true;
  return [...childrenOf(element)].some((node) =>
    isText(node) ? /\S/.test(node.data) && seen.showsText(node) : isElement(node) && paints(seen.child(node), budget),
  );
}

/** A code editor or a terminal takes keys through a speck of a field, and draws its text elsewhere. */
export const isEditorInlet = (element: Element): boolean =>
  hasEditContext(element) || (element instanceof HTMLTextAreaElement && isInlet(seenOf(element)));

function isInlet(seen: Seen): boolean {
  const { element, box, parent } = seen;
  if (!(element instanceof HTMLTextAreaElement) || element.tabIndex < 0 || element.ariaHidden === "true") return false;
  if (seen.absent || seen.style.visibility !== "visible" || !parent) return false;
  const caretSized = widthOf(box) < 40 && seen.style.opacity === "0";
  return widthOf(box) < 12 || heightOf(box) < 4 || caretSized || (heightOf(parent.box) < 2 && widthOf(parent.box) < 12);
}

/** The nearest ancestor of this size, if that shows. */
function ancestorOfSize(seen: Seen, width: number, height: number, levels: number): Seen | undefined {
  for (let at = seen.parent, level = 0; at && at.element !== document.body && level < levels; level++, at = at.parent) {
    if (widthOf(at.box) >= width && heightOf(at.box) >= height) return isPressable(at) ? at : undefined;
  }
  return undefined;
}

/** A field that a widget keeps out of everyone's reach, to carry its value. */
const isBackstage = ({ element, box }: Seen): boolean =>
  (isField(element) || element instanceof HTMLSelectElement) &&
  element.tabIndex < 0 &&
  (element.ariaHidden === "true" || isTiny(box));

/** The element that a person sees and points at for this control, if any. */
export const surfaceOf = (element: Element): Element | undefined => seenSurfaceOf(seenOf(element))?.element;

export function seenSurfaceOf(seen: Seen): Seen | undefined {
  const { element, box } = seen;
  if (element instanceof HTMLAreaElement) return isPressable(seen) ? seen.parent : undefined;
  if (hasEditContext(element) || isInlet(seen))
    return ancestorOfSize(seen, 60, 14, 4) ?? (seen.exposed ? seen : undefined);
  if (isBackstage(seen)) return undefined;
  const takesValue = element.matches("input,select,textarea");
  if (isPressable(seen) && !(takesValue && isTiny(box))) return frameOfVeiledSearch(seen) ?? seen;
  if (isToggle(element) || isFileInput(element))
    return pictureAfter(seen) ?? labelFor(element) ?? operableWrapper(seen);
  if (seen.absent || seen.style.visibility !== "visible") return undefined;
  if (!takesValue) return areaOf(box) > 0 || seen.shut ? undefined : firstPart(seen);
  // A dropdown may put its search box away while it shows a choice, and one that grows as it is typed in starts as a sliver.
  const isDropdown = element.role === "combobox";
  const isSliver = seen.exposed && heightOf(box) > 2 && (element as HTMLElement).tabIndex >= 0;
  // Among a dropdown's chips the sliver has wrappers of its own width.
  if (isField(element) && (isDropdown || isSliver)) return ancestorOfSize(seen, 20, 10, isDropdown && isSliver ? 4 : 2);
  return (element as HTMLElement).tabIndex < 0 ? undefined : widgetAround(seen);
}

/** A dropdown may keep its search box transparent, under the choice that it draws. */
function frameOfVeiledSearch({ element, faded, parent }: Seen): Seen | undefined {
  if (!faded || !isField(element) || element.role !== "combobox") return undefined;
  const around = [parent, parent?.parent, parent?.parent?.parent];
  return around.find((box) => box && !box.faded && isPressable(box) && heightOf(box.box) < 120);
}

/** A link around floated or positioned content has no size of its own. */
function firstPart(seen: Seen): Seen | undefined {
  for (const node of childrenOf(seen.element)) {
    const inner = isElement(node) ? seen.child(node) : undefined;
    const part = inner && !inner.absent && (isPressable(inner) && !isTiny(inner.box) ? inner : firstPart(inner));
    if (part) return part;
  }
  return undefined;
}

const labelFor = (input: HTMLInputElement): Seen | undefined =>
  labelsOf(input)
    .map((each) => seenOf(each))
    .find((label) => isPressable(label) && !isTiny(label.box));

const standsForOne = (wrapper: Seen): boolean =>
  isPressable(wrapper) &&
  !isTiny(wrapper.box) &&
  areaOf(wrapper.box) < LARGEST_WIDGET &&
  !isPage(wrapper) &&
  !declaredKind(wrapper.element) &&
  wrapper.element.querySelectorAll(DECLARED).length <= 1;

/** A box drawn by the parent of a label that has no size, or by a parent with a pointer cursor. */
function operableWrapper(input: Seen): Seen | undefined {
  const label = labelsOf(input.element as HTMLInputElement)
    .map((each) => seenOf(each))
    .find((each) => !each.absent && each.style.visibility === "visible" && isTiny(each.box));
  const wrapper = (label ?? input).parent;
  return wrapper && standsForOne(wrapper) && (label || wrapper.style.cursor === "pointer") ? wrapper : undefined;
}

/** A switch that is drawn just after its input, outside any label, and takes the click itself. */
function pictureAfter({ element, absent, parent }: Seen): Seen | undefined {
  const next = element.nextElementSibling;
  if (absent || !isToggle(element) || !next || next.textContent || next.closest("label")) return undefined;
  if (!parent || parent.element.textContent || !standsForOne(parent)) return undefined;
  const picture = parent.child(next);
  return picture.style.cursor === "pointer" && isPressable(picture) ? picture : undefined;
}

/**
 * The widget that is drawn for an input which is kept from the eye but not from the keyboard. Such an input is made a
 * speck or transparent, itself or by a close wrapper. One in a panel that is folded or slid away is simply hidden.
 */
function widgetAround(input: Seen): Seen | undefined {
  let veiled = false;
  for (let at: Seen | undefined = input, level = 0; at && level < 5; at = at.parent, level++) {
    if (veiled && standsForOne(at) && at.style.pointerEvents !== "none" && paints(at)) return at;
    const own = at === input && (at.faded || at.cutAway || (isRange(at.element) && !!at.parent?.shows));
    veiled ||= own || (level < 3 && isSpeck(at.box) && (at === input || at.shut));
  }
  return undefined;
}
