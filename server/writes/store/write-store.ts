import { hash } from 'node:crypto';
import type { Events } from '../../common/events.ts';
import { canonicalJson } from '../../common/json.ts';
import type { Store } from '../../store/store.ts';
import {
  type Change,
  type ChangeResult,
  type Channel,
  type PlannedChange,
  SENT,
  type Status,
  STATUSES,
  OUTSTANDING,
  type Write,
  needsPerson,
} from '../model/change.ts';
import { FIRST_PLACEHOLDER, placeholdersIn } from '../model/placeholders.ts';
import type { Intent } from '../send/verify.ts';
import { Ledger } from './ledger.ts';
import { packed } from './long-texts.ts';
import { STAGED } from './staging.ts';
import { WriteReader } from './write-reader.ts';

/** A change that has not been stored yet. */
export interface Draft {
  plan: PlannedChange;
  recordKey: string;
  /** Stored changes, and earlier drafts of the same write, that must be applied first. */
  needs: (number | Draft)[];
  undoes?: number;
  /** Its id, while it is stored ahead of its write. */
  stagedAs?: number;
}

export type NewWrite = Pick<Write, 'siteId' | 'tool' | 'title'> & {
  agentId?: number;
  runId?: number;
  reason?: string;
  arguments?: string;
  argumentsHash?: string;
  foldKey?: string;
  /** Tools that the agent must still be allowed when the write is sent. */
  needsTools?: string[];
};

const SUMMARISE = `UPDATE writes SET updated_at = @now,
  open = EXISTS (SELECT 1 FROM changes WHERE write_id = @id AND open),
  applied_at = CASE WHEN @applied THEN @now ELSE applied_at END,
  status = CASE ${STATUSES.map((status) => `WHEN EXISTS (SELECT 1 FROM changes WHERE write_id = @id AND status = '${status}') THEN '${status}'`).join(' ')}
    ELSE status END
  WHERE id = @id`;

export function fingerprintOf({ operation, before, lossyBefore, after, cautions }: PlannedChange): string {
  return hash('sha256', canonicalJson([operation, before, lossyBefore, after, cautions])).slice(0, 32);
}

/** Changes the rows behind the write pipeline. Callers wrap what belongs together in `durably`. */
export class WriteStore extends WriteReader {
  readonly ledger: Ledger;
  readonly #events: Events;
  #lastPlaceholder: number;

  constructor(store: Store, events: Events) {
    super(store);
    this.ledger = new Ledger(store);
    this.#events = events;
    const sql = 'SELECT min(placeholder) AS id FROM changes WHERE placeholder IS NOT NULL';
    this.#lastPlaceholder = store.get<{ id: number | null }>(sql)?.id ?? FIRST_PLACEHOLDER + 1;
  }

  nextPlaceholder(): number {
    return --this.#lastPlaceholder;
  }

  nextOrder(): number {
    const sql =
      "INSERT INTO settings VALUES ('applied', 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value";
    return Number(this.store.get<{ value: string }>(sql)?.value);
  }

  addWrite(write: NewWrite): number {
    const now = Date.now();
    return this.store.run(
      `INSERT INTO writes (site_id, agent_id, run_id, tool, title, reason, status, size, open, fold_key, arguments_hash,
         created_at, updated_at, needs_tools, arguments) VALUES (?, ?, ?, ?, ?, ?, 'applied', 0, 0, ?, ?, ?, ?, ?, ?)`,
      write.siteId,
      write.agentId ?? null,
      write.runId ?? null,
      write.tool,
      write.title,
      write.reason ?? null,
      write.foldKey ?? null,
      write.argumentsHash ?? null,
      now,
      now,
      JSON.stringify(write.needsTools ?? []),
      write.arguments ?? null,
    ).id;
  }

  /** The slow part of adding a change. Until {@link addChanges} takes it up, it is nobody's and waits for nothing. */
  stage(holder: Pick<Write, 'id' | 'siteId'>, position: number, { plan, recordKey, undoes }: Draft): number {
    const file = plan.operation.kind === 'upload' ? plan.operation.file : plan.copy?.file;
    const { id } = this.store.run(
      `INSERT INTO changes (write_id, position, site_id, kind, record_key, status, open, placeholder, file_hash, unread,
         fingerprint, undoes, updated_at) VALUES (?, ?, ?, ?, ?, '${STAGED}', 0, ?, ?, ?, ?, ?, 0)`,
      holder.id,
      position,
      holder.siteId,
      plan.operation.kind,
      recordKey,
      plan.placeholder ?? null,
      file?.sha256 ?? null,
      Number(plan.unread ?? false),
      fingerprintOf(plan),
      undoes ?? null,
    );
    this.store.run('INSERT INTO change_plans VALUES (?, ?)', id, packed(this.store, id, 'plan', plan));
    this.store.run('INSERT INTO change_results (change_id) VALUES (?)', id);
    return id;
  }

  /** With `approvedBy`, they need no further decision, unless the site would damage something. */
  addChanges(writeId: number, drafts: Draft[], approvedBy?: Channel): number[] {
    const write = this.write(writeId);
    const ids = new Map<Draft, number>();
    const now = Date.now();
    const decidedAt = approvedBy && this.#decisionTime(write.siteId);
    for (const draft of drafts) {
      const { plan } = draft;
      const door = needsPerson(plan) ? undefined : approvedBy;
      const position = write.size + ids.size + 1;
      const id = draft.stagedAs ?? this.stage(write, position, draft);
      this.store.run(
        `UPDATE changes SET write_id = ?, position = ?, agent_id = ?, status = ?, open = 1, decided_at = ?, door = ?,
           updated_at = ? WHERE id = ?`,
        writeId,
        position,
        write.agentId,
        door ? 'approved' : 'pending',
        door ? decidedAt : null,
        door ?? null,
        now,
        id,
      );
      ids.set(draft, id);
      for (const need of draft.needs) {
        this.store.run(
          'INSERT OR IGNORE INTO dependencies VALUES (?, ?)',
          id,
          typeof need === 'number' ? need : ids.get(need),
        );
      }
      this.#needMakers(id, plan);
    }
    this.store.run('UPDATE writes SET size = size + ? WHERE id = ?', drafts.length, writeId);
    this.#summarise(writeId, false);
    return [...ids.values()];
  }

  /** With `standsAlone`, it no longer waits for earlier changes, save those that make the ids in it. */
  replacePlan(change: Change, plan: PlannedChange, { corrected = change.corrected, standsAlone = false } = {}): void {
    const json = packed(this.store, change.id, 'plan', plan);
    this.store.run('UPDATE change_plans SET plan = ? WHERE change_id = ?', json, change.id);
    const sql = 'UPDATE changes SET fingerprint = ?, unread = ?, corrected = ? WHERE id = ?';
    this.store.run(sql, fingerprintOf(plan), Number(plan.unread ?? false), Number(corrected), change.id);
    if (standsAlone) this.store.run('DELETE FROM dependencies WHERE change_id = ?', change.id);
    this.#needMakers(change.id, plan);
    this.#summarise(change.writeId, false);
  }

  decide(change: Change, decision: { door: Channel; reason?: string } | undefined): void {
    const sql = 'UPDATE changes SET decided_at = ?, door = ?, decision_reason = ? WHERE id = ?';
    const at = decision ? this.#decisionTime(change.siteId) : null;
    this.store.run(sql, at, decision?.door ?? null, decision?.reason ?? null, change.id);
  }

  /** An intent is kept only while the outcome is unknown. */
  setStatus(change: Pick<Change, 'id' | 'writeId'>, status: Status, result: ChangeResult = {}, intent?: Intent): void {
    const isSent = SENT.includes(status);
    // An agent in `auto` hears of its own failures at once, so nobody else has to look at them.
    this.store.run(
      `UPDATE changes SET deviates = ?, status = ?, updated_at = ?, open = ? OR (? AND door IS NOT 'auto') WHERE id = ?`,
      Number(result.discrepancies !== undefined),
      status,
      Date.now(),
      Number(OUTSTANDING.includes(status)),
      Number(status === 'stale' || status === 'failed'),
      change.id,
    );
    this.store.run(
      'UPDATE change_results SET result = ?, intent = CASE WHEN ? THEN coalesce(?, intent) END WHERE change_id = ?',
      packed(this.store, change.id, 'result', result),
      Number(isSent),
      isSent && !intent ? null : packed(this.store, change.id, 'intent', isSent ? intent : undefined),
      change.id,
    );
    this.#summarise(change.writeId, status === 'applied');
  }

  /** Takes a stale or failed change out of the queue. */
  dismiss(change: Change): void {
    this.store.run('UPDATE changes SET open = 0 WHERE id = ?', change.id);
    this.#summarise(change.writeId, false);
  }

  /** Changes are sent in this order, so it must rise also when the clock is set back. */
  #decisionTime(siteId: number): number {
    const sql = "SELECT max(decided_at) AS at FROM changes WHERE status = 'approved' AND site_id = ?";
    const [now, last] = [Date.now(), this.store.get<{ at: number | null }>(sql, siteId)?.at ?? 0];
    return last > now ? last + 1 : now;
  }

  #needMakers(changeId: number, plan: PlannedChange): void {
    for (const placeholder of placeholdersIn(plan)) {
      this.store.run(
        'INSERT OR IGNORE INTO dependencies SELECT ?, id FROM changes WHERE placeholder = ?',
        changeId,
        placeholder,
      );
    }
  }

  #summarise(id: number, applied: boolean): void {
    this.store.run(SUMMARISE, { id, now: Date.now(), applied: Number(applied) });
    this.#events.changed('writes');
  }
}
