import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem } from '../../common/problem.ts';
import type { Store } from '../../store/store.ts';
import type { Change, Status, Write } from '../model/change.ts';
import type { Intent } from '../send/verify.ts';
import { selectChanges } from './change-rows.ts';
import { unpacker } from './long-texts.ts';
import { SendingQueue } from './sending-queue.ts';
import { ReviewChanges } from './review/review-changes.ts';
import { UnsavedEdits } from './review/unsaved-edits.ts';
import { WriteCounts } from './write-counts.ts';

const CHANGES_A_TURN = 100;

const WRITE_COLUMNS = `w.id, w.site_id AS siteId, w.agent_id AS agentId, w.run_id AS runId, w.tool, w.title, w.reason,
  w.status, w.size, w.created_at AS createdAt, w.updated_at AS updatedAt`;

/** With the names of each write's site and agent. */
export const NAMED_COLUMNS = `${WRITE_COLUMNS}, a.name AS agent, s.name AS site`;
export const NAMED_WRITES = 'writes w CROSS JOIN sites s ON s.id = w.site_id LEFT JOIN agents a ON a.id = w.agent_id';

/** Turns the rows behind the write pipeline into writes and changes. */
export class WriteReader {
  readonly store: Store;
  readonly queue: SendingQueue;
  readonly counts: WriteCounts;
  readonly unsavedEdits: UnsavedEdits;
  readonly reviews: ReviewChanges = new ReviewChanges(this);

  constructor(store: Store) {
    this.store = store;
    this.queue = new SendingQueue(store);
    this.counts = new WriteCounts(store);
    this.unsavedEdits = new UnsavedEdits(store);
  }

  write(id: number): Write {
    const write = this.store.get<Write>(`SELECT ${WRITE_COLUMNS} FROM writes w WHERE id = ?`, id);
    if (!write)
      throw new Problem('unknown_write', `There is no write ${id}. Take the id from the list of approvals.`, { id });
    return write;
  }

  /** Newest first. */
  writesOfAgent(
    agentId: number,
    query: { ids?: number[]; beforeId?: number; since?: number; status?: Status; limit: number },
  ): Write[] {
    const { ids, beforeId = Number.MAX_SAFE_INTEGER, since = 0, status = null, limit } = query;
    return this.store.all<Write>(
      `SELECT ${WRITE_COLUMNS} FROM writes w WHERE ${ids ? 'id IN (SELECT value FROM json_each(@ids)) AND +' : ''}agent_id = @agentId
         AND id < @beforeId AND updated_at >= @since AND coalesce(@status, status) = status ORDER BY id DESC LIMIT @limit`,
      { ids: JSON.stringify(ids ?? []), agentId, beforeId, since, status, limit },
    );
  }

  change(id: number): Change {
    const [change] = this.where('c.id = ?', id);
    if (!change) throw new Problem('unknown_change', 'That change no longer exists. Load the list again.');
    return change;
  }

  /** `condition` is Paneldesk's own SQL, and may end in ORDER BY and LIMIT. */
  where(condition: string, ...parameters: unknown[]): Change[] {
    return selectChanges(this.store, condition, ...parameters);
  }

  changesOf(writeId: number, afterPosition = 0, limit = -1): Change[] {
    return this.where('write_id = ? AND position > ? ORDER BY position LIMIT ?', writeId, afterPosition, limit);
  }

  /** For a write that may hold thousands: calls are served between its pages. */
  async changesInTurns(writeId: number): Promise<Change[]> {
    const changes: Change[] = [];
    for (; ; await nextTurn()) {
      const page = this.changesOf(writeId, changes.at(-1)?.position, CHANGES_A_TURN);
      changes.push(...page);
      if (page.length < CHANGES_A_TURN) return changes;
    }
  }

  statusOf(changeId: number): Status | undefined {
    return this.store.get<{ status: Status }>('SELECT status FROM changes WHERE id = ?', changeId)?.status;
  }

  needsOf(changeId: number): Change[] {
    return this.where('c.id IN (SELECT needs FROM dependencies WHERE change_id = ?) ORDER BY c.id', changeId);
  }

  makerOf(placeholder: number): Change | undefined {
    return this.where('placeholder = ?', placeholder)[0];
  }

  intentOf(changeId: number): Intent | undefined {
    const row = this.store.get<{ intent: string | null }>(
      'SELECT intent FROM change_results WHERE change_id = ?',
      changeId,
    );
    return row?.intent ? (unpacker(this.store)(row.intent) as Intent) : undefined;
  }
}
