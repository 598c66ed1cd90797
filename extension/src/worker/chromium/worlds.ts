// The debugger's view of our content scripts, for what only it can do: see listeners and pass elements.
import type { Protocol } from "devtools-protocol";

import { ignore, sleep } from "../time";
import type { Debugger, DebuggerEvent } from "./debugger";

export interface World {
  id: number;
  uniqueId: string;
  frameId: string;
  sessionId: string | undefined;
  document?: string | undefined;
}

export class Worlds {
  private worlds: World[] = [];
  /** The pages' own worlds. */
  private mains: World[] = [];

  constructor(private readonly cdp: Debugger) {}

  onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method === "Runtime.executionContextCreated") {
      const { id, uniqueId, origin, auxData } = params.context;
      const world = { id, uniqueId, sessionId, frameId: auxData?.frameId };
      if (origin === `chrome-extension://${chrome.runtime.id}`) {
        this.worlds.push(world);
        // The first look would have to wait for this.
        void this.name(world);
      } else if (auxData?.isDefault) this.mains.push(world);
    } else if (method === "Runtime.executionContextDestroyed") {
      this.keep((world) => world.uniqueId !== params.executionContextUniqueId);
    } else if (method === "Runtime.executionContextsCleared") this.forget(sessionId);
  }

  forget(sessionId: string | undefined): void {
    this.keep((world) => world.sessionId !== sessionId);
  }

  get ofPages(): readonly World[] {
    return this.mains;
  }

  has(world: World): boolean {
    return this.worlds.includes(world) || this.mains.includes(world);
  }

  clear(): void {
    this.keep(() => false);
  }

  private keep(test: (world: World) => boolean): void {
    this.worlds = this.worlds.filter(test);
    this.mains = this.mains.filter(test);
  }

  async evaluate(world: World, expression: string, options: object = {}): Promise<Protocol.Runtime.RemoteObject> {
    const params = { expression, uniqueContextId: world.uniqueId, silent: true, ...options };
    return (await this.cdp.send("Runtime.evaluate", params, world.sessionId, 5000)).result;
  }

  private async name(world: World): Promise<void> {
    const token = (await this.evaluate(world, "globalThis.tabwire?.documentToken").catch(ignore))?.value;
    world.document ??= token;
  }

  /** The world of the document with this token. */
  async of(document: string): Promise<World | undefined> {
    const find = () => this.worlds.find((world) => world.document === document);
    for (let tries = 0; !find() && tries < 4; tries++) {
      // The world's event, or the session of its frame, may still be on its way.
      if (tries) await sleep(10 * tries * tries);
      const unnamed = this.worlds.filter((world) => !world.document);
      // A hung frame must not hold up the search for another.
      const naming = unnamed.map(async (world) => {
        await this.name(world);
        if (world.document !== document) throw new Error("another document");
      });
      await Promise.any(naming).catch(ignore);
    }
    return find();
  }

  /** The page's own world in the document with this token. */
  async mainWorldOf(document: string): Promise<World | undefined> {
    const own = await this.of(document);
    return own && this.mainWorldIn(own.frameId);
  }

  mainWorldIn(frameId: string): World | undefined {
    return this.mains.findLast((world) => world.frameId === frameId);
  }

  /** A handle for a node that the debugger named, if its frame shows that document. */
  async hold(document: string, frameId: string, backendNodeId: number): Promise<string | undefined> {
    const world = await this.of(document);
    if (world?.frameId !== frameId) return undefined;
    return (await this.callOnNode(world, backendNodeId, "return tabwire.hold(this);")) as string;
  }

  /** Runs code in a world, with a node that the debugger named as `this`. */
  async callOnNode(world: World, backendNodeId: number, body: string): Promise<unknown> {
    const node = { backendNodeId, executionContextId: world.id };
    const { object } = await this.cdp.send("DOM.resolveNode", node, world.sessionId);
    const call = { objectId: object.objectId, functionDeclaration: `function () { ${body} }` };
    const answer = this.cdp.send("Runtime.callFunctionOn", call, world.sessionId);
    this.release(world, object);
    return (await answer).result.value;
  }

  /** Tells a document which of its elements holds a child frame. */
  async adoptFrame(parentDocument: string, child: { document: string; frameId: number }): Promise<void> {
    const [outer, inner] = await Promise.all([this.of(parentDocument), this.of(child.document)]);
    if (!outer || !inner) return;
    const owner = await this.cdp.send("DOM.getFrameOwner", { frameId: inner.frameId }, outer.sessionId);
    await this.callOnNode(outer, owner.backendNodeId, `tabwire.adoptElement(this, ${child.frameId});`);
  }

  release(world: World, { objectId }: Protocol.Runtime.RemoteObject): void {
    if (objectId) this.cdp.send("Runtime.releaseObject", { objectId }, world.sessionId).catch(ignore);
  }
}
