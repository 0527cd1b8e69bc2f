import type { JsonObject } from '../../common/json.ts';
import { Problem, SiteUnavailable, toProblem } from '../../common/problem.ts';
import type { Caution, RecordOperation } from '../../sites/contract/operation.ts';
import type { Fields, GalleryEdit, Panel, SiteRecord } from '../../sites/contract/panel.ts';
import { editedGallery, fieldsOf, galleryEditBetween } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { applySpans, rebaseSpans, refindSpans, type TextSpan } from '../../text/spans.ts';
import type { WriteContext } from '../context.ts';
import { type Change, type PlannedChange, OUTSTANDING } from '../model/change.ts';
import { holdsIds, idsIn, isPlaceholder, isSimulatedId, placeholdersIn } from '../model/placeholders.ts';
import { changedOnSite, compareBaseline, goneFromSite, presentValues } from '../plan/baseline.ts';
import { checkedFields } from '../plan/field-input.ts';
import { planFileRemoval } from '../plan/plan-file.ts';
import { namedIn, planRecordChange, shownFields } from '../plan/plan-record.ts';
import { noteUses } from '../plan/record-uses.ts';
import { withChange } from '../plan/record-views.ts';
import { abandon, withFinalIds } from '../transitions.ts';

export interface Correction {
  /** New values for fields that the change writes. A gallery takes its whole list. */
  fields?: JsonObject;
  /** For each field, the indexes of the spans to leave out. */
  skipSpans?: Record<string, number[]>;
}

function keepNames(plan: PlannedChange, earlier: PlannedChange): PlannedChange {
  for (const [name, shown] of Object.entries(plan.shown))
    shown.names = { ...earlier.shown[name]?.names, ...shown.names };
  return { ...plan, panelTitle: earlier.panelTitle, placeholder: earlier.placeholder };
}

function correctedFields(panel: Panel, plan: PlannedChange, input: JsonObject): Fields {
  const { operation } = plan;
  const fields = checkedFields(panel.schema, input, false);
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

/** The plan with a reviewer's values. It needs only the cached schema, so it works offline. */
export async function correctedPlan(
  connection: Connection,
  plan: PlannedChange,
  { fields = {}, skipSpans = {} }: Correction,
): Promise<PlannedChange> {
  const { operation } = plan;
  if (!('fields' in operation))
    throw new Problem('not_correctable', 'This change has no values to correct. Approve or reject it.');
  const panel = await connection.open(operation.address);
  const values = correctedFields(panel, plan, fields);
  const spans: Record<string, TextSpan[]> = {};
  for (const [name, all] of Object.entries(plan.spans ?? {})) {
    if (name in values) continue;
    spans[name] = all.filter((_span, index) => !skipSpans[name]?.includes(index));
    values[name] = applySpans(plan.before[name] as string, spans[name]);
  }
  // A corrected status may publish, which no check of single fields would cover.
  const publishes = Object.keys(fields).some((name) => fieldsOf(panel.schema).get(name)?.publishes);
  if (publishes && operation.kind === 'update' && !plan.wholeForm) {
    throw new Problem(
      'not_correctable',
      'Publishing needs the whole record to be reviewed. Reject this, and publish in a change of its own.',
    );
  }
  const forecast = connection.site.forecast({
    panel,
    operation: { ...operation, fields: { ...operation.fields, ...values } },
    record: recordBehind(connection, panel, plan),
  });
  const spelt = (forecast.operation as typeof operation).fields;
  const after = { ...plan.after };
  for (const [name, value] of Object.entries(spelt)) {
    if (plan.shown[name]?.type !== 'gallery') after[name] = value;
    else if (name in values) after[name] = editedGallery(plan.before[name], value as GalleryEdit);
  }
  // A new risk to other fields is left to the check at sending, which hands the change back to the reviewer.
  const isAboutPublishing = ({ code }: Caution): boolean => code === 'scheduled' || code === 'publishes';
  const cautions = [
    ...forecast.cautions.filter(isAboutPublishing),
    ...plan.cautions.filter((caution) => !isAboutPublishing(caution)),
  ];
  const shown = shownFields(panel, plan.before, plan.lossyBefore, after, namedIn(cautions));
  return keepNames({ ...plan, operation: { ...operation, fields: spelt }, after, spans, shown, cautions }, plan);
}

function movedSpans(
  plan: PlannedChange,
  record: SiteRecord,
  replaced: string[],
): { spans: Record<string, TextSpan[]>; texts: Fields } {
  const moved = { spans: {} as Record<string, TextSpan[]>, texts: {} as Fields };
  for (const [name, spans] of Object.entries(plan.spans ?? {})) {
    if (replaced.includes(name)) continue;
    const [before, present] = [plan.before[name] as string, record.values[name]];
    const found =
      typeof present === 'string' && (rebaseSpans(before, spans, present) ?? refindSpans(before, spans, present));
    if (!found) {
      throw new Problem(
        'text_gone',
        `The text that this edit replaces is no longer in "${name}". Write the value yourself, or reject the change.`,
        {
          field: name,
          present,
        },
      );
    }
    [moved.spans[name], moved.texts[name]] = [found, applySpans(present, found)];
  }
  return moved;
}

/** What a stale or failed change would do to the record as it is now. */
export async function planOnPresent(
  parts: WriteContext,
  connection: Connection,
  change: Change,
  input: JsonObject = {},
): Promise<PlannedChange> {
  const plan = withFinalIds(parts, change.plan);
  const missing = placeholdersIn(plan)[0];
  if (missing !== undefined) {
    const write = parts.writes.makerOf(missing)?.writeId;
    throw new Problem('needs_earlier_write', `This needs what write ${write} makes. Apply that one first.`, { write });
  }
  let { operation } = plan;
  if (operation.kind === 'remove_file') return planFileRemoval(connection, parts.files, operation.id, true);
  if (operation.kind === 'upload' || operation.kind === 'call') return plan;
  const panel = await connection.open(operation.address);
  const record =
    'id' in operation ? (await connection.read(panel, [operation.id])).get(String(operation.id)) : undefined;
  if ('id' in operation && !record) throw goneFromSite(plan.title);
  const values = correctedFields(panel, { ...plan, before: record?.values ?? {} }, input);
  const { spans, texts } = record ? movedSpans(plan, record, Object.keys(values)) : { spans: undefined, texts: {} };
  if ('fields' in operation) operation = { ...operation, fields: { ...operation.fields, ...texts, ...values } };
  if (operation.kind === 'update')
    operation.allowShrink ||= Object.keys(operation.fields).every((name) => name in (record?.values ?? {}));
  const replanned = planRecordChange(connection.site, { panel, operation, record, spans });
  return keepNames(await noteUses(connection, panel, replanned), plan);
}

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
  const { conflicts } = compareBaseline(plan, record);
  const replanned =
    conflicts.length === 0 &&
    (await noteUses(
      connection,
      panel,
      planRecordChange(connection.site, { panel, operation, record, spans: plan.spans }),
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
  for (const change of parts.writes.where(
    "unread AND site_id = ? AND status = 'pending' ORDER BY c.id",
    connection.id,
  )) {
    try {
      await readUnreadChange(parts, connection, change);
    } catch (error) {
      if (error instanceof SiteUnavailable) throw error;
      if (parts.writes.statusOf(change.id) !== 'pending') continue;
      parts.store.durably(() => abandon(parts, change, 'failed', { problem: toProblem(error).toJSON() }));
    }
  }
}
