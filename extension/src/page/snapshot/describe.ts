// What a snapshot says about one element, apart from its children.

import { clip, HIDDEN, squash } from "../../shared/text";
import { levelOf, WIDGET_ROLES } from "../aria/role";
import { checkedOf, expandedOf, isDisabled, isPassword, isRequired, pressedOf, selectedOf } from "../aria/state";
import { declaredKind, isField, isFileInput } from "../model/controls";
import { surfaceOf } from "../model/surface";
import type { Seen } from "../sight/visibility";
import type { Child, TreeNode } from "./node";

/** For an address, a placeholder or an option's label. */
const MAX_DETAIL = 200;
const MAX_OPTIONS = 25;

/** Whether the element shows, or is a control that a person works through something that does. */
export const isPresented = (seen: Seen): boolean =>
  seen.shows || (!seen.absent && declaredKind(seen.element) !== undefined && surfaceOf(seen.element) !== undefined);

export function statesOf(element: Element, role: string, focused: boolean): string[] {
  // A styled checkbox is often a visible label with a hidden input.
  const hiddenInput = element instanceof HTMLLabelElement && !element.control?.checkVisibility() && element.control;
  const invalid = element.ariaInvalid?.toLowerCase() || "false";
  const states: Record<string, boolean | string | number | undefined> = {
    checked: checkedOf(hiddenInput || element),
    disabled: WIDGET_ROLES.has(role) ? isDisabled(element) : element.matches(":disabled,[aria-disabled=true]"),
    expanded: expandedOf(element),
    active: focused,
    invalid: ["grammar", "spelling"].includes(invalid)
      ? invalid
      : invalid !== "false" || element.matches(":user-invalid"),
    level: role === "generic" ? undefined : levelOf(element),
    pressed: pressedOf(element),
    required: isRequired(element),
    selected: selectedOf(element),
    "aria-hidden": element.ariaHidden === "true",
  };
  return Object.entries(states).flatMap(([name, value]) => (value === true ? name : value ? `${name}=${value}` : []));
}

export function propertiesOf(element: Element, role: string, name: string): TreeNode["properties"] {
  if (role === "link" && element instanceof HTMLAnchorElement && element.href) {
    return [["url", clip(shortUrl(element), MAX_DETAIL)]];
  }
  const placeholder = squash(element.getAttribute("placeholder") ?? "");
  return placeholder && placeholder !== name ? [["placeholder", clip(placeholder, MAX_DETAIL)]] : [];
}

function shortUrl(link: HTMLAnchorElement): string {
  const url = URL.parse(link.href);
  if (!url) return link.href;
  url.password = "";
  const [base = ""] = document.baseURI.split("#");
  if (url.href.startsWith(`${base}#`) || url.href.startsWith(`${base}?`)) return url.href.slice(base.length);
  if (base.endsWith("/") && url.href.startsWith(base) && url.href !== base) return url.href.slice(base.length);
  return url.origin === location.origin && url.host ? url.pathname + url.search + url.hash : url.href;
}

/** What a field holds, or undefined if the element is not a field. */
export function fieldValue(element: Element): string | undefined {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined;
  if (!isField(element) && !isFileInput(element)) return "";
  if (isPassword(element)) return element.value && HIDDEN;
  const files = element instanceof HTMLInputElement && element.files;
  return files ? [...files].map((file) => file.name).join(", ") : element.value;
}

/** A select's first options and its chosen ones. They have no refs, since they are picked through the select. */
export function optionsOf(select: HTMLSelectElement): { children: Child[]; note?: string } {
  const offered = [...select.options].filter((option) => option.selected || !option.hidden);
  const children = offered
    .filter((option, index) => index < MAX_OPTIONS || option.selected)
    .map((option) => ({
      element: option,
      role: "option",
      name: clip(squash(option.label), MAX_DETAIL),
      states: statesOf(option, "option", false),
      hasRef: false,
      pointer: false,
      control: true,
      properties: [],
      children: [],
    }));
  const left = offered.length - children.length;
  return { children, note: left ? `${left} more options` : undefined };
}
