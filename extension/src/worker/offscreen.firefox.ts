// Only sessions record video, and the open port to the relay keeps Firefox's background page alive.
export const openOffscreen = async (): Promise<void> => {};
