import { z } from 'zod';
import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import { requireForm } from '../../writes/model/panel-rules.ts';
import { idOf } from '../records/changed-id.ts';
import { addressOf, flag, listOf, panel, params, recordId, subPage, textOrNumber } from '../inputs.ts';
import { defineTool } from '../tool.ts';

const MAX_EDITS = 200;

export const editText = defineTool({
  name: 'edit_text',
  description:
    'Changes parts of a text field and keeps every other byte. Each find must match the stored text, markup included, exactly once. Inside JSON or serialised data, escapes and lengths are seen to.',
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
        .filter(({ type, readOnly }) => !readOnly && ['text', 'html', 'json'].includes(type))
        .map(({ name }) => name);
      if (!texts.includes(input.field)) throw unknownName('field', input.field, texts, ' that holds text');
    });
    const { record, stored, unread } = await planner.view(opened, input.id);
    const text = record.values[input.field];
    // A record that is still queued has nothing in the fields that it was not given.
    if (text === undefined && (stored || unread || connection.capabilities?.exactReads === false)) {
      throw new Problem(
        'no_exact_reading',
        `The stored text of "${input.field}" cannot be read exactly just now, so editing part of it could lose the rest. On WIZZO it takes a token that has db_query, which the admin can give, and a text of up to 4 MB. If the site is down, try again later.`,
      );
    }
    const [{ readDocument, valueWith }, { editDocument }] = await Promise.all([
      import('../../text/documents/document.ts'),
      import('../../text/replacing/edits.ts'),
    ]);
    // Whatever the field's role, data in it has to stay readable.
    const document = readDocument(text ?? '', 'document');
    const spans = editDocument(document, input.edits);
    const options = { allowShrink: input.allow_shrink };
    if (document.isData)
      await planner.update(address, input.id, { [input.field]: valueWith(document, spans) }, options);
    else await planner.update(address, input.id, {}, { ...options, spans: { [input.field]: spans } });
    planner.foldKey = JSON.stringify(input.edits);
  },
  answer: ([change], input) => ({ id: idOf(change), field: input.field, edits: input.edits.length }),
});
