import type { Json } from '../../common/json.ts';
import { breather } from '../../common/pacing/breather.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import type { Sources } from '../store/sources.ts';

/** A value whose JSON is longer is kept only by its start. */
export const KEPT_WHOLE = 300;
const ROWS_AT_ONCE = 2000;

/** `length` counts the characters that a reader sees, or a list's items; `size` those of the value's JSON. */
export type FieldBrief = [value: Json, length: number, size: number];

export type Brief = {
  id: RecordId;
  trashed: boolean;
  /** Of the JSON of its table cells. */
  cellsSize: number;
  /** In the order asked for. Null where the record has no such value. */
  fields: (FieldBrief | null)[];
};

type Run = { rows: string };
type Row = [id: RecordId, trashed: number, cellsSize: number, ...fields: Brief['fields']];

export function briefOf(value: Json, length: number): FieldBrief {
  const size = JSON.stringify(value).length;
  if (size <= KEPT_WHOLE) return [value, length, size];
  return [typeof value === 'string' ? value.slice(0, KEPT_WHOLE / 3).toWellFormed() : null, length, size];
}

/** A few bytes on each field of each record, so that a panel can be filtered and sorted without reading its articles. */
export class Briefs {
  readonly #file: MirrorFile;
  readonly #sources: Sources;

  constructor(file: MirrorFile, sources: Sources) {
    this.#file = file;
    this.#sources = sources;
  }

  /** Highest id first, a run at a time, giving way between them. The index must be up to date. */
  async *of(panel: string, names: string[]): AsyncGenerator<Brief[]> {
    const breathe = breather();
    const paths = names.map((name) => `$.${JSON.stringify(name)}`);
    // One text a run is far cheaper to bring over than a row a record.
    const sql = `SELECT json_group_array(json_array(id, trashed, cells_size${', fields -> ?'.repeat(names.length)})) AS rows
      FROM (SELECT id, trashed, cells_size, fields FROM entries CROSS JOIN headings USING (key) CROSS JOIN briefs USING (key)
        WHERE source = ? AND id < ? AND state <> 'gone' ORDER BY id DESC LIMIT ${ROWS_AT_ONCE})`;
    // SQLite sorts bytes after every number and text.
    let below: RecordId | Buffer = Buffer.alloc(1);
    for (; ; await breathe()) {
      const found: Run = this.#file.get<Run>(sql, ...paths, this.#sources.find(panel)?.id, below)!;
      const run: Row[] = this.#file.parse(found.rows);
      yield run.map(([id, trashed, cellsSize, ...fields]) => ({ id, trashed: trashed === 1, cellsSize, fields }));
      if (run.length < ROWS_AT_ONCE) return;
      below = run.at(-1)![0];
    }
  }
}
