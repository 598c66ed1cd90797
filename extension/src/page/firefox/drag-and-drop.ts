// HTML drag-and-drop: its source in one frame, and what it passes over in any.
import { closest } from "../dom";
import { deliver } from "./deliver";
import { type MouseState, mouseInit } from "./mouse-events";
import { pageTransfer } from "./transfer";

type Effect = DataTransfer["dropEffect"];

/** What is dragged, as it goes from frame to frame. */
export interface Cargo {
  items: [type: string, data: string][];
  allowed: DataTransfer["effectAllowed"];
}

const send = (target: Element, type: string, state: MouseState, dataTransfer: DataTransfer, relatedTarget?: Element) =>
  deliver(target, new DragEvent(type, { ...mouseInit(type, state), dataTransfer, relatedTarget }));

export const draggableAround = (target: Element): HTMLElement | null =>
  closest(target, (at) => at instanceof HTMLElement && at.draggable) as HTMLElement | null;

function ownData(source: Element): Cargo["items"] {
  const url = source instanceof HTMLAnchorElement ? source.href : source instanceof HTMLImageElement ? source.src : "";
  return url ? ["text/uri-list", "text/plain"].map((type) => [type, url]) : [];
}

export class DragSource {
  readonly transfer: DataTransfer;

  constructor(private readonly source: Element) {
    this.transfer = pageTransfer(ownData(source));
    this.transfer.effectAllowed = "uninitialized";
  }

  /** Returns nothing if the page refuses the drag. */
  async start(state: MouseState): Promise<Cargo | undefined> {
    const { transfer } = this;
    if (!(await send(this.source, "dragstart", state, transfer))) return undefined;
    return {
      items: [...transfer.types].map((type) => [type, transfer.getData(type)]),
      allowed: transfer.effectAllowed,
    };
  }

  goOn(state: MouseState): Promise<boolean> {
    return send(this.source, "drag", state, this.transfer);
  }

  end(state: MouseState, effect: Effect): Promise<boolean> {
    this.transfer.dropEffect = effect;
    return send(this.source, "dragend", state, this.transfer);
  }
}

const allows = ({ allowed }: Cargo, effect: Effect): boolean =>
  effect !== "none" && (/^(all|uninitialized)$/.test(allowed) || allowed.toLowerCase().includes(effect));

export class DropSite {
  private over: Element | undefined;
  private effect: Effect = "none";
  private readonly transfer: DataTransfer;

  /** A frame that the drag did not start in learns only the types, until it gets the drop. */
  constructor(
    private readonly cargo: Cargo,
    private readonly own: DataTransfer | undefined,
  ) {
    this.transfer = own ?? this.transferOf(cargo.items.map(([type]) => [type, ""]));
  }

  private transferOf(items: Cargo["items"]): DataTransfer {
    return Object.assign(pageTransfer(items), { effectAllowed: this.cargo.allowed });
  }

  /** With no element, the drag has left this document. */
  async moveTo(target: Element | undefined, state: MouseState): Promise<void> {
    const { over, transfer, cargo } = this;
    const offer = (to: Element, type: string, related?: Element) => {
      transfer.dropEffect = (["move", "copy", "link"] as const).find((each) => allows(cargo, each)) ?? "none";
      return send(to, type, state, transfer, related);
    };
    this.over = target;
    if (target && target !== over) await offer(target, "dragenter", over);
    if (over && target !== over) await send(over, "dragleave", state, transfer, target);
    const welcome = target !== undefined && !(await offer(target, "dragover"));
    this.effect = welcome && allows(cargo, transfer.dropEffect) ? transfer.dropEffect : "none";
  }

  async drop(state: MouseState): Promise<Effect> {
    const { over, effect } = this;
    if (!over || effect === "none") return this.moveTo(undefined, state).then(() => "none");
    const transfer = this.own ?? this.transferOf(this.cargo.items);
    transfer.dropEffect = effect;
    await send(over, "drop", state, transfer);
    return effect;
  }
}
