import { asList, type Json, pick } from '../../common/json.ts';
import { batches } from '../../common/pacing/batches.ts';
import { unlessProblem } from '../../common/problem.ts';
import type { Dependant, RecordOperation } from '../../sites/contract/operation.ts';
import type { Fields, Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import { sameValue, writableNames } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import type { Change, ChangeResult, PlannedChange } from '../model/change.ts';
import { editedList } from '../model/merge-field.ts';
import { nameIds } from '../plan/annotate.ts';
import { planWithoutFields } from '../plan/plan-file.ts';
import { shownFields } from '../plan/plan-record.ts';
import type { Intent } from '../send/verify.ts';

// Deleting a category unfiles its posts, moves its sub-categories up and deletes the menu items that lead to it.
// Each of those is stored as an applied change of the same write, so undo takes it back like any other.

/** Whole articles are held so many at a time. */
const READ_AT_ONCE = 200;

/** One that will be deleted too comes with all its values. */
export type KnownDependant = Dependant & { values?: Fields };

export type SideEffect = { panel: Panel; plan: PlannedChange; result: ChangeResult & { id: RecordId } };

type Reading = Pick<SiteRecord, 'values' | 'trashed'>;

/** For each operation, the other records that it is about to change, as they are now. */
export async function readDependants(
  connection: Connection,
  panel: Panel,
  operations: RecordOperation[],
): Promise<KnownDependant[][]> {
  const found: KnownDependant[][] = await connection.site.readDependants(
    operations.map((operation) => ({ panel, operation })),
  );
  for (const [name, group] of Map.groupBy(found.flat(), (dependant) => dependant.panel)) {
    // A cached schema may lack the very field, and what it lacks would not be restored.
    const own = await connection.open({ panel: name }, { refresh: true });
    const going = group.filter(({ fate }) => fate === 'deleted');
    const records = await connection.read(
      own,
      going.map(({ id }) => id),
    );
    for (const one of going) one.values = pick(records.get(String(one.id))?.values ?? {}, writableNames(own.schema));
  }
  return found;
}

function expectedOf({ fate, field, value, trashed }: Dependant, deleted: SiteRecord): Reading | undefined {
  if (fate === 'deleted') return undefined;
  const left = fate === 'unlisted' ? editedList(value, { add: [], remove: [deleted.id] }) : value;
  return { values: { [field]: fate === 'moved_up' ? (deleted.values[field] ?? null) : left }, trashed };
}

/** The field before and after, as far as the deletion alone accounts for the difference. */
function differenceIn(
  dependant: Dependant,
  deleted: SiteRecord,
  { values }: Reading,
  isPrompt: boolean,
): [Json, Json] | undefined {
  const { fate, field, value, lastSave = {} } = dependant;
  const present = values[field];
  if (present === undefined || fate === 'deleted') return undefined;
  // A move that is seen only later may be a colleague's, which undo must then find in its way.
  if (fate !== 'unlisted') return [value, isPrompt ? present : expectedOf(dependant, deleted)!.values[field]!];
  const list = editedList(present, { add: [], remove: [deleted.id] });
  const isUnsaved = Object.entries(lastSave).every(([name, then]) => sameValue(then, values[name]));
  const isDefault = isUnsaved && list.length === 1 && !asList(value).some((id) => sameValue(id, list[0]));
  return [[...(isDefault ? [] : list), deleted.id], list];
}

function sideEffectOn(
  panel: Panel,
  dependant: KnownDependant,
  deleted: SiteRecord,
  reading: Reading | undefined,
  isPrompt: boolean,
): SideEffect | undefined {
  const { id, title, field, values } = dependant;
  const { address } = panel;
  const effect = (operation: RecordOperation, before: Fields, after: Fields): SideEffect => {
    const shown = shownFields(panel, before, after);
    if (shown[field] && dependant.fate !== 'orphaned') shown[field].names = { [deleted.id]: deleted.title };
    const { trashed } = reading ?? {};
    const plan = { ...planWithoutFields(operation, title), before, after, shown, inTrash: trashed };
    return { panel, plan, result: { id, before, after, trashed } };
  };
  if (!reading) return values && effect({ kind: 'delete', address, id }, values, {});
  const [was, is] = differenceIn(dependant, deleted, reading, isPrompt) ?? [];
  if (was === undefined || is === undefined) return undefined;
  return effect({ kind: 'update', address, id, fields: { [field]: is } }, { [field]: was }, { [field]: is });
}

/**
 * What a deletion that has reached the site did to other records. `isPrompt` unless its answer was lost.
 * Those that cannot be read now are taken to be as the driver expected.
 */
export async function readSideEffects(
  parts: WriteContext,
  connection: Connection,
  { record: deleted, dependants = [] }: Partial<Intent>,
  isPrompt: boolean,
): Promise<SideEffect[]> {
  if (!deleted || dependants.length === 0) return [];
  const effects: SideEffect[] = [];
  const panels = await connection.panels().catch(unlessProblem);
  for (const [name, group] of Map.groupBy(dependants, ({ panel }) => panel)) {
    const panel = await connection.open({ panel: name });
    for (const some of batches(group, READ_AT_ONCE)) {
      const ids = some.map(({ id }) => id);
      const records = await connection.read(panel, ids).catch(unlessProblem);
      for (const one of some) {
        const reading = records ? records.get(String(one.id)) : expectedOf(one, deleted);
        const effect = sideEffectOn(panel, one, deleted, reading, isPrompt);
        if (!effect) continue;
        effect.plan.panelTitle = panels?.find((listed) => listed.name === name)?.title;
        effects.push(effect);
      }
    }
  }
  await nameIds(parts, connection, effects).catch(unlessProblem);
  return effects;
}

/** Call it just before the deletion itself is marked applied, so that undo makes the record again first. */
export function recordSideEffects({ writes, sites }: WriteContext, deletion: Change, effects: SideEffect[]): void {
  if (effects.length === 0) return;
  const { id: causedBy, writeId, siteId, decision } = deletion;
  const drafts = effects.map(({ panel, plan, result }) => ({
    plan: { ...plan, isCompanion: true, causedBy },
    recordKey: recordKey(panel, result.id),
    needs: [causedBy],
  }));
  for (const [at, id] of writes.addChanges(writeId, drafts, decision?.door).entries()) {
    const { panel, plan, result } = effects[at]!;
    writes.setStatus({ id, writeId }, 'applied', { ...result, order: writes.nextOrder() });
    if (plan.operation.kind === 'delete') sites.get(siteId).copies.forget(panel, result.id);
  }
}
