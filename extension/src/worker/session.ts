// What only a headless session's browser does.

import { type LinkSession, OwnTrafficHost, SessionToolFor } from "../protocol.gen";
import { traits } from "./browser";

// The gateway answers this address itself, and nothing else can.
const GATEWAY_URL = `http://${OwnTrafficHost}/`;

export const isSessionBrowser = traits.isSession;

const credentials = Promise.withResolvers<chrome.webRequest.AuthCredentials>();

/** One answer would not last: a site's Clear-Site-Data header makes the browser forget the proxy's password too. */
export function answerGateway(): void {
  chrome.webRequest.onAuthRequired.addListener(
    ({ isProxy }, answer) => {
      if (isProxy) void credentials.promise.then((authCredentials) => answer?.({ authCredentials }));
      else answer?.({});
      return undefined;
    },
    { urls: ["<all_urls>"] },
    ["asyncBlocking"],
  );
}

/** Fails unless traffic really goes to the gateway, since a managed policy can overrule the proxy flags. */
export async function setUpSession(session: LinkSession): Promise<void> {
  credentials.resolve({ username: session.proxy_user ?? "", password: session.proxy_password ?? "" });
  const { status } = await fetch(GATEWAY_URL, { cache: "no-store" });
  if (status !== 204) throw new Error("the browser does not use the session's gateway");
}

/** A tool as this browser's callers know it, for advice in a reply. */
export const toolFor = (tool: keyof typeof SessionToolFor): string => (isSessionBrowser ? SessionToolFor[tool] : tool);
