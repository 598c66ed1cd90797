// What a document's Content Security Policy says of the tabs that are opened in its stead.

/** A policy knows only ASCII's spaces and letter case. */
const wordsOf = (directive: string): string[] =>
  directive.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()).match(/[^\t\n\f\r ]+/g) ?? [];

/** The words of a directive, for each policy that has it. A header may hold several policies. */
function directivesIn(policies: string[], name: string): string[][] {
  return policies
    .flatMap((text) => text.split(","))
    .flatMap((policy) => {
      const directive = policy
        .split(";")
        .map(wordsOf)
        .find(([first]) => first === name);
      return directive ? [directive.slice(1)] : [];
    });
}

export const allowsPopups = (policies: string[]): boolean =>
  directivesIn(policies, "sandbox").every((words) => words.includes("allow-popups"));

/** Only the plain sources are understood, so a form that a wildcard or a path admits is refused too. */
export function allowsForm(policies: string[], from: string, to: string): boolean {
  const { origin, protocol, host } = new URL(to);
  const admitting = ["*", protocol];
  if (origin === from) admitting.push("'self'");
  // An address may have a host that no source can name, such as 'none' with its quotes.
  if (/^[a-z\d.-]+(:\d+)?$/.test(host)) {
    admitting.push(origin);
    // A source without a scheme takes the page's, or a safer one.
    if (protocol === "https:" || from.startsWith(protocol)) admitting.push(host);
  }
  return directivesIn(policies, "form-action").every((words) => words.some((word) => admitting.includes(word)));
}
