import { AMONG } from '../../../store/statements.ts';
import type { Store } from '../../../store/store.ts';
import { type Change, SENT, statusIn } from '../../model/change.ts';
import type { WriteReader } from '../write-reader.ts';

/** The tool of a write that applies again what was put back. */
export const APPLY_AGAIN = 'apply_again';

export interface PutBackNotice {
  change: number;
  writeId: number;
  siteId: number;
  title: string;
  noticedAt: number;
  /** It was itself applied again, so somebody may mean to keep it off the site. */
  isRepeat: number;
}

/** Those of the records that a change was applied to since then, or may be on its way to. */
export function recordsChangedSince(store: Store, siteId: number, keys: string[], since: number): string[] {
  const sql = `SELECT DISTINCT record_key AS key FROM changes WHERE record_key ${AMONG} AND +site_id = ?
    AND (+status = 'applied' AND updated_at >= ? OR +${statusIn(SENT)})`;
  return store.all<{ key: string }>(sql, JSON.stringify(keys), siteId, since).map(({ key }) => key);
}

export function isBeingChanged(store: Store, siteId: number, key: string): boolean {
  const sql = `SELECT 1 FROM changes WHERE record_key = ? AND +site_id = ? AND +${statusIn(SENT)}`;
  return store.get(sql, key, siteId) !== undefined;
}

/** In the order in which they reached the site. */
export function appliedSince(writes: WriteReader, siteId: number, key: string, since: number): Change[] {
  return writes
    .where("record_key = ? AND +site_id = ? AND +status = 'applied' AND c.updated_at >= ?", key, siteId, since)
    .sort((a, b) => (a.result.order ?? 0) - (b.result.order ?? 0) || a.id - b.id);
}

/** Makes `lost` the record's open notices. Answers whether that changed anything. */
export function notePutBack(store: Store, siteId: number, key: string, lost: number[]): boolean {
  const ids = JSON.stringify(lost);
  const withdrawn = store.run(
    `DELETE FROM put_back WHERE NOT answered AND change_id NOT ${AMONG}
       AND change_id IN (SELECT id FROM changes WHERE record_key = ? AND +site_id = ?)`,
    ids,
    key,
    siteId,
  );
  const added = store.run('INSERT OR IGNORE INTO put_back SELECT value, ?, 0 FROM json_each(?)', Date.now(), ids);
  return withdrawn.changes + added.changes > 0;
}

export function putBackNotices(store: Store): PutBackNotice[] {
  return store.all(
    `SELECT c.id AS change, w.id AS writeId, c.site_id AS siteId, t.title, noticed_at AS noticedAt, w.tool = ? AS isRepeat
     FROM put_back p CROSS JOIN changes c ON c.id = p.change_id CROSS JOIN writes w ON w.id = c.write_id
     CROSS JOIN change_titles t ON t.change_id = c.id WHERE NOT p.answered ORDER BY c.id`,
    APPLY_AGAIN,
  );
}

/** Answers how many of them were still open. */
export function answerNotices(store: Store, changeIds: number[]): number {
  const sql = `UPDATE put_back SET answered = 1 WHERE NOT answered AND change_id ${AMONG}`;
  return store.run(sql, JSON.stringify(changeIds)).changes;
}
