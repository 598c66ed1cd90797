// Only a session's browser rehearses, and Mozilla's review would question how it does.
export const rehearse = async (): Promise<void> => {};
