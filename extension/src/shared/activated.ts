/** What imitated input has activated that only the worker can carry out: an address to open, or a file input's handle. */
export type Activated = { tab: string } | { chooser: string };
