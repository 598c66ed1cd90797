// What a document's Content Security Policy says of the tabs that are opened in its stead.

/** The words of a directive, for each policy that has it. A header may hold several policies. */
function directivesIn(policies: string[], name: string): string[][] {
  return policies
    .flatMap((text) => text.toLowerCase().split(","))
    .flatMap((policy) => {
      const directive = policy
        .split(";")
        .map((each) => each.trim().split(/\s+/))
        .find(([first]) => first === name);
      return directive ? [directive.slice(1)] : [];
    });
}

export const allowsPopups = (policies: string[]): boolean =>
  directivesIn(policies, "sandbox").every((words) => words.includes("allow-popups"));

/** Only the plain sources are understood, so a form that a wildcard or a path admits is refused too. */
export function allowsForm(policies: string[], from: string, to: string): boolean {
  const { origin, protocol, host } = new URL(to);
  const admitting = ["*", origin, protocol, host, ...(origin === from ? ["'self'"] : [])];
  return directivesIn(policies, "form-action").every((words) => words.some((word) => admitting.includes(word)));
}
