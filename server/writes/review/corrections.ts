import { canonicalJson, type JsonObject, pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Caution } from '../../sites/contract/operation.ts';
import type { Fields, GalleryEdit, Panel, SiteRecord } from '../../sites/contract/panel.ts';
import { editedGallery, fieldsOf, galleryEditBetween, holdsLocalTime } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { applySpans } from '../../text/spans.ts';
import type { WriteContext } from '../context.ts';
import type { Change, PlannedChange } from '../model/change.ts';
import { matchesOf } from '../model/matches.ts';
import { listEditBetween, spansOf } from '../model/merge-field.ts';
import { holdsIds, idsIn, isPlaceholder, isSimulatedId } from '../model/placeholders.ts';
import { annotate } from '../plan/annotate.ts';
import { checkedFields } from '../plan/field-input.ts';
import { takeListEdits } from '../plan/list-edits.ts';
import { keepNames, namedIn, shownFields, shrinkCautions, titleOf } from '../plan/plan-record.ts';

export interface Correction {
  /** New values for fields that the change writes. A gallery takes its whole list. */
  fields?: JsonObject;
  /** For each field, the indexes of the matches to leave out. */
  skipSpans?: Record<string, number[]>;
}

/** Cautions that follow from the values alone, whatever the plan said before. */
const OF_VALUES: readonly Caution['code'][] = ['scheduled', 'publishes', 'shrinks'];

/** A reviewer's values, checked as an agent's are, and spelt for the operation. */
export function correctedFields(panel: Panel, plan: PlannedChange, input: JsonObject): Fields {
  const { operation } = plan;
  const fields = checkedFields(panel.schema, input, false);
  takeListEdits(panel.schema, fields, plan.before, false);
  for (const [name, value] of Object.entries(fields)) {
    if (!('fields' in operation) || !(name in operation.fields)) {
      throw new Problem(
        'not_correctable',
        `This change does not write "${name}", so there is nothing to correct there.`,
        { name },
      );
    }
    const type = fieldsOf(panel.schema).get(name)?.type;
    const isStrange = (id: unknown): boolean =>
      (isPlaceholder(id) || isSimulatedId(id)) && !idsIn(plan.after[name]).includes(id);
    if (holdsIds(type) && idsIn(value).some(isStrange))
      throw new Problem('unknown_id', `"${name}" names a record that does not exist.`);
    if (type === 'gallery' && Array.isArray(input[name]))
      fields[name] = galleryEditBetween(plan.before[name], input[name]);
  }
  return fields;
}

/** The record that the plan was made on, where the whole of it is known here. */
function recordBehind(connection: Connection, panel: Panel, plan: PlannedChange): SiteRecord | undefined {
  if (!('id' in plan.operation)) return undefined;
  const { id } = plan.operation;
  const copy = connection.copies.find(panel, id)?.record;
  if (!copy && !plan.wholeForm) return undefined;
  return { id, title: plan.title, cells: plan.lossyBefore, values: { ...copy?.values, ...plan.before } };
}

/** `was` and `is` are what the driver says of the old values and the new. With no record to go on, only their difference counts. */
function cautionsFollowing({ cautions }: PlannedChange, was: Caution[], is: Caution[]): Caution[] {
  const isAmong = (list: Caution[], caution: Caution): boolean =>
    list.some((other) => canonicalJson(other) === canonicalJson(caution));
  const added = is.filter((caution) => OF_VALUES.includes(caution.code) || !isAmong(was, caution));
  const dropped = [...added, ...was.filter((caution) => !isAmong(is, caution))];
  return [...added, ...cautions.filter((caution) => !OF_VALUES.includes(caution.code) && !isAmong(dropped, caution))];
}

/** The plan with a reviewer's values. It needs only the cached schema, so it works offline. */
export async function correctedPlan(
  parts: WriteContext,
  { siteId, plan }: Change,
  { fields = {}, skipSpans = {} }: Correction,
): Promise<PlannedChange> {
  const { operation, before } = plan;
  if (!('fields' in operation))
    throw new Problem('not_correctable', 'This change has no values to correct. Approve or reject it.');
  const connection = parts.sites.get(siteId);
  const refresh = holdsLocalTime((await connection.open(operation.address)).schema, fields);
  const panel = await connection.open(operation.address, { refresh });
  const values = correctedFields(panel, plan, fields);
  const typed = Object.keys(values);
  const spans = { ...plan.spans };
  for (const [name, skipped] of Object.entries(pick(skipSpans, Object.keys(spans)))) {
    if (name in values) continue;
    spans[name] = matchesOf(plan, name).all.filter((_span, index) => !skipped.includes(index));
    values[name] = applySpans(before[name] as string, spans[name]);
  }
  // A corrected status may publish, which no check of single fields would cover.
  if (
    typed.some((name) => fieldsOf(panel.schema).get(name)?.publishes) &&
    operation.kind === 'update' &&
    !plan.wholeForm
  ) {
    throw new Problem(
      'not_correctable',
      'Publishing needs the whole record to be reviewed. Reject this, and publish in a change of its own.',
    );
  }
  const record = recordBehind(connection, panel, plan);
  const forecast = connection.site.forecast({
    panel,
    operation: { ...operation, fields: { ...operation.fields, ...values } },
    record,
  });
  const spelt = (forecast.operation as typeof operation).fields;
  const after = { ...plan.after };
  for (const [name, value] of Object.entries(spelt)) {
    if (plan.shown[name]?.type !== 'gallery') after[name] = value;
    else if (name in values) after[name] = editedGallery(before[name], value as GalleryEdit);
  }
  const cautions = cautionsFollowing(plan, cautionsOf(connection, panel, plan, record), [
    ...forecast.cautions,
    ...shrinkCautions(before, after),
  ]);
  const listEdits = Object.entries(plan.listEdits ?? {}).map(
    ([name, edit]) => [name, name in values ? listEditBetween(before[name], after[name]) : edit] as const,
  );
  const corrected = keepNames(
    {
      ...plan,
      operation: { ...operation, fields: spelt },
      title: operation.kind === 'insert' ? titleOf(panel, after) : plan.title,
      after,
      spans: plan.spans && { ...spans, ...spansOf(plan.shown, before, pick(pick(after, typed), Object.keys(spans))) },
      listEdits: plan.listEdits && Object.fromEntries(listEdits),
      shown: { ...plan.shown, ...shownFields(panel, before, plan.lossyBefore, after, namedIn(cautions)) },
      cautions,
      uncorrected: plan.uncorrected ?? plan,
    },
    plan,
  );
  if (typed.some((name) => holdsIds(plan.shown[name]?.type)))
    await annotate(parts, connection, [{ panel, plan: corrected }], false);
  return corrected;
}

function cautionsOf(
  connection: Connection,
  panel: Panel,
  { operation }: PlannedChange,
  record?: SiteRecord,
): Caution[] {
  try {
    return 'address' in operation ? connection.site.forecast({ panel, operation, record }).cautions : [];
  } catch (error) {
    // The old values may be refused by now, as a date that has passed is. That may be why they are corrected.
    if (error instanceof Problem) return [];
    throw error;
  }
}
