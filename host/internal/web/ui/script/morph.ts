const idOf = (node: Node | null): string => (node instanceof Element ? node.id : "");

/** Makes a node like a fresh copy of it, touching only what differs, so that focus and playing videos stay. */
export function morph(node: Node, fresh: Node): void {
  if (node.isEqualNode(fresh)) return;
  if (!(node instanceof Element && fresh instanceof Element)) node.nodeValue = fresh.nodeValue;
  else if (!node.hasAttribute("data-live")) {
    morphAttributes(node, fresh);
    morphChildren(node, fresh);
  }
}

function morphAttributes(node: Element, fresh: Element): void {
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

/** Children with ids are paired by them, and the rest by their order. */
function morphChildren(node: Element, fresh: Element): void {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map(idOf));
  for (const child of [...node.children]) if (child.id && !ids.has(child.id)) child.remove();
  let next = node.firstChild;
  for (const child of wanted) {
    const kept = idOf(child) ? node.children.namedItem(idOf(child)) : idOf(next) ? null : next;
    if (kept?.nodeName !== child.nodeName) {
      node.insertBefore(child, next);
      continue;
    }
    dropUntil(next, kept);
    morph(kept, child);
    next = kept.nextSibling;
  }
  dropUntil(next, null);
}

function dropUntil(first: ChildNode | null, stop: ChildNode | null): void {
  for (let node = first; node && node !== stop; ) {
    const following = node.nextSibling;
    node.remove();
    node = following;
  }
}
