import { serveDesk } from '../support/served-desk.ts';

/** A served desk that dies, as its workers do, at half a gigabyte of heap. */
export const serveSmallDesk = (env: Record<string, string> = {}) =>
  serveDesk(undefined, { NODE_OPTIONS: '--max-old-space-size=512', ...env });
