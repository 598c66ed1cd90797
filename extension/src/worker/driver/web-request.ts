// Reads what webRequest tells.

/** A header that was given twice has its values on two lines. */
export function byName(headers: chrome.webRequest.HttpHeader[] = []): Record<string, string> {
  const groups = Map.groupBy(headers, ({ name }) => name);
  return Object.fromEntries([...groups].map(([name, all]) => [name, all.map(({ value = "" }) => value).join("\n")]));
}

export function textOf(body: chrome.webRequest.OnBeforeRequestDetails["requestBody"]): string | undefined {
  const { formData, raw } = body ?? {};
  const fields = Object.entries(formData ?? {}).flatMap(([name, values]) => values.map((value) => [name, `${value}`]));
  return formData
    ? `${new URLSearchParams(fields)}`
    : raw?.map(({ bytes }) => new TextDecoder().decode(bytes)).join("");
}
