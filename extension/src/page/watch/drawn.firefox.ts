/** A background tab gets no animation frames even while it is drawn, but a new observer is called at the next drawing. */
export const nextDrawing = (): Promise<unknown> =>
  new Promise((resolve) => {
    const observer = new ResizeObserver(() => resolve(observer.disconnect()));
    observer.observe(document.documentElement);
  });
