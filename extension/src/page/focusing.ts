// Moving the focus, where the browser tells the page of it. focusing.firefox.ts is its twin.

export function giveFocus(element: Element): void {
  if (window !== top) window.focus();
  (element as HTMLElement).focus({ preventScroll: true });
}

export const takeFocusFrom = (element: Element | null): void => (element as HTMLElement | null)?.blur?.();

export const documentHasFocus = (): boolean => document.hasFocus();

export function followFocus(): void {}
