import { asUnavailable, Problem, toProblem } from '../../common/problem.ts';
import type { Caution, Outcome, RecordOperation, RecordRequest } from '../../sites/contract/operation.ts';
import type { Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import type { Change, ChangeResult } from '../model/change.ts';
import { placeholdersIn } from '../model/placeholders.ts';
import { changedOnSite, compareBaseline, goneFromSite, presentValues } from '../plan/baseline.ts';
import { expectedValues, namedIn, shownFields } from '../plan/plan-record.ts';
import { refusalsForUse } from '../plan/record-uses.ts';
import { abandon, markApplied, returnToQueue, updateReading, withFinalIds } from '../transitions.ts';
import { isUnchangedApproval, recordFailure, unresolvedId } from './outcomes.ts';
import { filledUnseen, maybeEdited, unwitnessedFields } from './unwitnessed.ts';
import { type Intent, verify } from './verify.ts';

interface Cleared {
  change: Change;
  request: RecordRequest;
  intent: Intent;
}

function operationOf(change: Change): RecordOperation {
  return change.plan.operation as RecordOperation;
}

function fieldsAtRisk(cautions: Caution[]): Set<string> {
  return new Set(cautions.flatMap(({ code, fields }) => (code === 'fields_at_risk' ? (fields ?? ['']) : [])));
}

/** Holds the change to its baseline. Answers what to send, or settles the change here. */
function check(
  parts: WriteContext,
  connection: Connection,
  panel: Panel,
  change: Change,
  record: SiteRecord | undefined,
): Cleared | undefined {
  const { plan } = change;
  const stop = (status: 'stale' | 'failed', problem: Problem, result?: ChangeResult): undefined => {
    abandon(parts, change, status, { ...result, problem: problem.toJSON() });
  };
  let operation = operationOf(change);
  if (placeholdersIn(plan).length > 0) return stop('stale', unresolvedId());
  if (operation.kind !== 'insert' && !record) return stop('stale', goneFromSite(plan.title));

  const earlier = parts.writes.needsOf(change.id).filter((need) => need.recordKey === change.recordKey);
  const { conflicts = [], edited, spans } = record ? compareBaseline(plan, record, earlier) : {};
  if (record && conflicts.length > 0)
    return stop('stale', changedOnSite(plan.title, conflicts), { present: presentValues(record, conflicts) });
  if (record?.trashed && !plan.inTrash) return stop('stale', goneFromSite(plan.title));
  const filled = record ? filledUnseen(panel, plan, record, earlier) : [];
  if (record && filled.length > 0)
    return stop('stale', maybeEdited(plan.title, filled), { present: presentValues(record, filled) });
  if (operation.kind === 'update') operation = { ...operation, fields: { ...operation.fields, ...edited } };

  try {
    const forecast = connection.site.forecast({ panel, operation, record });
    const accepted = fieldsAtRisk(plan.cautions);
    const newRisks = forecast.cautions.filter(
      ({ code, fields }) => code === 'fields_at_risk' && (fields ?? ['']).some((name) => !accepted.has(name)),
    );
    if (newRisks.length > 0) {
      // The approval did not cover this, so a person has to look again.
      const shown = { ...shownFields(panel, namedIn(newRisks)), ...plan.shown };
      parts.writes.replacePlan(change, { ...plan, shown, cautions: [...newRisks, ...plan.cautions] });
      returnToQueue(parts, change);
      return undefined;
    }
    if (forecast.operation.kind === 'update' && operation.kind === 'update')
      forecast.operation.allowShrink = operation.allowShrink;
    const intent: Intent = { asked: expectedValues(panel, forecast, record), record, spans };
    return { change, request: { panel, operation: forecast.operation, record }, intent };
  } catch (error) {
    const problem = toProblem(error);
    return stop(problem.code === 'stale' ? 'stale' : 'failed', problem);
  }
}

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
  if (kind === 'insert' && !after) result.unwitnessed = unwitnessedFields(parts, panel, change);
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
