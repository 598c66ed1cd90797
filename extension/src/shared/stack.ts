// Reads a stack as Firefox writes it.

/** Lines and columns count from 0. */
export interface CodePlace {
  name: string;
  url: string;
  line: number;
  column: number;
}

/** An address with a space in it is that of evaluated code or of our hook, and so of no file. */
const FRAME = /^([^@]*)@(\S+):(\d+):(\d+)$/;
const MOST_FRAMES = 200;

/** The frames that are in a file, as far back as the task that they ran in. */
export function placesIn(stack: string): CodePlace[] {
  const lines = stack.split("\n", MOST_FRAMES);
  const earlierTask = lines.findIndex((line) => /^[^@]*\*/.test(line));
  return lines.slice(0, earlierTask < 1 ? undefined : earlierTask).flatMap((text) => {
    const [, name = "", url, line, column] = FRAME.exec(text) ?? [];
    if (!url || url.startsWith("moz-extension:")) return [];
    // A function with no name is written as the path to it.
    const own = name.endsWith("<") ? "" : name.replace(/^.*[/*]/, "");
    return { name: own, url, line: Math.max(0, Number(line) - 1), column: Math.max(0, Number(column) - 1) };
  });
}
