import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Outcome } from '../../sites/contract/operation.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import type { Change } from '../model/change.ts';
import { abandon, enforcePowers } from '../transitions.ts';

/** A decision may be taken back, and a change corrected, while its record is being read. */
export function isUnchangedApproval({ store }: WriteContext, change: Change): boolean {
  return (
    store.get(
      "SELECT 1 FROM changes WHERE id = ? AND status = 'approved' AND fingerprint = ?",
      change.id,
      change.fingerprint,
    ) !== undefined
  );
}

export function unresolvedId(): Problem {
  return new Problem(
    'earlier_write_changed',
    'Nothing was written: this names a record that an earlier write did not make.',
  );
}

export function markUncertain({ writes }: WriteContext, change: Change, cause: string): void {
  const problem = new Problem(
    'outcome_unknown',
    `The write was sent, but its outcome was lost, so it may or may not be on the site. Do not send it again: Paneldesk keeps looking, and a person can settle it. ${cause}`,
  );
  writes.setStatus(change, 'uncertain', { problem: problem.toJSON() });
  writes.ledger.noteInDoubt(change.writeId);
}

export function recordFailure(
  parts: WriteContext,
  connection: Connection,
  change: Change,
  outcome: Exclude<Outcome, { state: 'done' }>,
): void {
  const { writes } = parts;
  if (outcome.state === 'queued_on_site') return writes.setStatus(change, 'queued_on_site', { data: outcome.data });
  if (outcome.problem instanceof SiteUnavailable) connection.noteHealth(outcome.problem);
  if (outcome.state === 'refused') return abandon(parts, change, 'failed', { problem: outcome.problem.toJSON() });
  if (outcome.state === 'unknown' || outcome.state === 'errored')
    return markUncertain(parts, change, outcome.problem.message);
  writes.setStatus(change, 'approved');
  // The agent may have been revoked while this was on its way.
  const { agentId } = writes.write(change.writeId);
  if (agentId !== null) enforcePowers(parts, parts.agents.get(agentId));
}
