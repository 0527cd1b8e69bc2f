import { z } from 'zod';
import { rulesFor } from '../../agents/rules.ts';
import { type JsonObject, pick } from '../../common/json.ts';
import { SiteUnavailable } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import type { Fields, Field } from '../../sites/contract/panel.ts';
import { fieldsOf, sameValue } from '../../sites/contract/values.ts';
import type { Change } from '../../writes/model/change.ts';
import { recordNotFound, withCorrections } from '../../writes/plan/record-views.ts';
import { addressOf, flag, listOf, panel, params, recordId, subPage } from '../inputs.ts';
import { openPanel } from './open-panel.ts';
import { listRows } from '../rows/list-rows.ts';
import { defineTool, Quoting } from '../tool.ts';

function describeField({
  name,
  label,
  type,
  required,
  multiple,
  options,
  references,
  readOnly,
  hint,
}: Field): JsonObject {
  const choices = options && Object.fromEntries(options.map((option) => [option.value, option.label]));
  return { name, label, type, required, multiple, options: choices, references, read_only: readOnly, hint };
}

function describePending({ writeId, status, plan: { operation, after } }: Change): JsonObject {
  const action = operation.kind === 'action' ? operation.action : operation.kind;
  return { approval_id: writeId, status, action, fields: Object.keys(after) };
}

const listPanels = defineTool({
  name: 'list_panels',
  description: "Start here. Lists the site's admin panels, with your rules, playbook and recent feedback.",
  effect: 'read',
  input: z.strictObject({ refresh: flag.optional() }),
  async run({ refresh }, { connection, services, agent }) {
    const panels = (await connection.panels(refresh)).map(({ name, title, details }) => ({ name, title, ...details }));
    return { rules: rulesFor(agent, connection), panels, ...services.memory.briefing(agent.id) };
  },
});

const panelSchema = defineTool({
  name: 'panel_schema',
  description:
    "A panel's table columns, form fields, options and buttons. Read it before you write. page and form_page name sub-pages, and are rarely needed.",
  effect: 'read',
  input: z.strictObject({ panel, page: subPage, form_page: subPage, params, refresh: flag.optional() }),
  async run(input, call) {
    const { schema } = await openPanel(call, addressOf(input), input.refresh);
    const { table, form, native } = schema;
    return {
      panel: input.panel,
      table:
        native?.table ??
        (table && { tblID: table.id, columns: table.columns, filters: table.filters, has_delete: table.canDelete }),
      table_error: schema.tableError ?? null,
      form: native?.form ?? (form && { fields: form.fields.map(describeField), actions: form.actions }),
      form_error: schema.formError ?? null,
      form_mode: schema.formMode ?? null,
      form_note: schema.formNote ?? null,
    };
  },
});

const getRecord = defineTool({
  name: 'get_record',
  description:
    "One record's stored values, exactly, and what your pending changes make of them (once_approved: build on that). fields limits it to some.",
  effect: 'read',
  input: z.strictObject({
    panel,
    id: recordId,
    fields: listOf(z.array(z.string()).max(500)).optional(),
    page: subPage,
    form_page: subPage,
    params,
  }),
  async run(input, call) {
    const { connection, services, run } = call;
    const opened = await openPanel(call, addressOf(input));
    const views = services.writes.views(connection, call);
    const id = views.ids.ofRecord(opened, input.id);
    const view = (await views.load(opened, [id], true)).get(String(id));
    if (!view) throw recordNotFound(opened, id);
    if (view.unread) {
      throw new SiteUnavailable(
        'no_copy',
        `The site is out of reach, and there is no copy of this record here. ${connection.health.problem?.error ?? ''}`,
      );
    }
    const record = view.stored ?? view.record;
    const known = [
      ...new Set([...fieldsOf(opened.schema).keys(), ...Object.keys(record.values), ...Object.keys(record.cells)]),
    ];
    const names = input.fields?.length ? input.fields.filter((name) => name !== 'id') : known;
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined) throw unknownName('field', unknown, known, ` in "${input.panel}"`);

    const fields = pick(record.values, names);
    const notExact = view.stored ? names.filter((name) => !(name in fields)) : [];
    const isPartial = notExact.some((name) => fieldsOf(opened.schema).has(name));
    // Later writes are planned on these, so a value built on the stored one would take the pending edit back.
    const changed = Object.keys(fields).filter((name) => !sameValue(fields[name], view.record.values[name]));
    if (view.stored) {
      const { values, cells } = withCorrections(view.stored, view.earlier);
      services.readings.note(run, view.key, { values: pick(values, names), cells: pick(cells, names) });
    }
    // Loaded on first use, with the readers of documents behind it.
    const shown = input.fields?.length ? (values: Fields) => values : (await import('./layouts.ts')).withOutlines;
    const answer = {
      id,
      link: record.link,
      fields: shown(fields),
      display_only: notExact.some((name) => name in record.cells) ? pick(record.cells, notExact) : undefined,
      ...(isPartial && {
        partial: true,
        missing: notExact.filter((name) => !(name in record.cells)),
        note: 'This connection cannot read every stored value. Never write display_only values back.',
      }),
      actions: record.actions,
      trashed: record.trashed,
      pending: view.earlier.length > 0 ? view.earlier.map(describePending) : undefined,
      once_approved: changed.length > 0 ? shown(pick(view.record.values, changed)) : undefined,
      offline_copy_from: view.copiedAt && new Date(view.copiedAt).toISOString(),
    };
    return new Quoting(answer, { recordKey: view.key, values: { ...answer.fields, ...answer.once_approved } });
  },
});

export const panelReadTools = [listPanels, panelSchema, listRows, getRecord];
