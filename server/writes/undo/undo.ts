import { pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Caution, RecordOperation } from '../../sites/contract/operation.ts';
import type { Fields, Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf, galleryEditBetween, isEmpty, sameValue } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import type { Change, PlannedChange } from '../model/change.ts';
import { listEditBetween, spansOf } from '../model/merge-field.ts';
import { holdsIds, idsIn } from '../model/placeholders.ts';
import { fileKey, planUpload, planWithoutFields } from '../plan/plan-file.ts';
import { shownFields } from '../plan/plan-record.ts';
import type { Draft } from '../store/write-store.ts';
import { filesNamedIn } from './remade-files.ts';
import { Successors } from './successors.ts';
import { inUndoOrder } from './undo-order.ts';
import { changeToUndo } from './undo-state.ts';

const MAYBE_EDITED: Caution = {
  code: 'maybe_edited',
  message: "The site's answer was lost when this was made, so some of what it holds may be a colleague's work.",
};

function asOperationFields(panel: Panel, from: Fields, to: Fields): Fields {
  const isGallery = (name: string): boolean => fieldsOf(panel.schema).get(name)?.type === 'gallery';
  return Object.fromEntries(
    Object.entries(to).map(([name, value]) => [name, isGallery(name) ? galleryEditBetween(from[name], value) : value]),
  );
}

/** Only exact readings are in a result's before, so only those are written back. */
function inverseOfRecordChange(
  panel: Panel,
  { plan, result }: Change,
  id: RecordId,
  was: Fields,
  known: Fields,
): PlannedChange | undefined {
  const original = plan.operation as RecordOperation;
  const { address } = original;
  const { after: is = {} } = result;
  const fields = fieldsOf(panel.schema);
  const ownValues = (values: Fields): Fields =>
    pick(
      values,
      Object.keys(values).filter((name) => !fields.get(name)?.siteManaged),
    );
  const planned = (operation: RecordOperation, before: Fields, after: Fields): PlannedChange => {
    const shown = shownFields(panel, before, after);
    for (const [name, field] of Object.entries(shown)) field.names = { ...plan.shown[name]?.names, ...field.names };
    return {
      ...planWithoutFields(operation, plan.title),
      panelTitle: plan.panelTitle,
      link: result.link ?? plan.link,
      before,
      after,
      shown,
    };
  };

  if (original.kind === 'insert') {
    if (!panel.schema.table?.canDelete) return undefined;
    // What was read when it was found is shown to a person. What was never read must still be blank.
    const unread = result.unconfirmedFields?.filter((name) => !(name in { ...result.lossyAfter, ...is })) ?? [];
    const isDoubtful = unread.length === 0 && (result.unconfirmedFields !== undefined || result.idTyped);
    return {
      ...planned({ kind: 'delete', address, id }, ownValues(is), {}),
      lossyBefore: result.lossyAfter ?? {},
      wholeForm: true,
      unconfirmedFields: unread,
      cautions: isDoubtful ? [MAYBE_EDITED] : [],
    };
  }
  if (original.kind === 'delete' && !result.trashed) {
    const values = pick(
      was,
      Object.keys(was).filter((name) => !isEmpty(was[name])),
    );
    if (Object.keys(values).length === 0) return undefined;
    return planned({ kind: 'insert', address, fields: asOperationFields(panel, {}, values) }, {}, values);
  }
  // A date that moves with each save of a draft is left alone, unless it moved because of publishing or the trash.
  const restored = Object.keys(was).filter(
    (name) =>
      (name in is ? !sameValue(was[name], is[name], fields.get(name)) : original.kind === 'delete') &&
      (name in plan.after || plan.wholeForm || !fields.get(name)?.siteManaged),
  );
  if (restored.length === 0) return undefined;
  const [before, after] = [pick(is, restored), pick(was, restored)];
  // Written back as it read, an undated draft's date would stick, and backdate the draft on the day that it is published.
  for (const name of plan.unset ?? []) if (name in after) after[name] = null;
  const tool =
    original.kind === 'update' && restored.every((name) => name in original.fields) ? original.tool : undefined;
  const operation = { address, id, fields: asOperationFields(panel, before, after), tool, allowShrink: true };
  const inverse = planned({ kind: 'update', ...operation }, before, after);
  const lists = restored.filter((name) => inverse.shown[name]?.multiple && inverse.shown[name].type !== 'gallery');
  const listEdits = Object.fromEntries(lists.map((name) => [name, listEditBetween(before[name], after[name])]));
  // Going back to the trash takes the whole record with it, and so a colleague's edit of any field.
  if (plan.inTrash && !result.trashed) {
    const whole = { ...ownValues(known), ...before };
    return { ...planned(inverse.operation as RecordOperation, whole, after), wholeForm: true };
  }
  return { ...inverse, spans: spansOf(inverse.shown, before, after), listEdits, inTrash: result.trashed };
}

/** All that is known of a record as a change left it, also from the changes that it took back. */
function valuesAfter(writes: WriteContext['writes'], { plan, result, undoes }: Change): Fields {
  const undone = undoes !== undefined && writes.statusOf(undoes) && writes.change(undoes);
  return { ...(undone && valuesAfter(writes, undone)), ...plan.before, ...result.after };
}

async function inverseOf(
  { writes }: WriteContext,
  connection: Connection,
  successors: Successors,
  change: Change,
  id: RecordId,
): Promise<Omit<Draft, 'needs'> | undefined> {
  const { operation, copy, title, placeholder } = change.plan;
  if (operation.kind === 'remove_file')
    return copy && { plan: planUpload(connection, copy.file, copy.caption), recordKey: fileKey(id) };
  if (operation.kind === 'upload' || operation.kind === 'call') {
    // Nothing shows that a file which a person named is the one, and there would be no copy of it.
    return placeholder === undefined || change.result.idTyped
      ? undefined
      : { plan: planWithoutFields({ kind: 'remove_file', id }, title), recordKey: fileKey(id) };
  }
  const panel = await connection.open(operation.address);
  const standing = await successors.asItStands(panel, change);
  const plan = inverseOfRecordChange(
    panel,
    standing,
    id,
    await successors.valuesBefore(panel, change),
    valuesAfter(writes, standing),
  );
  return plan && { plan, recordKey: recordKey(panel, id) };
}

/** The files and records that the values about to be taken back name. Rich text names a picture by its id too. */
function namedBy(inverse: PlannedChange, { plan, result }: Change): string[] {
  // A deletion also lets go of what the site's own fields name, such as a menu item's target.
  const isWhole = inverse.operation.kind === 'delete';
  const values = { ...(isWhole && result.after), ...inverse.before };
  return Object.entries({ ...(isWhole && plan.shown), ...inverse.shown }).flatMap(([name, { type }]) => {
    const value = values[name];
    if (type === 'html' && typeof value === 'string') return [...new Set(value.match(/\d+/g))].map(fileKey);
    if (!holdsIds(type)) return [];
    return idsIn(value).map((id) => (type === 'file' || type === 'gallery' ? fileKey(id) : `record#${id}`));
  });
}

/** The cells as the change left them. Any other may hold a colleague's work from before it. */
function ownCells({ plan, result: { lossyAfter = {} } }: Change): Fields {
  const isOwn = (name: string): boolean =>
    name in plan.after || (plan.wholeForm === true && !sameValue(plan.lossyBefore[name], lossyAfter[name]));
  return pick(lossyAfter, Object.keys(lossyAfter).filter(isOwn));
}

/** An undo that is under way counts, so this is no claim about the site: `undoStateOf` makes that. */
export function isUndone({ store }: WriteContext, changeId: number): boolean {
  return changeToUndo(store, changeId) === undefined;
}

/** Plans taking applied changes back, last first. It works from what was stored, so also offline. */
export async function planUndo(
  parts: WriteContext,
  connection: Connection,
  applied: Change[],
): Promise<{ drafts: Draft[]; skipped: Change[] }> {
  const drafts: Draft[] = [];
  const skipped: Change[] = [];
  const successors = new Successors(parts, connection);
  const lastCells = new Map<string, Fields>();
  const lastOnRecord = new Map<string, Draft>();
  const makers = new Map<number, Draft>();
  const mentions = new Map<string, Set<Draft>>();
  for (const change of await inUndoOrder(connection, successors, applied)) {
    const id =
      change.result.id === undefined ? undefined : successors.idOf(change.recordKey, change.result.id, change.id);
    const inverse = id === undefined ? undefined : await inverseOf(parts, connection, successors, change, id);
    if (!inverse || id === undefined) {
      lastCells.set(change.recordKey, { ...ownCells(change), ...lastCells.get(change.recordKey) });
      skipped.push(change);
      continue;
    }
    const { plan } = inverse;
    // Later changes that cannot be taken back are no colleague's work, so they do not keep a new record from going.
    if (plan.operation.kind === 'delete')
      plan.lossyBefore = { ...plan.lossyBefore, ...lastCells.get(change.recordKey) };
    const previous = lastOnRecord.get(inverse.recordKey);
    const draft: Draft = { ...inverse, needs: previous ? [previous] : [], undoes: change.id };
    if (plan.operation.kind === 'insert' || plan.operation.kind === 'upload') {
      plan.placeholder = parts.writes.nextPlaceholder();
      successors.add(draft.recordKey, plan.placeholder, change);
      makers.set(plan.placeholder, draft);
      draft.recordKey = `${draft.recordKey.slice(0, -String(id).length)}${plan.placeholder}`;
    }
    const remade = 'fields' in plan.operation ? filesNamedIn(plan, successors.filesSince(change.id)) : [];
    if (remade.length > 0) plan.remadeFiles = remade;
    draft.needs.push(...remade.flatMap(({ placeholder }) => makers.get(placeholder) ?? []));
    // A file or a category goes only after the records that name it have let go of it.
    if (plan.operation.kind === 'remove_file') draft.needs.push(...(mentions.get(fileKey(id)) ?? []));
    if (plan.operation.kind === 'delete') draft.needs.push(...(mentions.get(`record#${id}`) ?? []));
    for (const key of namedBy(plan, change)) mentions.set(key, mentions.get(key)?.add(draft) ?? new Set([draft]));
    lastOnRecord.set(draft.recordKey, draft);
    drafts.push(draft);
  }
  if (drafts.length > 0) return { drafts, skipped };
  throw new Problem(
    'nothing_to_undo',
    applied.length === 0
      ? 'There is nothing to undo: it was never applied, or has been undone already.'
      : "This cannot be undone from here: it changed nothing that could be read exactly, or the panel does not allow deleting. Use the site's admin.",
  );
}
