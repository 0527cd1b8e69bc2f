import type { Store } from '../../store/store.ts';

const OF_RECORD = "kind IN ('insert', 'update', 'action', 'delete')";

/** The first few changes of each write that waits for a person, where they have no saved page. Newest first. */
export function changesWithoutCopy(store: Store, afterId: number, eachWrite: number, limit: number): number[] {
  const sql = `SELECT id FROM changes WHERE id > ? AND status = 'pending' AND ${OF_RECORD} AND position <= ?
    AND id NOT IN (SELECT change_id FROM page_copies) ORDER BY id DESC LIMIT ?`;
  return store.all<{ id: number }>(sql, afterId, eachWrite, limit).map(({ id }) => id);
}

/** The changes with a saved page that nobody has to decide any more. */
export function decidedWithCopy(store: Store): number[] {
  const sql = "SELECT id FROM page_copies CROSS JOIN changes ON id = change_id WHERE status IN ('applied', 'rejected')";
  return store.all<{ id: number }>(sql).map(({ id }) => id);
}

/** The newest write that has had something applied since its pages were last looked at, and is not being sent. */
export function uncheckedWrite(store: Store, since: number): { id: number; appliedAt: number } | undefined {
  return store.get(
    `SELECT id, w.applied_at AS appliedAt FROM writes w LEFT JOIN page_checks p ON p.write_id = w.id
     WHERE w.applied_at >= ? AND w.applied_at IS NOT p.applied_at AND +status <> 'sending'
     ORDER BY w.applied_at DESC LIMIT 1`,
    since,
  );
}

export function appliedRecordChanges(store: Store, writeId: number): number[] {
  const sql = `SELECT id FROM changes WHERE write_id = ? AND status = 'applied' AND ${OF_RECORD} ORDER BY position`;
  return store.all<{ id: number }>(sql, writeId).map(({ id }) => id);
}
