// One synchronous search of the page's source tree, shadow roots included.

import { cached } from "../../shared/cached";
import { isElement, isText, shadowOf } from "../dom";

export type Scope = Document | Element;

const UNREAD = "head,noscript,script,style";
const VALUE_BUTTON = "input[type=button],input[type=reset],input[type=submit]";
/** Leaves out the commonest tags that cannot have a shadow root, without a script object for each. */
const POSSIBLE_HOST = ":not(td,a,tr,li,button,input,option,code,em,img,i,b,strong,label,th,dd,dt,ul,br,path)";

/** The parent in the source tree, where a shadow root's children belong to its host. */
export function sourceParent(node: Node): Element | null {
  return node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

export const buttonValue = (element: Element): string | undefined =>
  element instanceof HTMLInputElement && element.matches(VALUE_BUTTON) ? element.value : undefined;

/** Remembers what a search learns about the page. It is stale once the page's scripts have run. */
export class Scan {
  private readonly shadows = new Map<Element, ShadowRoot>();
  /** For each element with shadow roots at or below it, those roots. */
  private readonly shadowsBelow = new Map<Scope, ShadowRoot[]>();
  /** Elements whose text is not simply their `textContent`. */
  private irregular?: Set<Node>;
  private readonly texts = new Map<Node, string>();

  constructor() {
    this.findShadows(document);
  }

  private findShadows(root: Document | ShadowRoot): void {
    for (const host of root.querySelectorAll(POSSIBLE_HOST)) {
      const shadow = shadowOf(host);
      if (!shadow) continue;
      this.shadows.set(host, shadow);
      for (let at: Element | null = host; at; at = sourceParent(at)) this.noteShadow(at, shadow);
      this.noteShadow(document, shadow);
      this.findShadows(shadow);
    }
  }

  private noteShadow(scope: Scope, shadow: ShadowRoot): void {
    cached(this.shadowsBelow, scope, () => []).push(shadow);
  }

  hasShadows(scope: Scope): boolean {
    return this.shadowsBelow.has(scope);
  }

  /** What plain CSS matches below the scope: its own tree first, then each shadow tree. */
  select(scope: Scope, css: string): Element[] {
    return [scope, ...(this.shadowsBelow.get(scope) ?? [])].flatMap((root) => [...root.querySelectorAll(css)]);
  }

  /** The element's children, then those of its shadow root. */
  children(element: Element): Element[] {
    const children: Element[] = [];
    for (const parent of [element, this.shadows.get(element)]) {
      for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) children.push(child);
    }
    return children;
  }

  /** All text inside, hidden or not, as it is written: without scripts and styles, with buttons' values. */
  text(node: Node): string {
    this.irregular ??= this.findIrregular();
    if (!this.irregular.has(node)) return isElement(node) || isText(node) ? (node.textContent ?? "") : "";
    return cached(this.texts, node, () => this.irregularText(node as Element));
  }

  private irregularText(element: Element): string {
    if (element.matches(UNREAD)) return "";
    let text = buttonValue(element) ?? "";
    for (const parent of [element, this.shadows.get(element)]) {
      for (let child = parent?.firstChild; child; child = child.nextSibling) text += this.text(child);
    }
    return text;
  }

  private findIrregular(): Set<Node> {
    const irregular = new Set<Node>();
    for (const element of [...this.select(document, `${UNREAD},${VALUE_BUTTON}`), ...this.shadows.keys()]) {
      for (let at: Element | null = element; at && !irregular.has(at); at = sourceParent(at)) irregular.add(at);
    }
    return irregular;
  }

  /** The runs of text directly inside the element. */
  ownTexts(element: Element): string[] {
    const runs = [buttonValue(element) ?? ""];
    for (const child of element.childNodes) {
      if (isText(child)) runs[runs.length - 1] += child.data;
      else if (isElement(child)) runs.push("");
    }
    return runs;
  }
}

/** Lower case without invisible padding. Unlike `fold` it leaves spacing alone, which is far quicker on long text. */
export const lower = (text: string): string =>
  text
    .replace(/[\u00ad\u200b\ufeff]/g, "")
    .normalize("NFC")
    .toLowerCase();

/** A test of whether text holds the phrase, whatever the case and spacing. */
export function containing(phrase: string): (text: string) => boolean {
  const words = lower(phrase).trim().split(/\s+/);
  const pattern = new RegExp(words.map(RegExp.escape).join("\\s+"));
  return (text) => pattern.test(lower(text));
}
