import type { Json } from '../../common/json.ts';
import type { Operation } from '../../sites/contract/operation.ts';
import type { Store } from '../../store/store.ts';
import { type Change, IN_DOUBT, SENT, statusIn } from '../model/change.ts';
import { selectChanges } from './change-rows.ts';
import { unpacker } from './long-texts.ts';

const LOOK_AHEAD = 300;

export type Candidate = { id: number; kind: Operation['kind']; recordKey: string };

/** An approved change, and the write in doubt on its record. */
export type Held = Pick<Change, 'id' | 'writeId' | 'fingerprint'> & { by: number };

/** `doubt` may yet land on the record of `c`. Calls share a key, but no record. */
const IN_DOUBT_ON_RECORD = `doubt.record_key = c.record_key AND +doubt.site_id = c.site_id AND doubt.open AND doubt.kind != 'call'`;

const IS_FREE = `NOT EXISTS (
    SELECT 1 FROM dependencies d CROSS JOIN changes n ON n.id = d.needs WHERE d.change_id = c.id AND n.status != 'applied')
  AND NOT EXISTS (SELECT 1 FROM changes doubt WHERE ${IN_DOUBT_ON_RECORD} AND +doubt.${statusIn(IN_DOUBT)})`;

/** The changes that a write's approved ones wait for, through any number of other approved ones. */
const AWAITED = `WITH RECURSIVE awaited(id, status) AS (
  SELECT id, status FROM changes WHERE write_id = ? AND status = 'approved'
  UNION SELECT n.id, n.status FROM awaited a CROSS JOIN dependencies d ON d.change_id = a.id
    CROSS JOIN changes n ON n.id = d.needs WHERE a.status = 'approved' AND n.status != 'applied')`;

/** What the sender asks of the stored changes. */
export class SendingQueue {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** The next approved changes that wait for nothing, in the order of their approval. */
  ready(siteId: number): Candidate[] {
    return this.#store.all<Candidate>(
      `SELECT id, kind, record_key AS recordKey FROM changes c WHERE status = 'approved' AND site_id = ? AND ${IS_FREE}
       ORDER BY decided_at, id LIMIT ${LOOK_AHEAD}`,
      siteId,
    );
  }

  heldByDoubt(siteId: number): Held[] {
    return this.#store.all<Held>(
      `SELECT c.id, c.write_id AS writeId, c.fingerprint, min(doubt.write_id) AS by FROM changes doubt CROSS JOIN changes c
       WHERE doubt.${statusIn(IN_DOUBT)} AND doubt.site_id = ? AND ${IN_DOUBT_ON_RECORD} AND +c.status = 'approved' GROUP BY c.id`,
      siteId,
    );
  }

  /** A decision may be taken back, and a change corrected, while its record is being read. */
  isStillApproved({ id, fingerprint }: Pick<Change, 'id' | 'fingerprint'>): boolean {
    return this.#exists("FROM changes WHERE id = ? AND status = 'approved' AND fingerprint = ?", id, fingerprint);
  }

  isBeingSent(writeId: number): boolean {
    return this.#exists("FROM changes WHERE write_id = ? AND status = 'sending'", writeId);
  }

  /** Whether any of the write, or of what it waits for, can go on without a person. */
  canMove(writeId: number): boolean {
    const sql = `${AWAITED} SELECT 1 FROM awaited a CROSS JOIN changes c ON c.id = a.id
      WHERE a.status = 'sending' OR a.status = 'approved' AND ${IS_FREE}`;
    return this.#store.get(sql, writeId) !== undefined;
  }

  /** The earlier write that this one builds on, and that a person or the site has yet to answer for. */
  awaitedWrite(writeId: number): number | undefined {
    const sql = `${AWAITED} SELECT write_id AS id FROM awaited a CROSS JOIN changes c ON c.id = a.id
      WHERE a.${statusIn(['pending', ...IN_DOUBT])}`;
    return this.#store.get<{ id: number }>(sql, writeId)?.id;
  }

  /** What the write was planned on, and has ended unapplied. */
  endedNeeds(writeId: number): Change[] {
    return selectChanges(
      this.#store,
      `+status IN ('stale', 'failed', 'rejected') AND c.id IN
        (SELECT needs FROM changes own CROSS JOIN dependencies d ON d.change_id = own.id WHERE own.write_id = ?)`,
      writeId,
    );
  }

  beingSent(siteId: number): Change[] {
    return selectChanges(this.#store, "status = 'sending' AND site_id = ?", siteId);
  }

  idsInDoubt(siteId: number): number[] {
    const sql = `SELECT id FROM changes WHERE ${statusIn(IN_DOUBT)} AND site_id = ? ORDER BY id`;
    return this.#store.all<{ id: number }>(sql, siteId).map(({ id }) => id);
  }

  uncertainIn(writeId: number): Change[] {
    return selectChanges(this.#store, "write_id = ? AND status = 'uncertain'", writeId);
  }

  /** Those that were to go with no person's word, last first, so that each can end before what it builds on. */
  unsentAutomatic(writeId: number): Change[] {
    return selectChanges(
      this.#store,
      "write_id = ? AND status = 'approved' AND door = 'auto' ORDER BY c.id DESC",
      writeId,
    );
  }

  /** Changes in doubt, or queued with the site out of reach, for which only the site can answer. */
  awaitsSite(siteId: number): boolean {
    return (
      this.#exists(`FROM changes WHERE ${statusIn(IN_DOUBT)} AND site_id = ?`, siteId) ||
      this.#exists("FROM changes INDEXED BY changes_unread WHERE unread AND site_id = ? AND status = 'pending'", siteId)
    );
  }

  /** Whether a change is known to have made that record or file. */
  isClaimed(siteId: number, recordKey: string): boolean {
    return this.#exists(
      'FROM changes WHERE record_key = ? AND site_id = ? AND placeholder IS NOT NULL',
      recordKey,
      siteId,
    );
  }

  /** Inserts that have left and have no id yet, among the records whose keys start so. */
  insertsUnderWay(siteId: number, keyPrefix: string): number[] {
    const sql = `SELECT id FROM changes WHERE ${statusIn(SENT)} AND site_id = ? AND kind = 'insert' AND instr(record_key, ?) = 1`;
    return this.#store.all<{ id: number }>(sql, siteId, keyPrefix).map(({ id }) => id);
  }

  /** That of the change which this one takes back, or else of the last one that was applied to the record. */
  undoDataFor({ siteId, recordKey, undoes }: Change): Json | undefined {
    const row = this.#store.get<{ data: string | null }>(
      `SELECT result -> '$.undoData' AS data FROM change_results WHERE change_id IN (
         SELECT id FROM changes WHERE record_key = @recordKey AND +site_id = @siteId AND +status = 'applied' UNION SELECT @undoes)
         AND (data IS NOT NULL OR result ->> '$.trashed' IS NOT 1)
       ORDER BY result ->> '$.order' DESC LIMIT 1`,
      { siteId, recordKey, undoes: undoes ?? null },
    );
    return row?.data ? (unpacker(this.#store)(row.data) as Json) : undefined;
  }

  markCancelled(writeId: number): void {
    this.#store.run('UPDATE writes SET cancelled = 1 WHERE id = ?', writeId);
  }

  /** A person's later approval outranks the agent's cancellation. */
  isCancelled({ writeId, decision }: Change): boolean {
    return decision?.door === 'auto' && this.#exists('FROM writes WHERE id = ? AND cancelled', writeId);
  }

  #exists(rows: string, ...parameters: unknown[]): boolean {
    return this.#store.get(`SELECT 1 ${rows}`, ...parameters) !== undefined;
  }
}
