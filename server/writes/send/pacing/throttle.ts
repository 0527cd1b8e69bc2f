import type { ProblemCode } from '../../../common/problem-codes/index.ts';
import type { Problem } from '../../../common/problem.ts';
import type { WriteContext } from '../../context.ts';
import type { Change } from '../../model/change.ts';
import { abandon } from '../../transitions.ts';
import { Attempt } from '../attempt.ts';
import { type Batch, nextBatches } from './batching.ts';
import { PlanningReads } from './just-read.ts';
import { Pace } from './pace.ts';
import { Suspects } from './suspects.ts';

/** The guard's own reasons, which say nothing about the site. */
const KEPT_BACK = new Set<ProblemCode>(['check_expired', 'cancelled']);

/** Checks that are alike take about as long. */
function sortOfCheck({ changes: [first], panel }: Batch): string {
  return `${first?.plan.operation.kind} ${panel}`;
}

/** Decides how much leaves for one site, and in what company, from how its last attempts went. */
export class Throttle {
  readonly suspects = new Suspects();
  readonly planningReads = new PlanningReads();
  readonly #parts: WriteContext;
  readonly #siteId: number;
  readonly #checkDurations = new Map<string, number>();
  #pace: Pace | undefined;

  constructor(parts: WriteContext, siteId: number) {
    this.#parts = parts;
    this.#siteId = siteId;
  }

  next(running: Batch[]): Batch[] {
    const { sites, writes } = this.#parts;
    const candidates = writes.queue.ready(this.#siteId);
    if (candidates.length === 0) return [];
    if (!this.#pace || (running.length === 0 && this.#pace.isOutdated)) {
      this.#pace = new Pace(sites.get(this.#siteId).pace);
    }
    return nextBatches(candidates, (id) => writes.change(id), {
      pace: this.#pace,
      suspects: this.suspects,
      running,
    });
  }

  begin(batch: Batch): Attempt {
    return new Attempt(this.#parts.writes, this.planningReads.take, this.#checkDurations.get(sortOfCheck(batch)));
  }

  /** Answers why the site would not take the batch, if it would not. */
  learn(batch: Batch, { age, outcomes, milliseconds }: Attempt): Problem | undefined {
    this.planningReads.noteSendEnded();
    if (age.duration !== undefined) this.#checkDurations.set(sortOfCheck(batch), age.duration);
    const left = [...outcomes].filter(
      ([, outcome]) => outcome.state !== 'not_sent' || !KEPT_BACK.has(outcome.problem.code),
    );
    const failures = left.flatMap(([change, outcome]) =>
      'problem' in outcome && outcome.state !== 'refused' ? { change, ...outcome } : [],
    );
    if (failures.length > 0) this.#pace?.failed(batch, left.length);
    // A site's own tool may think for a minute, which says nothing about its saves.
    else if (left.length > 0 && batch.changes[0]?.plan.operation.kind !== 'call')
      this.#pace?.succeeded(batch, left.length, milliseconds);
    for (const [{ id }, { state }] of left) if (state === 'done') this.suspects.passed(id, batch.startedAt);

    const returned = failures.filter(({ change }) => this.#parts.writes.queue.isStillApproved(change));
    const isBlocked = ({ problem }: { problem: Problem }): boolean => problem.code === 'site_firewall';
    for (const one of returned) if (one.state === 'errored' || isBlocked(one)) this.suspects.add(one.change.id);
    const held = returned.find((one) => one.state === 'not_sent' || isBlocked(one));
    if (!held || !isBlocked(held) || left.length > 1 || !this.suspects.convicts(held.change.id)) return held?.problem;
    this.#giveUp(held.change, held.problem);
    return undefined;
  }

  #giveUp(change: Change, problem: Problem): void {
    this.#parts.store.durably(() => abandon(this.#parts, change, 'failed', { problem: problem.toJSON() }));
  }
}
