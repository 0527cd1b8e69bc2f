import { type Problem, toProblem } from '../../common/problem.ts';
import type { Caution, RecordOperation, RecordRequest } from '../../sites/contract/operation.ts';
import type { Panel, SiteRecord } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import { returnToQueue } from '../dependents.ts';
import type { Change, ChangeResult } from '../model/change.ts';
import { placeholdersIn } from '../model/placeholders.ts';
import { changedOnSite, compareBaseline, goneFromSite, presentValues } from '../plan/baseline.ts';
import { expectedValues, namedIn, shownFields } from '../plan/plan-record.ts';
import { abandon } from '../transitions.ts';
import { unresolvedId } from './outcomes.ts';
import { filledUnseen, maybeEdited } from './unconfirmed-fields.ts';
import type { Intent } from './verify.ts';

export interface Cleared {
  change: Change;
  request: RecordRequest;
  intent: Intent;
}

export function operationOf(change: Change): RecordOperation {
  return change.plan.operation as RecordOperation;
}

export function fieldsAtRisk(cautions: Caution[]): Set<string> {
  return new Set(cautions.flatMap(({ code, fields }) => (code === 'fields_at_risk' ? (fields ?? ['']) : [])));
}

/** Holds the change to its baseline. Answers what to send, or ends the change here. */
export function check(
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
  const { conflicts = [], edited } = record ? compareBaseline(plan, record, earlier) : {};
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
    const intent: Intent = { asked: expectedValues(panel, forecast, record), record };
    return { change, request: { panel, operation: forecast.operation, record }, intent };
  } catch (error) {
    const problem = toProblem(error);
    return stop(problem.code === 'stale' ? 'stale' : 'failed', problem);
  }
}
