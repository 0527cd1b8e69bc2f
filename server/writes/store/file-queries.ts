import { type Change, IS_OUTSTANDING_SQL, type Status } from '../model/change.ts';
import { selectChanges } from './change-rows.ts';
import type { WriteReader } from './write-reader.ts';

/** An agent's upload of this content that may yet reach the site. */
export function outstandingUpload(writes: WriteReader, agentId: number, sha256: string): Change | undefined {
  const isOutstanding = "status IN ('pending', 'approved', 'sending', 'uncertain')";
  return selectChanges(
    writes.store,
    `file_hash = ? AND agent_id = ? AND kind = 'upload' AND ${isOutstanding}`,
    sha256,
    agentId,
  )[0];
}

export function outstandingRemoval(writes: WriteReader, siteId: number, fileKey: string): Change | undefined {
  const condition = `record_key = ? AND +site_id = ? AND kind = 'remove_file' AND +${IS_OUTSTANDING_SQL}`;
  return selectChanges(writes.store, condition, fileKey, siteId)[0];
}

export function unsentChanges(writes: WriteReader, writeId: number): Change[] {
  return selectChanges(writes.store, "write_id = ? AND status = 'approved'", writeId);
}

export function outstandingInsert(writes: WriteReader, writeId: number): Change | undefined {
  return selectChanges(writes.store, `write_id = ? AND ${IS_OUTSTANDING_SQL} AND kind = 'insert'`, writeId)[0];
}

export function appliedInsert(writes: WriteReader, writeId: number): Change | undefined {
  return selectChanges(writes.store, "write_id = ? AND kind = 'insert' AND status = 'applied'", writeId)[0];
}

export function outstandingChangeOfField(
  writes: WriteReader,
  writeId: number,
  recordKey: string,
  field: string,
): Change | undefined {
  return writes
    .where(`write_id = ? AND ${IS_OUTSTANDING_SQL} AND record_key = ?`, writeId, recordKey)
    .find(({ plan }) => field in plan.after);
}

export function countByStatus({ store }: WriteReader, writeId: number): Partial<Record<Status, number>> {
  const sql = 'SELECT status, count(*) AS changes FROM changes WHERE write_id = ? GROUP BY status';
  const rows = store.all<{ status: Status; changes: number }>(sql, writeId);
  return Object.fromEntries(rows.map(({ status, changes }) => [status, changes]));
}

/** Applied uploads and removals, by whichever way they ended, that the library does not show yet. */
export function unindexedFileChanges(writes: WriteReader): Change[] {
  return selectChanges(writes.store, 'c.id IN (SELECT change_id FROM unindexed_file_changes)');
}

export function markIndexed({ store }: WriteReader, changeId: number): void {
  store.run('DELETE FROM unindexed_file_changes WHERE change_id = ?', changeId);
}
