// The service worker, or Firefox's background page. Listeners must be added in its first turn, for their events to start it.

import { LinkPicture, LinkPrepare, LinkRecordFlush, LinkRehearse, type LinkSession } from "../protocol.gen";
import { driven } from "./browser-driver";
import { serveCalls } from "./calls";
import { connect, ready } from "./connection";
import { link } from "./link";
import { liveView } from "./live-view";
import { addObserver, tellObservers } from "./observers";
import { servePanel } from "./panel/serve";
import { prepare } from "./prepare";
import { progress } from "./record/progress";
import { flushRecordings, recorder } from "./record/recorder";
import { rehearse } from "./rehearse";
import { answerGateway, isSessionBrowser } from "./session";
import { followSiteAccess } from "./site-access";
import { state } from "./state";
import { followFocus, forgetWhatCloses } from "./tab/opening";
import { followBrowser, tabsOpened } from "./tab/registry";
import { ignore } from "./time";

// The relay starts while the rest is set up. No call can arrive before this turn ends.
connect();
addObserver(progress);
addObserver(recorder);
link.handle(LinkRecordFlush, flushRecordings);
link.handle(LinkPicture, liveView);
link.handle(LinkPrepare, (session: LinkSession) => ready().then(() => prepare(session)));
link.handle(LinkRehearse, rehearse);
followBrowser(driven);
forgetWhatCloses();
serveCalls(ready);
// A session has no user, and each API that it touches adds to its start.
if (isSessionBrowser) answerGateway();
else {
  followFocus();
  followSiteAccess();
  // The browser holds back a packed extension's update until the old one is idle, and
  // ours never is while it has a link. The update is found as the browser starts.
  chrome.runtime.onUpdateAvailable.addListener(() => chrome.runtime.reload());
  servePanel();
}

// A session records every tab that it opens, whether or not an op follows it there.
tabsOpened.listen(async (_, tab) => {
  const { call } = tab;
  if (!state.session || !call) return;
  await tab.attach(0).catch(ignore);
  await tellObservers((observer) => observer.callStarted?.(tab, call));
});
