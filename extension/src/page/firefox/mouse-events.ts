// The events of a mouse, as Firefox makes them.
import type { Point } from "../../shared/geometry";

/** The id that Firefox gives the mouse's pointer. */
export const MOUSE_ID = 0;

export interface MouseState {
  at: Point;
  /** How far it has come since the last move. */
  by: Point;
  buttons: number;
  keys: EventModifierInit;
}

const BY_POINTER = /pointer|^(click|auxclick|contextmenu)$/;
const STAYS_AT_TARGET = /^(pointer|mouse)(enter|leave)$/;
const UNCANCELLABLE = /^(pointercancel|(got|lost)pointercapture|dragleave|dragend)$/;

export function mouseInit(type: string, { at, by, buttons, keys }: MouseState): MouseEventInit {
  const travels = !STAYS_AT_TARGET.test(type);
  const { mozInnerScreenX, mozInnerScreenY } = window as unknown as Record<`mozInnerScreen${"X" | "Y"}`, number>;
  return {
    ...keys,
    bubbles: travels,
    composed: travels,
    cancelable: travels && !UNCANCELLABLE.test(type),
    view: window,
    clientX: at.x,
    clientY: at.y,
    screenX: mozInnerScreenX + at.x,
    screenY: mozInnerScreenY + at.y,
    buttons,
    ...(type.endsWith("move") ? { movementX: Math.round(by.x), movementY: Math.round(by.y) } : {}),
  };
}

export function mouseEvent(type: string, state: MouseState, more: MouseEventInit = {}): MouseEvent {
  const init = mouseInit(type, state);
  if (!BY_POINTER.test(type)) return new MouseEvent(type, { ...init, ...more });
  const pointer = { pointerId: MOUSE_ID, pointerType: "mouse", isPrimary: true, pressure: state.buttons ? 0.5 : 0 };
  return new PointerEvent(type, { ...init, ...pointer, button: -1, ...more });
}
