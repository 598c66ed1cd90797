import type { Kind } from "../protocol.gen";
import type { SiteRules } from "./sites";

/** A call to a frame. One with no rules is housekeeping, and reads nothing of the page. */
export interface PageRequest {
  name: string;
  args: unknown[];
  rules?: SiteRules | undefined;
  /** Sites around the frame, which a referrer policy can keep out of its `ancestorOrigins`. */
  around?: string[];
}

export type PageResponse = { value?: unknown; failure?: undefined } | { failure: { kind: Kind; message: string } };

/** A handle begins with its document's token. */
export const documentOf = (handle: string): string => handle.split(":")[0] as string;

/** A port's messages are lists of these, which the frame works through in order. */
export interface Asked {
  id: number;
  request: PageRequest;
}

export interface Told {
  id: number;
  response: PageResponse;
}

/** What the browser grants only to a person's own click or key. */
export type Gesture = "popup" | "clipboard" | "fullscreen" | "pointerLock" | "picker" | "share" | "sound" | "player";

/**
 * How the page tests `isTrusted`. `turnedAway`: the control's own handlers stop there. `tested`: a handler of the input
 * does, and nothing came of it. `testedButChanged`: something did. `testedSomewhere`: nothing did, and other code tests it.
 */
export type Distrust = "turnedAway" | "tested" | "testedButChanged" | "testedSomewhere";

/** What an op's input was seen to do. The frame says so at that instant, since its document may not live to be asked. */
export interface Receipt {
  presses?: number;
  clicks?: number;
  /** Set by the key, wheel, release or files that the op sent. */
  arrived?: boolean;
  /** How much of a text has arrived, and what the field held once all of it had. */
  entered?: number;
  held?: string;
  /** A box's tick, or whether the text that was to be selected is. */
  checked?: boolean;
  /** The page rewrites what is typed or moves the focus, so keys must not outrun it. */
  irregular?: boolean;
  /** A key was kept from going astray. */
  withheld?: boolean;
  /** What the password fields hold that keys have gone to. */
  passwords?: string[];
  /** The document has started to leave. */
  leaving?: boolean;
  /** Of imitated input: what the page asked for in vain, and whether it may have thrown the input away. */
  gesture?: Gesture;
  doubted?: boolean;
  /** It was given to a native select, whose list only a person's click opens. */
  listShut?: boolean;
  /** Nothing has come of a move, and the hover rules of one of the page's style sheets could not be applied. */
  hoverUnstyled?: boolean;
}

export interface Pushed {
  exchange: string;
  receipt: Receipt;
}
