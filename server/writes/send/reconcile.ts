import { pick } from '../../common/json.ts';
import { isRefusal } from '../../common/problem.ts';
import type { Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import { fieldsOf, isEmpty, sameValue } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import { type Change, SENT, statusIn } from '../model/change.ts';
import { markApplied, withFinalIds } from '../transitions.ts';
import { recordApplied } from './send-records.ts';
import { unwitnessedFields } from './unwitnessed.ts';
import type { Intent } from './verify.ts';

/** True only where all that can be read is as asked, and at least one such value was not so before. */
function showsEffect(panel: Panel, { asked, record: before }: Intent, now: SiteRecord): boolean {
  let hasEvidence = false;
  for (const [name, value] of Object.entries(asked)) {
    const field = fieldsOf(panel.schema).get(name);
    const kind = name in now.values ? 'values' : 'cells';
    const matches = name in now[kind] && sameValue(now[kind][name], value, field);
    // A cell that differs may only be a label or a cut text, which proves nothing either way.
    if (!matches && kind === 'values' && !field?.siteManaged) return false;
    const isNew = before
      ? !sameValue(before[kind][name], value, field)
      : typeof value === 'string' && !isEmpty(value) && !field?.options;
    if (matches && isNew) hasEvidence = true;
  }
  return hasEvidence;
}

/** Tells the records that were made after those were read. */
export function isNewerThan(knownIds: RecordId[] = []): (id: RecordId) => boolean {
  const highest = Math.max(0, ...knownIds.filter((id) => typeof id === 'number'));
  return (id) => (typeof id === 'number' ? id > highest : !knownIds.includes(id));
}

/** Whether a change is known to have made that record or file. */
export function isClaimed({ store }: WriteContext, connection: Connection, key: string): boolean {
  const sql = 'SELECT 1 FROM changes WHERE record_key = ? AND site_id = ? AND placeholder IS NOT NULL';
  return store.get(sql, key, connection.id) !== undefined;
}

/** The one new record that fits, unless another insert, whose id is not known either, could have made it. */
async function findInserted(
  parts: WriteContext,
  connection: Connection,
  panel: Panel,
  change: Change,
  intent: Intent,
): Promise<SiteRecord | undefined> {
  const { store, writes } = parts;
  const isFree = (id: RecordId): boolean => !isClaimed(parts, connection, recordKey(panel, id));
  const newest = await connection.use((site) => site.newestIds(panel));
  const candidates = newest.filter(isNewerThan(intent.knownIds)).filter(isFree);
  const [match, another] = [...(await connection.read(panel, candidates)).values()].filter(
    (record) => isFree(record.id) && showsEffect(panel, intent, record),
  );
  if (!match || another) return undefined;
  const rivals = store.all<{ id: number }>(
    `SELECT id FROM changes WHERE ${statusIn(SENT)} AND site_id = ? AND kind = 'insert'
       AND id != ? AND instr(record_key, ?) = 1`,
    connection.id,
    change.id,
    recordKey(panel, ''),
  );
  const couldHaveMade = (rival: Intent | undefined): boolean =>
    rival !== undefined && !rival.knownIds?.includes(match.id) && showsEffect(panel, rival, match);
  return rivals.some(({ id }) => couldHaveMade(writes.intentOf(id))) ? undefined : match;
}

/**
 * The record as this change alone would have left it. Time has passed, so a difference in any other field may be a
 * colleague's work, which neither undo nor the agent's next write may take for ours.
 */
function ownEffect(panel: Panel, { asked, record: before }: Intent, now: SiteRecord): SiteRecord {
  const managed = [...fieldsOf(panel.schema).values()].flatMap((field) => (field.siteManaged ? field.name : []));
  const own = [...Object.keys(asked), ...managed];
  return {
    ...now,
    values: { ...before?.values, ...pick(now.values, own) },
    cells: { ...before?.cells, ...pick(now.cells, own) },
  };
}

/** How to record the change, if its effect is on the site. */
async function findEffect(
  parts: WriteContext,
  connection: Connection,
  change: Change,
  intent: Intent,
): Promise<(() => void) | undefined> {
  const { operation } = change.plan;
  if (operation.kind === 'call') return undefined;
  if (operation.kind === 'upload') {
    const [item] = await connection.use((site) => site.media.findByContent([operation.file]));
    if (!item) return undefined;
    const data = await connection.use(async ({ media }) =>
      media.finishUpload?.(item, operation.file, operation.caption),
    );
    return () => markApplied(parts, change, { id: item.id, data: data ?? item });
  }
  if (operation.kind === 'remove_file') {
    const [item] = await connection.use((site) => site.media.read([operation.id]));
    return item ? undefined : () => markApplied(parts, change, { id: operation.id });
  }
  const panel = await connection.open(operation.address, { access: 'write' });
  if (operation.kind === 'insert') {
    const record = await findInserted(parts, connection, panel, change, intent);
    if (!record) return undefined;
    const facts = { id: record.id, mode: 'insert', unwitnessed: unwitnessedFields(panel, change, record) };
    return () => recordApplied(parts, panel, change, intent, record, facts);
  }
  const record = (await connection.read(panel, [operation.id])).get(String(operation.id));
  const { id } = operation;
  if (operation.kind === 'delete') {
    const isGone = !record || (record.trashed && !intent.record?.trashed);
    return isGone ? () => recordApplied(parts, panel, change, intent, record ?? null, { id }) : undefined;
  }
  if (!record || !showsEffect(panel, intent, record)) return undefined;
  return () => {
    const mode = operation.kind === 'update' ? 'update' : undefined;
    recordApplied(parts, panel, change, intent, ownEffect(panel, intent, record), { id, mode });
    connection.copies.keep(panel, [record]);
  };
}

/**
 * Looks on the site for the effect of a change whose outcome is not known. Finding it settles the change.
 * Not finding it settles nothing, since the site may still commit it.
 */
async function reconcile(parts: WriteContext, connection: Connection, stored: Change): Promise<void> {
  const intent = parts.writes.intentOf(stored.id);
  const record =
    intent && (await findEffect(parts, connection, { ...stored, plan: withFinalIds(parts, stored.plan) }, intent));
  if (record && parts.writes.statusOf(stored.id) === stored.status) parts.store.durably(record);
}

/** Throws only when the site as a whole, or the store, is out of use. */
export async function reconcileAll(
  parts: WriteContext,
  connection: Connection,
  changes: Change[],
  signal?: AbortSignal,
): Promise<void> {
  for (const change of changes) {
    if (signal?.aborted) return;
    await reconcile(parts, connection, change).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
  }
}
