import type { Json } from '../../common/json.ts';
import { breather } from '../../common/pacing/breather.ts';
import type { Field, RecordId } from '../../sites/contract/panel.ts';
import { isEmpty } from '../../sites/contract/values.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import type { Sources } from '../store/sources.ts';

/** A value whose JSON is longer is kept only by its start. */
export const KEPT_WHOLE = 300;
const ROWS_AT_ONCE = 4000;

/** `length` counts the characters that a reader sees, or a list's items; `size` those of the value's JSON. */
const MEASURES = ['length', 'size', 'blank'] as const;

export type FieldBrief = { measures: [length: number, size: number, blank: 0 | 1]; kept: Json };

/** A measure is far cheaper to read than what is `kept` of the value. */
export type BriefColumn = [field: string, part: (typeof MEASURES)[number] | 'kept'];

/** Some records of a panel, column by column. */
export type BriefRun = {
  ids: RecordId[];
  trashed: (0 | 1)[];
  /** Of the JSON of each one's table cells. */
  cellsSizes: number[];
  /** Those that were asked for. Null where a record has no such field. */
  columns: Json[][];
};

/** No picture and no parent are both stored as 0. */
function isBlank(value: Json, role: Field['role']): boolean {
  if (typeof value === 'string' && value.trim() === '') return true;
  return isEmpty(value) || ((value === 0 || value === '0') && (role === 'file' || role === 'record'));
}

export function briefOf(value: Json, length: number, role: Field['role']): FieldBrief {
  const size = JSON.stringify(value).length;
  const start = typeof value === 'string' ? value.slice(0, KEPT_WHOLE / 3).toWellFormed() : null;
  return { measures: [length, size, isBlank(value, role) ? 1 : 0], kept: size <= KEPT_WHOLE ? value : start };
}

/** A few bytes on each field of each record, so that a panel can be filtered and sorted without reading its articles. */
export class Briefs {
  readonly #file: MirrorFile;
  readonly #sources: Sources;

  constructor(file: MirrorFile, sources: Sources) {
    this.#file = file;
    this.#sources = sources;
  }

  /** Highest id first, giving way between runs. The index must be up to date. */
  async *of(panel: string, wanted: BriefColumn[]): AsyncGenerator<BriefRun> {
    const breathe = breather();
    const paths = wanted.map(
      ([field, part]) => `$.${JSON.stringify(field)}${part === 'kept' ? '' : `[${MEASURES.indexOf(part)}]`}`,
    );
    const values = wanted.map(([, part]) => (part === 'kept' ? 'kept -> ?' : 'fields ->> ?'));
    // One text a column is far cheaper to bring over than a row a record.
    const lists = ['id', 'trashed', 'cells_size', ...values].map(
      (value, at) => `json_group_array(${value}) AS "${at}"`,
    );
    const tables = wanted.some(([, part]) => part === 'kept') ? 'measures CROSS JOIN briefs USING (key)' : 'measures';
    const sql = `SELECT ${lists.join()} FROM (SELECT * FROM ${tables} WHERE source = ? AND id < ? ORDER BY id DESC LIMIT ${ROWS_AT_ONCE})`;
    // SQLite sorts bytes after every number and text.
    let below: RecordId | Buffer = Buffer.alloc(1);
    for (; ; await breathe()) {
      const texts: Record<string, string> = this.#file.get(sql, ...paths, this.#sources.find(panel)?.id, below)!;
      const [ids = [], trashed = [], cellsSizes = [], ...columns] = Object.values(texts).map((text) =>
        this.#file.parse<never[]>(text),
      );
      yield { ids, trashed, cellsSizes, columns };
      if (ids.length < ROWS_AT_ONCE) return;
      below = ids.at(-1)!;
    }
  }
}
