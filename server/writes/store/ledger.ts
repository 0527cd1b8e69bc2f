import type { Run } from '../../agents/agent.ts';
import { Problem } from '../../common/problem.ts';
import { SECOND } from '../../common/time.ts';
import { AMONG } from '../../store/statements.ts';
import type { Store } from '../../store/store.ts';
import { type Status, OUTSTANDING } from '../model/change.ts';

/** An answer counts as delivered once the process has outlived it by this much. */
const DELIVERY_TIME = SECOND;

const OVERRIDDEN = `SELECT 1 FROM changes own CROSS JOIN dependencies d ON d.needs = own.id CROSS JOIN changes later ON later.id = d.change_id
  CROSS JOIN change_plans own_plan ON own_plan.change_id = own.id CROSS JOIN change_plans later_plan ON later_plan.change_id = later.id
  WHERE own.write_id = ? AND own.kind IN ('update', 'action') AND later.write_id != own.write_id AND later.status IN ('pending', 'approved')
    AND (own.kind = 'action' AND later.kind = 'action'
      OR EXISTS (SELECT 1 FROM json_each(own_plan.plan, '$.after') a JOIN json_each(later_plan.plan, '$.after') b USING (key)))`;

/** An update of long ago, or one that the agent has followed with another, says nothing of what the record holds now. */
const OUTDATED = `SELECT 1 FROM changes own CROSS JOIN writes w ON w.id = own.write_id WHERE own.write_id = ? AND own.placeholder IS NULL
  AND (w.run_id != ? OR EXISTS (SELECT 1 FROM changes later WHERE later.record_key = own.record_key AND later.agent_id = own.agent_id
    AND later.write_id > own.write_id AND later.status NOT IN ('rejected', 'stale', 'failed')))`;

/** Recognises a write that has arrived before. */
export class Ledger {
  readonly #store: Store;
  /** When each answer went out that is not yet stored as delivered. */
  readonly #answered = new Map<number, number>();
  #timer: NodeJS.Timeout | undefined;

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
   * The agent's identical write of which this call is a retry: one that is still outstanding, or one that was applied
   * without the agent hearing so. Where it has since queued another value for the same field, or pressed another
   * button, the repeat is meant: it sets things back.
   */
  twin(run: Run, argumentsHash: string): number | undefined {
    const twin = this.#store.get<{ id: number; status: Status; appliedUnheard: number }>(
      `SELECT id, status, applied_at IS NOT NULL AND NOT answered AS appliedUnheard FROM writes
       WHERE agent_id = ? AND arguments_hash = ? AND (open OR applied_at IS NOT NULL) ORDER BY id DESC LIMIT 1`,
      run.agentId,
      argumentsHash,
    );
    if (!twin) return undefined;
    if (OUTSTANDING.includes(twin.status)) return this.#store.get(OVERRIDDEN, twin.id) ? undefined : twin.id;
    if (!twin.appliedUnheard || this.#answered.has(twin.id)) return undefined;
    return this.#store.get(OUTDATED, twin.id, run.id) ? undefined : twin.id;
  }

  /** Stored only later, since a crash now could still take the answer with it. */
  noteAnswered(writeId: number): void {
    this.#answered.set(writeId, performance.now());
    this.#storeLater();
  }

  /** Whatever the agent was told before, it may now be in doubt. */
  noteInDoubt(writeId: number): void {
    this.#answered.delete(writeId);
    this.#store.run('UPDATE writes SET answered = 0 WHERE id = ?', writeId);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#storeAnswered(Infinity);
  }

  #storeLater(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#storeAnswered(performance.now() - DELIVERY_TIME);
      if (this.#answered.size > 0) this.#storeLater();
    }, DELIVERY_TIME).unref();
  }

  #storeAnswered(before: number): void {
    const ids = [...this.#answered].flatMap(([id, at]) => (at < before ? id : []));
    if (ids.length === 0) return;
    try {
      this.#store.run(`UPDATE writes SET answered = 1 WHERE id ${AMONG}`, JSON.stringify(ids));
      for (const id of ids) this.#answered.delete(id);
    } catch {
      // They stay for the next round. At worst, one repeat that was meant is taken for a retry, and told so.
    }
  }
}
