import { breather } from '../../common/pacing/breather.ts';
import type { MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import type { Finding } from './findings.ts';

const ROWS_AT_ONCE = 1000;

/** `path` is that of the record's own address. */
export type Heading = { panel: string; id: RecordId; title: string; path: string | null };

const OF_RECORDS = `CROSS JOIN entries USING (key) CROSS JOIN sources ON sources.id = source
  WHERE key > ? AND key <= ? AND NOT trashed AND name NOT LIKE '/%'`;

/** Narrow lists of all that the mirror holds, the trash aside. They are read a run at a time, so calls are served meanwhile. */
export class Listings {
  readonly #file: MirrorFile;

  constructor(file: MirrorFile) {
    this.#file = file;
  }

  headings(): Promise<Heading[]> {
    return this.#byKey(`SELECT name AS panel, entries.id, title, path FROM headings ${OF_RECORDS}`);
  }

  picturesWithoutAlt(): Promise<Finding[]> {
    return this.#byKey(`SELECT name AS panel, entries.id, title, field, detail AS address
      FROM refs INDEXED BY refs_by_target CROSS JOIN headings USING (key) ${OF_RECORDS}
        AND target = '' AND kind = 'picture_without_alt'`);
  }

  /** Newest first. */
  async *files(): AsyncGenerator<MediaItem> {
    const breathe = breather();
    const sql = `SELECT id, item FROM files WHERE id < ? ORDER BY id DESC LIMIT ${ROWS_AT_ONCE}`;
    let rows: { id: number; item: string }[];
    for (let below = Number.MAX_SAFE_INTEGER; (rows = this.#file.all(sql, below)).length > 0; below = rows.at(-1)!.id) {
      for (const { item } of rows) {
        yield this.#file.parse(item);
        await breathe();
      }
    }
  }

  async #byKey<Row>(sql: string): Promise<Row[]> {
    const breathe = breather();
    const last = this.#file.get<{ key: number | null }>('SELECT max(key) AS key FROM headings')?.key ?? 0;
    const rows: Row[] = [];
    for (let after = 0; after < last; after += ROWS_AT_ONCE) {
      for (const row of this.#file.all<Row>(sql, after, after + ROWS_AT_ONCE)) rows.push(row);
      await breathe();
    }
    return rows;
  }
}
