// The selector grammar: steps joined by ">>", each `engine=body`. Nothing here touches the DOM.

import { MaxSelectorChars } from "../../protocol.gen";
import { type Complex, parseCss } from "./parse-css";
import { parseRole, type RoleQuery } from "./parse-role";
import { badSelector, closingQuote, compilePattern, isQuote, isQuoted, type TextMatch, unquote } from "./syntax";

export type Step =
  | { engine: "css"; list: Complex[] }
  | { engine: "text" | "label"; match: TextMatch }
  | { engine: "xpath"; path: string }
  | { engine: "role"; query: RoleQuery }
  | { engine: "attribute"; name: string; value: string }
  | { engine: "nth"; index: number }
  | { engine: "visible"; visible: boolean };

interface Selector {
  steps: Step[];
  /** The step whose matches are the result: the starred one, else the last. */
  returned: number;
}

export const TEST_ID_ATTRIBUTES = ["data-testid", "data-test-id", "data-test"];

const ENTER_FRAME = "internal:control=enter-frame";
const ENGINE = /^(\*?)\s*([a-z][\w:-]*)\s*=(.*)$/is;
/** The start of a step whose body is bare text, in which an apostrophe is only an apostrophe. */
const BARE_TEXT = /^\s*\*?(text|label)\s*=\s*[^\s"']/i;

function splitSteps(selector: string): string[] {
  if (selector.length > MaxSelectorChars) throw badSelector(selector, `shorten it to ${MaxSelectorChars} characters`);
  const steps: string[] = [];
  let start = 0;
  for (let at = 0; at < selector.length; at++) {
    if (selector[at] === "\\") {
      at++;
    } else if (isQuote(selector[at]) && !BARE_TEXT.test(selector.slice(start, at))) {
      at = Math.max(at, closingQuote(selector, at));
    } else if (selector.startsWith(">>", at)) {
      steps.push(selector.slice(start, at).trim());
      start = ++at + 1;
    }
  }
  steps.push(selector.slice(start).trim());
  if (steps.includes("")) {
    throw badSelector(
      selector,
      steps.length > 1 ? "put a selector on both sides of >>" : "it is empty; try text=Log in",
    );
  }
  return steps;
}

/** One selector for each frame on the way: all but the last name an iframe. */
export function splitFrames(selector: string): string[] {
  const frames: string[][] = [[]];
  for (const step of splitSteps(selector)) {
    if (step === ENTER_FRAME) frames.push([]);
    else frames.at(-1)?.push(step);
  }
  if (frames.some((steps) => !steps.length)) {
    throw badSelector(selector, `name the iframe before ${ENTER_FRAME}, and the element after it`);
  }
  return frames.map((steps) => steps.join(" >> "));
}

export function parseSelector(selector: string): Selector {
  const starred: number[] = [];
  const steps = splitSteps(selector).map((source, index) => {
    const [, star, engine, body = ""] = ENGINE.exec(source) ?? [];
    if (star) starred.push(index);
    return engine
      ? parseStep(engine.toLowerCase(), body.trim(), source)
      : parseStep(guessEngine(source), source, source);
  });
  if (starred.length > 1) throw badSelector(selector, "put * before one step only");
  if (steps[0]?.engine === "nth" || steps[0]?.engine === "visible") {
    throw badSelector(selector, `${steps[0].engine}= filters earlier matches; put a selector and >> before it`);
  }
  return { steps, returned: starred[0] ?? steps.length - 1 };
}

function guessEngine(source: string): string {
  if (isQuoted(source)) return "text";
  return /^(\(*\/\/|\.\.)/.test(source) ? "xpath" : "css";
}

function parseStep(engine: string, body: string, source: string): Step {
  if (!body) throw badSelector(source, `put something after ${engine}=`);
  if (engine === "id" || TEST_ID_ATTRIBUTES.includes(engine)) {
    return { engine: "attribute", name: engine, value: isQuoted(body) ? unquote(body) : body };
  }
  switch (engine) {
    case "css":
      return { engine, list: parseCss(body) };
    case "text":
    case "label":
      return { engine, match: parseTextMatch(body) };
    case "xpath":
      return { engine, path: body };
    case "role":
      return { engine, query: parseRole(body) };
    case "nth":
      if (!/^-?\d+$/.test(body)) throw badSelector(source, "give nth a whole number: 0 is the first, -1 the last");
      return { engine, index: Number(body) };
    case "visible":
      if (body !== "true" && body !== "false") throw badSelector(source, "write visible=true or visible=false");
      return { engine, visible: body === "true" };
    case "aria-ref":
      throw badSelector(source, "aria-ref= stands alone; give the ref by itself");
    default:
      throw badSelector(
        source,
        "use text=, role=, label=, css=, xpath=, data-testid=, id=, nth= or visible=, " +
          'or CSS such as [placeholder="Search"]',
      );
  }
}

function parseTextMatch(body: string): TextMatch {
  const [, pattern, flags = ""] = /^\/(.+)\/([dgimsuvy]*)$/s.exec(body) ?? [];
  if (pattern) return { kind: "pattern", pattern: compilePattern(pattern, flags) };
  return isQuoted(body) ? { kind: "equals", text: unquote(body) } : { kind: "contains", text: body };
}
