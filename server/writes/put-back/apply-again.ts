import { isRefusal, Problem } from '../../common/problem.ts';
import type { RecordOperation } from '../../sites/contract/operation.ts';
import type { Fields } from '../../sites/contract/panel.ts';
import { galleryEditBetween } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Change } from '../model/change.ts';
import type { WritePipeline } from '../pipeline.ts';
import type { Planner } from '../plan/planner.ts';
import { answerNotices, APPLY_AGAIN, putBackNotices } from '../store/history/put-back.ts';
import type { WriteReader } from '../store/write-reader.ts';
import { withEdit } from './lost-edits.ts';
import { lostIn } from './watch.ts';

/** One update for all that a record has lost of these changes, on top of what it holds now. */
async function planAgain(planner: Planner, stored: WriteReader, changes: Change[]): Promise<void> {
  const [{ siteId, recordKey, plan, result }] = changes as [Change];
  const { address } = plan.operation as RecordOperation;
  const [panel] = await planner.withPanel(address, () => undefined);
  const { record } = await planner.view(panel, result.id!);
  const [values, input]: [Fields, Fields] = [{ ...record.values }, {}];
  for (const edit of lostIn(stored, siteId, recordKey, record)) {
    const { change, name, field } = edit;
    const value = changes.some(({ id }) => id === change.id) ? withEdit(edit, values[name]!) : undefined;
    if (value === undefined) continue;
    values[name] = value;
    input[name] = field?.type === 'gallery' ? galleryEditBetween(record.values[name], value) : value;
  }
  if (Object.keys(input).length === 0) return;
  const tool = panel.schema.form ? undefined : 'set_field';
  await planner.update(address, record.id, input, { tool, allowShrink: true });
}

/** Queues the site's changes that were put back as one write, for a person to review. No id means that none is lost any more. */
export async function applyAgain(
  writes: WritePipeline,
  connection: Connection,
  changeIds: number[],
): Promise<number | null> {
  const { stored } = writes;
  const asked = new Set(changeIds);
  const ids = putBackNotices(stored.store).flatMap(({ change, siteId, isRepeat }) =>
    asked.has(change) && siteId === connection.id && !isRepeat ? change : [],
  );
  const changes = ids.map((id) => stored.change(id));
  const planner = writes.planner(connection, { reviewed: true });
  for (const [panel, onPanel] of Map.groupBy(changes, ({ plan }) => (plan.operation as RecordOperation).address.panel))
    await planner.records.preload(
      await connection.open({ panel }),
      onPanel.map(({ result }) => result.id!),
    );
  const refusals: Problem[] = [];
  const planned: number[] = [];
  for (const onRecord of Map.groupBy(changes, ({ recordKey }) => recordKey).values()) {
    try {
      await planAgain(planner, stored, onRecord);
      planned.push(...onRecord.map(({ id }) => id));
    } catch (error) {
      // Its notice stays, and asking again tells why.
      if (!isRefusal(error)) throw error;
      refusals.push(error);
    }
  }
  const [first] = planner.drafts;
  if (!first) {
    answerNotices(stored.store, planned);
    if (refusals[0]) throw refusals[0];
    return null;
  }
  await planner.finish();
  return writes.submit(
    { siteId: connection.id, tool: APPLY_AGAIN, title: first.plan.title },
    planner,
    undefined,
    () => {
      if (answerNotices(stored.store, planned) < planned.length)
        throw new Problem(
          'answered_already',
          'Some of these changes were dealt with meanwhile. Look at the list again.',
        );
    },
  );
}
