// What counts as a control, and which visible element stands for one that is hidden.
import { areaOf } from "../../shared/geometry";
import { labelsOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { isRendered, parentOf } from "../dom";

export type ControlKind = "click" | "fill" | "select" | "upload";

/** Matches the controls that their markup declares. It serves for counting and for quick tests. */
export const DECLARED =
  "a[href],button,input:not([type=hidden]),select,textarea,summary,[contenteditable]:not([contenteditable=false])," +
  "[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=menuitem],[role=option]," +
  "[role=treeitem],[role=combobox],[role=textbox],[role=slider]";

const CLICK_INPUTS = new Set(["button", "submit", "reset", "image", "checkbox", "radio"]);
const CLICK_ROLES = new Set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem slider".split(" "),
);
/** Kinds of link that `roleOf` does not know. */
const PUBLISHING_LINK = /\bdoc-(backlink|biblioref|glossref|noteref)\b/i;
const FILL_ROLES = new Set(["textbox", "searchbox", "spinbutton"]);

export const isFrame = (element: Element): element is HTMLIFrameElement =>
  element.localName === "iframe" || element.localName === "frame";

export const isField = (element: Element): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !CLICK_INPUTS.has(element.type) && element.type !== "file");

export const isToggle = (element: Element): element is HTMLInputElement =>
  element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");

export const isFileInput = (element: Element): element is HTMLInputElement =>
  element instanceof HTMLInputElement && element.type === "file";

/** A custom list that is itself the control, rather than a box that opens one. */
export const isOptionList = (element: Element): boolean =>
  !(element instanceof HTMLSelectElement) && /^(listbox|radiogroup|menu|tree)$/.test(roleOf(element));

export const hasEditContext = (element: Element): boolean =>
  Boolean((element as { editContext?: unknown }).editContext);

export function isEditorRoot(element: Element): boolean {
  if (!(element instanceof HTMLElement)) return false;
  if (element === document.body && document.designMode === "on") return true;
  if (!element.hasAttribute("contenteditable")) return false;
  return element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** The kind of a control that its tag or role declares. */
export function declaredKind(element: Element): ControlKind | undefined {
  switch (element.localName) {
    case "input": {
      const { type, readOnly } = element as HTMLInputElement;
      if (type === "hidden") return undefined;
      if (type === "file") return "upload";
      if (CLICK_INPUTS.has(type)) return "click";
      return readOnly && element.getAttribute("role") === "combobox" ? "select" : "fill";
    }
    case "textarea":
      return "fill";
    case "select":
      return "select";
    case "button":
      return element.getAttribute("role") === "combobox" ? "select" : "click";
    case "summary":
      return "click";
    case "a":
      if (element.hasAttribute("href") || element.hasAttribute("xlink:href")) return "click";
      break;
    case "audio":
    case "video":
      if (element.hasAttribute("controls")) return "click";
  }
  if (isEditorRoot(element)) return "fill";
  if (!element.hasAttribute("role")) return element.hasAttribute("aria-sort") ? "click" : undefined;
  const role = roleOf(element);
  if (CLICK_ROLES.has(role) || PUBLISHING_LINK.test(element.role ?? "")) return "click";
  if (FILL_ROLES.has(role)) return "fill";
  if (role === "combobox") return "select";
  return element.hasAttribute("aria-sort") ? "click" : undefined;
}

const isTiny = (box: DOMRect): boolean => box.width <= 2 || box.height <= 2;
const isOffPage = (box: DOMRect): boolean => box.right + scrollX < -500 || box.bottom + scrollY < -500;

/** A code editor takes keys through a speck of a field, and draws its text elsewhere. */
export function isEditorInlet(element: Element): boolean {
  if (hasEditContext(element)) return true;
  if (!(element instanceof HTMLTextAreaElement) || element.tabIndex < 0 || element.ariaHidden === "true") return false;
  const box = element.getBoundingClientRect();
  if (!element.checkVisibility() || isOffPage(box)) return false;
  return box.width < 12 || box.height < 4 || (element.parentElement?.getBoundingClientRect().height ?? 9) < 2;
}

function ancestorOfSize(element: Element, width: number, height: number, levels: number): Element | undefined {
  let at = parentOf(element);
  for (let level = 0; at && at !== document.body && level < levels; level++, at = parentOf(at)) {
    const box = at.getBoundingClientRect();
    if (box.width >= width && box.height >= height) return at;
  }
  return undefined;
}

/** A field that a widget keeps out of everyone's reach, to carry its value. */
const isBackstage = (element: Element, box: DOMRect): boolean =>
  (isField(element) || element instanceof HTMLSelectElement) &&
  element.tabIndex < 0 &&
  (element.ariaHidden === "true" || isTiny(box));

/** The element that a person sees and points at for this control, if any. */
export function surfaceOf(element: Element): Element | undefined {
  if (isEditorInlet(element)) return ancestorOfSize(element, 60, 14, 4) ?? element;
  const box = element.getBoundingClientRect();
  if (isBackstage(element, box)) return undefined;
  const rendered = isRendered(element);
  if (rendered && !isTiny(box) && !isOffPage(box)) return element;
  if (isToggle(element) || isFileInput(element)) return standIn(element);
  // A dropdown may put its search box away while it shows a choice.
  if (rendered && isField(element) && element.role === "combobox") return ancestorOfSize(element, 20, 10, 2);
  if (!rendered || isOffPage(box)) return undefined;
  // A search box that grows as it is typed in starts as a sliver of its widget.
  if (isField(element)) return element.tabIndex >= 0 && box.height > 2 ? ancestorOfSize(element, 20, 10, 2) : undefined;
  // A link around floated or positioned content has no size of its own.
  if (box.width > 0 && box.height > 0) return box.width > 2 || box.height > 2 ? element : undefined;
  if (getComputedStyle(element).overflow !== "visible") return undefined;
  return [...element.querySelectorAll("*")].find(
    (inner) => isRendered(inner) && !isTiny(inner.getBoundingClientRect()),
  );
}

function standIn(input: HTMLInputElement): Element | undefined {
  const labels = labelsOf(input).filter(isRendered);
  const label = labels.find((each) => !isTiny(each.getBoundingClientRect()));
  if (label) return label;
  const wrapper = parentOf(labels[0] ?? input);
  if (!wrapper || !isRendered(wrapper) || declaredKind(wrapper) || wrapper.querySelectorAll(DECLARED).length > 1) {
    return undefined;
  }
  const box = wrapper.getBoundingClientRect();
  const looksOperable = labels.length > 0 || getComputedStyle(wrapper).cursor === "pointer";
  return looksOperable && !isTiny(box) && areaOf(box) < 150_000 ? wrapper : undefined;
}
