// An element as a developer's tools show it: its box, attributes, markup and computed styles.
import { Failure } from "../shared/failure";
import { type Box, plainBox } from "../shared/geometry";
import { Masker, namesSecret } from "../shared/mask";
import { type SiteRules, siteRefusal } from "../shared/sites";
import { clip, HIDDEN, quote } from "../shared/text";
import { elementOf } from "./act/handles";
import { isPassword } from "./aria/state";
import { closest, isElement, isText, shadowOf } from "./dom";
import { embeds } from "./frames";
import { Scan } from "./selectors/scan";
import { seenOf } from "./sight/visibility";

const USUAL_STYLES = "display position color background-color font-family font-size font-weight margin padding".split(
  " ",
);
const LONGEST_VALUE = 300;
const ADDRESSES = /^(href|src|srcset|action|formaction|poster|data|xlink:href)$/;
/** Attributes that say what an element's `value` or `content` is. */
const NAMING = ["name", "id", "property"];
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

interface Inspected {
  tag: string;
  box: Box;
  shown: boolean;
  attributes: [string, string][];
  styles: [string, string][];
  html: string;
}

const escaped = (text: string, marks: RegExp): string => text.replace(marks, (mark) => ESCAPES[mark] as string);

/** Writes attributes and markup without secrets. A framework may copy a password into any attribute. */
class Source {
  private readonly masker = new Masker();

  constructor(
    private room: number,
    private readonly rules: SiteRules,
  ) {
    for (const field of new Scan().select(document, "input,textarea") as HTMLInputElement[])
      if (field.value && isPassword(field)) this.masker.learn(field.value);
  }

  attributesOf(element: Element): [string, string][] {
    return element.getAttributeNames().map((name) => {
      const value = clip(element.getAttribute(name) ?? "", 10 * LONGEST_VALUE);
      if (value && holdsSecret(element, name)) return [name, HIDDEN];
      if (
        ADDRESSES.test(name) &&
        embeds(element) &&
        siteRefusal(this.rules, URL.parse(value, element.baseURI)?.href ?? "")
      )
        return [name, "(denied site)"];
      if (name.startsWith("data-")) return [name, this.masker.hide(value, "prose")];
      return [name, ADDRESSES.test(name) ? this.masker.address(value) : this.setting(value)];
    });
  }

  /** An attribute's or a style's value. Hiding a password that is a plain word there would give it away. */
  setting(value: string): string {
    return this.masker.unusual(new Masker().hide(value, "prose"));
  }

  markupOf(element: Element): string {
    const tag = element.localName;
    const attributes = this.attributesOf(element).map(
      ([name, value]) => ` ${name}="${escaped(clip(value, LONGEST_VALUE), /[&"]/g)}"`,
    );
    const opening = `<${tag}${attributes.join("")}>`;
    this.room -= opening.length;
    if (VOID.test(tag)) return opening;
    // A script's source may set up a session's tokens.
    if (tag === "script") return `${opening}${element.firstChild ? "…" : ""}</${tag}>`;
    const shadow = shadowOf(element);
    const hosted = shadow ? `<template shadowrootmode="${shadow.mode}">${this.inside(shadow)}</template>` : "";
    return `${opening}${hosted}${this.inside(element)}</${tag}>`;
  }

  private inside(parent: Node): string {
    let html = "";
    for (let node = parent.firstChild; node && this.room > 0; node = node.nextSibling) {
      if (isElement(node)) html += this.markupOf(node);
      else if (isText(node)) {
        const secret = /\S/.test(node.data) && closest(node, isPassword);
        const text = secret
          ? HIDDEN
          : escaped(this.masker.unusual(clip(node.data, this.room + LONGEST_VALUE)), /[&<>]/g);
        this.room -= text.length;
        html += text;
      }
    }
    return html;
  }
}

function holdsSecret(element: Element, name: string): boolean {
  if (name === "srcdoc" || name === "nonce") return true;
  if (name !== "value" && name !== "content")
    return (
      name.startsWith("data-") &&
      namesSecret(name.slice("data-".length)) &&
      !/^(true|false)$/.test(element.getAttribute(name) ?? "")
    );
  return isPassword(element) || NAMING.some((naming) => namesSecret(element.getAttribute(naming) ?? ""));
}

function styleOf(style: CSSStyleDeclaration, written: string): [string, string] {
  const trimmed = written.trim();
  const name = trimmed.startsWith("--") ? trimmed : trimmed.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase();
  if (!CSS.supports(name, "inherit"))
    throw new Failure(
      "invalid_params",
      `${quote(clip(written, 60))} is no CSS property; name one such as "background-color" or "--accent"`,
    );
  return [trimmed, clip(style.getPropertyValue(name), 10 * LONGEST_VALUE)];
}

export function inspect(handle: string, styles: string[] | undefined, maxChars: number, rules: SiteRules): Inspected {
  const element = elementOf(handle);
  const source = new Source(maxChars, rules);
  const { style, shows } = seenOf(element);
  const names = styles?.flatMap((written) => written.split(",")).filter((name) => name.trim()) ?? USUAL_STYLES;
  return {
    tag: element.localName,
    box: plainBox(element.getBoundingClientRect()),
    shown: shows,
    attributes: source.attributesOf(element),
    styles: names.map((name) => styleOf(style, name)).map(([name, value]) => [name, source.setting(value)]),
    html: clip(source.markupOf(element), maxChars),
  };
}
