import { setImmediate } from 'node:timers/promises';
import { DAY } from '../common/time.ts';
import type { Store } from './store.ts';

export const RETENTION = {
  callDays: 90,
  maxCalls: 1_000_000,
  historyDays: 365,
  /** Kept whatever their age, so that a clock that jumps ahead cannot empty the log or the history. */
  newestCalls: 100_000,
  newestWrites: 10_000,
  readingDays: 7,
} as const;

const ROWS_AT_ONCE = 500;

export async function deleteWhere(
  store: Store,
  table: string,
  condition: string,
  ...parameters: unknown[]
): Promise<void> {
  const sql = `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE ${condition} LIMIT ${ROWS_AT_ONCE})`;
  while (store.database.open && store.run(sql, ...parameters).changes === ROWS_AT_ONCE) await setImmediate();
}

/** Removes what has outlived its retention, a little at a time. */
export async function pruneStore(store: Store, now = Date.now()): Promise<void> {
  const ago = (days: number): number => now - days * DAY;
  await deleteWhere(store, 'calls', 'id <= (SELECT max(id) FROM calls) - ?', RETENTION.maxCalls);
  const firstKept = store.get<{ id: number }>(
    'SELECT id FROM calls WHERE at >= ? ORDER BY id LIMIT 1',
    ago(RETENTION.callDays),
  )?.id;
  await deleteWhere(
    store,
    'calls',
    'id < ? AND id <= (SELECT max(id) FROM calls) - ?',
    firstKept ?? Number.MAX_SAFE_INTEGER,
    RETENTION.newestCalls,
  );
  await deleteWhere(store, 'readings', 'read_at < ?', ago(RETENTION.readingDays));
  await deleteWhere(store, 'unread_fields', 'read_at < ?', ago(RETENTION.readingDays));
  if (!store.database.open) return;
  store.run('DELETE FROM leases WHERE expires_at < ?', now);
}
