import type { Store } from '../../store/store.ts';
import type { Change } from '../model/change.ts';
import { selectChanges } from './change-rows.ts';

/** What an import has proposed for a record, and a person has yet to decide. */
export function pendingProposals(store: Store, siteId: number, recordKey: string): Change[] {
  const condition = `record_key = ? AND +site_id = ? AND +status = 'pending'
    AND (SELECT agent_id IS NULL AND tool = 'save_record' FROM writes w WHERE w.id = write_id)`;
  return selectChanges(store, condition, recordKey, siteId);
}

/** How many of a write's uploads were taken off the site by an undo that has not been undone itself. */
export function removedUploads(store: Store, writeId: number): number {
  const sql = `SELECT count(*) AS files FROM changes c CROSS JOIN changes u ON u.undoes = c.id
    WHERE c.write_id = ? AND c.kind = 'upload' AND +u.status = 'applied'
      AND NOT EXISTS (SELECT 1 FROM changes WHERE undoes = u.id AND +status = 'applied')`;
  return store.get<{ files: number }>(sql, writeId)?.files ?? 0;
}
