// Which of a tab's frames and workers the debugger attaches to. While there is emulation or a mock to tell a new one
// of, it waits for that, or its first requests would go their own way.
import { ignore } from "../time";
import type { Debugger, DebuggerEvent, Setting } from "./debugger";

/** A worker that was left out would wait all the same, and for ever. */
const WORKERS = ["worker", "service_worker", "worklet"];

export function attachingFor(overridden: boolean): Setting {
  const filter = ["iframe", ...(overridden ? WORKERS : [])].map((type) => ({ type }));
  return ["Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: overridden, flatten: true, filter }];
}

export const offlineFor = (offline: boolean): Setting => [
  "Network.emulateNetworkConditions",
  { offline, latency: 0, downloadThroughput: -1, uploadThroughput: -1 },
];

const workersFor = (offline: boolean): Setting[] =>
  offline ? [["Network.enable", {}], offlineFor(true)] : [offlineFor(false), ["Network.disable", {}]];

/** A worker has a network of its own to be cut off from. */
export class Workers {
  private readonly sessions = new Set<string>();
  private offline = false;

  constructor(private readonly cdp: Debugger) {}

  setOffline(offline: boolean): Promise<unknown> {
    const before = workersFor(this.offline);
    this.offline = offline;
    return this.cdp.change(before, workersFor(offline), [...this.sessions]);
  }

  onEvent({ method, params }: DebuggerEvent): void {
    if (method === "Target.detachedFromTarget") this.sessions.delete(params.sessionId);
    if (method !== "Target.attachedToTarget" || params.targetInfo.type === "iframe") return;
    this.sessions.add(params.sessionId);
    this.cdp.change(workersFor(false), workersFor(this.offline), [params.sessionId]).catch(ignore);
  }

  clear(): void {
    this.sessions.clear();
    this.offline = false;
  }
}
