// Carries out what imitated input has activated in a page: a link that opens a tab, or a file input.
import type { Activated } from "../../shared/activated";
import { allowsForm, allowsPopups } from "../../shared/content-policy";
import { headerOf } from "../../shared/headers";
import { documentOf } from "../../shared/page-message";
import type { DrivenTab } from "../driver/driver";
import type { Moves } from "./moves";
import { openBeside } from "./opening";
import { inFrame } from "./page";

/** The tabs that are being given input. No other is listened to. */
const acting = new Map<number, DrivenTab>();

export function interceptChoosers(tab: DrivenTab, enabled: boolean): void {
  if (enabled) acting.set(tab.id, tab);
  else acting.delete(tab.id);
}

/** A frame's `Content-Security-Policy` headers, if its document was seen to load. */
type Policies = (frame: number) => string[];

/** Every sandbox around the frame must allow it. */
async function mayOpenTabs(tab: DrivenTab, frameId: number, policies: Policies): Promise<boolean> {
  if (!allowsPopups(policies(frameId))) return false;
  if (!frameId) return true;
  const parent = (await chrome.webNavigation.getFrame({ tabId: tab.id, frameId }))?.parentFrameId;
  return (
    parent !== undefined && (await inFrame(tab, parent, "allowsPopups", frameId)) && mayOpenTabs(tab, parent, policies)
  );
}

async function carryOut(tab: DrivenTab, frame: number, activated: Activated, policies: Policies): Promise<boolean> {
  if ("chooser" in activated) {
    const { chooser } = activated;
    tab.onEvent({
      type: "chooser",
      hold: async (document) => (documentOf(chooser) === document ? chooser : undefined),
    });
    return true;
  }
  if (!/^https?:/.test(activated.tab) || !(await mayOpenTabs(tab, frame, policies))) return false;
  const { form } = activated;
  if (form && !allowsForm([...form.policies, ...policies(frame)], form.origin, activated.tab)) return false;
  await openBeside(tab, frame, activated.tab);
  return true;
}

export function followActivations(attached: Map<number, { moves: Moves }>): void {
  chrome.runtime.onMessage.addListener(({ activated }: { activated?: Activated }, sender, answer) => {
    const tab = activated && acting.get(sender.tab?.id ?? -1);
    if (!tab) return false;
    const policies: Policies = (frame) => {
      const { headers = {} } = attached.get(tab.id)?.moves.shownIn(frame)?.load?.response ?? {};
      return headerOf(headers, "content-security-policy").split("\n");
    };
    carryOut(tab, sender.frameId ?? 0, activated, policies).then(answer, () => answer(false));
    return true;
  });
}
