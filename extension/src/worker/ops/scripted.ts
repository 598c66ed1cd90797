// The ops that speak to the page's script rather than its controls: tool and eval.
import { Failure, failsAs } from "../../shared/failure";
import type { Receipt } from "../../shared/page-message";
import { clip, quote } from "../../shared/text";
import { need } from "../lacking";
import { refuseSite } from "../sites";
import { DocumentGone, TOP } from "../tab/frames";
import { ifBlank } from "../view/gather";
import type { Work } from "../work";
import type { Perform } from "./running";
import { waitUntil } from "./settle";
import { giveValue } from "./value";

const SCRIPT_MS = 15_000;
/** The browser keeps what a tool threw from its caller, and tells only the console. */
const TOOL_THREW = /^WebMCP tool execution failed: (?:Uncaught )?(.*)/s;
const CONSOLE_MS = 300;
const NAVIGATION_NEWS_MS = 1000;
const NO_JSON = /^(undefined|NaN|-?Infinity|-?\d+n)$/;

export const tool: Perform = async (running) => {
  const { work, op } = running;
  need("page_tools");
  const limit = op.timeout_ms ?? SCRIPT_MS;
  await running.begin();
  const called = `called ${quote(op.name ?? "")}`;
  let thrown: string | undefined;
  const stop = work.tab.events.listen((event) => {
    if (event.type === "console") thrown = TOOL_THREW.exec(event.line.text)?.[1] ?? thrown;
  });
  const { frames } = work.tab;
  const exchange = crypto.randomUUID();
  const receipt: Receipt = {};
  frames.receipts.set(exchange, receipt);
  let line: string;
  try {
    const answer = await frames.callFor(limit, TOP, "callTool", exchange, op.name ?? "", op.input ?? {}, limit);
    line =
      answer === undefined
        ? `${called}; it filled its form, which still has to be submitted`
        : `${called}: ${quote(clip(answer, work.maxChars / 2))}`;
  } catch (error) {
    if (failsAs(error, "script_error")) await waitUntil(work, Date.now() + CONSOLE_MS, () => thrown !== undefined);
    if (thrown !== undefined) {
      const words = quote(clip(work.tab.logs.secrets.hide(thrown, "data"), 300));
      throw new Failure("script_error", `the tool failed: ${words}; check its input, or use the page's controls`);
    }
    if (!(error instanceof DocumentGone)) throw error;
    if (!receipt.arrived)
      throw new Failure(
        "outcome_unknown",
        "the page was replaced before it was seen to take the call; look at the new page before trying again",
      );
    const setOut = () => running.effects.ledElsewhere && !work.tab.discarded;
    if (!(await waitUntil(work, Date.now() + NAVIGATION_NEWS_MS, setOut)))
      throw new Failure(
        "outcome_unknown",
        "the page took the call, but was dropped before it answered; look at the page before trying again",
      );
    line = `${called}; it left the page`;
  } finally {
    stop();
    frames.receipts.delete(exchange);
  }
  await running.settle();
  return line;
};

/** No content script can vouch for a blank page, so it is judged by the origin that the driver gave for it. */
async function refuseBlank({ call, tab }: Work): Promise<void> {
  // A page with no script has no world until something runs in it.
  await tab.driver.catchUp();
  const sites = tab.driver.sites();
  // With the extension's origin a script could reach the popup, and Done.
  if (sites.includes(location.origin))
    throw new Failure(
      "forbidden",
      "eval cannot run in a tab that was navigated to about:blank; open a new tab instead",
    );
  for (const site of sites) refuseSite(call, site);
}

export const evaluate: Perform = async (running) => {
  const { work, op } = running;
  const { tab } = work;
  if (!work.call.allow_eval)
    throw new Failure(
      "forbidden",
      "eval is off in the user's browser; use the other ops, or ask the user to set TABWIRE_ALLOW_EVAL=1",
    );
  await tab.requireDriver();
  const target = await running.lookAt(true);
  const about = await tab.frames.call(target?.frame ?? TOP, "about").catch(ifBlank(undefined));
  await running.begin(target?.frame);
  if (!about) await refuseBlank(work);
  const result = await tab.driver.scripts
    .run(
      { frame: target?.frame ?? TOP, document: about?.document, handle: target?.handle },
      op.script ?? "",
      op.timeout_ms || SCRIPT_MS,
    )
    .catch((error) => {
      if (error instanceof Failure && error.kind !== "page_blocked") throw error;
      throw new Failure(
        "script_error",
        `the script gave no result (${quote(clip(error instanceof Failure ? "it took too long" : error.message, 200))}); look at the page before trying again`,
      );
    });
  if (result === "gone") throw new DocumentGone();
  if ("threw" in result) {
    throw new Failure(
      "script_error",
      `the script threw ${quote(clip(tab.logs.secrets.hide(result.threw), 300))}; correct it and try again`,
    );
  }
  await running.settle();
  const hide = (text: string) => tab.logs.secrets.hide(text);
  const value = NO_JSON.test(result.json) ? hide(result.json) : giveValue(running, JSON.parse(result.json), hide);
  return `eval returned ${clip(value.replace(/[\u0085\u2028\u2029]/g, " "), work.maxChars / 2)}`;
};
