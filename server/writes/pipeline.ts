import { EventEmitter, once } from 'node:events';
import type { Caller } from '../agents/agent.ts';
import { Problem } from '../common/problem.ts';
import { SECOND } from '../common/time.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { LocalCall, WriteContext, WriteServices } from './context.ts';
import { spoilDependents } from './dependents.ts';
import { type Channel, needsPerson } from './model/change.ts';
import { Planner, type PlannerOptions } from './plan/planner.ts';
import { RecordViews } from './plan/record-views.ts';
import { Simulations } from './plan/simulations.ts';
import { Review, type Selection } from './review/review.ts';
import { reconcile } from './send/doubt/reconcile.ts';
import { cancellation } from './send/outcomes.ts';
import { Stopwatch } from './send/pacing/check-age.ts';
import type { Offer } from './send/pacing/just-read.ts';
import type { Pause } from './send/pacing/pause.ts';
import { Sender } from './send/sender.ts';
import { settle, type Settlement } from './send/settling.ts';
import { dropStaged } from './store/staging.ts';
import { type NewWrite, WriteStore } from './store/write-store.ts';
import { abandon, enforcePowers } from './transitions.ts';
import { previewUndo, type Undoing, type UndoPreview, undoSelection } from './undo/undo-selection.ts';
import { isUndone } from './undo/undo.ts';

export const MAX_PENDING_WRITES = 50_000;

/** A pause that is longer than this would outlast the call of an agent that waits for it. */
const LONGEST_AWAITED_PAUSE = 40 * SECOND;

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
  readonly #planningTimes = new WeakMap<Planner, Stopwatch>();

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
    dropStaged(this.stored);
    for (const { id } of sites.list()) {
      this.#sender(id).markUnrecorded('Paneldesk stopped while sending it.');
      this.#sender(id).wake();
    }
    events.on('changed', (topic) => {
      if (topic !== 'sites') return;
      for (const { id, health } of sites.list()) if (health.state === 'online') this.#senders.get(id)?.noteSiteIsBack();
    });
  }

  planner(connection: Connection, options: PlannerOptions = {}): Planner {
    const planner = new Planner(this.#parts, connection, options);
    this.#planningTimes.set(planner, new Stopwatch());
    return planner;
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
    const add = (): number => {
      const id = this.stored.addWrite(write);
      this.stored.addChanges(id, planner?.drafts ?? [], approvedBy);
      // An earlier change may have ended while this one was being planned on it.
      for (const need of this.stored.queue.endedNeeds(id)) spoilDependents(this.#parts, need, 'was not applied');
      alongside?.(id);
      return id;
    };
    // Nobody is told of such a write before its intent to send is on disk, and that takes this there too.
    const goesAtOnce = approvedBy === 'auto' && !planner?.drafts.some(({ plan }) => needsPerson(plan));
    const writeId = goesAtOnce ? this.#parts.store.transaction(add) : this.#parts.store.durably(add);
    if (approvedBy || planner?.drafts.some(({ plan }) => plan.unread))
      this.#sender(write.siteId).takeUp(planner && this.#readsOf(planner));
    return writeId;
  }

  /** Adds changes to a write that a person started, such as a bulk import. Answers their ids. */
  append(writeId: number, planner: Planner, approvedBy: Channel, alongside?: (changeIds: number[]) => void): number[] {
    const ids = this.#parts.store.durably(() => {
      const added = this.stored.addChanges(writeId, planner.drafts, approvedBy);
      alongside?.(added);
      return added;
    });
    this.#sender(this.stored.write(writeId).siteId).takeUp(this.#readsOf(planner));
    return ids;
  }

  /** Why the site's approved changes are waiting, if they are. */
  obstacle(siteId: number): Problem | undefined {
    return this.#senders.get(siteId)?.pause?.problem;
  }

  /** Waits until nothing more can happen to the writes without a person or the site's return, or until the signal. */
  async waitForSending(
    writeIds: number[],
    signal?: AbortSignal,
    outwaits = (pause: Pause) => pause.isBrief,
  ): Promise<void> {
    const { queue } = this.stored;
    for (const id of writeIds) {
      const sender = this.#sender(this.stored.write(id).siteId);
      const canMove = (): boolean =>
        queue.isBeingSent(id) || ((!sender.pause || outwaits(sender.pause)) && queue.canMove(id));
      await sender.gathering;
      while (!signal?.aborted && sender.isAtWork && canMove())
        await once(this, 'progress', { signal }).catch(() => undefined);
    }
  }

  /**
   * As {@link waitForSending}, for an agent's call: it also waits while the site turns us away, and looks once for what
   * is uncertain, since a reply that was only cut needs no person.
   */
  async concluded(writeId: number, signal: AbortSignal): Promise<void> {
    const outwaits = ({ isTurnedAway, wait }: Pause): boolean => isTurnedAway && wait <= LONGEST_AWAITED_PAUSE;
    await this.waitForSending([writeId], signal, outwaits);
    const uncertain = this.stored.queue.uncertainIn(writeId);
    if (!uncertain[0] || signal.aborted) return;
    const { siteId } = uncertain[0];
    const looking = reconcile(
      this.#parts,
      this.#parts.sites.get(siteId),
      uncertain.map(({ id }) => id),
      signal,
    ).then(
      () => this.#sender(siteId).wake(),
      // It stays uncertain, and the sender goes on looking.
      () => undefined,
    );
    await Promise.race([looking, once(signal, 'abort')]);
    await this.waitForSending([writeId], signal, outwaits);
  }

  /**
   * For an agent that is about to be answered: what the site is keeping back fails now, and is not sent later unannounced.
   * A write that is part done is only delayed by a site that turns us away. Answers the cause, if it gave up.
   */
  giveUpIfKeptBack(writeId: number): Problem | undefined {
    const { pause } = this.#sender(this.stored.write(writeId).siteId);
    const unsent = pause ? this.stored.queue.unsentAutomatic(writeId) : [];
    if (!pause || (pause.isTurnedAway && unsent.length < this.stored.write(writeId).size)) return undefined;
    const { code, message, extra } = pause.problem;
    const problem = new Problem(code, `Nothing was sent. ${message}`, extra);
    this.#parts.store.durably(() =>
      unsent.forEach((change) => abandon(this.#parts, change, 'failed', { problem: problem.toJSON() })),
    );
    return problem;
  }

  /** The agent has stopped its call: whatever has not left is not sent. */
  cancel(writeId: number): void {
    const problem = cancellation().toJSON();
    this.#parts.store.durably(() => {
      this.stored.queue.markCancelled(writeId);
      for (const change of this.stored.queue.unsentAutomatic(writeId))
        abandon(this.#parts, change, 'rejected', { problem });
    });
    this.emit('progress');
  }

  previewUndo(selection: Selection): Promise<UndoPreview> {
    return previewUndo(this.#parts, selection);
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

  #readsOf(planner: Planner): Offer | undefined {
    const since = this.#planningTimes.get(planner);
    return since && { records: planner.records.fresh, since };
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
