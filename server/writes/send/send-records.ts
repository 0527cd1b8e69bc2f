import { Problem } from '../../common/problem.ts';
import type { Outcome } from '../../sites/contract/operation.ts';
import type { Panel, RecordId } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import type { Change } from '../model/change.ts';
import { placeholdersIn } from '../model/placeholders.ts';
import { abandon, withFinalIds } from '../transitions.ts';
import { readDependants, readSideEffects, recordSideEffects, type SideEffect } from '../undo/side-effects.ts';
import { recordApplied } from './applied.ts';
import type { Attempt } from './attempt.ts';
import { check, type Cleared, operationOf } from './check.ts';
import { recordFailure } from './outcomes.ts';
import { refusalsForUse } from './refusals-for-use.ts';

function idOf(change: Change): RecordId | undefined {
  const operation = operationOf(change);
  return 'id' in operation ? operation.id : undefined;
}

/** Undefined for all of them: a write to one record is followed in every field, which the agent's next write may rest on. */
function neededFields({ writes }: WriteContext, changes: Change[]): string[] | undefined {
  const writeIds = [...new Set(changes.map(({ writeId }) => writeId))];
  if (writeIds.some((id) => writes.write(id).size === 1) || changes.some(({ plan }) => plan.wholeForm))
    return undefined;
  return changes.flatMap(({ plan }) => Object.keys(plan.after));
}

/** Reads what the changes rest on, the records last, and stores the intent of each that still holds. */
async function clear(
  parts: WriteContext,
  connection: Connection,
  panel: Panel,
  changes: Change[],
  attempt: Attempt,
): Promise<Cleared[]> {
  const { store, writes } = parts;
  // First, since it throws where the login cannot be unsealed.
  const { site } = connection;
  const resolved = changes.filter(({ plan }) => placeholdersIn(plan).length === 0);
  const [knownIds, inUse, undoData, dependants] = await Promise.all([
    changes.some((change) => idOf(change) === undefined) ? connection.use(() => site.newestIds(panel)) : undefined,
    refusalsForUse(parts.mirrors, connection, resolved),
    // Not through `use`: mostly it makes no request, and so says nothing of the site's health.
    site.readUndoData(resolved.map((change) => ({ panel, operation: operationOf(change) }))),
    readDependants(connection, panel, resolved.map(operationOf)),
  ]);
  const atHand = new Map(resolved.map((change) => [change, attempt.recordAtHand(change)]));
  const toRead = resolved.flatMap((change) => (atHand.get(change) ? [] : (idOf(change) ?? [])));
  const records = await connection.read(panel, toRead, neededFields(parts, changes));

  return store.durably(() =>
    changes.flatMap((change) => {
      if (!writes.queue.isStillApproved(change)) return [];
      const refusal = inUse.get(change.id);
      if (refusal) {
        abandon(parts, change, 'stale', { problem: refusal.toJSON() });
        return [];
      }
      const ready = check(parts, connection, panel, change, atHand.get(change) ?? records.get(String(idOf(change))));
      if (!ready) return [];
      const at = resolved.indexOf(change);
      Object.assign(ready.intent, { knownIds, undoData: undoData[at], dependants: dependants[at] });
      if (ready.request.record?.trashed || change.undoes) ready.request.undoData = writes.queue.undoDataFor(change);
      writes.setStatus(change, 'sending', {}, ready.intent);
      return ready;
    }),
  );
}

/** Checks and sends changes to different records of one panel: one read, then the write. */
export async function sendRecordChanges(
  parts: WriteContext,
  connection: Connection,
  stored: Change[],
  attempt: Attempt,
): Promise<void> {
  const changes = stored.map((change) => ({ ...change, plan: withFinalIds(parts, change.plan) }));
  const panel = await connection.open(operationOf(changes[0] as Change).address, { access: 'write' });
  const cleared = await clear(parts, connection, panel, changes, attempt);
  if (cleared.length === 0) return;

  const outcomes = await attempt.send(
    cleared.map(({ change }) => change),
    (guard) =>
      connection.site.send(
        cleared.map(({ request }) => request),
        guard,
      ),
  );
  const sent = cleared.map((entry, index) => {
    const outcome = outcomes[index] as Outcome;
    return { ...entry, outcome, id: idOf(entry.change) ?? (outcome.state === 'done' ? outcome.id : undefined) };
  });
  const unseen = sent.flatMap(({ outcome, id }) =>
    outcome.state === 'done' && outcome.record === undefined ? (id ?? []) : [],
  );
  // The write is done whether or not it can be read back; it is then reported as unverified.
  const afterwards = await connection.read(panel, unseen, neededFields(parts, changes)).catch(() => undefined);
  const sideEffects = new Map<Change, SideEffect[]>();
  for (const { change, intent, outcome } of sent)
    if (outcome.state === 'done') sideEffects.set(change, await readSideEffects(parts, connection, intent, true));
  const isErrorShared = outcomes.filter(({ state }) => state === 'errored').length > 1;

  parts.store.durably(() => {
    for (const { change, intent, outcome, id } of sent) {
      if (outcome.state === 'refused' || outcome.state === 'errored') connection.distrust(panel);
      if (outcome.state !== 'done') {
        recordFailure(parts, change, outcome, isErrorShared);
        continue;
      }
      const isDeletion = change.plan.operation.kind === 'delete';
      const after =
        outcome.record === undefined
          ? (afterwards?.get(String(id)) ?? (isDeletion ? null : undefined))
          : outcome.record;
      if (isDeletion && after && !after.trashed) {
        const problem = new Problem(
          'not_deleted',
          `The site reported success, but "${change.plan.title}" is still there. Delete it in the site's admin.`,
        );
        abandon(parts, change, 'failed', { problem: problem.toJSON() });
        continue;
      }
      recordSideEffects(parts, change, sideEffects.get(change)!);
      recordApplied(parts, panel, change, intent, after, { id, mode: outcome.mode, data: outcome.data });
    }
  });
}
