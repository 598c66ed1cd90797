// Firefox's background page can encode video itself, and its open port to the relay keeps it alive.
import { serveEncoder } from "../offscreen/encoder";

let opened: Promise<void> | undefined;

export const openOffscreen = (): Promise<void> => (opened ??= Promise.resolve(serveEncoder()));
