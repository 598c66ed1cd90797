// Whether a document listens for typing at all. One that does not cannot tell keys from text that comes in one piece.
import type { Protocol } from "devtools-protocol";
import { skipFrame } from "./frames";
import type { Tab } from "./tab";
import type { World } from "./worlds";

const TYPING = /^(key(down|press|up)|(before)?input|textInput|select(ionchange)?)$/;

/** The page's own `window` and `document`, which it cannot replace. */
const rootsByWorld = new WeakMap<World, Promise<Protocol.Runtime.RemoteObject[]>>();

async function listenersOf(tab: Tab, document: string): Promise<Protocol.DOMDebugger.EventListener[] | undefined> {
  const world = await tab.worlds.of(document);
  const uniqueId = world && tab.worlds.mainWorldIn(world.frameId);
  if (!world || !uniqueId) return undefined;
  const roots =
    rootsByWorld.get(world) ??
    Promise.all(["window", "document"].map((root) => tab.worlds.evaluate({ ...world, uniqueId }, root)));
  rootsByWorld.set(world, roots);
  const under = async ({ objectId }: Protocol.Runtime.RemoteObject) => {
    type Found = Protocol.DOMDebugger.GetEventListenersResponse;
    const params = { objectId, depth: -1, pierce: true };
    return (await tab.send<Found>("DOMDebugger.getEventListeners", params, world.sessionId)).listeners;
  };
  return (await Promise.all((await roots).map(under))).flat();
}

export async function listensForTyping(tab: Tab, document: string): Promise<boolean> {
  const listeners = await listenersOf(tab, document).catch(skipFrame);
  return listeners?.some(({ type }) => TYPING.test(type)) ?? true;
}
