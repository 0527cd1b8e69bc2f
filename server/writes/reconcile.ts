import type { Connection } from '../sites/connection.ts';
import type { Panel, RecordId, SiteRecord } from '../sites/panel.ts';
import { recordKey } from '../sites/record-copies.ts';
import type { Change } from './change.ts';
import type { RoadParts } from './parts.ts';
import { recordApplied } from './send-records.ts';
import { markApplied, withFinalIds } from './transitions.ts';
import { fieldsOf, isEmpty, sameValue } from './values.ts';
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

async function findInserted(
  parts: RoadParts,
  connection: Connection,
  panel: Panel,
  intent: Intent,
): Promise<SiteRecord | undefined> {
  const known = intent.knownIds ?? [];
  const highest = Math.max(0, ...known.filter((id) => typeof id === 'number'));
  const isClaimed = (id: RecordId): boolean =>
    parts.store.get(
      "SELECT 1 FROM changes WHERE record_key = ? AND site_id = ? AND kind = 'insert'",
      recordKey(panel, id),
      connection.id,
    ) !== undefined;
  const newest = await connection.use((site) => site.newestIds(panel));
  const candidates = newest.filter(
    (id) => (typeof id === 'number' ? id > highest : !known.includes(id)) && !isClaimed(id),
  );
  const [match, another] = [...(await connection.read(panel, candidates)).values()].filter((record) =>
    showsEffect(panel, intent, record),
  );
  return another ? undefined : match;
}

/** How to record the change, if its effect is on the site. */
async function findEffect(
  parts: RoadParts,
  connection: Connection,
  change: Change,
  intent: Intent,
): Promise<(() => void) | undefined> {
  const { operation } = change.plan;
  if (operation.kind === 'call') return undefined;
  if (operation.kind === 'upload') {
    const [item] = await connection.use((site) => site.media.findByContent([operation.file]));
    return item && (() => markApplied(parts, change, { id: item.id, data: item }));
  }
  if (operation.kind === 'remove_file') {
    const [item] = await connection.use((site) => site.media.read([operation.id]));
    return item ? undefined : () => markApplied(parts, change, { id: operation.id });
  }
  const panel = await connection.open(operation.address);
  if (operation.kind === 'insert') {
    const record = await findInserted(parts, connection, panel, intent);
    return record && (() => recordApplied(parts, panel, change, intent, record, { id: record.id, mode: 'insert' }));
  }
  const record = (await connection.read(panel, [operation.id])).get(String(operation.id));
  const isThere =
    operation.kind === 'delete' ? !record || record.trashed : record && showsEffect(panel, intent, record);
  return isThere ? () => recordApplied(parts, panel, change, intent, record ?? null, { id: operation.id }) : undefined;
}

/**
 * Looks on the site for the effect of a change whose outcome is not known. Finding it settles the change.
 * Not finding it settles nothing, since the site may still commit it.
 */
export async function reconcile(parts: RoadParts, connection: Connection, stored: Change): Promise<boolean> {
  const intent = parts.writes.intentOf(stored.id);
  const record =
    intent && (await findEffect(parts, connection, { ...stored, plan: withFinalIds(parts, stored.plan) }, intent));
  if (!record || parts.writes.statusOf(stored.id) !== stored.status) return false;
  parts.store.durably(record);
  return true;
}
