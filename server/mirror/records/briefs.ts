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
export type Measure = [length: number, size: number, blank: 0 | 1];

export type FieldBrief = { measure: Measure; kept: Json };

/** Some records of a panel, column by column. */
export type BriefRun = {
  ids: RecordId[];
  trashed: (0 | 1)[];
  /** Of the JSON of each one's table cells. */
  cellsSizes: number[];
  /** A column for each field that was asked for. Null where a record has no such value. */
  measures: (Measure | null)[][];
  kept: Json[][];
};

/** No picture and no parent are both stored as 0. */
function isBlank(value: Json, role: Field['role']): boolean {
  if (typeof value === 'string' && value.trim() === '') return true;
  return isEmpty(value) || ((value === 0 || value === '0') && (role === 'file' || role === 'record'));
}

export function briefOf(value: Json, length: number, role: Field['role']): FieldBrief {
  const size = JSON.stringify(value).length;
  const start = typeof value === 'string' ? value.slice(0, KEPT_WHOLE / 3).toWellFormed() : null;
  return { measure: [length, size, isBlank(value, role) ? 1 : 0], kept: size <= KEPT_WHOLE ? value : start };
}

/** A few bytes on each field of each record, so that a panel can be filtered and sorted without reading its articles. */
export class Briefs {
  readonly #file: MirrorFile;
  readonly #sources: Sources;

  constructor(file: MirrorFile, sources: Sources) {
    this.#file = file;
    this.#sources = sources;
  }

  /** Highest id first, giving way between runs. The index must be up to date. Measures are far cheaper than values. */
  async *of(
    panel: string,
    { measures = [], kept = [] }: Partial<Record<'measures' | 'kept', string[]>>,
  ): AsyncGenerator<BriefRun> {
    const breathe = breather();
    const paths = [...measures, ...kept].map((name) => `$.${JSON.stringify(name)}`);
    const columns = [
      'id',
      'trashed',
      'cells_size',
      ...measures.map(() => 'fields -> ?'),
      ...kept.map(() => 'kept -> ?'),
    ];
    // One text a column is far cheaper to bring over than a row a record.
    const sql = `SELECT ${columns.map((column, at) => `json_group_array(${column}) AS "${at}"`).join()}
      FROM (SELECT * FROM measures ${kept.length > 0 ? 'CROSS JOIN briefs USING (key)' : ''}
        WHERE source = ? AND id < ? ORDER BY id DESC LIMIT ${ROWS_AT_ONCE})`;
    // SQLite sorts bytes after every number and text.
    let below: RecordId | Buffer = Buffer.alloc(1);
    for (; ; await breathe()) {
      const texts: string[] = Object.values(
        this.#file.get<string[]>(sql, ...paths, this.#sources.find(panel)?.id, below)!,
      );
      const [ids = [], trashed = [], cellsSizes = [], ...fields] = texts.map((text) => this.#file.parse<never[]>(text));
      yield {
        ids,
        trashed,
        cellsSizes,
        measures: fields.slice(0, measures.length),
        kept: fields.slice(measures.length),
      };
      if (ids.length < ROWS_AT_ONCE) return;
      below = ids.at(-1)!;
    }
  }
}
