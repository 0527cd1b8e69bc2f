import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { IdRange, Tally } from '../../sites/contract/feed.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { readingTime } from '../../sites/registry/record-copies.ts';
import type { MirrorFile } from './mirror-file.ts';

const TALLIED_AT_ONCE = 20_000;

export type Identified = { id: RecordId };

/** Where the records or files themselves lie. */
export interface Shelf<Item> {
  put(key: number, item: Item, json: string): void;
  remove(key: number, id: RecordId): void;
}

type Entry = {
  key: number;
  state: 'held' | 'hidden' | 'broken' | 'gone';
  stamp: number | null;
  digest: string | null;
  read_at: number;
};

/** Agents and sites spell a number as text too. */
export const storedId = (id: RecordId): RecordId => (/^(0|[1-9]\d{0,14})$/.test(String(id)) ? Number(id) : id);

/** What is known of each id of one source. Of two readings, the one that was asked for later stands. */
export class Entries<Item extends Identified> {
  readonly #file: MirrorFile;
  readonly #source: number;
  readonly #shelf: Shelf<Item>;

  constructor(file: MirrorFile, source: number, shelf: Shelf<Item>) {
    this.#file = file;
    this.#source = source;
    this.#shelf = shelf;
  }

  get count(): number {
    return this.#file.get<{ n: number }>('SELECT present AS n FROM tallies WHERE source = ?', this.#source)?.n ?? 0;
  }

  /** Answers whether it was new or different. */
  keep(item: Item, askedAt: number, stamp?: number): boolean {
    const known = this.#entry(item.id);
    if (isLater(known, askedAt)) return false;
    const json = JSON.stringify(item);
    const digest = hash('sha1', json, 'base64');
    const isSame = known?.digest === digest;
    const key = this.#write(item.id, 'held', askedAt, digest, stamp ?? (isSame ? known.stamp : null));
    if (!isSame) this.#shelf.put(key, item, json);
    return !isSame;
  }

  /** With a stamp, it exists but is not ours to see. Answers whether it had been held. */
  drop(id: RecordId, askedAt: number, stamp?: number): boolean {
    const known = this.#entry(id);
    if (isLater(known, askedAt)) return false;
    const key = this.#write(id, stamp === undefined ? 'gone' : 'hidden', askedAt, null, stamp ?? null);
    if (known?.digest) this.#shelf.remove(key, id);
    return Boolean(known?.digest);
  }

  /** The site fails when it is asked for this one. What was held of it stays. */
  markBroken(id: RecordId, askedAt: number): void {
    this.#write(id, 'broken', askedAt, this.#entry(id)?.digest ?? null, null);
  }

  /** It gives way to other work as it goes. */
  async tally({ from, to }: IdRange): Promise<Tally> {
    const sql = `SELECT count(*) AS count, total(stamp) AS sum, max(id) AS last FROM (SELECT id, stamp FROM entries INDEXED BY entries_present
      WHERE source = ? AND state <> 'gone' AND id >= ? AND id < ? ORDER BY id LIMIT ${TALLIED_AT_ONCE})`;
    const run = this.#file.get<Tally & { last: number }>(sql, this.#source, from, to)!;
    await nextTurn();
    const rest = run.count === TALLIED_AT_ONCE ? await this.tally({ from: run.last + 1, to }) : { count: 0, sum: 0 };
    return { count: run.count + rest.count, sum: run.sum + rest.sum };
  }

  stamps({ from, to }: IdRange): Map<number, number | null> {
    const sql = "SELECT id, stamp FROM entries WHERE source = ? AND state <> 'gone' AND id >= ? AND id < ?";
    const rows = this.#file.all<{ id: number; stamp: number | null }>(sql, this.#source, from, to);
    return new Map(rows.map(({ id, stamp }) => [id, stamp]));
  }

  /** A time that is still to come was noted before the clock was set back. */
  unreadSince(time: number, limit: number): RecordId[] {
    const among = "SELECT id FROM entries INDEXED BY entries_by_age WHERE source = @source AND state <> 'gone'";
    const sql = `${among} AND read_at < @time UNION ALL ${among} AND read_at > @now LIMIT @limit`;
    const rows = this.#file.all<Identified>(sql, { source: this.#source, time, now: readingTime(), limit });
    return rows.map(({ id }) => id);
  }

  broken(limit: number): RecordId[] {
    const sql = "SELECT id FROM entries INDEXED BY entries_broken WHERE source = ? AND state = 'broken' LIMIT ?";
    return this.#file.all<Identified>(sql, this.#source, limit).map(({ id }) => id);
  }

  /** A deletion is remembered only for as long as an earlier reading may still arrive. */
  forgetDeletionsBefore(time: number): void {
    this.#file.run("DELETE FROM entries WHERE source = ? AND read_at < ? AND state = 'gone'", this.#source, time);
  }

  #entry(id: RecordId): Entry | undefined {
    return this.#file.get('SELECT * FROM entries WHERE source = ? AND id = ?', this.#source, storedId(id));
  }

  #write(id: RecordId, state: Entry['state'], readAt: number, digest: string | null, stamp: number | null): number {
    const sql = `INSERT INTO entries (source, id, state, read_at, digest, stamp) VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET (state, read_at, digest, stamp) = (excluded.state, excluded.read_at, excluded.digest, excluded.stamp)
      RETURNING key`;
    return this.#file.get<{ key: number }>(sql, this.#source, storedId(id), state, readAt, digest, stamp)!.key;
  }
}

function isLater(known: Entry | undefined, askedAt: number): boolean {
  return known !== undefined && known.read_at > askedAt && known.read_at <= readingTime();
}
