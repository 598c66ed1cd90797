export const nextDrawing = (): Promise<unknown> => new Promise(requestAnimationFrame);
