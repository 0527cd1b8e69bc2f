import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Outcome } from '../../sites/contract/operation.ts';
import type { WriteContext } from '../context.ts';
import type { Change } from '../model/change.ts';
import { abandon, enforcePowers } from '../transitions.ts';

export function unresolvedId(): Problem {
  return new Problem(
    'earlier_write_changed',
    'Nothing was written: this names a record that an earlier write did not make.',
  );
}

export function cancellation(): Problem {
  return new Problem('cancelled', 'Nothing was sent: the call was cancelled before this left.');
}

export function markUncertain({ writes }: WriteContext, change: Change, cause: string): void {
  const problem = new Problem(
    'outcome_unknown',
    `The write was sent, but its outcome was lost, so it may or may not be on the site. Do not send it again: Paneldesk keeps looking, and a person can settle it. ${cause}`,
  );
  writes.setStatus(change, 'uncertain', { problem: problem.toJSON() });
  writes.ledger.noteInDoubt(change.writeId);
}

/** For a change of which the site has certainly stored nothing. */
export function returnToApproved(parts: WriteContext, change: Change): void {
  const { writes } = parts;
  if (writes.queue.isCancelled(change)) return abandon(parts, change, 'rejected', { problem: cancellation().toJSON() });
  writes.setStatus(change, 'approved');
  // The agent may have been revoked while this was on its way.
  const { agentId } = writes.write(change.writeId);
  if (agentId !== null) enforcePowers(parts, parts.agents.get(agentId));
}

/** An `errored` change stays `sending`, for the look on the site that follows. `isShared` says that others errored with it. */
export function recordFailure(
  parts: WriteContext,
  change: Change,
  outcome: Exclude<Outcome, { state: 'done' }>,
  isShared = false,
): void {
  const { writes } = parts;
  switch (outcome.state) {
    case 'queued_on_site':
      return writes.setStatus(change, 'queued_on_site', { data: outcome.data });
    case 'refused':
      return abandon(parts, change, 'failed', { problem: outcome.problem.toJSON() });
    case 'unknown':
      return markUncertain(parts, change, outcome.problem.message);
    case 'not_sent':
      return returnToApproved(parts, change);
    case 'errored': {
      const mayGoAgain = isShared || outcome.problem instanceof SiteUnavailable;
      const intent = { asked: {}, ...writes.intentOf(change.id), endedWith: outcome.problem.toJSON(), mayGoAgain };
      return writes.setStatus(change, 'sending', {}, intent);
    }
  }
}
