import { EventEmitter, once } from 'node:events';
import type { Caller } from '../agents/agent.ts';
import { Problem } from '../common/problem.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { LocalCall, WriteContext, WriteServices } from './context.ts';
import { type Channel, IN_DOUBT, statusIn } from './model/change.ts';
import { Planner, type PlannerOptions } from './plan/planner.ts';
import { RecordViews } from './plan/record-views.ts';
import { Simulations } from './plan/simulations.ts';
import { Review, type Selection } from './review/review.ts';
import { reconcileAll } from './send/reconcile.ts';
import { Sender } from './send/sender.ts';
import { settle, type Settlement } from './send/settling.ts';
import { type NewWrite, WriteStore } from './store/write-store.ts';
import { abandon, enforcePowers, spoilDependents } from './transitions.ts';
import { type Undoing, undoSelection } from './undo/undo-selection.ts';
import { isUndone } from './undo/undo.ts';

export const MAX_PENDING_WRITES = 50_000;

/** The changes that a write's approved ones wait for, through any number of other approved ones. */
const AWAITED = `WITH RECURSIVE awaited(id, status, write_id) AS (
  SELECT id, status, write_id FROM changes WHERE write_id = ? AND status = 'approved'
  UNION SELECT n.id, n.status, n.write_id FROM awaited a CROSS JOIN dependencies d ON d.change_id = a.id
    CROSS JOIN changes n ON n.id = d.needs WHERE a.status = 'approved' AND n.status != 'applied')`;

const CAN_MOVE = `${AWAITED} SELECT 1 FROM awaited a WHERE status = 'sending' OR status = 'approved' AND NOT EXISTS (
  SELECT 1 FROM dependencies d CROSS JOIN changes n ON n.id = d.needs WHERE d.change_id = a.id AND n.status != 'applied')`;

/**
 * The one way to a site: plan, queue, decide, check, send, verify, undo.
 * Emits `progress` whenever sending has moved on, and `uploading` with the bytes of a file that have left.
 */
export class WritePipeline extends EventEmitter<{
  progress: [];
  uploading: [changeId: number, sentBytes: number];
}> {
  readonly stored: WriteStore;
  readonly review: Review;
  /** What runs when a write by a tool that was added in process is approved. */
  readonly localCalls = new Map<string, LocalCall>();
  readonly #parts: WriteContext;
  readonly #senders = new Map<number, Sender>();

  constructor(services: WriteServices) {
    super();
    this.setMaxListeners(0);
    this.stored = new WriteStore(services.store, services.events);
    const onUploadProgress = (changeId: number, bytes: number): void => void this.emit('uploading', changeId, bytes);
    this.#parts = {
      ...services,
      writes: this.stored,
      simulations: new Simulations(),
      localCalls: this.localCalls,
      onUploadProgress,
    };
    this.review = new Review(this.#parts, (siteId) => {
      this.#sender(siteId).wake();
      this.emit('progress');
    });
    services.agents.onPowersChanged((agent) => enforcePowers(this.#parts, agent));
  }

  /** Takes up what the last process left. Whatever it was sending has an unknown outcome. */
  start(): void {
    const { sites, events } = this.#parts;
    for (const { id } of sites.list()) {
      this.#sender(id).markUnrecorded('Paneldesk stopped while sending it.');
      this.#sender(id).wake();
    }
    events.on('changed', (topic) => {
      if (topic !== 'sites') return;
      const back = sites
        .list()
        .filter(({ id, health }) => health.state === 'online' && this.#senders.get(id)?.obstacle);
      for (const { id } of back) this.#sender(id).recover();
    });
  }

  planner(connection: Connection, options: PlannerOptions = {}): Planner {
    return new Planner(this.#parts, connection, options);
  }

  views(connection: Connection, caller: Caller): RecordViews {
    return new RecordViews(this.#parts, connection, caller);
  }

  /**
   * Stores a planner's changes as one write, and answers its id. With `approvedBy` they are sent at once; otherwise they
   * wait for a person. `alongside` runs in the same transaction.
   */
  submit(
    write: NewWrite,
    planner: Planner | undefined,
    approvedBy?: Channel,
    alongside?: (writeId: number) => void,
  ): number {
    if (!approvedBy) this.#requireRoom();
    const writeId = this.#parts.store.durably(() => {
      const id = this.stored.addWrite(write);
      this.stored.addChanges(id, planner?.drafts ?? [], approvedBy);
      // An earlier change may have ended while this one was being planned on it.
      const ended = `+status IN ('stale', 'failed', 'rejected') AND c.id IN
        (SELECT needs FROM changes own CROSS JOIN dependencies d ON d.change_id = own.id WHERE own.write_id = ?)`;
      for (const need of this.stored.where(ended, id)) spoilDependents(this.#parts, need, 'was not applied');
      alongside?.(id);
      return id;
    });
    if (approvedBy || planner?.drafts.some(({ plan }) => plan.unread))
      this.#sender(write.siteId).wake(planner?.records.fresh);
    return writeId;
  }

  /** Adds changes to a write that a person started, such as a bulk import. Answers their ids. */
  append(writeId: number, planner: Planner, approvedBy: Channel, alongside?: (changeIds: number[]) => void): number[] {
    const ids = this.#parts.store.durably(() => {
      const added = this.stored.addChanges(writeId, planner.drafts, approvedBy);
      alongside?.(added);
      return added;
    });
    this.#sender(this.stored.write(writeId).siteId).wake(planner.records.fresh);
    return ids;
  }

  /** Why the site's approved changes are waiting, if they are. */
  obstacle(siteId: number): Problem | undefined {
    return this.#senders.get(siteId)?.obstacle;
  }

  /** Waits until nothing more can happen to the writes without a person or the site's return, or until the signal. */
  async waitForSending(writeIds: number[], signal?: AbortSignal): Promise<void> {
    for (const id of writeIds) {
      const sender = this.#sender(this.stored.write(id).siteId);
      const { store } = this.#parts;
      const canMove = (): unknown =>
        store.get("SELECT 1 FROM changes WHERE write_id = ? AND status = 'sending'", id) ??
        (!sender.obstacle && store.get(CAN_MOVE, id));
      while (!signal?.aborted && sender.isBusy && canMove())
        await once(this, 'progress', { signal }).catch(() => undefined);
    }
  }

  /** As {@link waitForSending}, with one look on the site for what is uncertain: a reply that was only cut needs no person. */
  async concluded(writeId: number, signal: AbortSignal): Promise<void> {
    await this.waitForSending([writeId], signal);
    const uncertain = this.stored.where("write_id = ? AND status = 'uncertain'", writeId);
    if (!uncertain[0] || signal.aborted) return;
    const { siteId } = uncertain[0];
    const looking = reconcileAll(this.#parts, this.#parts.sites.get(siteId), uncertain, signal).then(
      () => this.#sender(siteId).wake(),
      // It stays uncertain, and the sender goes on looking.
      () => undefined,
    );
    await Promise.race([looking, once(signal, 'abort')]);
    await this.waitForSending([writeId], signal);
  }

  /** The earlier write that holds this one up until a person, or the site, has settled it. */
  heldUpBy(writeId: number): number | undefined {
    const sql = `${AWAITED} SELECT write_id AS id FROM awaited WHERE ${statusIn(['pending', ...IN_DOUBT])}`;
    return this.#parts.store.get<{ id: number }>(sql, writeId)?.id;
  }

  /** For an agent that is waiting for the answer: what could not be sent now is not sent later, unannounced. */
  giveUp(writeId: number, problem: Problem): void {
    this.#parts.store.durably(() => {
      for (const change of this.stored.where("write_id = ? AND status = 'approved' AND door = 'auto'", writeId)) {
        abandon(this.#parts, change, 'failed', { problem: problem.toJSON() });
      }
    });
  }

  async undo(selection: Selection, channel: Channel): Promise<Undoing> {
    const undoing = await undoSelection(this.#parts, selection, channel);
    this.#sender(this.stored.write(undoing.writeId).siteId).wake();
    return undoing;
  }

  async settle(settlement: Settlement, channel: Channel): Promise<number> {
    const writeId = await settle(this.#parts, settlement, channel);
    this.#sender(this.stored.write(writeId).siteId).wake();
    this.emit('progress');
    return writeId;
  }

  isUndone(changeId: number): boolean {
    return isUndone(this.#parts, changeId);
  }

  /** Lets the changes that are being sent finish. */
  async stop(): Promise<void> {
    await Promise.all([...this.#senders.values()].map((sender) => sender.stop()));
    this.stored.ledger.stop();
  }

  #requireRoom(): void {
    if (!this.stored.counts.pendingWritesReach(MAX_PENDING_WRITES)) return;
    throw new Problem(
      'queue_full',
      `${MAX_PENDING_WRITES} writes are waiting for approval. Ask the admin to review some before you queue more.`,
    );
  }

  #sender(siteId: number): Sender {
    const sender = this.#senders.get(siteId) ?? new Sender(this.#parts, siteId, () => this.emit('progress'));
    this.#senders.set(siteId, sender);
    return sender;
  }
}
