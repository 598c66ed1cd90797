// How the hook, the content scripts and the worker keep one focus in a tab of which Firefox tells nothing.

/** On a window: its focus may have moved. */
export const FOCUS_EVENT = "tabwire:focus";

/** A frame has taken the focus at that time. The worker passes it on to the tab's other frames. */
export interface FocusTaken {
  focusTakenAt: number;
}
