// Builds the snapshot's tree for one band of the page.

import { clip, HIDDEN, squash } from "../../shared/text";
import { generatedText, withoutGlyphs } from "../aria/generated";
import { isNamedByContent, nameOf } from "../aria/name";
import { roleOf, WIDGET_ROLES, wordSet } from "../aria/role";
import { masksText } from "../aria/state";
import { focusedElement, isElement, isText } from "../dom";
import { isFrame } from "../model/controls";
import { labelOf } from "../model/label";
import { flowsInline } from "../read/visible";
import type { Band } from "./band";
import { fieldValue, optionsOf, propertiesOf, statesOf } from "./describe";
import type { Child, TreeNode } from "./node";

const MAX_NAME = 900;
const MAX_HINT = 80;
const MAX_TEXT = 2000;
/** No line with a role is shorter than this. */
const SHORTEST_LINE = 12;
/** Roles that only style words. A line for each would triple the size of a paragraph. */
const TEXT_STYLES = wordSet("code emphasis strong subscript superscript time");
const TEXT_HOLDERS = wordSet("cell columnheader gridcell heading row rowheader tooltip");

/** What an element is, which stays the same from one band to the next. */
interface Facts {
  style: CSSStyleDeclaration;
  box: DOMRect;
  role: string;
  control?: boolean;
  generated?: [before: string, after: string];
}

export class TreeBuilder {
  /** Whether the last build stopped early, because what it had could not fit. */
  overflowed = false;
  private room = 0;
  private readonly facts = new Map<Element, Facts | undefined>();
  private readonly focused = focusedElement();

  constructor(
    private readonly isControl: (element: Element) => boolean,
    private readonly maxChars: number,
  ) {}

  build(root: Element, band: Band): Child[] {
    // Twice the budget, since some of what is counted is later merged away.
    this.room = this.maxChars * 2;
    this.overflowed = false;
    const children = this.tidy(this.visit(root, band, false));
    return root === document.body ? unwrap(children) : children;
  }

  private factsOf(element: Element): Facts | undefined {
    if (!this.facts.has(element)) {
      const style = getComputedStyle(element);
      const drawn = style.display !== "none" && style.display !== "";
      const role = isFrame(element) ? "iframe" : roleOf(element);
      this.facts.set(element, drawn ? { style, box: element.getBoundingClientRect(), role } : undefined);
    }
    return this.facts.get(element);
  }

  private visit(element: Element, band: Band, underPointer: boolean): Child[] {
    const facts = this.factsOf(element);
    if (!facts || band.excludes(element, facts.box)) return [];
    if (element.localName === "br") return [" "];
    const { style, box } = facts;
    const visible = style.visibility === "visible";
    const pointer = visible && !underPointer && style.cursor === "pointer";
    const content = this.contentOf(element, facts, band, underPointer || pointer);
    const inline = flowsInline(style);
    const flattened = () => (inline ? content : [" ", ...content, " "]);
    if (!visible) return flattened();

    facts.control ??= WIDGET_ROLES.has(facts.role) || this.isControl(element);
    const { control } = facts;
    const role = facts.role === "none" || (inline && TEXT_STYLES.has(facts.role)) ? "generic" : facts.role;
    const wrapper = role === "generic" && !control && !element.matches("[aria-label],[aria-labelledby]");
    if (wrapper && (inline || facts.role === "none")) return flattened();

    const options = element instanceof HTMLSelectElement ? optionsOf(element) : undefined;
    const own = options?.children ?? unwrap(this.tidy(content));
    if (wrapper && own.length <= 1 && typeof own[0] !== "string") return [" ", ...own, " "];
    const { name, children } = wrapper ? { name: "", children: own } : nameAndChildren(element, role, control, own);
    if (role === "img" && !name && !control && !children.length) return [];

    this.room -= SHORTEST_LINE;
    const hasRef = box.width > 0 && box.height > 0 && style.pointerEvents !== "none";
    const states = statesOf(element, role, element === this.focused && element !== document.body);
    const properties = propertiesOf(element, role, name);
    // An icon button or a field with no name would otherwise be just a role.
    const hint = control && !name && !(children.length && role === "generic") && labelOf(element);
    if (hint) properties.unshift(["hint", clip(hint, MAX_HINT)]);
    return [{ element, role, name, states, hasRef, pointer, control, properties, children, note: options?.note }];
  }

  private contentOf(element: Element, facts: Facts, band: Band, underPointer: boolean): Child[] {
    const { style } = facts;
    const visible = style.visibility === "visible";
    const value = fieldValue(element);
    if (value !== undefined) return visible ? [value] : [];
    if (element instanceof HTMLSelectElement || style.contentVisibility === "hidden") return [];

    facts.generated ??= [generatedText(element, "::before"), generatedText(element, "::after")];
    const content: Child[] = [facts.generated[0]];
    for (const node of band.childrenOf(element)) {
      if (this.room < 0) {
        this.overflowed = true;
        break;
      }
      if (isElement(node)) {
        for (const child of this.visit(node, band, underPointer)) content.push(child);
      } else if (visible && isText(node)) {
        const length = node.data.trim().length;
        content.push(length && masksText(style) ? HIDDEN : node.data);
        this.room -= Math.min(length, this.longestText);
      }
    }
    return [...content, facts.generated[1]];
  }

  private get longestText(): number {
    return Math.min(MAX_TEXT, Math.ceil(this.maxChars / 3));
  }

  /** Merges neighbouring runs of text, and drops the empty ones. */
  private tidy(content: Child[]): Child[] {
    const merged: Child[] = [];
    for (const child of content) {
      const last = merged.at(-1);
      if (typeof child === "string" && typeof last === "string") merged[merged.length - 1] = last + child;
      else merged.push(child);
    }
    return merged
      .map((child) => (typeof child === "string" ? clip(squash(withoutGlyphs(child)), this.longestText) : child))
      .filter(Boolean);
  }
}

/** A plain wrapper that is an only child groups nothing. */
function unwrap(children: Child[]): Child[] {
  const [only] = children;
  const plain = typeof only === "object" && only.role === "generic" && !only.control && !only.name;
  return plain && children.length === 1 && !only.states.length ? only.children : children;
}

const isDecoration = (child: Child): boolean =>
  typeof child === "string" || (!child.control && child.role !== "iframe" && child.children.every(isDecoration));

/** Says each thing once: as the name or as the children, whichever tells more. */
function nameAndChildren(
  element: Element,
  role: string,
  control: boolean,
  children: Child[],
): Pick<TreeNode, "name" | "children"> {
  const textOnly = children.every((child) => typeof child === "string");
  const fromContent = isNamedByContent(element);
  if (fromContent && !textOnly && TEXT_HOLDERS.has(role)) return { name: "", children };
  const full = nameOf(element);
  const name = full.length > MAX_NAME ? "" : full;
  const repeated = textOnly ? children[0] === name : control && fromContent && children.every(isDecoration);
  // A field's value is never a repetition, even if it equals the label.
  return { name, children: name && repeated && fieldValue(element) === undefined ? [] : children };
}
