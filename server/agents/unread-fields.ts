import type { Store } from '../store/store.ts';
import type { Run } from './agent.ts';

/** As with readings, an agent's unnamed runs are one. */
export type Reader = Pick<Run, 'agentId' | 'name'>;

export interface FieldOfRecord {
  recordKey: string;
  field: string;
}

const OF_RUN = 'agent_id = ? AND run_name = ?';

/** The fields of which a run's last reading gave only a part, or nothing, since the result was too long. */
export class UnreadFields {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Each with the long result that holds the rest. */
  of({ agentId, name }: Reader): (FieldOfRecord & { result: string })[] {
    return this.#store.all(
      `SELECT record_key AS recordKey, field, result FROM unread_fields WHERE ${OF_RUN}`,
      agentId,
      name,
    );
  }

  add({ agentId, name }: Reader, result: string, fields: FieldOfRecord[]): void {
    const sql = 'REPLACE INTO unread_fields VALUES (?, ?, ?, ?, ?, ?)';
    this.#store.transaction(() => {
      for (const { recordKey, field } of fields)
        this.#store.run(sql, agentId, name, recordKey, field, result, Date.now());
    });
  }

  /** With `result`, not those that a later reading has left unread again. */
  clear({ agentId, name }: Reader, fields: FieldOfRecord[], result?: string): void {
    if (!this.#store.get(`SELECT 1 FROM unread_fields WHERE ${OF_RUN}`, agentId, name)) return;
    const sql = `DELETE FROM unread_fields WHERE ${OF_RUN} AND record_key = ? AND field = ? AND result = coalesce(?, result)`;
    this.#store.transaction(() => {
      for (const { recordKey, field } of fields) this.#store.run(sql, agentId, name, recordKey, field, result ?? null);
    });
  }
}
