// The globs of mocks. A miss sends a request to the real server, so each way that people write one matches.
import { Failure } from "./failure";

const MOST_CHOICES = 100;
const CHOICE = /\{([^{}]*,[^{}]*)\}/;

function choicesIn(glob: string): string[] {
  const choices = [glob];
  for (let at = 0; at < choices.length; ) {
    const choice = choices[at] as string;
    const found = CHOICE.exec(choice);
    if (!found) at++;
    else choices.splice(at, 1, ...(found[1] as string).split(",").map((part) => choice.replace(found[0], () => part)));
    if (choices.length > MOST_CHOICES)
      throw new Failure("invalid_params", `the braces in url give over ${MOST_CHOICES} choices; use * for some`);
  }
  return choices;
}

/** With no regular expression, whose backtracking a long address could make endless. */
function fits([first = "", ...parts]: string[], text: string): boolean {
  const last = parts.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && text.length - last.length >= at;
}

const decoded = (escapes: string): string =>
  new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split("%"), (hex) => Number.parseInt(hex, 16)));

const plain = (text: string): string => text.replace(/(%[\da-f]{2})+/gi, decoded).toLowerCase();

/** Makes the test of an address. `*` is any text, and `{a,b}` either. */
export function urlGlob(glob: string): (url: string) => boolean {
  // Between slashes, ** stands for no folder as well.
  const patterns = choicesIn(glob.trim().replaceAll("/**/", "{/,/*/}")).map((choice) => {
    const whole = choice.replace(/#.*/, "").replace(/^[^/]*:\/\/[^/?*]+$/, "$&/");
    // Cut before it is decoded, since %2A is a star of the address's own.
    return (/^([/*]|[^/]*:\/\/)/.test(whole) ? whole : `*/${whole}`).split("*").map(plain);
  });
  return (url) => {
    const { origin, pathname, href } = new URL(url);
    const paths = [plain(pathname), plain(pathname + (/^[^?#]*(\?[^#]*)/.exec(href)?.[1] ?? ""))];
    return patterns.some((pattern) =>
      paths.some((path) => fits(pattern, pattern[0]?.[0] === "/" ? path : origin + path)),
    );
  };
}
