import type { MediaItem } from '../../sites/contract/media-store.ts';
import type { SiteRecord } from '../../sites/contract/panel.ts';
import type { Store } from '../../store/store.ts';
import type { Mirror } from '../mirror.ts';
import type { MirrorFile } from './mirror-file.ts';

const ROWS_AT_ONCE = 500;

type Row = { id: number; collection: string | null; readAt: number; item: string };

/** Moves in the records and files that a data folder of format 1 held. */
export function takeHandover(store: Store, file: MirrorFile, { connection, copies, files }: Mirror): void {
  const sql = `SELECT rowid AS id, collection, read_at AS readAt, item FROM handover WHERE site_id = ? ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`;
  for (let rows: Row[]; (rows = store.all<Row>(sql, connection.id)).length > 0;) {
    for (const { collection } of rows) if (collection !== null) copies.unfollowed(collection);
    file.transaction(() => {
      for (const { collection, readAt, item } of rows) {
        if (collection === null) files.entries.keep(JSON.parse(item) as MediaItem, readAt);
        else copies.unfollowed(collection).keep(JSON.parse(item) as SiteRecord, readAt);
      }
    });
    store.run('DELETE FROM handover WHERE site_id = ? AND rowid <= ?', connection.id, rows.at(-1)!.id);
  }
}
