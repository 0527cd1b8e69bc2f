import { z } from 'zod';
import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { isRefusal, Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import type { Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf, writableNames } from '../../sites/contract/values.ts';
import type { Change } from '../../writes/model/change.ts';
import { requireEditable, requireTable } from '../../writes/model/panel-rules.ts';
import { idOf } from './changed-id.ts';
import { addressOf, anyValue, flag, listOf, panel, params, recordId, subPage } from '../inputs.ts';
import { refuseUnread } from '../long-results/refuse-unread.ts';
import { loadHolders, percentIn, planPercentage } from './percentages.ts';
import { defineTool } from '../tool.ts';

export const MAX_RECORDS_SET = 5000;
/** As many as WIZZO's own tool takes. Past that, an answer lists only the records that failed. */
const LISTED = 50;

const input = z
  .strictObject({
    panel,
    field: z.string().min(1),
    id: recordId.optional(),
    ids: listOf(z.array(recordId).min(1).max(MAX_RECORDS_SET)).optional(),
    value: anyValue.optional(),
    records: listOf(
      z
        .array(z.strictObject({ id: recordId, value: anyValue }))
        .min(1)
        .max(MAX_RECORDS_SET),
    ).optional(),
    page: subPage,
    params,
    tblID: z.union([z.string(), z.number().transform(String)]).optional(),
    allow_shrink: flag.optional(),
  })
  .refine(
    ({ id, ids, records, value }) =>
      [id, ids, records].filter((given) => given !== undefined).length === 1 &&
      (records ? value == null : value !== undefined),
    'give either id and value, ids and value, or records',
  )
  .refine(
    ({ records = [] }) => new Set(records.map(({ id }) => id)).size === records.length,
    'records names one id twice',
  );

type Input = z.output<typeof input>;

function valuesById({ ids, value = null, records }: Input): { id: RecordId; value: Json }[] {
  return records ?? [...new Set(ids)].map((id) => ({ id, value }));
}

/** A column is edited in its table, and any other field through the form. */
function toolFor(opened: Panel, { field, tblID }: Input): 'set_field' | 'save_record' {
  const { id = '', columns } = requireTable(opened);
  // Only the table that a page describes can be read, and so checked and undone.
  if (tblID && tblID !== id) throw unknownName('table', tblID, [id], ' that can be checked on this page');
  const isColumn = columns.some(({ name, editable }) => name === field && editable);
  if (!isColumn && writableNames(opened.schema).includes(field)) return 'save_record';
  requireEditable(opened, [field]);
  return 'set_field';
}

function resultOf(change: Change, field: string): JsonObject {
  const { problem, discrepancies } = change.result;
  const wasIgnored = discrepancies?.some((found) => found.field === field && found.kind === 'ignored');
  const error = wasIgnored ? 'The site ignored the value.' : problem?.error;
  return { id: idOf(change), ok: change.status === 'applied' && !wasIgnored, error };
}

export const setField = defineTool({
  name: 'set_field',
  description: `Sets one field: on one record with id and value, or on up to ${MAX_RECORDS_SET} with ids and value, or records. A list takes {add, remove}, which keeps the rest; a price, {percent: 10}.`,
  effect: 'change',
  input,
  async plan(given, planner, call) {
    const address = addressOf(given);
    const [opened, tool] = await planner.withPanel(address, (found) => toolFor(found, given));
    planner.needsTools.add(tool);
    const ids = given.id === undefined ? valuesById(given).map(({ id }) => id) : [given.id];
    await refuseUnread(call, address, ids, [given.field]);
    const set = async (id: RecordId, value: Json | undefined): Promise<void> => {
      const percent = percentIn(fieldsOf(opened.schema).get(given.field), value);
      await (percent === undefined
        ? planner.update(address, id, { [given.field]: value }, { tool, allowShrink: given.allow_shrink })
        : planPercentage(planner, opened, id, { name: given.field, percent, tool }));
    };
    if (given.id !== undefined) return set(given.id, given.value);

    const wanted = valuesById(given);
    await planner.records.preload(
      opened,
      ids,
      fieldsOf(opened.schema).get(given.field)?.publishes ? undefined : [given.field],
    );
    if (wanted.some(({ value }) => isObject(value))) await loadHolders(planner, opened, ids, given.field);
    const refusals: { id: RecordId; problem: Problem }[] = [];
    for (const { id, value } of wanted) {
      await set(id, value).catch((problem: unknown) => {
        if (!isRefusal(problem)) throw problem;
        refusals.push({ id, problem });
      });
    }
    const [first] = refusals;
    if (!first) return undefined;
    const refused = refusals
      .slice(0, LISTED)
      .map(({ id, problem }) => ({ id, ok: false, error: problem.message, code: problem.code }));
    if (planner.drafts.length > 0) return { refused, refused_more: refusals.length - refused.length || undefined };
    throw new Problem(first.problem.code, first.problem.message, {
      updated: 0,
      failed: refusals.length,
      results: refused,
    });
  },
  answer(changes, { id, field }, planned) {
    if (id !== undefined) return { id: idOf(changes[0]), field, updated: 1, action_result: changes[0]?.result.data };
    const results = [...changes.map((change) => resultOf(change, field)), ...((planned.refused ?? []) as JsonObject[])];
    const failures = results.filter(({ ok }) => !ok);
    return {
      updated: results.length - failures.length,
      failed: failures.length + Number(planned.refused_more ?? 0),
      results: results.length > LISTED ? failures.slice(0, LISTED) : results,
      refused: undefined,
      refused_more: undefined,
    };
  },
});
