import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem, SiteUnavailable, toProblem } from '../../common/problem.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import { readUnreadChanges } from '../review/replan.ts';
import type { Attempt } from './attempt.ts';
import { HeldChanges } from './doubt/held.ts';
import { reconcile } from './doubt/reconcile.ts';
import { markUncertain } from './outcomes.ts';
import type { Batch } from './pacing/batching.ts';
import type { Offer } from './pacing/just-read.ts';
import { isTurnedAway, lookAgainAfter, type Pause, pauseFor } from './pacing/pause.ts';
import { Throttle } from './pacing/throttle.ts';
import { sendBatch } from './send-batch.ts';

/** Sends one site's approved changes in the order of their approval, and waits out its outages. */
export class Sender {
  /** Why nothing is being sent for now. */
  pause: Pause | undefined;
  /** Ends once the writes that were just taken up have been looked at. */
  gathering: Promise<void> | undefined;
  readonly #parts: WriteContext;
  readonly #siteId: number;
  readonly #onProgress: () => void;
  readonly #throttle: Throttle;
  readonly #held: HeldChanges;
  readonly #batches = new Set<Batch>();
  readonly #running = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  /** Since a write last went through. */
  #tries = { turnedAway: 0, down: 0, looks: 0 };
  #isRecovering = false;

  constructor(parts: WriteContext, siteId: number, onProgress: () => void) {
    this.#parts = parts;
    this.#siteId = siteId;
    this.#onProgress = onProgress;
    this.#throttle = new Throttle(parts, siteId);
    this.#held = new HeldChanges(parts, siteId);
    this.#noteDoubt();
  }

  /** Tries now, also where the last try found the site down. A site that has turned us away is left alone. */
  wake(): void {
    this.#resume();
    this.#pump();
  }

  /** As {@link wake}, for a new write. Calls that shared a read are all stored by the next turn, and then share batches. */
  takeUp(justRead?: Offer): void {
    if (justRead) this.#throttle.planningReads.offer(justRead);
    this.#resume();
    if (this.gathering) return;
    this.gathering = this.#track(async () => {
      await nextTurn();
      this.gathering = undefined;
    });
  }

  /** Somebody's read has worked. */
  noteSiteIsBack(): void {
    if (this.pause && !this.pause.concernsWrites) this.#recover();
  }

  /** Changes whose outcome was never stored, because the process ended or the disk failed. */
  markUnrecorded(cause: string): void {
    const { store, writes } = this.#parts;
    const underWay = new Set([...this.#batches].flatMap(({ changes }) => changes.map(({ id }) => id)));
    const left = writes.queue.beingSent(this.#siteId).filter(({ id }) => !underWay.has(id));
    if (left.length > 0) store.durably(() => left.forEach((change) => markUncertain(this.#parts, change, cause)));
  }

  /** Something is under way, or will be without anybody's help. */
  get isAtWork(): boolean {
    return this.#running.size > 0 || (this.pause?.isTurnedAway === true && !this.#stopping.signal.aborted);
  }

  /** Lets what is being sent finish. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    clearTimeout(this.#timer);
    await Promise.all(this.#running);
    this.#onProgress();
  }

  #connection(): Connection {
    return this.#parts.sites.get(this.#siteId);
  }

  #resume(): void {
    if (!this.pause?.isTurnedAway || this.#throttle.suspects.isOneChangeBlocked) this.pause = undefined;
  }

  #noteDoubt(): void {
    this.#throttle.planningReads.noteDoubt(this.#parts.writes.queue.idsInDoubt(this.#siteId).length > 0);
  }

  #pump(): void {
    if (this.#stopping.signal.aborted) return;
    try {
      this.#noteDoubt();
      const hasNewWaiter = this.#held.update();
      if (this.pause) return;
      for (const batch of this.#throttle.next([...this.#batches])) this.#send(batch);
      if (hasNewWaiter) this.#recover();
      else if (!this.#timer && this.#parts.writes.queue.awaitsSite(this.#siteId))
        this.#recoverAfter(lookAgainAfter(this.#tries.looks++));
    } catch (error) {
      this.#beginPause(error);
    }
  }

  #send(batch: Batch): void {
    this.#batches.add(batch);
    void this.#track(async () => {
      const attempt = this.#throttle.begin(batch);
      try {
        await sendBatch(this.#parts, this.#connection(), batch.changes, attempt);
      } finally {
        this.#batches.delete(batch);
        this.#learn(batch, attempt);
      }
    });
  }

  #learn(batch: Batch, attempt: Attempt): void {
    const hindrance = this.#throttle.learn(batch, attempt);
    const outcomes = [...attempt.outcomes.values()];
    if (outcomes.some(({ state }) => state === 'done')) this.#tries.turnedAway = this.#tries.down = 0;
    if (outcomes.some(({ state }) => state !== 'not_sent')) this.#tries.looks = 0;
    const [lost] = outcomes.flatMap((outcome) => (outcome.state === 'unknown' ? outcome.problem : []));
    const problem = hindrance ?? lost;
    if (hindrance) this.#beginPause(hindrance, true);
    if (problem instanceof SiteUnavailable && !this.pause?.concernsWrites) this.#connection().noteHealth(problem);
  }

  /** Finds out whether the site is back, looks for the effects of uncertain changes, and reads the records of unread ones. */
  #recover(): void {
    if (this.#isRecovering || this.#stopping.signal.aborted) return;
    this.#isRecovering = true;
    void this.#track(async () => {
      try {
        const [connection, { pause }, { signal }] = [this.#connection(), this, this.#stopping];
        this.markUnrecorded(pause?.problem.message ?? '');
        if (pause || connection.health.state === 'offline') await connection.requireUp();
        await reconcile(this.#parts, connection, this.#parts.writes.queue.idsInDoubt(this.#siteId), signal);
        if (signal.aborted) return;
        await readUnreadChanges(this.#parts, connection);
        if (this.pause === pause) this.pause = undefined;
      } finally {
        this.#isRecovering = false;
      }
    });
  }

  #track(work: () => Promise<void>): Promise<void> {
    const running: Promise<void> = work()
      .catch((error: unknown) => this.#beginPause(error))
      .then(() => {
        this.#running.delete(running);
        this.#pump();
        this.#onProgress();
      });
    this.#running.add(running);
    return running;
  }

  #beginPause(error: unknown, byWrite = false): void {
    if (!(error instanceof Problem)) this.#parts.log.fault('sending', error);
    const problem = toProblem(error);
    if (problem.code === 'unknown_site') this.#stopping.abort();
    if (problem.code === 'site_firewall' && !byWrite) this.#throttle.suspects.clear();
    // Requests that were under way together count as one try.
    const isSameTry = this.pause?.problem.code === problem.code && this.#timer !== undefined;
    if (isSameTry) return;
    this.pause = pauseFor(problem, this.#tries[isTurnedAway(problem) ? 'turnedAway' : 'down']++, byWrite);
    this.#recoverAfter(this.pause.wait);
  }

  #recoverAfter(milliseconds: number): void {
    clearTimeout(this.#timer);
    if (this.#stopping.signal.aborted) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      // A look that is still under way began before this pause, and will not end it.
      if (this.#isRecovering) this.#recoverAfter(lookAgainAfter(0));
      else this.#recover();
    }, milliseconds).unref();
  }
}
