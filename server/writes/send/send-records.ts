import { asUnavailable, Problem } from '../../common/problem.ts';
import type { Outcome } from '../../sites/contract/operation.ts';
import type { Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import type { Change, ChangeResult } from '../model/change.ts';
import { placeholdersIn } from '../model/placeholders.ts';
import { refusalsForUse } from '../plan/record-uses.ts';
import { abandon, markApplied, updateReading, withFinalIds } from '../transitions.ts';
import { check, fieldsAtRisk, operationOf } from './check.ts';
import { isUnchangedApproval, recordFailure } from './outcomes.ts';
import { unwitnessedFields } from './unwitnessed.ts';
import { type Intent, verify } from './verify.ts';

/** Records a change whose effect is on the site. `after` is as {@link verify} takes it. */
export function recordApplied(
  parts: WriteContext,
  panel: Panel,
  change: Change,
  intent: Intent,
  after: SiteRecord | null | undefined,
  facts: ChangeResult,
): void {
  const { kind } = change.plan.operation;
  const result = verify(panel, intent, after, kind === 'insert' || kind === 'update');
  // A field that changed unasked and unforeseen may be a colleague's save of the same moment: reported, never undone.
  const foreseen = fieldsAtRisk(change.plan.cautions);
  for (const found of result.discrepancies ?? [])
    if (found.kind === 'changed' && !foreseen.has(found.field)) delete result.before?.[found.field];
  if (kind === 'insert' && !after) result.unwitnessed = unwitnessedFields(panel, change);
  markApplied(parts, change, { ...result, ...facts });
  const { copies } = parts.sites.get(change.siteId);
  if (after) copies.keep(panel, [after]);
  else if (facts.id !== undefined) copies.forget(panel, facts.id);
  if (intent.record && after) updateReading(parts, change, intent.record, after);
}

async function readBack(
  connection: Connection,
  panel: Panel,
  ids: RecordId[],
): Promise<Map<string, SiteRecord> | undefined> {
  // The write is done whether or not it can be read back; it is then reported as unverified.
  return connection.read(panel, ids).catch(() => undefined);
}

/**
 * Checks and sends changes to different records of one panel: one read, then the write.
 * `justRead` are records that were read a moment ago, with nothing sent to the site since.
 */
export async function sendRecordChanges(
  parts: WriteContext,
  connection: Connection,
  stored: Change[],
  justRead: (key: string) => SiteRecord | undefined,
): Promise<void> {
  const changes = stored.map((change) => ({ ...change, plan: withFinalIds(parts, change.plan) }));
  const first = operationOf(changes[0] as Change);
  const panel = await connection.open(first.address, { access: 'write' });
  const idOf = (change: Change): RecordId | undefined => (change.plan.operation as { id?: RecordId }).id;
  const known = new Map(changes.map((change) => [change, justRead(change.recordKey)]));
  const toRead = changes
    .filter((change) => !known.get(change) && placeholdersIn(change.plan).length === 0)
    .flatMap((change) => idOf(change) ?? []);
  const knownIds = first.kind === 'insert' ? await connection.use((site) => site.newestIds(panel)) : undefined;
  const inUse = await refusalsForUse(connection, panel, changes);
  const records = await connection.read(panel, toRead);

  const cleared = parts.store.durably(() =>
    changes.flatMap((change) => {
      if (!isUnchangedApproval(parts, change)) return [];
      const refusal = inUse.get(change.id);
      if (refusal) {
        abandon(parts, change, 'stale', { problem: refusal.toJSON() });
        return [];
      }
      const ready = check(parts, connection, panel, change, known.get(change) ?? records.get(String(idOf(change))));
      if (ready) parts.writes.setStatus(change, 'sending', {}, { ...ready.intent, knownIds });
      return ready ?? [];
    }),
  );
  if (cleared.length === 0) return;

  const outcomes = await connection.site.send(
    cleared.map(({ request }) => request),
    () => undefined,
  );
  const sent = cleared.map((entry, index) => {
    const outcome = outcomes[index] as Outcome;
    return { ...entry, outcome, id: idOf(entry.change) ?? (outcome.state === 'done' ? outcome.id : undefined) };
  });
  const unseen = sent.flatMap(({ outcome, id }) =>
    outcome.state === 'done' && outcome.record === undefined ? (id ?? []) : [],
  );
  const afterwards = await readBack(connection, panel, unseen);

  parts.store.durably(() => {
    for (const { change, intent, outcome, id } of sent) {
      if (outcome.state === 'refused') connection.distrust(panel);
      if (outcome.state !== 'done') {
        recordFailure(parts, connection, change, outcome);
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
      } else recordApplied(parts, panel, change, intent, after, { id, mode: outcome.mode, data: outcome.data });
    }
  });
  const postponed = outcomes.find((outcome) => outcome.state === 'not_sent');
  if (postponed) throw asUnavailable(postponed.problem);
}
