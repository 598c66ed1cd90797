// What the markup and style of a wordless control say about its picture.
import { childrenOf, isElement } from "../dom";

export const MOST_PARTS = 8;
const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|bx[sl]?|la|ph|mdi|glyphicon|icon|ico|ion|octicon|lucide|ti|ri|pi|codicon|[a-z]+-icon|i-[a-z]+)[-_:]+([a-z][\w-]*)/g;
const ICON_STYLE =
  /^(solid|regular|light|bold|fill|brands|fw|lg|md|sm|xs|\dx|spin|pulse|stack.*|inverse|only|wrapper|button|left|right|small|large)($|__|--)/;
const ICON_ATTRIBUTES = ["data-icon", "data-lucide", "data-feather", "icon"];
const TELLING_WORD =
  /^(prev|previous|next|close|remove|delete|clear|add|edit|search|menu|toggle|toggler|expand|collapse|up|down|back|forward|play|pause|handle|month|year|sort|filter|settings|more|copy|increment|decrement|plus|minus|resize)$/;
/** Words that nearly any picture could bear. */
const EMPTY_WORD =
  /^(ic|ico|icons?|img|images?|svg|sprites?|btn|button|js|ui|el|item|link|wrap|wrapper|container|inner|control|root|base|default|primary|secondary|small|large|sm|md|lg|xs|xl|material|symbols|outlined?|baseline|fa[srlb]?|clickable|pointer|px|dp|blank|spacer|pixel)$/;
/** Classes that set one style, or that come and go with the control's state. */
const MUTE_CLASS =
  /[\d:[/]|^(css|sc|ng|svelte|is|has|no|[mp][trblxyse]?|[whdz]|min|max|bg|text|font|border|rounded|shadow|flex|grid|col|gap|items|justify|align|self|cursor|overflow|opacity|transition|float|pull|position|top|left|right|bottom|inset|size|shrink|grow|ring|outline|select|pointer|fill|stroke|inline|block|absolute|relative|fixed|group|clearfix)(-|$)|(^|[-_])(active|selected|current|checked|hover(ed)?|focus(ed)?|pressed|open(ed)?|expanded|collapsed|disabled|enabled|show|visible|hidden|on|off|state|corner)([-_]|$)/;

export const firstAttribute = (element: Element, names: string[]): string | undefined =>
  names.map((name) => element.getAttribute(name)).find(Boolean) ?? undefined;

/** The control and the first few elements that draw it. */
export function partsOf(element: Element, parts: Element[] = []): Element[] {
  parts.push(element);
  for (const child of childrenOf(element)) {
    if (parts.length > MOST_PARTS) break;
    if (isElement(child)) partsOf(child, parts);
  }
  return parts;
}

const wordsOf = (name: string): string[] =>
  name
    .split(/[^\p{L}\d]+|(?<=[a-z])(?=[A-Z])/u)
    .filter(Boolean)
    .map((word) => word.toLowerCase());

/** A generated suffix has digits, capitals out of place or no vowel. */
const isReadable = (word: string): boolean => /^\p{L}{2,}$/u.test(word) && !/^[^aeiouy]{4,}$/.test(word);

const phraseOf = (words: string[]): string =>
  [...new Set(words.filter((word) => isReadable(word) && !EMPTY_WORD.test(word)))].slice(-3).join(" ");

/** The name by which an icon set knows the picture. */
export function iconName(parts: Element[]): string | undefined {
  for (const part of parts) {
    const name =
      [...(part.getAttribute("class") ?? "").matchAll(ICON_CLASS)]
        .map((match) => match[1] ?? "")
        .find((word) => !ICON_STYLE.test(word)) ??
      firstAttribute(part, ICON_ATTRIBUTES) ??
      (part.localName.endsWith("icon") ? part.getAttribute("name") : undefined) ??
      (part.localName === "use" ? firstAttribute(part, ["href", "xlink:href"])?.split("#")[1] : undefined) ??
      /^(\w+)Icon$/.exec(part.getAttribute("data-testid") ?? "")?.[1];
    const words = wordsOf(name ?? "").filter((word) => !/^icons?$/.test(word));
    if (words.length) return words.join(" ");
  }
  return undefined;
}

function stemOf(address: string | null | undefined): string {
  if (!address || /^(data|blob):/.test(address)) return "";
  const [, file = "", fragment] = /([^/?#]*)(?:\?[^#]*)?(?:#(.*))?$/.exec(address.slice(-300)) ?? [];
  const words = wordsOf((fragment ?? file.replace(/\..*/, "")).replace(/%\w\w|@\dx/g, " "));
  // A short number tells photo-1 from photo-2.
  const number = words.findLast((word) => /^\p{L}*\d{1,3}$/u.test(word) && !/^(16|24|32|48|64)$/.test(word));
  return `${phraseOf(words)} ${number ?? ""}`.trim();
}

function backdropOf(part: Element, pseudo?: string): string {
  const style = getComputedStyle(part, pseudo);
  if (pseudo && style.content === "none") return "";
  // A sheet of many pictures is shifted to show one, and its name is not that one's.
  const sheet = /(^|\s)-\d/.test(style.backgroundPosition);
  return stemOf(
    /url\("([^"]*)"/.exec(`${style.maskImage} ${style.content} ${sheet ? "" : style.backgroundImage}`)?.[1],
  );
}

/** The file that the picture comes from: an image, a background or a mask. */
export function fileName(parts: Element[]): string | undefined {
  for (const part of parts.slice(0, 3)) {
    const stem = part.matches("img,image,input[type=image]")
      ? stemOf(firstAttribute(part, ["src", "href", "xlink:href"]))
      : backdropOf(part) || backdropOf(part, "::before") || backdropOf(part, "::after");
    if (stem) return stem;
  }
  return undefined;
}

/** The words of the control's class that say what it does. */
export function classVerb([element]: Element[]): string | undefined {
  for (const name of element?.classList ?? []) {
    const words = wordsOf(name).filter((word) => TELLING_WORD.test(word));
    if (words.length) return words.join(" ");
  }
  return undefined;
}

/** Whatever else its class, or that of its picture, calls it. */
export function className(parts: Element[]): string | undefined {
  for (const part of parts.slice(0, 3)) {
    const names = [...part.classList].filter((name) => !MUTE_CLASS.test(name) && !/[A-Z]{2}|^.{1,2}[A-Z]/.test(name));
    const phrase = phraseOf(names.flatMap((name) => wordsOf(name.replace(/^[a-z]{2}-/, ""))));
    if (phrase) return phrase;
  }
  return undefined;
}
