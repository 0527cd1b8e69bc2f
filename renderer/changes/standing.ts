import type { Change, Status } from '../../server/writes/model/change.ts';

/** A decision may still take it, or leave it out. */
export const UNDECIDED: readonly Status[] = ['pending', 'approved', 'stale', 'failed'];

/** It was approved, and is not known to be on the site. */
export const TROUBLED: readonly Status[] = ['stale', 'failed', 'uncertain', 'queued_on_site'];

/** Tells one plan of a change from another. */
export function versionOf({ id, fingerprint }: Pick<Change, 'id' | 'fingerprint'>): string {
  return `${id} ${fingerprint}`;
}
