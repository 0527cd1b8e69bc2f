import { decodeHTML } from 'entities';
import { integer, isObject, messageOf, text, type Values } from '../php.ts';
import { discoverForm, discoverTable, jsonOf, loopback } from './loopback.ts';
import { saveRecord } from './save-record.ts';
import { limitedList, ToolError, type Tool } from './tool.ts';

const BATCH_LIMIT = 50;

type Lines = Record<'page' | 'total_pages' | 'total_results' | 'per_page', number> & {
  lines: { id: string; cells: Record<string, string>; actions: Values[] }[];
};

function plainText(html: string): string {
  return decodeHTML(html.replace(/<[^<>]*>/g, ''))
    .replace(/\s+/g, ' ')
    .trim();
}

async function attempt<Result>(work: Promise<Result>): Promise<{ result?: Result; error: string | null }> {
  try {
    return { result: await work, error: null };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

const listPanels: Tool = {
  name: 'list_panels',
  description: 'Lists the admin panels, whether or not you may open them.',
  input: {},
  async run({ db }) {
    const options = await db.query('SELECT * FROM CRM_adminPanel_panels_options ORDER BY id');
    const panels = (await db.query('SELECT * FROM CRM_adminPanel_panels ORDER BY id')).map((panel) => ({
      ...panel,
      options: options.filter((option) => option.panel_id === panel.id).map(({ title, page }) => ({ title, page })),
    }));
    return { panels };
  },
};

const panelSchema: Tool = {
  name: 'panel_schema',
  description: "Describes a panel's table and form.",
  input: { panel: 'string', page: 'string', form_page: 'string', params: 'object' },
  required: ['panel'],
  async run(caller, input) {
    const table = await attempt(discoverTable(caller, input));
    if (table.error?.startsWith('HTTP 302')) throw new ToolError(table.error);
    const { result: opened, error } = await attempt(discoverForm(caller, input, 0));
    return {
      panel: input.panel,
      table: table.result ?? null,
      table_error: table.error,
      form: opened ? { ...opened.form, actions: opened.form.actions.map(({ title }) => ({ title })) } : null,
      form_error: error,
      form_mode: opened ? (opened.createsFirst ? 'create_then_edit' : 'insert') : null,
      form_note: opened?.createsFirst
        ? `Opening insert makes a row, which is then edited on the page "${opened.page}"`
        : null,
    };
  },
};

const listRows: Tool = {
  name: 'list_rows',
  description: "Lists a page of a panel's table.",
  input: {
    panel: 'string',
    pgnm: 'integer',
    q: 'string',
    filters: 'object',
    order_by: 'string',
    order_dir: 'string',
    page: 'string',
    with_actions: 'boolean',
    params: 'object',
  },
  required: ['panel'],
  async run(caller, input) {
    const { tblID, columns } = await discoverTable(caller, input);
    const { pgnm, q, filters, order_by, order_dir } = input;
    const params = { tbl_action: 'get_lines', pgnm, q, filters, order_by, order_dir };
    const { lines, page, total_pages, total_results, per_page } = jsonOf(
      await loopback(caller, input, { params }),
    ) as Lines;
    const ignored = Object.keys(isObject(filters) ? filters : {}).filter(
      (name) => name !== 'id' && !columns.some(({ field }) => field === name),
    );
    return {
      tblID,
      paging: { page, total_pages, total_results, per_page, has_more: page < total_pages },
      ...(ignored.length > 0 && { warning: `The panel ignored filters that are not columns: ${ignored.join(', ')}` }),
      rows: lines.map(({ id, cells, actions }) => ({
        id,
        ...Object.fromEntries(Object.entries(cells).map(([field, html]) => [field, plainText(html)])),
        ...(input.with_actions === true && { actions }),
      })),
    };
  },
};

const setField: Tool = {
  name: 'set_field',
  description: `Sets an editable column, on one record or on up to ${BATCH_LIMIT}.`,
  input: {
    panel: 'string',
    field: 'string',
    id: 'integer',
    value: 'any',
    records: 'array',
    page: 'string',
    params: 'object',
  },
  required: ['panel', 'field'],
  write: 'queued',
  async run(caller, input) {
    const { field } = input;
    if (!input.tblID) {
      const column = (await discoverTable(caller, input)).columns.find((candidate) => candidate.field === field);
      if (!column?.editable)
        throw new ToolError(`Column ${text(field)} ${column ? 'is not editable' : 'does not exist'}`);
    }
    const edit = async (record: unknown): Promise<Values> => {
      if (!isObject(record) || !record.id || !('value' in record)) throw new ToolError('Send id and value, or records');
      const params = { tbl_action: 'editable_field', id: record.id, field, value: record.value };
      return jsonOf(await loopback(caller, input, { method: 'POST', params }));
    };
    if (input.records === undefined) return { id: input.id, field, ...(await edit(input)) };

    const results = [];
    for (const record of limitedList(input, 'records', BATCH_LIMIT)) {
      const { result, error } = await attempt(edit(record));
      results.push({ id: isObject(record) ? record.id : null, ok: !error, ...(result ?? { error }) });
    }
    const updated = results.filter(({ ok }) => ok).length;
    return { updated, failed: results.length - updated, results };
  },
};

const formAction: Tool = {
  name: 'form_action',
  description: "Presses one of the buttons on a record's form, saving no fields.",
  input: { panel: 'string', id: 'integer', action: 'string', form_page: 'string', params: 'object' },
  required: ['panel', 'id', 'action'],
  write: 'queued',
  async run(caller, input) {
    const id = integer(input.id);
    const { form, page } = await discoverForm(caller, input, id);
    const button = form.actions.find(({ title }) => title.toLowerCase() === text(input.action).toLowerCase());
    if (!button) {
      const available = form.actions.map(({ title }) => title);
      throw new ToolError(`The record has no button "${text(input.action)}" now`, { available_actions: available });
    }
    const reply = await loopback(caller, input, { page, id, method: 'POST', params: { form_action: button.func } });
    return { id, action: button.title, ...jsonOf(reply) };
  },
};

const deleteRecord: Tool = {
  name: 'delete_record',
  description: 'Deletes a record, where the panel allows it.',
  input: { panel: 'string', id: 'integer', page: 'string', params: 'object' },
  required: ['panel', 'id'],
  write: 'queued',
  async run(caller, input) {
    if (!(await discoverTable(caller, input)).has_delete) throw new ToolError('This panel does not define has_delete');
    jsonOf(await loopback(caller, input, { method: 'POST', params: { tbl_action: 'DELETE', id: input.id } }));
    return { id: integer(input.id), deleted: true };
  },
};

export const PANEL_TOOLS = [listPanels, panelSchema, listRows, saveRecord, setField, formAction, deleteRecord];
