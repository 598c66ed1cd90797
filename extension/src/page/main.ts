// The content script: one instance in each frame that a run touches, in the extension's isolated world.
import "./shield";
import { Failure } from "../shared/failure";
import type { Asked, PageRequest, PageResponse, Told } from "../shared/page-message";
import { siteRefusal } from "../shared/sites";
import type { Line } from "./act/exchange";
import { elementOf, hold } from "./act/handles";
import { api } from "./api";
import { withNameCache } from "./aria/name";
import { watchPasswords } from "./aria/state";
import { pagesTurn } from "./browser";
import { driverCalls, followDownloads } from "./driver-calls";
import { followFocus } from "./focusing";
import { adoptElement } from "./frames";
import { noteCauses } from "./model/caused";
import { forgetCounts } from "./model/census";
import { question } from "./model/listeners";
import { noteStrays } from "./model/strays";
import { documentToken } from "./token";
import { noteChanges } from "./watch/changes";
import { noteMotion } from "./watch/motion";
import { onMutations, startObserving } from "./watch/mutations";

/** What the worker reaches through the debugger, which alone can pass elements in and out. */
const bridge = {
  documentToken,
  adoptElement,
  question,
  elementOf,
  hold,
  isAlive: () => chrome.runtime?.id !== undefined,
};

const calls = { ...api, ...driverCalls };

async function answer({ name, args, rules, around = [] }: PageRequest, line?: Line): Promise<PageResponse> {
  for (let turn = pagesTurn(); turn; turn = pagesTurn()) await turn;
  try {
    if (rules) {
      // Checked here, in the task that reads or acts, so that no redirect can slip in between.
      const sites = [location.href, self.origin, ...location.ancestorOrigins, ...around];
      const refusal = sites.map((site) => siteRefusal(rules, site)).find(Boolean);
      if (refusal) throw new Failure("site_denied", refusal);
      if (/^(file|filesystem):/.test(location.href))
        throw new Failure("restricted_page", "local files are closed to agents; navigate to an http or https page");
      startObserving();
    }
    const work = calls[name as keyof typeof calls] as (...args: unknown[]) => unknown;
    // JSON turned the absent arguments into null.
    return {
      value: await withNameCache(() =>
        work.apply(
          line,
          args.map((arg) => arg ?? undefined),
        ),
      ),
    };
  } catch (error) {
    if (error instanceof Failure) return { failure: { kind: error.kind, message: error.message } };
    return {
      failure: { kind: "internal", message: `the page script failed in ${name}: ${error}; please report this` },
    };
  }
}

function serve(port: chrome.runtime.Port): void {
  const closing = new AbortController();
  const post = (message: unknown) => void (closing.signal.aborted || port.postMessage(message));
  const line: Line = { push: post, closed: closing.signal };
  port.onDisconnect.addListener(() => closing.abort());
  port.onMessage.addListener(async (calls: Asked[]) => {
    const answers: Told[] = [];
    const send = () => answers.length && post(answers.splice(0));
    for (const { id, request } of calls) {
      // The document may go while a call waits, and must not take the earlier answers with it.
      if (answers.length === 1) void scheduler.postTask(send, { priority: "user-blocking" });
      answers.push({ id, response: await answer(request, line) });
    }
    send();
  });
}

const scope = globalThis as { tabwire?: Partial<typeof bridge> };

// A page can put an element under this name, but not a function.
if (!(typeof scope.tabwire?.isAlive === "function" && scope.tabwire.isAlive())) {
  Object.defineProperty(scope, "tabwire", { value: bridge, configurable: true });

  watchPasswords();
  followFocus();
  followDownloads();
  for (const subscriber of [forgetCounts, noteStrays, noteMotion, noteChanges, noteCauses]) onMutations(subscriber);
  chrome.runtime.onConnect.addListener(serve);
  // What is said to every frame of a tab at once needs no answer.
  chrome.runtime.onMessage.addListener((request: Partial<PageRequest>) => {
    if (request.name !== undefined && request.args) void answer(request as PageRequest);
  });
}
