// Puts a frame's question about listeners to the debugger, and keeps it to be put again.
import type { Protocol } from "devtools-protocol";
import type { Asking, Heard } from "../../page/model/listeners";
import { HOOK_EVENT } from "../../shared/hook-events";
import { listeningFor, TYPING } from "../../shared/listening";
import { documentOf } from "../../shared/page-message";
import type { Listening, Question } from "../driver/driver";
import { ignore } from "../time";
import type { Debugger } from "./debugger";
import type { World, Worlds } from "./worlds";

const CROWD = 1000;
const WITH_NODE_IDS = {
  serializationOptions: { serialization: "deep", maxDepth: 1, additionalParameters: { maxNodeDepth: 0 } },
};

type Listener = Protocol.DOMDebugger.EventListener;

interface Inquiry {
  world: World;
  roots: Protocol.Runtime.RemoteObject[];
  /** Whether the one root is the document, whose object is kept. */
  whole: boolean;
  /** The debugger's ids of the elements asked about. */
  nodes: (number | undefined)[];
  /** What the frame was last told. */
  told?: string;
}

/** A root may be one of the elements too. The debugger spells a node out once, and then only refers to it. */
function nodeIdsOf(listed: Protocol.Runtime.DeepSerializedValue[]): (number | undefined)[] {
  const spelt = new Map(listed.filter(({ value }) => value).map((node) => [node.weakLocalObjectReference, node.value]));
  return listed.map((node) => (node.value ?? spelt.get(node.weakLocalObjectReference ?? -1))?.backendNodeId);
}

export class Listeners implements Listening {
  private readonly inquiries = new Map<number, Inquiry>();
  private readonly crowded = new WeakSet<World>();
  /** Each page's own `window` and `document`, which it cannot replace. */
  private readonly globals = new WeakMap<World, Record<string, Promise<Protocol.Runtime.RemoteObject>>>();

  constructor(
    private readonly cdp: Debugger,
    private readonly worlds: Worlds,
  ) {}

  /** Reads a frame. Mostly its listeners are as they were, so it is read while they are looked up. */
  async reading<T extends object>(frame: number, read: (asking: Asking) => Promise<T | Question>): Promise<T> {
    if (!this.cdp.attached) return (await read({ ask: "never" })) as T;
    for (const [each, { world }] of this.inquiries) if (!this.worlds.has(world)) this.inquiries.delete(each);
    const last = this.inquiries.get(frame);
    const crowded = last !== undefined && this.crowded.has(last.world);
    const standing = last?.told === undefined ? undefined : last;
    const [answer, listeners] = await Promise.all([
      read({ ask: standing ? "new" : "all", crowded }),
      standing && this.under(standing.world, standing.roots).catch(ignore),
    ]);
    if ("roots" in answer) {
      const fetched = standing?.whole && standing.world.document === answer.document ? listeners : undefined;
      const heard = await this.inquire(frame, answer, fetched).catch(ignore);
      return (await read({ ask: "never", heard: heard ?? {} })) as T;
    }
    if (!standing || (listeners && JSON.stringify(this.hear(standing, listeners)) === standing.told)) return answer;
    // The listeners have changed, or the document has. A new question settles both.
    this.release(frame);
    return this.reading(frame, (asking) => read({ ...asking, crowded }));
  }

  /** `fetched` are the whole document's listeners, if they have just been looked up. */
  private async inquire(frame: number, { document, roots, whole }: Question, fetched?: Listener[]): Promise<Heard> {
    this.release(frame);
    const { worlds } = this;
    const world = await worlds.of(document);
    if (!world) return {};
    const ids = worlds.evaluate(world, "tabwire.question()", WITH_NODE_IDS).then((asked) => {
      worlds.release(world, asked);
      return nodeIdsOf(asked.deepSerializedValue?.value ?? []);
    });
    // Asking through a content script's object makes the renderer crash soon after, so we take the page's own.
    const pagesOwn = async (backendNodeId: number | undefined) =>
      (await this.cdp.send("DOM.resolveNode", { backendNodeId }, world.sessionId)).object;
    const main = whole ? worlds.mainWorldIn(world.frameId) : undefined;
    const objects = main
      ? Promise.all([this.globalOf(main, "document")])
      : ids.then((all) => Promise.all(all.slice(0, roots).map(pagesOwn)));
    const lookup = objects.then((each) => (main && fetched) || this.under(world, each));
    const [nodes, rootObjects, listeners] = await Promise.all([ids, objects, lookup]);
    const inquiry: Inquiry = { world, roots: rootObjects, whole: main !== undefined, nodes: nodes.slice(roots) };
    this.inquiries.set(frame, inquiry);
    const wasCrowded = this.crowded.has(world);
    const heard = this.hear(inquiry, listeners);
    // A crowd is not fetched twice: the next look asks about its own part of the page.
    if (wasCrowded === this.crowded.has(world)) inquiry.told = JSON.stringify(heard);
    return heard;
  }

  private globalOf(main: World, name: "window" | "document"): Promise<Protocol.Runtime.RemoteObject> {
    const known = this.globals.get(main) ?? {};
    this.globals.set(main, known);
    known[name] ??= this.worlds.evaluate(main, name).catch((error) => {
      delete known[name];
      throw error;
    });
    return known[name];
  }

  async forTyping(handle: string): Promise<boolean> {
    const world = await this.worlds.mainWorldOf(documentOf(handle));
    if (!world) return true;
    const tops = Promise.all([this.globalOf(world, "window"), this.globalOf(world, "document")]);
    const listeners = await tops.then((roots) => this.under(world, roots)).catch(ignore);
    const hook = listeners?.find(({ type }) => type === HOOK_EVENT)?.scriptId;
    return listeners?.some(({ type, scriptId }) => TYPING.includes(type) && scriptId !== hook) ?? true;
  }

  private async under({ sessionId }: World, roots: Protocol.Runtime.RemoteObject[]) {
    const ask = ({ objectId }: Protocol.Runtime.RemoteObject) =>
      this.cdp.send("DOMDebugger.getEventListeners", { objectId, depth: -1, pierce: true }, sessionId);
    return (await Promise.all(roots.map(ask))).flatMap(({ listeners }) => listeners);
  }

  private hear({ world, nodes }: Inquiry, listeners: Listener[]): Heard {
    if (listeners.length > CROWD) this.crowded.add(world);
    const byNode = Map.groupBy(listeners, (listener) => listener.backendNodeId);
    const heard: Heard = {};
    for (const [index, node] of nodes.entries()) {
      const listening = listeningFor(new Set(byNode.get(node)?.map(({ type }) => type)));
      if (listening) heard[index] = listening;
    }
    return heard;
  }

  private release(frame: number): void {
    const inquiry = this.inquiries.get(frame);
    this.inquiries.delete(frame);
    if (inquiry && !inquiry.whole) for (const root of inquiry.roots) this.worlds.release(inquiry.world, root);
  }
}
