// The op `type`: the text goes in once, in the way that its kind of field takes, and is read back.
import type { Content } from "../../page/act/field";
import { Failure } from "../../shared/failure";
import { parseChord } from "../../shared/keys";
import { clip, HIDDEN, quote } from "../../shared/text";
import { editorText, isFormatted } from "../../shared/typed-text";
import { refuseDeniedInput } from "../denied-frames";
import { mentioned } from "./aiming";
import { type Exchange, Slipped, unlessGone, unread } from "./exchange";
import { clickOn } from "./pointer";
import type { Aimed, Perform, Running } from "./running";
import { fillSegments } from "./segments";
import { slide } from "./slide";
import { ERASE, fillField, focusRefused, keystrokes, MOST_KEYSTROKES, onePiece, send, strokesFor } from "./strokes";
import { noteTyping } from "./uncommitted";

/** The start of a text that no editor takes for a list, a mention, a smart quote or any other shorthand. */
const PLAIN_WORDS = /^[\p{L}\p{N}]*(?:,? [\p{L}\p{N}]+)*/u;

const holds = (text: string, { text: held, typed }: Pick<Content, "text" | "typed">): boolean =>
  held === text || (typed !== "" && typed.toLowerCase() === text.toLowerCase()) || isFormatted(text, held);

const shown = ({ action }: Running, text: string, length: number): string =>
  action.secret ? HIDDEN : quote(clip(text, length));

function mismatch(running: Running, name: string, held: string, after = ""): Failure {
  const what = running.action.secret ? "something else" : quote(clip(held, 200));
  return new Failure(
    "not_applied",
    `${name} did not keep the text: it made it ${what}.${after} Give the text in the form that the field takes`,
  );
}

/** Fails unless the page was seen to get the whole text. `entered` is undefined if its document has gone. */
async function requireArrival(exchange: Exchange<"type">, text: string, entered: number | undefined): Promise<void> {
  const arrived = entered ?? exchange.receipt.entered ?? 0;
  if (arrived >= text.length) return;
  if (!arrived) throw await exchange.unreceived("the text", entered !== undefined);
  throw new Failure(
    "not_applied",
    entered === undefined
      ? "the page left when only the start of the text had been typed; look at it before typing again"
      : `only ${arrived} of ${text.length} characters arrived before the page moved the focus or began to leave; look at it before typing the rest`,
  );
}

/** What the field holds now that the page has settled, if it or a successor is still there. */
function readerOf({ exchange, target }: Aimed<"type">): () => Promise<Content | undefined> {
  const read = exchange.readingBack(() => exchange.ask("content"));
  return async () => {
    const content = await read();
    if (!content || content.connected) return content;
    const successor = content.boxes === 1 ? await exchange.running.successor("type", target.frame) : undefined;
    return successor && exchange.ask("content", successor.handle);
  };
}

async function typePlain(aimed: Aimed<"type">, text: string, line: string): Promise<string> {
  const { exchange, target, ready } = aimed;
  const { running, receipt } = exchange;
  // Backspace in a field that is empty already may delete what comes before it, such as a tag.
  if (!text && !ready.before) return exchange.settling(exchange.ask("finish")).then(() => line);
  await send(exchange, await strokesFor(exchange, target.handle, text, ready.smallPage), ready.overflows);
  const readBack = readerOf(aimed);
  const atOnce = await exchange.settling(exchange.ask("finish"));
  const content = await readBack();
  const wasHeld = atOnce?.content ? holds(text, atOnce.content) : holds(text, { text: receipt.held ?? "", typed: "" });
  if (!content || content.text === ready.before || !holds(text, content))
    await requireArrival(exchange, text || " ", atOnce?.entered);
  if (!content) {
    if (exchange.left) return wasHeld ? line : `${line}; the page left before it could be read back`;
    if (atOnce?.content && !wasHeld) throw mismatch(running, target.name, atOnce.content.text);
    return unread(line);
  }
  const spread = content.boxes > 1 ? `${line} and the ${content.boxes - 1} after it` : line;
  if (holds(text, content))
    return content.text === text || running.action.secret
      ? spread
      : `${spread}; it shows ${shown(running, content.text, 80)}`;
  if (content.boxes > 1 && wasHeld && !content.text) return `${spread}; the page has since emptied them`;
  // A page that took the text and then changed it has had its say.
  if (wasHeld || content.boxes > 1 || content.text === ready.before) throw mismatch(running, target.name, content.text);
  await fillField(exchange, target.handle, target.name, ready.before);
  const restored = (await exchange.ask("content"))?.text === ready.before;
  const aftermath = restored ? " Its earlier content was put back." : " Its earlier content could not be put back.";
  throw mismatch(running, target.name, content.text, ready.before ? aftermath : "");
}

async function setPicker(aimed: Aimed<"type">, text: string, line: string): Promise<string> {
  const { exchange, target } = aimed;
  const { running, receipt } = exchange;
  noteTyping(exchange.tab, exchange.frame);
  const readBack = readerOf(aimed);
  await exchange.settling(exchange.ask("setValue"));
  if (receipt.held === undefined) throw await exchange.unreceived("the value", false);
  if (exchange.left) return line;
  const content = await readBack();
  if (!content) return unread(line);
  if (content.text !== receipt.held) throw mismatch(running, target.name, content.text);
  return content.text === text ? line : `${line}; it shows ${shown(running, content.text, 80)}`;
}

async function typeInEditor(aimed: Aimed<"type">, text: string, line: string): Promise<string> {
  const { exchange, target, ready } = aimed;
  const { running, tab } = exchange;
  const code = ready.kind === "code";
  await tab.requireDriver();
  const selectAll = async () => {
    if (exchange.leaving || (await exchange.ask("pace")).astray) throw focusRefused(target.name);
    await tab.driver.input.press(parseChord("Mod+a"));
    await exchange.ask("redrawn");
  };
  await selectAll();
  noteTyping(tab, exchange.frame);
  const pasted = text !== "" && (code || text.includes("\n")) && (await exchange.ask("paste"));
  if (!pasted) {
    const words = code || text.length > MOST_KEYSTROKES ? "" : (PLAIN_WORDS.exec(text)?.[0] ?? "");
    const rest = text.slice(words.length);
    await send(exchange, text ? [...keystrokes(words, false), ...(rest ? [onePiece(rest)] : [])] : [ERASE]);
    await exchange.ask("redrawn").catch(unlessGone);
  }
  let held = (await exchange.ask("content").catch(unlessGone))?.text;
  const kept = () => held !== undefined && editorText(held) === editorText(text);
  const drawsPart = code && held !== undefined && (ready.inlet || !kept());
  if (drawsPart) {
    await selectAll();
    held = (await exchange.ask("copied")) ?? held;
    await tab.driver.input.press(parseChord("ArrowRight"));
  }
  const outcome = await exchange.settling(exchange.ask("finish"));
  if (!drawsPart) held = (await readerOf(aimed)())?.text ?? held;
  if (kept()) return line;
  if (!pasted && (held === undefined || held === ready.before))
    await requireArrival(exchange, text || " ", outcome?.entered);
  if (held === undefined && pasted)
    throw new Failure(
      "outcome_unknown",
      `${target.name} was given the text as a paste, and left the page before it was seen to hold it; look at the page`,
    );
  if (held === undefined) return unread(line);
  throw mismatch(running, target.name, held, " Mod+z may bring back what it held.");
}

async function adjust({ exchange, target, ready }: Aimed<"type">, text: string, line: string): Promise<string> {
  const { running, tab } = exchange;
  const segmented = ready.kind === "segment";
  if (ready.focus === "refused")
    throw new Failure("not_actionable", `${target.name} does not take the focus, and so no keys; drag or click it`);
  await tab.requireDriver();
  const armed = await running.beside(target.frame, "adjust", { text, segmented }, target.handle);
  noteTyping(tab, target.frame);
  const held = await (segmented ? fillSegments : slide)(armed, target.name, text);
  if (held === undefined) return unread(line);
  return held === text ? line : `${line}; it shows ${shown(running, held, 80)}`;
}

const keyed = new WeakSet<Running>();

/** Whether the op's only proof is that its keys arrived. */
export const wentAsKeys = (running: Running): boolean => keyed.has(running);

/** For whatever takes keys without being known to hold them. Nothing is selected, cleared or probed. */
async function sendKeys(exchange: Exchange<"type">, text: string): Promise<void> {
  const { running, tab, receipt } = exchange;
  if (text.length > 10 * MOST_KEYSTROKES)
    throw new Failure("limit", `at most ${10 * MOST_KEYSTROKES} characters go as keys; send the text in parts`);
  await tab.requireDriver();
  await refuseDeniedInput(running.work);
  keyed.add(running);
  try {
    await send(exchange, keystrokes(text, true));
    await requireArrival(exchange, text, (await exchange.settling(exchange.ask("finish")))?.entered);
  } finally {
    if (receipt.passwords) running.markSecret(text);
  }
}

async function typeAtFocus(running: Running, text: string): Promise<string> {
  if (!text) throw new Failure("invalid_params", "type with no element replaces nothing; to empty a field, name it");
  const { exchange, ready } = await running.atFocus("type", { text });
  if (ready.on?.secret) running.markSecret(text);
  await running.announce();
  await sendKeys(exchange, text);
  const name = ready.on ? mentioned(ready.on) : "the page, where nothing has the focus";
  const line = `typed ${shown(running, text, 60)} into ${name}`;
  const held = exchange.left ? undefined : await exchange.ask("focusedValue").catch(unlessGone);
  if (held === undefined || /[\n\t]/.test(text)) return line;
  if (held === ready.before && !held.includes(text))
    throw new Failure("not_applied", `${name} got the keys but holds what it did before; see what the page says`);
  return held === text || running.action.secret ? line : `${line}; it shows ${shown(running, held, 80)}`;
}

export const type: Perform = (running) => {
  const text = (running.op.text ?? "").replace(/\r\n?/g, "\n");
  if (!running.namesElement) return typeAtFocus(running, text);
  return running.on("type", { text }, { purpose: "type" }, async (aimed) => {
    const { exchange, target, ready } = aimed;
    const line = `typed ${shown(running, text, 60)} into ${target.name}`;
    if (ready.focus === "gone") throw new Slipped(target.name);
    if (ready.kind === "picker") return setPicker(aimed, text, line);
    if (ready.kind === "slider" || ready.kind === "segment") return adjust(aimed, text, line);
    if (ready.focus === "refused" && ready.kind === "plain") throw focusRefused(target.name);
    if (ready.kind === "plain") return typePlain(aimed, text, line);
    if (ready.focus === "refused") {
      await clickOn(exchange, target);
      if ((await exchange.ask("take", target.handle, text)).focus !== "held") throw focusRefused(target.name);
    }
    if (ready.kind !== "keys") return typeInEditor(aimed, text, line);
    if (!text) throw new Failure("not_actionable", `${target.name} only takes keys, so it cannot be emptied; use key`);
    await sendKeys(exchange, text);
    return `${line}, as keys: nothing was replaced`;
  });
};
