import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import type { ProblemCode } from '../common/problem-codes/index.ts';
import { isRefusal, Problem } from '../common/problem.ts';
import { unknownName } from '../common/suggest.ts';
import { fieldsOf } from '../sites/contract/values.ts';
import { locateEdits } from '../text/spans.ts';
import type { Change } from '../writes/model/change.ts';
import { requireEditable, requireForm } from '../writes/model/panel-rules.ts';
import {
  addressOf,
  anyValue,
  flag,
  jsonObject,
  jsonOrText,
  listOf,
  panel,
  params,
  recordId,
  subPage,
  textOrNumber,
} from './inputs.ts';
import { defineTool } from './tool.ts';

const MAX_BATCH = 50;
const MAX_EDITS = 200;

function idOf(change: Change | undefined): JsonObject['id'] {
  return change?.result.id ?? (change && 'id' in change.plan.operation ? change.plan.operation.id : undefined);
}

const saveRecord = defineTool({
  name: 'save_record',
  description:
    'Creates a record, or with id updates only the fields sent. A file field takes a storage_id (null detaches); a gallery takes [ids] to add, or {add, remove, order}. For part of a long text use edit_text.',
  effect: 'change',
  input: z.strictObject({
    panel,
    fields: jsonOrText(jsonObject),
    // PHP's empty ids mean a new record.
    id: z.preprocess(
      (value) => (value === 0 || value === '0' || value === '' ? undefined : value),
      recordId.optional(),
    ),
    form_page: subPage,
    params,
    allow_shrink: flag.optional(),
  }),
  async plan(input, planner) {
    if (input.id === undefined) await planner.insert(addressOf(input), input.fields);
    else await planner.update(addressOf(input), input.id, input.fields, { allowShrink: input.allow_shrink });
    return { mode: input.id === undefined ? 'insert' : 'update' };
  },
  answer: ([change], _input, planned) => ({ id: idOf(change), mode: change?.result.mode ?? planned.mode }),
});

const setField = defineTool({
  name: 'set_field',
  description: `Sets one editable table column: on one record with id and value, or on up to ${MAX_BATCH} with records, which is much faster.`,
  effect: 'change',
  input: z
    .strictObject({
      panel,
      field: z.string().min(1),
      id: recordId.optional(),
      value: anyValue.optional(),
      records: listOf(
        z
          .array(z.strictObject({ id: recordId, value: anyValue }))
          .min(1)
          .max(MAX_BATCH),
      ).optional(),
      page: subPage,
      params,
      tblID: z.union([z.string(), z.number()]).optional(),
      allow_shrink: flag.optional(),
    })
    .refine(
      (input) => (input.records ? input.id === undefined : input.id !== undefined && input.value !== undefined),
      'give either id and value, or records',
    )
    .refine(
      (input) => new Set(input.records?.map(({ id }) => id)).size === (input.records?.length ?? 0),
      'records names one id twice',
    ),
  async plan(input, planner) {
    const address = addressOf(input);
    const options = { tool: 'set_field', allowShrink: input.allow_shrink };
    if (!input.records) return planner.update(address, input.id ?? '', { [input.field]: input.value }, options);
    const [opened] = await planner.withPanel(address, (found) => requireEditable(found, [input.field]));
    await planner.records.preload(
      opened,
      input.records.map(({ id }) => id),
    );
    const refused: JsonObject[] = [];
    for (const { id, value } of input.records) {
      await planner.update(address, id, { [input.field]: value }, options).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        refused.push({ id, ok: false, error: error.message, code: error.code });
      });
    }
    if (planner.drafts.length > 0) return refused.length > 0 ? { refused } : undefined;
    throw new Problem(refused[0]?.code as ProblemCode, refused[0]?.error as string, {
      updated: 0,
      failed: refused.length,
      results: refused,
    });
  },
  answer(changes, input, planned) {
    if (!input.records)
      return { id: idOf(changes[0]), field: input.field, updated: 1, action_result: changes[0]?.result.data };
    const sent = changes.map((change) => {
      const { problem, discrepancies } = change.result;
      const wasIgnored = discrepancies?.some(({ field, kind }) => field === input.field && kind === 'ignored');
      const error = wasIgnored ? 'The site ignored the value.' : problem?.error;
      return { id: idOf(change), ok: change.status === 'applied' && !wasIgnored, error };
    });
    const results = [...sent, ...((planned.refused ?? []) as JsonObject[])];
    const updated = sent.filter(({ ok }) => ok).length;
    return { updated, failed: results.length - updated, results, refused: undefined };
  },
});

const editText = defineTool({
  name: 'edit_text',
  description:
    'Changes parts of a text field and keeps every other byte. Each find must match the stored text, markup included, exactly once.',
  effect: 'change',
  hidden: (connection) => connection.capabilities?.exactReads === false,
  input: z.strictObject({
    panel,
    id: recordId,
    field: z.string().min(1),
    edits: listOf(
      z
        .array(z.strictObject({ find: textOrNumber(z.string().min(1)), replace: textOrNumber(z.string()) }))
        .min(1)
        .max(MAX_EDITS),
    ),
    form_page: subPage,
    params,
    allow_shrink: flag.optional(),
  }),
  async plan(input, planner, { connection }) {
    const address = addressOf(input);
    const [opened] = await planner.withPanel(address, (found) => {
      const fields = [...fieldsOf(requireForm(found)).values()];
      const texts = fields
        .filter(({ type, readOnly }) => !readOnly && (type === 'text' || type === 'html'))
        .map(({ name }) => name);
      if (!texts.includes(input.field)) throw unknownName('field', input.field, texts, ' that holds text');
    });
    const { record, stored, unread } = await planner.view(opened, input.id);
    const text = record.values[input.field];
    // A record that is still queued has nothing in the fields that it was not given.
    if (text === undefined && (stored || unread || connection.capabilities?.exactReads === false)) {
      throw new Problem(
        'no_exact_reading',
        `The stored text of "${input.field}" cannot be read exactly just now, so editing part of it could lose the rest. On WIZZO, ask the admin for a token that has db_query; if the site is down, try again later.`,
      );
    }
    const spans = locateEdits(typeof text === 'string' ? text : '', input.edits);
    await planner.update(address, input.id, {}, { spans: { [input.field]: spans }, allowShrink: input.allow_shrink });
    planner.foldKey = JSON.stringify(input.edits);
  },
  answer: ([change], input) => ({ id: idOf(change), field: input.field, edits: input.edits.length }),
});

const formAction = defineTool({
  name: 'form_action',
  description: "Presses a button of a record's form, such as Publish, by its title. Saves no fields.",
  effect: 'change',
  input: z.strictObject({ panel, id: recordId, action: z.string().min(1).max(200), form_page: subPage, params }),
  plan: (input, planner) => planner.action(addressOf(input), input.id, input.action),
  answer: ([change], input) => ({ id: idOf(change), action: input.action, action_result: change?.result.data }),
});

const deleteRecord = defineTool({
  name: 'delete_record',
  description: 'Deletes a record, to the trash where the site has one.',
  effect: 'change',
  input: z.strictObject({ panel, id: recordId, page: subPage, params }),
  plan: (input, planner) => planner.remove(addressOf(input), input.id),
  answer: ([change]) => ({ id: idOf(change), deleted: true, trashed: change?.result.trashed }),
});

export const panelWriteTools = [saveRecord, setField, editText, formAction, deleteRecord];
