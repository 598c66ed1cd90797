// Whether the browser lets the extension into sites. Firefox does not at first, if another program put the add-on there.
import { ALL_SITES } from "../shared/panel";
import { changeState } from "./state";

export function followSiteAccess(): void {
  const check = async () => changeState({ noSiteAccess: !(await chrome.permissions.contains(ALL_SITES)) });
  chrome.permissions.onAdded.addListener(check);
  chrome.permissions.onRemoved.addListener(check);
  void check();
}
