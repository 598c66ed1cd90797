// The browser's own pages, which a driver cannot enter.
import { ShutOut } from "../driver/driver";
import type { Tab } from "./tab";

/** Whether a failed load has left a security warning in an attached tab, such as for a certificate. */
export const showsWarning = async (tab: Tab): Promise<boolean> =>
  tab.attached && tab.loading.failure !== undefined && tab.driver.navigation.showsWarning();

/** As showsWarning, for a tab that may not be attached. */
export const isShutOut = (tab: Tab): Promise<boolean> =>
  tab.attached
    ? showsWarning(tab)
    : tab.attach(0).then(
        () => false,
        (error) => error instanceof ShutOut,
      );
