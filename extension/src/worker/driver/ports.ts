/** Why a port has closed. Call from its onDisconnect listener. Firefox tells it on the port. */
export const closingErrorOf = (port: chrome.runtime.Port): string | undefined =>
  ((port as { error?: Error | null }).error ?? chrome.runtime.lastError)?.message;
