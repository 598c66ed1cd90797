// What the worker needs of a browser, besides content scripts and the extension APIs that all browsers share.
import type { Asking } from "../../page/model/listeners";
import type { Emulation, RecordedRequest } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import type { HookMessage } from "../../shared/hook-events";
import type { Key } from "../../shared/keys";
import type { Answers, Heading } from "../../shared/liaison";
import type { Distrust } from "../../shared/page-message";
import type { DriverEvent, Source } from "./events";
import type { LoadError, Move } from "./moves";

export interface Browser {
  driverFor(tab: DrivenTab): Driver;
  /** Call in the worker's first turn. `stopped` is for when the user stops all driving in the browser's own way. */
  follow(stopped: () => void, known: (id: number) => DrivenTab | undefined): void;
}

/** What a driver knows of its tab. */
export interface DrivenTab {
  readonly id: number;
  /** Whether a call is at work in it. */
  readonly busy: boolean;
  /** Whether what the page now does is an op's doing. */
  readonly isActedOn: boolean;
  readonly crashed: boolean;
  onEvent(event: DriverEvent): void;
  onMove(move: Move): void;
  /** Holds work to a deadline, and ends it early if the page can no longer answer. */
  bounded<T>(work: Promise<T>, ms?: number): Promise<T>;
  /** Calls a function that the driver has added to the content script, as the site rules allow. */
  askFrame(frame: number, name: string, args: unknown[], waitMs?: number): Promise<unknown>;
  /** Ends the calls to the last page, for a browser that keeps it for going back with its ports open. */
  hangUp(): void;
  closedFailure(): Failure;
  crashFailure(): Failure;
  /** Whether an earlier worker left a dialog open, which only its attachment can answer. */
  holdsOldDialog(): Promise<boolean>;
}

/** Documents are named by their tokens, and elements by the handles that their content script gave. */
export interface Driver {
  readonly attached: boolean;
  /** Whether another extension's frame kept it from attaching. Content scripts work all the same. */
  readonly lockedOut: boolean;
  /** Set from attaching until the page has first answered. */
  readonly settingUp: Promise<void> | undefined;
  readonly input: Input;
  readonly navigation: Navigation;
  readonly requests: Network;
  readonly scripts: Scripts;
  readonly pictures: Pictures;
  readonly listeners: Listening;
  readonly rendering: Rendered;
  readonly sheets: Sheets;
  attach(): Promise<void>;
  detach(): Promise<void>;
  /** The addresses and origin behind the top document. */
  sites(): string[];
  /** The sites around a frame that the frame itself may not be told of. */
  sitesAround(frame: number): string[];
  /** What the browser shows at a web address that no content script could enter, unless the frame has merely moved on. */
  closedPage(frame: number, url: string): Promise<ClosedPage | undefined>;
  /** Resolves once the events of all that the page has done so far have been told. */
  catchUp(): Promise<unknown>;
  answerDialog(accept: boolean, text: string): Promise<unknown>;
  /** For a driver that cannot answer a dialog once it is open: how to answer those that come from now on, if at all. */
  expectDialogs?(answering: Answering | undefined): void;
  /** For the same: puts "leave this page?" to the page before the tab is moved or closed. */
  mayLeave?(heading: Heading): Promise<boolean>;
  /** Replaces what the tab and its frames emulate. Like mocks, it ends with the attachment. */
  emulate(emulation: Emulation): Promise<unknown>;
  /** Puts each request of the tab and its frames to the mocker, or with none ends that. */
  mock(mocker: Mocker | undefined): Promise<unknown>;
  /** Ends the emulation and mocks that an earlier worker left, and keeps its attachment. */
  undoOverrides(): void;
  /** Tells a document which of its elements holds a child frame. */
  adoptFrame(parentDocument: string, child: { document: string; frameId: number }): Promise<void>;
}

export type ClosedPage =
  | { kind: "error" }
  | { kind: "restricted"; what: string }
  /** `file` gives it in base64. */
  | { kind: "pdf"; document: string; file(): Promise<string> };

/** The answers for a document with those sites behind it. */
export type Answering = (sites: string[]) => Answers;

/** A request that is about to be sent. Its headers' names are in lower case. */
export interface Asked {
  url: string;
  method: string;
  kind: string;
  headers: Record<string, string>;
  source: Source;
}

export type MockedAnswer = { status: number; headers: Record<string, string>; body: string } | "abort";
/** With no answer, the request goes on. */
export type Mocker = (asked: Asked) => MockedAnswer | undefined;

export interface Clicking {
  count?: number | undefined;
  button?: "left" | "right" | "middle" | undefined;
  modifiers?: string[] | undefined;
  /** Called once the press has arrived. The release waits for it to end, well or not. */
  hold?: (() => Promise<unknown>) | undefined;
}

/** A key, or a piece of text that no key stands for. */
export type Stroke = { key: Key } | { piece: string; composed?: boolean | undefined };

/** Points are in the top viewport. */
export interface Input {
  move(to: Point): Promise<unknown>;
  /**
   * Set while the browser chooses the frame for a press by where each was last drawn.
   * It sends what comes before a press, if anything does.
   */
  readonly approach?: ((to: Point) => Promise<unknown>) | undefined;
  click(at: Point, how: Clicking): Promise<unknown>;
  wheel(at: Point, dx: number, dy: number): Promise<unknown>;
  /** Presses and holds. On an emulated device a finger does, as for a click, unless it takes a mouse. */
  grab(at: Point, byMouse?: boolean): Grab;
  press(key: Key): Promise<unknown>;
  /** Enters text with no key of its own. `composed` puts the key events of an input method around it. */
  insert(text: string, composed?: boolean): Promise<unknown>;
  /**
   * Where the driver can judge each stroke within the page: sends them to one frame at once, for as long as it has the
   * focus and takes them as they come. Returns how many it sent.
   */
  run?(frame: number, strokes: Stroke[]): Promise<number>;
  /** Gives files to an input by their paths. Returns false where the browser does not allow that. */
  giveFiles(handle: string, paths: string[]): Promise<boolean>;
  /** While this is on, a file chooser is told as an event, and not shown. */
  interceptChooser(enabled: boolean): void;
  /** Whether input reaches the page, if that can be told. The page itself hears nothing of the test. */
  arrives(): Promise<boolean | undefined>;
  /** Where input is imitated: how a frame whose receipt has a doubt has treated the op's. */
  judge?(frame: number): Promise<Distrust | undefined>;
}

export interface Grab {
  readonly pressed: Promise<unknown>;
  /** Whether the page has made it an HTML drag-and-drop. */
  readonly carriesData: boolean;
  moveTo(point: Point): Promise<unknown>;
  release(drop: boolean): Promise<void>;
}

export interface HistoryEntry {
  url: string;
  /** Whether a form may have led to it. */
  byForm: boolean;
  visit(): Promise<unknown>;
}

export interface Navigation {
  /** Resolves once the load is under way. A driver that waits for the server's answer says what came of it. */
  go(url: string, ms?: number): Promise<{ download: boolean; error: LoadError | undefined }>;
  /** Empties a tab that cannot be driven away from what it shows. Returns false where there is no need. */
  leaveClosedPage(): Promise<boolean>;
  reload(): Promise<unknown>;
  stop(): Promise<unknown>;
  /** The entry that many steps from the present one. */
  entry(steps: number): Promise<HistoryEntry | undefined>;
  /** Keeps the next load from sending a form again. `hasNoPage` is for a tab that has crashed or was discarded. */
  holdPosts(how: { likely: boolean; hasNoPage: boolean }): HeldPosts;
  /** Whether the tab shows a security warning, such as for a certificate. */
  showsWarning(): Promise<boolean>;
  /** Whether a load has failed and its error page is yet to come, though the tab is called complete. */
  readonly awaitsErrorPage: boolean;
}

export interface HeldPosts {
  readonly raised: Promise<unknown>;
  /** Whether a POST was held back. */
  readonly stopped: boolean;
  lower(): void;
}

export interface Network {
  /** Answers one origin's HTTP sign-in with `user:password`, once for each request. `given` is called as it does. */
  offer(origin: string, credentials: string, given: () => void): Offer;
  /** Asks for an address's headers from the page's origin, out of reach of its scripts and content policy. */
  head(url: string, credentials: RequestCredentials): Promise<void>;
  /**
   * The styles, images and fonts that allowed frames loaded before anyone listened.
   * `newFrames` narrows that to the frames which the driver has reached since it was last asked.
   */
  loadedEarlier(allowed: (site: string) => boolean, newFrames: boolean): Promise<Promise<RecordedRequest>[]>;
}

export interface Offer {
  readonly origin: string;
  readonly begun: Promise<unknown>;
  /** Set once the password has been given. */
  readonly realm: string | undefined;
  readonly refused: boolean;
  /** What the server then answered. */
  readonly status: number | undefined;
  end(): void;
}

/** `json` is the result as text. JSON has no form for some, such as `undefined` and `NaN`. */
export type ScriptOutcome = { json: string } | { threw: string } | "gone";

export interface ScriptPlace {
  frame: number;
  document?: string;
  handle?: string;
}

/** Scripts in the page's own world. */
export interface Scripts {
  /** Runs a script in that document or nowhere, or else in a blank page. It sees a held element as `element`. */
  run(where: ScriptPlace, script: string, ms: number): Promise<ScriptOutcome>;
  tellHooks(message: HookMessage): void;
}

/** Of the JPEGs that `film` and `glance` give. */
export const FILM_QUALITY = 70;

export interface Frame {
  jpeg: string;
  width: number;
  height: number;
  /** Asks for the next one. */
  next(): void;
}

export interface Pictures {
  /** The viewport in base64: a JPEG, or with no quality a PNG. */
  take(quality?: number): Promise<string>;
  /** Prints the page as a PDF, and hands that over in pieces. */
  print(write: (piece: Uint8Array) => Promise<void>, ms: number): Promise<void>;
  /** Gives pictures as the page changes, and always one at once, until `stopFilming` or the next call. */
  film(most: { width: number; height: number }, show: (frame: Frame) => void): Promise<unknown>;
  /** Resolves once the film has been given the page as it is now, in a browser that does not do so unasked. */
  catchUp?(): Promise<void>;
  stopFilming(): void;
  /** The viewport as a JPEG in base64, for the user's eyes, and so even while agents are paused. */
  glance(): Promise<string>;
}

/** What a frame answers when it wants listeners looked up first. */
export interface Question {
  document: string;
  roots: number;
  /** Whether the one root is the document. */
  whole: boolean;
}

export interface Listening {
  /** Reads a frame, telling it which of its elements listen for the pointer. */
  reading<T extends object>(frame: number, read: (asking: Asking) => Promise<T | Question>): Promise<T>;
  /** Where nothing listens for typing in a held field, the page cannot tell keys from text that comes in one piece. */
  forTyping(handle: string, frame: number): Promise<boolean>;
}

/** Spares a page that has provably not changed from being studied again. */
export interface Rendered {
  /** `look(true)` lets the page repeat its last study, which then stands only if the driver can vouch for it. */
  looking<T extends { document: string; repeated?: boolean }>(
    mayRepeat: boolean,
    look: (again: boolean) => Promise<T>,
  ): Promise<T>;
  isAsStudied(): Promise<boolean>;
}

export interface Sheets {
  /** The addresses of the linked style sheets whose rules a script has changed, if the browser can tell. */
  edited(): Promise<string[] | "unknown">;
}

export class LockedOut extends Failure {
  constructor() {
    super(
      "restricted_page",
      "another extension's frame, such as a password manager's menu, locks the debugger out of this tab; close it or reload the page",
    );
  }
}

/** A security warning keeps the driver out of the tab. */
export class ShutOut extends Failure {}
