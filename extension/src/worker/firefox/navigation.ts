import type { DrivenTab, HeldPosts, Navigation } from "../driver/driver";
import { unbuilt } from "./unbuilt";

export class Navigator implements Navigation {
  constructor(private readonly tab: DrivenTab) {}

  async go(url: string) {
    await chrome.tabs.update(this.tab.id, { url });
    return { download: false, error: undefined };
  }

  reload = () => chrome.tabs.reload(this.tab.id);
  stop = unbuilt;
  entry = async () => undefined;
  holdPosts: () => HeldPosts = unbuilt;
  showsWarning = async () => false;
}
