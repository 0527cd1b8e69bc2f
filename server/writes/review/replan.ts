import { SiteUnavailable, toProblem } from '../../common/problem.ts';
import type { RecordOperation } from '../../sites/contract/operation.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import { type Change, OUTSTANDING } from '../model/change.ts';
import { isPlaceholder } from '../model/placeholders.ts';
import { changedOnSite, compareBaseline, goneFromSite, presentValues } from '../plan/baseline.ts';
import { keepNames, planRecordChange } from '../plan/plan-record.ts';
import { noteUses } from '../plan/record-uses.ts';
import { withChange } from '../plan/record-views.ts';
import { abandon, withFinalIds } from '../transitions.ts';

async function readUnreadChange(parts: WriteContext, connection: Connection, change: Change): Promise<void> {
  const plan = withFinalIds(parts, change.plan);
  const operation = plan.operation as Exclude<RecordOperation, { kind: 'insert' }>;
  const panel = await connection.open(operation.address);
  const stored = isPlaceholder(operation.id)
    ? undefined
    : (await connection.read(panel, [operation.id])).get(String(operation.id));
  if (!stored) throw goneFromSite(plan.title);
  const record = parts.writes
    .needsOf(change.id)
    .filter((need) => need.recordKey === change.recordKey && OUTSTANDING.includes(need.status))
    .reduce((view, need) => withChange(view, need.plan, false), stored);
  const { conflicts, edited } = compareBaseline(plan, record);
  const { spans, listEdits } = plan;
  const asked = 'fields' in operation ? { ...operation, fields: { ...operation.fields, ...edited } } : operation;
  const replanned =
    conflicts.length === 0 &&
    (await noteUses(
      parts.mirrors,
      connection,
      panel,
      planRecordChange(connection.site, { panel, operation: asked, record, spans, listEdits, origin: 'written' }),
    ));
  if (parts.writes.statusOf(change.id) !== 'pending') return;
  parts.store.durably(() => {
    if (!replanned) {
      abandon(parts, change, 'stale', {
        problem: changedOnSite(stored.title, conflicts).toJSON(),
        present: presentValues(record, conflicts),
      });
    } else parts.writes.replacePlan(change, keepNames(replanned, plan));
  });
}

/** Gives a before to the changes that were queued while the site was down. */
export async function readUnreadChanges(parts: WriteContext, connection: Connection): Promise<void> {
  for (const change of parts.writes.reviews.unread(connection.id)) {
    try {
      await readUnreadChange(parts, connection, change);
    } catch (error) {
      if (error instanceof SiteUnavailable) throw error;
      if (parts.writes.statusOf(change.id) !== 'pending') continue;
      parts.store.durably(() => abandon(parts, change, 'failed', { problem: toProblem(error).toJSON() }));
    }
  }
}
