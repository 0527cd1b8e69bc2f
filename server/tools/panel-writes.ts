import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import type { ProblemCode } from '../common/problem-codes/index.ts';
import { isRefusal, Problem } from '../common/problem.ts';
import { requireEditable } from '../writes/model/panel-rules.ts';
import { idOf } from './changed-id.ts';
import { editText } from './edit-text.ts';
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
} from './inputs.ts';
import { defineTool } from './tool.ts';

const MAX_BATCH = 50;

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
