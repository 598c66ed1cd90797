// What is to be undone in this document when its tab is let go.

const steps: (() => void)[] = [];

export const onStandDown = (step: () => void): void => void steps.push(step);

export function undoAll(): void {
  for (const step of steps) step();
}
