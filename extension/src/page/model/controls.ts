// What counts as a control, and which visible element stands for one that is hidden.
import { roleOf } from "../aria/role";

export type ControlKind = "click" | "fill" | "select" | "upload";

/** Matches the controls that their markup declares. It serves for counting and for quick tests. */
export const DECLARED =
  "a[href],area[href],button,input:not([type=hidden]),select,textarea,summary,[contenteditable]:not([contenteditable=false])," +
  "[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=menuitem],[role=option]," +
  "[role=treeitem],[role=combobox],[role=textbox],[role=slider]";

const CLICK_INPUTS = new Set(["button", "submit", "reset", "image", "checkbox", "radio"]);
const CLICK_ROLES = new Set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem slider".split(" "),
);
/** Kinds of link that `roleOf` does not know. */
const PUBLISHING_LINK = /\bdoc-(backlink|biblioref|glossref|noteref)\b/i;
const FILL_ROLES = new Set(["textbox", "searchbox", "spinbutton"]);

/** What an `embed` shows without a document that could be entered. */
const NO_DOCUMENT = /^(image\/(?!svg)|application\/.*pdf)|\.(png|jpe?g|gif|webp|avif|pdf)([?#]|$)/i;

/** Whether the element shows a document of its own. */
export function isFrame(element: Element): element is HTMLIFrameElement {
  switch (element.localName) {
    case "iframe":
    case "frame":
      return true;
    case "object":
      return Boolean((element as HTMLObjectElement).contentWindow);
    case "embed": {
      const { src, type } = element as HTMLEmbedElement;
      return Boolean(src) && !NO_DOCUMENT.test(type || src);
    }
    default:
      return false;
  }
}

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

/** The column beside an editor that numbers its lines, and so changes with its text. */
export const isGutter = (element: Element): boolean =>
  element.ariaHidden === "true" && element.nextElementSibling !== null && isEditorRoot(element.nextElementSibling);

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
    case "area":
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
