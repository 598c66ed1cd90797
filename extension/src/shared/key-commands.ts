// What a key means to an editor or to the browser, for a driver that has to do that itself.

import { isMac, type Key, modifiersIn } from "./keys";
import { type Commands, commandIn, macCommand } from "./mac-commands";

/** With Shift, each of these also selects. */
const MOVES: Commands = {
  arrowleft: "moveLeft",
  arrowright: "moveRight",
  arrowup: "moveUp",
  arrowdown: "moveDown",
  home: "moveToBeginningOfLine",
  end: "moveToEndOfLine",
  pageup: "pageUp",
  pagedown: "pageDown",
  "Control+arrowleft": "moveWordLeft",
  "Control+arrowright": "moveWordRight",
  "Control+home": "moveToBeginningOfDocument",
  "Control+end": "moveToEndOfDocument",
};
const EDITS: Commands = {
  backspace: "deleteBackward",
  "Shift+backspace": "deleteBackward",
  delete: "deleteForward",
  "Control+backspace": "deleteWordBackward",
  "Control+delete": "deleteWordForward",
  "Control+a": "selectAll",
  "Control+z": "undo",
  "Shift+Control+z": "redo",
  "Control+y": "redo",
  "Control+c": "copy",
  "Control+insert": "copy",
  "Control+x": "cut",
  "Shift+delete": "cut",
  "Control+v": "paste",
  "Shift+Control+v": "paste",
  "Shift+insert": "paste",
  "Control+b": "bold",
  "Control+i": "italic",
  "Control+u": "underline",
  "Meta+b": "bold",
  "Meta+i": "italic",
  "Meta+u": "underline",
};

export function commandOf({ key, modifiers }: Key): string | undefined {
  const held = modifiersIn(modifiers);
  const own = isMac() ? macCommand(key, modifiers) : undefined;
  if (own || held.includes(isMac() ? "Control" : "Meta")) return own;
  return commandIn(MOVES, EDITS, key, modifiers);
}

/** Whether the browser's window acts on the key when the page leaves it alone, as by reloading or finding. */
export function isShortcut({ key, modifiers }: Key): boolean {
  const held = modifiersIn(modifiers);
  if (/^F([13567]|1[012])$/.test(key)) return true;
  if (held.includes("Control") && /^(Tab|PageUp|PageDown|F4)$/.test(key)) return true;
  if (held.includes("Meta") && isMac() && /^Arrow(Left|Right)$/.test(key)) return true;
  if (held.includes(isMac() ? "Meta" : "Control")) return /^[a-z\d+=_[\]-]$/i.test(key);
  return held.includes("Alt") && !isMac() && /^(ArrowLeft|ArrowRight|Home|F4|\d)$/.test(key);
}
