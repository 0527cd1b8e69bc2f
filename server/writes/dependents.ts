import { Problem } from '../common/problem.ts';
import type { WriteContext } from './context.ts';
import type { Change, Following, PlannedChange } from './model/change.ts';
import { placeholdersIn } from './model/placeholders.ts';
import { dependenciesOf } from './plan/dependencies.ts';
import { rebasedPlan, shiftsBetween, shiftsPast, shiftsWith, shiftsWithout } from './plan/rebase.ts';
import { fingerprintOf } from './store/write-store.ts';

type Queue = Pick<WriteContext, 'writes'>;

export function returnToQueue({ writes }: Queue, change: Change): void {
  writes.decide(change, undefined);
  writes.setStatus(change, 'pending');
}

function block({ writes }: Queue, dependent: Pick<Change, 'id' | 'writeId'>, cause: Change, because: string): void {
  const problem = new Problem(
    'earlier_write_changed',
    `Nothing was written: this builds on write ${cause.writeId}, which ${because}. Read the record again, and make the change anew.`,
    { write: cause.writeId },
  );
  writes.setStatus(dependent, 'stale', { problem: problem.toJSON() });
}

/** Whatever waits for the change can no longer be applied as it was shown. */
export function spoilDependents(queue: Queue, change: Change, because: string): void {
  for (const dependent of queue.writes.reviews.waitingFor(change.id)) block(queue, dependent, change, because);
}

function markClashing(queue: Queue, later: Change, corrected: Change): void {
  const problem = new Problem(
    'clashes_with_correction',
    `Nothing was written: this changes words of write ${corrected.writeId} that a reviewer has since changed. Read the record again, and make the change anew.`,
  );
  queue.writes.setStatus(later, 'stale', { problem: problem.toJSON() });
  spoilDependents(queue, later, 'went stale');
}

/** An approval binds to what was shown, so a change that now reads differently waits for a person again. */
function replan(queue: Queue, change: Change, plan: PlannedChange): void {
  const differs = fingerprintOf(plan) !== change.fingerprint;
  if (!differs && plan.title === change.plan.title) return;
  queue.writes.reviews.retitleWrite(change, plan.title);
  queue.writes.replacePlan(change, plan);
  if (differs && change.status === 'approved') returnToQueue(queue, change);
}

/**
 * Takes a change that will never be applied out from under the agent's later ones to its record. Each keeps its own
 * difference. Answers those that truly need it: they name what it makes, or change its words.
 */
function takeOut(queue: Queue, change: Change): Change[] {
  const { writes } = queue;
  const { reviews } = writes;
  const waiting = new Set(reviews.waitingFor(change.id).map(({ id }) => id));
  const gone = [change];
  let shifts = shiftsWithout(change.plan);
  for (const later of reviews.later(change)) {
    // It is merged as it is sent, which leaves those words out.
    if (later.status === 'approved' && !waiting.has(later.id)) continue;
    const named = placeholdersIn(later.plan);
    const namesGone = gone.some(({ plan }) => named.includes(plan.placeholder ?? 0));
    const plan = namesGone ? undefined : rebasedPlan(later.plan, shifts, true);
    if (!plan && !waiting.has(later.id)) continue;
    shifts = shiftsPast(shifts, later.plan, plan);
    if (!plan) {
      reviews.addNeeds(later.id, [change.id]);
      gone.push(later);
      continue;
    }
    const needs = new Set(reviews.needIds(later.id));
    for (const { id } of gone.filter((need) => needs.has(need.id))) {
      reviews.dropNeed(later.id, id);
      const beneath = writes
        .needsOf(id)
        .filter(({ recordKey, status }) => recordKey === later.recordKey && status === 'applied');
      reviews.addNeeds(
        later.id,
        beneath.map((need) => need.id),
      );
    }
    const earlier = reviews.earlier(later).filter(({ id }) => !gone.some((other) => other.id === id));
    if (waiting.has(later.id)) reviews.addNeeds(later.id, dependenciesOf(plan, earlier));
    // It was approved to follow that change, whatever fields the two share.
    if (later.status === 'approved') returnToQueue(queue, later);
    replan(queue, { ...later, status: 'pending' }, plan);
  }
  return gone.slice(1);
}

/** For a change that was rejected or dismissed: what can do without it is rebased, and the rest goes stale. */
export function withdraw(queue: Queue, change: Change, because: string): void {
  const { writes } = queue;
  const gone = new Set<number>();
  const drop = (each: Change): void => {
    if (each !== change) block(queue, each, change, because);
    gone.add(each.id);
    for (const later of takeOut(queue, each)) {
      block(queue, later, change, because);
      gone.add(later.id);
    }
  };
  drop(change);
  // What still waits is in another record, or is a part of an undo or an import.
  for (const { id } of writes.reviews.waitingFor(change.id))
    if (!gone.has(id) && writes.reviews.needIds(id).some((need) => gone.has(need))) drop(writes.change(id));
  spoilDependents(queue, change, because);
}

/**
 * Puts a change, as it is now, under the agent's later ones to the record, which were planned on `old` or else without it.
 * Those that wait for it and change the same words go stale.
 */
function putUnder(queue: Queue, change: Change, old: PlannedChange | undefined, skipped = new Set<number>()): void {
  const { reviews } = queue.writes;
  const waiting = new Set(reviews.waitingFor(change.id).map(({ id }) => id));
  let shifts = old ? shiftsBetween(old, change.plan) : shiftsWith(change.plan);
  for (const later of reviews.later(change)) {
    if (skipped.has(later.id) || queue.writes.statusOf(later.id) === 'stale') continue;
    if (later.status === 'approved' && !waiting.has(later.id)) continue;
    const plan = rebasedPlan(later.plan, shifts, !old);
    if (plan) {
      shifts = shiftsPast(shifts, later.plan, plan);
      reviews.addNeeds(later.id, dependenciesOf(plan, [change]));
      replan(queue, later, plan.title === old?.title ? { ...plan, title: change.plan.title } : plan);
    } else if (waiting.has(later.id) || old) markClashing(queue, later, change);
  }
}

/** Carries what differs in a change's new plan into the changes that build on it. */
export function revise(queue: Queue, change: Change, plan: PlannedChange): void {
  const { writes } = queue;
  const { reviews } = writes;
  reviews.retitleWrite(change, plan.title);
  putUnder(queue, { ...change, plan }, change.plan);
  if (plan.placeholder === undefined || plan.title === change.plan.title) return;
  for (const { id } of reviews.waitingFor(change.id)) {
    const dependent = writes.change(id);
    for (const { names } of Object.values(dependent.plan.shown))
      if (names?.[plan.placeholder]) names[plan.placeholder] = plan.title;
    writes.replacePlan(dependent, dependent.plan);
  }
}

/** Gives a change's companions their new plans. One that has none goes stale. */
export function reviseCompanions(queue: Queue, change: Change, following: Following): void {
  for (const [{ id, fingerprint }, plan] of following) {
    const companion = queue.writes.change(id);
    if (companion.fingerprint !== fingerprint || !['pending', 'approved', 'stale'].includes(companion.status)) continue;
    if (plan) {
      replan(queue, companion, plan);
      revise(queue, companion, plan);
    } else markClashing(queue, companion, change);
  }
}

/** Returns to the queue what was stale only for want of this change. Answers those. */
export function unblock(queue: Queue, change: Change): Change[] {
  const { writes } = queue;
  const { reviews } = writes;
  const blocked = reviews.blockedBy(change.id);
  for (const dependent of blocked) returnToQueue(queue, dependent);
  for (const need of [change, ...blocked].flatMap(({ id }) => writes.needsOf(id)))
    if (['rejected', 'stale', 'failed'].includes(need.status)) spoilDependents(queue, need, 'was not applied');
  return blocked.filter(({ id }) => writes.statusOf(id) === 'pending');
}

/** Undoes {@link withdraw}, for a change that is back in the queue. */
export function reinstate(queue: Queue, change: Change): void {
  const back = [change, ...unblock(queue, change)];
  if (queue.writes.statusOf(change.id) !== 'pending') return;
  const skipped = new Set(back.map(({ id }) => id));
  for (const each of back) putUnder(queue, each, undefined, skipped);
}
