import { randomBytes } from 'node:crypto';

/** For names that no earlier run on the same site has used. */
export const fresh = () => `x${randomBytes(4).toString('hex')}`;
