import { z } from 'zod';
import { isObject } from '../../common/json.ts';
import { idOf } from './changed-id.ts';
import { editText } from '../text/edit-text.ts';
import { addressOf, flag, jsonObject, jsonOrText, panel, params, recordId, subPage } from '../inputs.ts';
import { refuseUnread } from '../long-results/refuse-unread.ts';
import { setField } from './set-field.ts';
import { defineTool } from '../tool.ts';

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
  async plan({ id, ...input }, planner, call) {
    const [address, fields] = [addressOf(input), { ...input.fields }];
    if (id === undefined) {
      await planner.insert(address, fields);
      return { mode: 'insert' };
    }
    const spans = Object.values(fields).some((value) => isObject(value) && ('edits' in value || 'outline' in value))
      ? await (await import('./layouts.ts')).takeLayoutEdits(planner, call.connection, address, id, fields)
      : undefined;
    await refuseUnread(call, address, [id], Object.keys(fields));
    await planner.update(address, id, fields, { allowShrink: input.allow_shrink, spans });
    return { mode: 'update' };
  },
  answer: ([change], _input, planned) => ({ id: idOf(change), mode: change?.result.mode ?? planned.mode }),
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
