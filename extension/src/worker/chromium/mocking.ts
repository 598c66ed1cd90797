// Gives paused requests the answers of a tab's mocks.
import type { MockedAnswer, Mocker } from "../driver/driver";
import { ignore } from "../time";
import type { Debugger } from "./debugger";
import type { Claim, Paused } from "./interception";
import type { Provenance } from "./provenance";

export function mockingClaim(
  cdp: Debugger,
  provenance: Provenance,
  mocker: Mocker,
  noteMocked: (networkId: string, url: string) => void,
): Claim {
  const give = (answer: MockedAnswer, requestId: string, sessionId: string | undefined) => {
    if (answer === "abort") return cdp.command("Fetch.failRequest", { requestId, errorReason: "Failed" }, sessionId);
    const responseHeaders = Object.entries(answer.headers).map(([name, value]) => ({ name, value }));
    const body = new TextEncoder().encode(answer.body).toBase64();
    // The browser refuses a status that it has no phrase for.
    const status = { responseCode: answer.status, responsePhrase: "Mocked" };
    return cdp.command("Fetch.fulfillRequest", { requestId, ...status, responseHeaders, body }, sessionId);
  };
  const takes = ({ requestId, request, networkId, frameId, resourceType }: Paused, sessionId: string | undefined) => {
    const { url, method } = request;
    const headers = Object.fromEntries(
      Object.entries(request.headers).map(([name, text]) => [name.toLowerCase(), text]),
    );
    const answer = mocker({ url, method, headers, kind: resourceType.toLowerCase(), source: provenance.of(frameId) });
    if (!answer) return false;
    if (networkId) noteMocked(networkId, url);
    // An answer that the browser will not take must neither hang nor reach the server.
    give(answer, requestId, sessionId)
      .catch(() => give("abort", requestId, sessionId))
      .catch(ignore);
    return true;
  };
  return { pattern: { urlPattern: "http*" }, pastWorkers: true, pastCache: true, takes };
}
