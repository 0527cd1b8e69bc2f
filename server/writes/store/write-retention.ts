import { DAY } from '../../common/time.ts';
import type { FileStore } from '../../store/file-store.ts';
import { deleteWhere, RETENTION } from '../../store/retention.ts';
import type { Store } from '../../store/store.ts';

/** Removes old history, and the files that only it needed. Nothing that is still open ever goes. */
export async function pruneWrites(store: Store, files: FileStore, now = Date.now()): Promise<void> {
  await deleteWhere(
    store,
    'writes',
    `id <= (SELECT max(id) FROM writes) - ? AND NOT open AND updated_at < ? AND NOT EXISTS (
       SELECT 1 FROM changes old JOIN dependencies d ON d.needs = old.id JOIN changes c ON c.id = d.change_id
       WHERE old.write_id = writes.id AND c.open)`,
    RETENTION.newestWrites,
    now - RETENTION.historyDays * DAY,
  );
  await files.sweep(
    now - DAY,
    (sha256) =>
      !store.database.open ||
      store.get("SELECT 1 FROM changes WHERE file_hash = ? AND (open OR kind = 'remove_file')", sha256) !== undefined,
  );
}
