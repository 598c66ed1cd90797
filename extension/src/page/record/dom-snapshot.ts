// The document as a Playwright trace holds it: a tree that the viewer turns back into HTML.

import type { RecordedDOM } from "../../protocol.gen";
import { plainBox } from "../../shared/geometry";
import { HIDDEN } from "../../shared/text";
import { isPassword } from "../aria/state";
import { adoptedBy } from "../browser";
import { isElement, isText, shadowOf } from "../dom";
import { isFrame } from "../model/controls";
import { readableSheets, rulesOf, styleText } from "./styles";

type Attributes = Record<string, string>;
type TraceNode = string | [name: string, attributes: Attributes, ...children: TraceNode[]];

const LEFT_OUT = new Set(["script", "noscript", "base"]);
const LEFT_OUT_ATTRIBUTES = /^(on|__playwright|(integrity|nonce|srcdoc|sandbox)$)/;

/**
 * Serializes this frame as a RecordedDOM in JSON. `frameSrc` gives an iframe's address in the viewer,
 * and `edited` has the addresses of the style sheets that are no longer as they were loaded. If that is unknown, any may be.
 */
export function domSnapshot(
  target: Element | undefined,
  frameSrc: (frame: Element) => string,
  edited: string[] | "unknown",
): string {
  const editedSheets: Record<string, string> = {};
  const mayBeEdited = edited === "unknown" || edited.length > 0;
  const passwords = new Set<string>();
  const customTags = new Set<string>();
  let body: Attributes | undefined;

  function visitChildren(parent: Node, into: TraceNode[]): void {
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      if (isText(child)) into.push(child.data);
      else if (isElement(child) && !isLeftOut(child)) into.push(visit(child));
    }
  }

  function visit(element: Element): TraceNode {
    const attributes = attributesOf(element);
    const node: TraceNode = [element.nodeName, attributes];
    const children = node as TraceNode[];
    const name = element.localName;
    if (element === target) attributes.__playwright_target__ = "";
    if (element === document.body) body = attributes;
    if (name.includes("-") && element.matches(":defined")) customTags.add(name);
    if (isFrame(element) && name.endsWith("frame")) {
      attributes.src = frameSrc(element);
      return node;
    }
    if (mayBeEdited && (element instanceof HTMLStyleElement || element instanceof HTMLLinkElement)) {
      for (const sheet of readableSheets(element.sheet))
        if (sheet.href && (edited === "unknown" || edited.includes(sheet.href)))
          editedSheets[sheet.href] = rulesOf(sheet);
    }
    if (element instanceof HTMLStyleElement) return ["STYLE", attributes, styleText(element)];
    if (isEditable(element) && isPassword(element)) {
      const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
      const value = isField ? element.value : (element.textContent ?? "");
      if (value) passwords.add(value);
      delete attributes.value;
      if (isField) attributes.__playwright_value_ = value && HIDDEN;
      else if (value) children.push(HIDDEN);
      return node;
    }
    if (element === document.head) children.push(["BASE", { href: document.baseURI }]);
    const root = shadowOf(element);
    if (root) {
      const template: TraceNode = ["template", { __playwright_shadow_root_: "open" }];
      visitChildren(root, template as TraceNode[]);
      template.push(...adoptedSheets(root));
      children.push(template);
    }
    visitChildren(element, children);
    if (element === document.documentElement) children.push(...adoptedSheets(document));
    return node;
  }

  const html = document.documentElement ? visit(document.documentElement) : ["HTML", {}];
  if (body && customTags.size) body.__playwright_custom_elements__ = [...customTags].join(",");
  const dom: RecordedDOM = {
    url: location.href,
    base_url: document.baseURI,
    doctype: document.compatMode === "CSS1Compat" ? "html" : undefined,
    width: innerWidth,
    height: innerHeight,
    html,
    edited_sheets: editedSheets,
    passwords: [...passwords],
  };
  return JSON.stringify(dom);
}

const isEditable = (element: Element): boolean =>
  element instanceof HTMLInputElement ||
  element instanceof HTMLTextAreaElement ||
  element.hasAttribute("contenteditable");

/** Whatever would run, redirect or fetch in the viewer without showing anything. */
function isLeftOut(element: Element): boolean {
  if (element instanceof HTMLLinkElement)
    return !/(^|\s)stylesheet(\s|$)/i.test(element.rel) || !!element.sheet?.disabled;
  if (element instanceof HTMLMetaElement) return element.name !== "viewport" && element.name !== "color-scheme";
  // The viewer shows the picture that the page chose, through its img.
  if (element instanceof HTMLSourceElement) return true;
  return LEFT_OUT.has(element.localName);
}

const adoptedSheets = (root: Document | ShadowRoot): TraceNode[] =>
  Array.from(adoptedBy(root), (sheet) => ["template", { __playwright_style_sheet_: rulesOf(sheet) }]);

/** The element's attributes, and the state that attributes do not show, in the viewer's own. */
function attributesOf(element: Element): Attributes {
  const attributes: Attributes = {};
  for (const name of element.getAttributeNames()) {
    const value = element.getAttribute(name) ?? "";
    if (!LEFT_OUT_ATTRIBUTES.test(name)) attributes[name] = /^\s*javascript:/i.test(value) ? "" : value;
  }
  if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio")
      attributes.__playwright_checked_ = `${element.checked}`;
    else if (element.type !== "file" && element.value !== element.defaultValue) {
      attributes.__playwright_value_ = element.value;
    }
  } else if (element instanceof HTMLTextAreaElement) {
    attributes.__playwright_value_ = element.value;
  } else if (element instanceof HTMLOptionElement) {
    attributes.__playwright_selected_ = `${element.selected}`;
  } else if (element instanceof HTMLImageElement) {
    delete attributes.srcset;
    if (element.currentSrc) attributes.src = element.currentSrc;
  } else if (element instanceof HTMLLinkElement) {
    attributes.href = element.href;
    // The viewer drops a link that is anything else as well, such as a preload.
    attributes.rel = /alternate/i.test(element.rel) ? "alternate stylesheet" : "stylesheet";
  } else if (element instanceof HTMLDialogElement && element.open) {
    delete attributes.open;
    attributes.__playwright_dialog_open_ = element.matches(":modal") ? "modal" : "true";
  } else if (element instanceof HTMLCanvasElement || element instanceof HTMLIFrameElement) {
    attributes.__playwright_bounding_rect__ = JSON.stringify(plainBox(element.getBoundingClientRect()));
  }
  if ("popover" in attributes && element.matches(":popover-open")) attributes.__playwright_popover_open_ = "true";
  if (element.scrollTop) attributes.__playwright_scroll_top_ = `${element.scrollTop}`;
  if (element.scrollLeft) attributes.__playwright_scroll_left_ = `${element.scrollLeft}`;
  return attributes;
}
