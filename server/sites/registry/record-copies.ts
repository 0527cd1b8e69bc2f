import type { Store } from '../../store/store.ts';
import type { Panel, RecordId, SiteRecord } from '../contract/panel.ts';

export function recordKey(panel: Panel, id: RecordId): string {
  return `${panel.schema.collection}#${id}`;
}

/** The last reading of each record, used only while the site is out of reach. */
export class RecordCopies {
  readonly #store: Store;
  readonly #siteId: number;

  constructor(store: Store, siteId: number) {
    this.#store = store;
    this.#siteId = siteId;
  }

  keep(panel: Panel, records: SiteRecord[]): void {
    const now = Date.now();
    this.#store.transaction(() => {
      for (const record of records) {
        const sql = 'REPLACE INTO record_copies VALUES (?, ?, ?, ?)';
        this.#store.run(sql, this.#siteId, recordKey(panel, record.id), now, JSON.stringify(record));
      }
    });
  }

  forget(panel: Panel, id: RecordId): void {
    this.#store.run(
      'DELETE FROM record_copies WHERE site_id = ? AND record_key = ?',
      this.#siteId,
      recordKey(panel, id),
    );
  }

  find(panel: Panel, id: RecordId): { record: SiteRecord; readAt: number } | undefined {
    const row = this.#store.get<{ record: string; readAt: number }>(
      'SELECT record, read_at AS readAt FROM record_copies WHERE site_id = ? AND record_key = ?',
      this.#siteId,
      recordKey(panel, id),
    );
    return row && { record: JSON.parse(row.record) as SiteRecord, readAt: row.readAt };
  }
}
