// Whether two controls read the same, as those of a list's rows do. Only markup is compared, which is quick.
import { cached } from "../../shared/cached";
import { isElement } from "../dom";
import { untilWeYield } from "../passing";

const MARKS = ["role", "aria-label", "title", "type", "placeholder"];

const firstLabelIn = untilWeYield((box: Element | null) => box?.querySelector("label") ?? null);

/** An icon changes with its row's state, so either a word of its class or the build of its row may show the likeness. */
function mayDrawAlike(a: Element, b: Element): boolean {
  const words = (icon: Element): string[] => (icon.getAttribute("class") ?? "").split(/[\s_-]+/);
  const build = ({ parentElement: row }: Element): string =>
    Iterator.from(row?.children ?? [])
      .take(12)
      .reduce((tags, part) => `${tags} ${part.localName}`, "");
  return build(a) === build(b) || words(a).some((word) => words(b).includes(word));
}

/** Answers are cached, so an instance serves one synchronous pass. */
export class Twins {
  private readonly texts = new Map<Element, string>();

  private textOf(element: Element | null | undefined): string {
    return element ? cached(this.texts, element, () => element.textContent?.trim() ?? "") : "";
  }

  private readAlike(a: Element, b: Element): boolean {
    if (this.textOf(a) !== this.textOf(b) || MARKS.some((name) => a.getAttribute(name) !== b.getAttribute(name)))
      return false;
    if (!(a instanceof HTMLInputElement || a instanceof HTMLTextAreaElement))
      return this.textOf(a) !== "" || mayDrawAlike(a, b);
    // Fields have no text, so they are alike only if their labels are.
    const labelText = (field: Element) => this.textOf(field.closest("label") ?? firstLabelIn(field.parentElement));
    return (
      labelText(a) === labelText(b) &&
      (a.type === "checkbox" || a.name.replace(/\d+/g, "") === (b as HTMLInputElement).name.replace(/\d+/g, ""))
    );
  }

  /** Whether a neighbouring row has one among its first controls. */
  inRow(neighbour: Element, control: Element): boolean {
    const others = neighbour.getElementsByTagName(control.localName);
    for (let index = 0; index < 12 && others[index]; index++) {
      if (this.readAlike(others[index] as Element, control)) return true;
    }
    // Rows that are custom elements keep their controls in a shadow root.
    return (
      control.getRootNode() !== neighbour.getRootNode() &&
      neighbour.localName.includes("-") &&
      !control.querySelector("slot")
    );
  }

  /** Whether the node is one, or has one anywhere inside. */
  within(node: Node, control: Element): boolean {
    const isTwin = (other: Element) =>
      other !== control && other.localName === control.localName && this.readAlike(other, control);
    return (
      isElement(node) && (isTwin(node) || Iterator.from(node.getElementsByTagName(control.localName)).some(isTwin))
    );
  }
}
