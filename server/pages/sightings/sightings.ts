import type { Store } from '../../store/store.ts';

/** The likely reason why visitors do not get a change. */
export type Cause = 'cache' | 'builder' | 'not_found' | 'not_shown';

/** What a visitor got at that address. With no cause, the change is there. */
export type Sighting = { address: string; cause: Cause | null };

export interface PageCheck {
  writeId: number;
  appliedAt: number;
  looks: number;
  dueAt: number | null;
  /** How many of the write's `total` pages are looked at. */
  sampled: number;
  total: number;
}

const CHECKS =
  'SELECT write_id AS writeId, applied_at AS appliedAt, looks, due_at AS dueAt, sampled, total FROM page_checks';

/** What the looks at public pages have found. */
export class Sightings {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** By change id. */
  ofWrite(writeId: number): Map<number, Sighting> {
    const sql = 'SELECT change_id AS id, address, cause FROM sightings WHERE write_id = ?';
    return new Map(this.#store.all<Sighting & { id: number }>(sql, writeId).map(({ id, ...seen }) => [id, seen]));
  }

  check(writeId: number): PageCheck | undefined {
    return this.#store.get(`${CHECKS} WHERE write_id = ?`, writeId);
  }

  nextDue(): PageCheck | undefined {
    return this.#store.get(`${CHECKS} WHERE due_at IS NOT NULL ORDER BY due_at LIMIT 1`);
  }

  /** The writes that stayed unseen, newest first. */
  inInbox(): number[] {
    const sql = 'SELECT write_id AS id FROM page_checks WHERE in_inbox ORDER BY write_id DESC';
    return this.#store.all<{ id: number }>(sql).map(({ id }) => id);
  }

  dismiss(writeIds: number[]): void {
    const sql = 'UPDATE page_checks SET in_inbox = 0 WHERE write_id IN (SELECT value FROM json_each(?))';
    this.#store.run(sql, JSON.stringify(writeIds));
  }

  /** An entry of `found` with no sighting takes back what was said of that change. */
  note(check: PageCheck, found: Map<number, Sighting | undefined>): void {
    const { writeId, appliedAt, looks, dueAt, sampled, total } = check;
    this.#store.transaction(() => {
      for (const [id, seen] of found) {
        if (seen) this.#store.run('REPLACE INTO sightings VALUES (?, ?, ?, ?)', id, writeId, seen.address, seen.cause);
        else this.#store.run('DELETE FROM sightings WHERE change_id = ?', id);
      }
      const staysUnseen =
        dueAt === null &&
        this.ofWrite(writeId)
          .values()
          .some(({ cause }) => cause);
      const sql = 'REPLACE INTO page_checks VALUES (?, ?, ?, ?, ?, ?, ?)';
      this.#store.run(sql, writeId, appliedAt, looks, dueAt, sampled, total, Number(staysUnseen));
    });
  }
}
