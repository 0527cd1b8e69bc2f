/** How long typing must rest before the server is asked about it. */
export const TYPING_PAUSE_MS = 250;
