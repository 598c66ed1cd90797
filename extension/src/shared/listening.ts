// What an element's listeners say of it.

export interface Listening {
  click?: boolean;
  press?: boolean;
  drag?: boolean;
  drop?: boolean;
}

export const LISTENS_FOR: Record<string, keyof Listening> = {
  click: "click",
  dblclick: "click",
  contextmenu: "click",
  mouseup: "click",
  pointerup: "click",
  mousedown: "press",
  pointerdown: "press",
  dragstart: "drag",
  drop: "drop",
};

/** The events by which a page can tell keys from text that comes in one piece. */
export const TYPING = "keydown keypress keyup beforeinput input textInput select selectionchange".split(" ");

/** An element that listens for more is a framework's root, which hears everything on behalf of the page. */
const MOST_EVENT_TYPES = 40;

export function listeningFor(types: ReadonlySet<string>): Listening | undefined {
  if (!types.size || types.size > MOST_EVENT_TYPES) return undefined;
  const heeded = Object.entries(LISTENS_FOR).filter(([type]) => types.has(type));
  return heeded.length ? Object.fromEntries(heeded.map(([, purpose]) => [purpose, true])) : undefined;
}
