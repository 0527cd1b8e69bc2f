import { type Json, type JsonObject, pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Fields, SiteRecord } from '../../sites/contract/panel.ts';
import { isEmpty, sameValue } from '../../sites/contract/values.ts';
import type { Merged } from '../../text/merging/merge.ts';
import type { Choosing, Passage } from '../../text/merging/passages.ts';
import type { WriteContext } from '../context.ts';
import { type Change, OUTSTANDING, type PlannedChange, type ShownField } from '../model/change.ts';
import { editedList, mergeField, shapeOf, spansOf } from '../model/merge-field.ts';
import { placeholdersIn } from '../model/placeholders.ts';
import { annotate } from '../plan/annotate.ts';
import { goneFromSite } from '../plan/baseline.ts';
import { checkedFields } from '../plan/field-input.ts';
import { planFileRemoval } from '../plan/plan-file.ts';
import { keepNames, planRecordChange, shownFields } from '../plan/plan-record.ts';
import type { Choices } from '../store/review/review-changes.ts';
import { withFinalIds } from '../transitions.ts';
import { correctedFields } from './corrections.ts';

export interface Resolution extends Pick<Choosing, 'keep'> {
  /** A person's own values for whole fields. */
  fields?: JsonObject;
  /** In place of those that are stored. */
  choices?: Choices;
}

export interface OnPresent {
  plan: PlannedChange;
  /** By field: what both the change and somebody else have changed. */
  passages: Record<string, Passage[]>;
}

export function requireResolved(passages: OnPresent['passages']): void {
  const fields = Object.keys(passages).filter((name) => passages[name]?.some(({ choice }) => !choice));
  if (fields.length === 0) return;
  throw new Problem(
    'passages_clash',
    `Nothing was written: somebody else changed the same words of ${fields.join(', ')}. Choose whose stay, or give your own value.`,
    { fields },
  );
}

/** Undefined where the change's value stands as it is: nothing there can be anyone's work, or it cannot be read at all. */
function mergedOn(
  { shown, before, lossyBefore, after, unset }: PlannedChange,
  name: string,
  record: SiteRecord,
  choosing: Choosing,
): Merged | undefined {
  const [field, ours] = [shown[name], after[name] ?? null];
  if (field?.type === 'gallery' || (unset?.includes(name) && record.unset?.includes(name))) return undefined;
  const theirs = record.values[name];
  if (theirs === undefined) {
    const [base, cell] = [lossyBefore[name], record.cells[name]];
    if (base === undefined || cell === undefined || sameValue(base, cell)) return undefined;
    // A cell is never written back, so it is taken whole or not at all.
    return mergeField({ label: name, type: 'select' }, { base, ours, theirs: cell }, choosing);
  }
  const isSitesOwn = !(name in before) && (isEmpty(theirs) || shapeOf(field) !== 'parts');
  return isSitesOwn ? undefined : mergeField(field, { base: before[name] ?? null, ours, theirs }, choosing);
}

function mergedFields(
  plan: PlannedChange,
  asked: Fields,
  record: SiteRecord,
  { choices = {}, keep }: Resolution,
): { fields: Fields; passages: OnPresent['passages'] } {
  const [fields, passages] = [{ ...asked }, {} as OnPresent['passages']];
  for (const name of Object.keys(asked)) {
    const [listEdit, chosen] = [plan.listEdits?.[name], new Map(Object.entries(choices[name] ?? {}))];
    if (listEdit) fields[name] = editedList(record.values[name], listEdit);
    const merged = listEdit ? undefined : mergedOn(plan, name, record, { choose: (id) => chosen.get(id), keep });
    if (!merged) continue;
    if (merged.passages.length > 0) passages[name] = merged.passages;
    if (!(name in record.values) && merged.value === (record.cells[name] as Json)) delete fields[name];
    else fields[name] = merged.value;
  }
  return { fields, passages };
}

function requireEarlierOnes({ writes }: WriteContext, change: Change, plan: PlannedChange): void {
  const [missing] = placeholdersIn(plan);
  const need =
    missing === undefined
      ? writes.needsOf(change.id).find(({ status }) => OUTSTANDING.includes(status))
      : writes.makerOf(missing);
  if (missing === undefined && !need) return;
  throw new Problem('needs_earlier_write', `This builds on write ${need?.writeId}. Apply that one first.`, {
    write: need?.writeId,
    title: need?.plan.title,
  });
}

/** What a stale or failed change would do to the record as it is now: its own difference, merged with what happened since. */
export async function planOnPresent(parts: WriteContext, change: Change, resolution: Resolution): Promise<OnPresent> {
  const connection = parts.sites.get(change.siteId);
  const plan = withFinalIds(parts, change.plan);
  requireEarlierOnes(parts, change, plan);
  let { operation } = plan;
  if (operation.kind === 'remove_file')
    return { plan: await planFileRemoval(parts, connection, operation.id, true), passages: {} };
  if (operation.kind === 'upload' || operation.kind === 'call') return { plan, passages: {} };
  const panel = await connection.open(operation.address);
  const record =
    'id' in operation ? (await connection.read(panel, [operation.id])).get(String(operation.id)) : undefined;
  if ('id' in operation && !record) throw goneFromSite(plan.title);
  const own = correctedFields(panel, { ...plan, before: record?.values ?? {} }, resolution.fields ?? {});
  let passages: OnPresent['passages'] = {};
  if ('fields' in operation) {
    const { fields: all } = operation;
    const asked = pick(
      all,
      Object.keys(all).filter((name) => !(name in own)),
    );
    const choices = resolution.choices ?? parts.writes.reviews.choices(change.id);
    const merged = record ? mergedFields(plan, asked, record, { ...resolution, choices }) : { fields: asked, passages };
    passages = merged.passages;
    const typed = Object.keys(passages).filter((name) =>
      passages[name]?.some(({ choice }) => typeof choice === 'object'),
    );
    const checked = checkedFields(panel.schema, pick(merged.fields, typed), false);
    operation = { ...operation, fields: { ...merged.fields, ...checked, ...own } };
  }
  if (operation.kind === 'update')
    operation.allowShrink ||= Object.keys(operation.fields).every((name) => name in (record?.values ?? {}));
  const replanned = planRecordChange(connection.site, { panel, operation, record });
  const { shown, before, after } = replanned;
  replanned.spans = plan.spans && spansOf(shown, before, pick(after, Object.keys(plan.spans)));
  replanned.listEdits =
    plan.listEdits &&
    pick(
      plan.listEdits,
      Object.keys(after).filter((name) => !(name in own)),
    );
  const named = keepNames(replanned, plan);
  await annotate(parts, connection, [{ panel, plan: named }], false);
  return { plan: named, passages };
}

/** The fields that somebody else changed under a stale change, with names for the ids and options that they hold now. */
export async function presentFields(
  parts: WriteContext,
  { siteId, plan, result }: Change,
): Promise<Record<string, ShownField>> {
  const { present = {} } = result;
  if (!('address' in plan.operation)) return {};
  const connection = parts.sites.get(siteId);
  const panel = await connection.open(plan.operation.address);
  const shown = shownFields(panel, plan.before, present);
  // Both sides are given as held, since an id that names nothing is no fault of this change's.
  const held = Object.entries(present).map(([name, value]) => [name, [plan.before[name] ?? null, value]]);
  const values = Object.fromEntries(held) as Fields;
  const named = keepNames({ ...plan, shown, before: values, after: values }, plan);
  await annotate(parts, connection, [{ panel, plan: named }], false);
  return named.shown;
}
