import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import { placeOf } from '../references/addresses.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import { inSlices } from '../store/slices.ts';
import type { Sources } from '../store/sources.ts';
import type { FieldBrief } from './briefs.ts';
import { extractApart } from './extract-apart.ts';
import type { Extract } from './extract.ts';
import type { ExtractJob } from './extract.worker.ts';
import { Passages } from './passages.ts';

/** In characters. Parsing more than this would hold up calls. */
const LARGE_RECORD = 100_000;

type Waiting = {
  key: number;
  source: number | null;
  id: RecordId | null;
  digest: string | null;
  record: string | null;
};

/** The text and references of records. It is brought up to date behind them, a few milliseconds at a time. */
export class RecordIndex {
  readonly passages: Passages;
  readonly #file: MirrorFile;
  readonly #sources: Sources;
  #updating: Promise<void> | undefined;

  constructor(file: MirrorFile, sources: Sources) {
    this.#file = file;
    this.#sources = sources;
    this.passages = new Passages(file);
  }

  /** Resolves once it has every record that is stored by now. */
  async update(): Promise<void> {
    while (this.#file.get('SELECT 1 FROM unindexed'))
      await (this.#updating ??= this.#indexWaiting().finally(() => (this.#updating = undefined)));
  }

  #next(): Waiting | undefined {
    return this.#file.get(
      'SELECT key, source, id, digest, record FROM unindexed LEFT JOIN entries USING (key) LEFT JOIN records USING (key) LIMIT 1',
    );
  }

  async #indexWaiting(): Promise<void> {
    // Loaded on first use, with the HTML parser behind it.
    const { extract } = await import('./extract.ts');
    const extractHere = ({ record, fields }: ExtractJob): Extract => extract(this.#file.parse(record), fields);
    await nextTurn();
    await inSlices(this.#file, this.#smallOnes(extractHere));
    const large = this.#next();
    if (!large) return;
    const job = this.#jobOf(large);
    await inSlices(this.#file, this.#replace(large, job && ((await extractApart(job)) ?? extractHere(job))));
  }

  *#smallOnes(extract: (job: ExtractJob) => Extract): Generator<void> {
    for (let waiting; (waiting = this.#next()) && (waiting.record?.length ?? 0) <= LARGE_RECORD;) {
      const job = this.#jobOf(waiting);
      yield* this.#replace(waiting, job && extract(job));
    }
  }

  /** Nothing for a record that is gone, or that no sync follows. */
  #jobOf({ source, record }: Waiting): ExtractJob | undefined {
    const panel = this.#sources.all().find(({ id }) => id === source)?.state.panel;
    return panel && record !== null ? { record, fields: [...fieldsOf(panel.schema).values()] } : undefined;
  }

  *#replace(waiting: Waiting, extract: Extract | undefined): Generator<void> {
    const { key, digest } = waiting;
    // Even a removal that finds nothing makes the text index write out all that it has gathered.
    if (this.#file.run('DELETE FROM headings WHERE key = ?', key).changes > 0) {
      this.passages.remove(key);
      for (const table of ['refs', 'measures', 'briefs']) this.#file.run(`DELETE FROM ${table} WHERE key = ?`, key);
    }
    if (extract) yield* this.#write(waiting, extract);
    // It may have changed again meanwhile.
    const sql = 'DELETE FROM unindexed WHERE key = @key AND @digest IS (SELECT digest FROM entries WHERE key = @key)';
    this.#file.run(sql, { key, digest });
    yield;
  }

  *#write(
    { key, source, id }: Waiting,
    { title, trashed, link, text, references, briefs, cellsSize }: Extract,
  ): Generator<void> {
    const path = link === undefined ? undefined : placeOf(link)?.path;
    const jsonOf = (part: keyof FieldBrief): string =>
      JSON.stringify(Object.fromEntries(Object.entries(briefs).map(([name, brief]) => [name, brief[part]])));
    const inTrash = Number(trashed === true);
    this.#file.run('INSERT INTO headings VALUES (?, ?, ?, ?)', key, title, inTrash, path ?? null);
    const sql = 'REPLACE INTO measures VALUES (?, ?, ?, ?, ?, jsonb(?))';
    this.#file.run(sql, source, id, key, inTrash, cellsSize, jsonOf('measures'));
    this.#file.run('INSERT INTO briefs VALUES (?, jsonb(?))', key, jsonOf('kept'));
    for (const { field, kind, target, detail } of references) {
      this.#file.run('INSERT OR IGNORE INTO refs VALUES (?, ?, ?, ?, ?)', key, field, kind, target, detail);
      yield;
    }
    yield* this.passages.add(key, text);
  }
}
