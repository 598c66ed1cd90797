import { asPageSees } from "./stand-ins";

/** What a content script puts in a transfer is hidden from the page, so this one is filled as the page. */
export function pageTransfer(items: [type: string, data: string][], files: File[] = []): DataTransfer {
  const transfer = new DataTransfer();
  for (const [type, data] of items) asPageSees(transfer).setData(type, data);
  for (const file of files) asPageSees(transfer).items.add(file);
  return transfer;
}
