import { breather } from '../../common/pacing/breather.ts';
import type { Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import type { DatedRecord } from '../../sites/registry/record-copies.ts';
import { Entries, type Shelf, storedId } from '../store/entries.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import type { Source, Sources } from '../store/sources.ts';
import { Briefs } from './briefs.ts';
import type { Lookup } from './passages.ts';
import { RecordIndex } from './record-index.ts';

const KEYS_AT_ONCE = 500;
const MAX_SORTED = 5000;

export type HeldRecord = { panel: Panel; record: SiteRecord };

type Keyed = { key: number; id: RecordId };

/** The records of a site as the mirror holds them. Nothing here asks the site. */
export class Records {
  readonly index: RecordIndex;
  readonly briefs: Briefs;
  readonly #file: MirrorFile;
  readonly #sources: Sources;
  readonly #shelf: Shelf<SiteRecord>;

  constructor(file: MirrorFile, sources: Sources) {
    this.#file = file;
    this.#sources = sources;
    this.index = new RecordIndex(file, sources);
    this.briefs = new Briefs(file, sources);
    const touch = (key: number): unknown => file.run('INSERT OR IGNORE INTO unindexed VALUES (?)', key);
    this.#shelf = {
      put: (key, _record, json) => void (file.run('REPLACE INTO records VALUES (?, ?)', key, json), touch(key)),
      remove: (key) => void (file.run('DELETE FROM records WHERE key = ?', key), touch(key)),
    };
  }

  entriesOf(source: Source): Entries<SiteRecord> {
    return new Entries(this.#file, source.id, this.#shelf);
  }

  /** Each with the schema that its records were read by. */
  panels(): Panel[] {
    return this.#sources.panels().flatMap(({ state }) => state.panel ?? []);
  }

  get(panel: string, id: RecordId): DatedRecord | undefined {
    const sql = `SELECT record, read_at AS readAt FROM entries JOIN records USING (key) WHERE source = ? AND id = ?`;
    const row = this.#file.get<{ record: string; readAt: number }>(sql, this.#sources.find(panel)?.id, storedId(id));
    return row && { record: this.#file.parse(row.record), readAt: Math.floor(row.readAt) };
  }

  /** From all over the largest panel, which is the least likely to hold only what every new site starts with. */
  sample(count: number): HeldRecord[] {
    const sql = `SELECT key FROM entries WHERE source = ? AND state = 'held' AND typeof(id) <> 'text' ORDER BY id DESC`;
    const [largest] = this.#sources
      .panels()
      .map(({ id, state }) => ({ panel: state.panel, keys: this.#file.all<Keyed>(sql, id) }))
      .sort((a, b) => b.keys.length - a.keys.length);
    const { panel, keys = [] } = largest ?? {};
    const spread = keys.filter((_, at) => at % Math.ceil(keys.length / count) === 0);
    return panel ? spread.map(({ key }) => ({ panel, record: this.#record(key)! })) : [];
  }

  /** Every record of a panel, the trash too, highest id first. It gives way to other work as it goes. */
  async *all(panel: string): AsyncGenerator<SiteRecord> {
    const breathe = breather();
    for (const { key } of this.#keysOf(this.#sources.find(panel))) {
      const record = this.#record(key);
      if (record) yield record;
      await breathe();
    }
  }

  /**
   * The records that may hold the text in any field, panel by panel and highest id first. The trash is left out.
   * No match is missed, and a few are none: the caller finds the places.
   */
  async *withText(
    text: string,
    panels?: string[],
  ): AsyncGenerator<{ panel: Panel; matches: AsyncIterable<SiteRecord> }> {
    await this.index.update();
    const lookup = this.index.passages.lookUp(text);
    const among = this.#inOrder(lookup.candidates);
    for (const source of panels?.map((name) => this.#sources.find(name)) ?? this.#sources.panels()) {
      if (source?.state.panel) yield { panel: source.state.panel, matches: this.#holding(lookup, among(source)) };
    }
  }

  async *#holding(lookup: Lookup, keys: Iterable<{ key: number }>): AsyncGenerator<SiteRecord> {
    const breathe = breather();
    for (const { key } of keys) {
      const record = lookup.isIn(key) ? this.#record(key) : undefined;
      if (record && !record.trashed) yield record;
      await breathe();
    }
  }

  /** Few keys are sorted. Of many, the first are met sooner by going through the panel. */
  #inOrder(keys: number[] | undefined): (source: Source) => Iterable<{ key: number }> {
    if (!keys) return (source) => this.#keysOf(source);
    const wanted = new Set(keys);
    if (wanted.size > MAX_SORTED) return (source) => this.#keysOf(source).filter(({ key }) => wanted.has(key));
    const sql = 'SELECT key, source FROM entries WHERE key IN (SELECT value FROM json_each(?)) ORDER BY id DESC';
    const rows = this.#file.all<{ key: number; source: number }>(sql, JSON.stringify([...wanted]));
    return ({ id }) => rows.filter(({ source }) => source === id);
  }

  *#keysOf(source: Source | undefined): Generator<Keyed> {
    const sql = `SELECT key, id FROM entries WHERE source = ? AND id < ? AND state <> 'gone' ORDER BY id DESC LIMIT ${KEYS_AT_ONCE}`;
    // SQLite sorts bytes after every number and text.
    let below: RecordId | Buffer = Buffer.alloc(1);
    for (let rows: Keyed[]; (rows = this.#file.all(sql, source?.id, below)).length > 0; below = rows.at(-1)!.id)
      yield* rows;
  }

  #record(key: number): SiteRecord | undefined {
    const row = this.#file.get<{ record: string }>('SELECT record FROM records WHERE key = ?', key);
    return row && this.#file.parse(row.record);
  }
}
