import { Problem } from '../common/problem.ts';
import type { Store } from '../store/store.ts';
import { UNSETTLED } from './change.ts';

/** Recognises a write that has arrived before. */
export class Ledger {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** `answer` is null where the process stopped, or the reply fell due, before the write was done. */
  find(runId: number, callId: string, argumentsHash: string): { writeId: number; answer: string | null } | undefined {
    const entry = this.#store.get<{ writeId: number; answer: string | null; hash: string }>(
      'SELECT write_id AS writeId, answer, arguments_hash AS hash FROM ledger WHERE run_id = ? AND call_id = ?',
      runId,
      callId,
    );
    if (!entry || entry.hash === argumentsHash) return entry;
    throw new Problem(
      'call_id_reused',
      'Nothing was written: this __tool_call_id was used with other arguments. Give each write its own.',
    );
  }

  open(runId: number, callId: string, argumentsHash: string, writeId: number): void {
    this.#store.run('INSERT OR IGNORE INTO ledger VALUES (?, ?, ?, ?, NULL)', runId, callId, argumentsHash, writeId);
  }

  close(runId: number, callId: string, answer: string): void {
    this.#store.run('UPDATE ledger SET answer = ? WHERE run_id = ? AND call_id = ?', answer, runId, callId);
  }

  forget(runId: number, callId: string): void {
    this.#store.run('DELETE FROM ledger WHERE run_id = ? AND call_id = ?', runId, callId);
  }

  /**
   * The agent's identical write that is still unsettled. Where the agent has since queued another value for the same
   * field, or pressed another button, the repeat is meant: it sets things back.
   */
  unsettledTwin(agentId: number, argumentsHash: string): number | undefined {
    const twin = this.#store.get<{ id: number; status: (typeof UNSETTLED)[number] }>(
      'SELECT id, status FROM writes WHERE agent_id = ? AND arguments_hash = ? AND open ORDER BY id DESC LIMIT 1',
      agentId,
      argumentsHash,
    );
    if (!twin || !UNSETTLED.includes(twin.status)) return undefined;
    const isOverridden = this.#store.get(
      `SELECT 1 FROM changes own CROSS JOIN dependencies d ON d.needs = own.id CROSS JOIN changes later ON later.id = d.change_id
       WHERE own.write_id = ? AND own.kind IN ('update', 'action') AND later.kind = own.kind
         AND later.write_id != own.write_id AND later.status IN ('pending', 'approved')`,
      twin.id,
    );
    return isOverridden ? undefined : twin.id;
  }
}
