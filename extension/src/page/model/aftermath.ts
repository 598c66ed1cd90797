// What an op made of its own control and of the others in its row: which node each is now, and what it says.
import { areStates, isPager, isStepper, turnsToAnother, withoutNumbers } from "../naming/wording";
import { Contexts } from "./context";
import { succeeds } from "./drift";
import { type Fate, watchRow } from "./following";
import { type Identified, type Identity, identify, inRowAsSeen } from "./identity";
import { heirOn, trailTo } from "./trail";

interface Member {
  ref: number;
  element: Element;
  identity: Identity;
  ambiguous: boolean;
}

interface Scene {
  /** The op's own control, and the refs in its row that were good when it began. */
  own: Identified;
  members: Member[];
  /** Whether the op sets a value, which may show in the label. */
  edits: boolean;
  /** The labels of like controls close by. A control that takes one of them on has become that one. */
  taken: Set<string>;
  hasRef(element: Element): boolean;
}

/** Whether the label that an op left on its own control is that control's next state. */
function isNextState(was: Identity, label: string, taken: Set<string>): boolean {
  if (was.row.length || was.captions.length) return !turnsToAnother(was.own, label);
  if (taken.has(label)) return false;
  return was.listed ? areStates(was.own, label) : !turnsToAnother(was.own, label);
}

/** Whether the control is one that is meant to change what it stands under. */
const turns = (was: Identity, now: Identity): boolean =>
  isPager(was.own) || (isStepper(was.own) && withoutNumbers(was.section) === withoutNumbers(now.section));

/** Whether a new node at the member's place can be the member. If it is in a row, that is judged separately. */
function canInherit({ identity: was, element }: Member, found: Identified, scene: Scene, contexts: Contexts): boolean {
  const now = found.identity;
  const toggled = element === scene.own.element && areStates(was.own, now.own);
  if (now.role !== was.role || !(now.own === was.own || toggled)) return false;
  if (was.row.length || turns(was, now)) return true;
  return !scene.taken.has(now.own) && succeeds({ ...was, own: now.own }, found, contexts);
}

function renewed({ identity: was, element }: Member, node: Element, scene: Scene, contexts: Contexts): Identity {
  const now = inRowAsSeen(was, identify(node, contexts, was.bySurroundings), contexts).identity;
  const { row, values, captions, entries, name, beside, label, own, source, veiled, restless } = now;
  const relabelled =
    element === scene.own.element && own !== was.own && (scene.edits || isNextState(was, own, scene.taken));
  return {
    ...was,
    ...(scene.own.row ? { row, values, captions, entries, name, beside } : {}),
    ...(relabelled ? { label, own, source, veiled, restless } : {}),
    ...(turns(was, now) ? { section: now.section, nearby: now.nearby, question: now.question, route: now.route } : {}),
  };
}

/** Call before the op, and `members` after it. */
export function watchScene(scene: Scene, before: Contexts): { fate: () => Fate; members: () => Member[] } {
  const fate = watchRow(scene.own, scene.edits, before);
  const trails = new Map(scene.members.map(({ element }) => [element, trailTo(element)]));
  const members = (): Member[] => {
    const after = new Contexts();
    const nodeOf = (member: Member): Element | undefined => {
      const { element, identity, ambiguous } = member;
      if (element.isConnected) return element;
      if (ambiguous && !isPager(identity.own)) return undefined;
      const fits = (heir: Element) =>
        !scene.hasRef(heir) && canInherit(member, identify(heir, after, identity.bySurroundings), scene, after);
      return heirOn(trails.get(element) ?? [], fits);
    };
    const nodes = new Map(scene.members.map((member) => [member.element, nodeOf(member)]));
    const { element } = scene.own;
    const own = nodes.has(element) ? nodes.get(element) : element;
    const kept = own !== undefined && fate(own === element ? undefined : own) === "kept";
    return scene.members.map((member) => {
      const node = nodes.get(member.element);
      // The op may have brought the next item, however like this one it reads, so no change is forgiven any more.
      if (!kept || !node) return { ...member, identity: { ...member.identity, name: "" } };
      return { ...member, element: node, identity: renewed(member, node, scene, after) };
    });
  };
  return { fate: () => fate(), members };
}
