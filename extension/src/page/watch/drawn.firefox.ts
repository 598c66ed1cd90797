/** A background tab gets no animation frames even while it is drawn, but a new observer is called at the next drawing. */
export const nextDrawing = (): Promise<unknown> =>
  new Promise((resolve) => {
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      // Observing again within the drawing would raise an error in the page.
      resolve(scheduler.postTask(() => {}));
    });
    if (document.documentElement) observer.observe(document.documentElement);
  });
