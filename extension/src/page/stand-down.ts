// What is to be undone in this document when its tab is let go.

const steps = new Set<() => void>();

export const onStandDown = (step: () => void): void => void steps.add(step);

export function undoAll(): void {
  for (const step of steps) step();
}
