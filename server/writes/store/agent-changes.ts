import { type Change, IS_OUTSTANDING_SQL } from '../model/change.ts';
import { selectChanges } from './change-rows.ts';
import type { WriteReader } from './write-reader.ts';

const OWN = 'record_key = ? AND agent_id = ?';
const OWN_OUTSTANDING = `${OWN} AND open = 1 AND +${IS_OUTSTANDING_SQL}`;
const OWN_APPLIED = `${OWN} AND open = 0 AND +status = 'applied'`;

/** One agent's changes, record by record. A person, who is no agent, has none. */
export class AgentChanges {
  readonly #writes: WriteReader;
  readonly #agentId: number | null;

  constructor(writes: WriteReader, agentId: number | undefined) {
    this.#writes = writes;
    this.#agentId = agentId ?? null;
  }

  /** Those that have not been applied yet, into the panel whose keys start with `keyStart`. Their ids are negative. */
  inserts(keyStart: string, limit: number): Change[] {
    const condition = `record_key > ? AND record_key < ? AND agent_id = ? AND kind = 'insert' AND +status IN ('pending', 'approved') LIMIT ?`;
    return selectChanges(this.#writes.store, condition, `${keyStart}-`, `${keyStart}.`, this.#agentId, limit);
  }

  /** Differs whenever its changes to the record have been added to, corrected or decided. */
  revision(key: string): string {
    const sql = `SELECT concat(max(id), '/', group_concat(id || fingerprint) FILTER (WHERE ${IS_OUTSTANDING_SQL})) AS text
      FROM changes WHERE ${OWN}`;
    return this.#writes.store.get<{ text: string }>(sql, key, this.#agentId)?.text ?? '';
  }

  outstanding(key: string): Change[] {
    return selectChanges(this.#writes.store, `${OWN_OUTSTANDING} ORDER BY c.id`, key, this.#agentId);
  }

  outstandingWrites(key: string): number[] {
    const sql = `SELECT write_id AS id FROM changes WHERE ${OWN_OUTSTANDING} ORDER BY changes.id`;
    return this.#writes.store.all<{ id: number }>(sql, key, this.#agentId).map(({ id }) => id);
  }

  /** Oldest first, and none unless the agent made the record. */
  appliedToOwnRecord(key: string): Change[] {
    const madeIt = this.#writes.store.get(
      `SELECT 1 FROM changes WHERE ${OWN_APPLIED} AND kind = 'insert'`,
      key,
      this.#agentId,
    );
    return madeIt ? selectChanges(this.#writes.store, `${OWN_APPLIED} ORDER BY c.id`, key, this.#agentId) : [];
  }
}
